import random

from emendo.synthesize.chinese import ChineseCorrupter, segment
from emendo.synthesize.patterns import Patterns
from emendo.text.edit import Correction

PROSE = ["公民有权利。", "国王有权力。", "我们对音乐很感兴趣。"] * 5


def faults(corrupter, clean, seed=0):
    rng = random.Random(seed)
    return [corrupter.corrupt(clean, 2, rng) for _ in range(400)]


def test_errors_are_seeded_and_lead_back_to_the_clean_text():
    made = faults(ChineseCorrupter(PROSE), "公民有 3 项 GDPR 权利。")
    assert made == faults(ChineseCorrupter(PROSE), "公民有 3 项 GDPR 权利。")
    assert {one.corrected for one in made} == {"公民有 3 项 GDPR 权利。"}
    assert all(" 3 项 GDPR " in one.source for one in made)
    assert "公民有 3 项 GDPR 权力。" in {one.source for one in made}


def test_a_sample_lends_its_errors():
    sample = [Correction.between("我们跟音乐很感兴趣。", PROSE[2])] * 20
    wanted = sample[0].source
    assert wanted not in {one.source for one in faults(ChineseCorrupter(PROSE), PROSE[2])}
    corrupter = ChineseCorrupter(PROSE, (), Patterns(sample, segment))
    assert wanted in {one.source for one in faults(corrupter, PROSE[2])}
