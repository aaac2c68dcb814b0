import random

from emendo.synthesize.english import Corrupter
from emendo.synthesize.patterns import Patterns
from emendo.text.edit import Correction, Edit

CLEAN = 'She said, "The children have written two letters to their friends in London."'


def test_errors_are_seeded_varied_and_undone_by_their_edit():
    corrupter = Corrupter([("freinds", "friends")])
    made = [corrupter.corrupt(CLEAN, 2, random.Random(seed)) for seed in range(200)]
    assert made[:20] == [corrupter.corrupt(CLEAN, 2, random.Random(seed)) for seed in range(20)]
    assert {one.corrected for one in made} == {CLEAN}
    assert len({one.source for one in made}) > 50


def test_errors_follow_a_sample():
    sample = [Correction("We arrived to it.", (Edit(11, 13, "at"),))] * 50
    corrupter = Corrupter(patterns=Patterns(sample))
    made = [corrupter.corrupt("They arrived at noon.", 1, random.Random(n)) for n in range(100)]
    assert sum("arrived to noon" in one.source for one in made) > 30
