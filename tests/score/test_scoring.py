import math
from pathlib import Path

import pytest

from emendo.errors import InputError
from emendo.formats.parallel import parse_corpus
from emendo.score.report import render
from emendo.score.scoring import score, score_many
from emendo.score.settings import Settings
from emendo.score.tokenizing import segment_like, tokenize


@pytest.fixture(autouse=True)
def tables(monkeypatch):
    monkeypatch.setenv("EMENDO_CHERRANT_DATA", str(Path(__file__).parents[1] / "annotate/tables"))


def m2(source, *edits):
    """A one-sentence file from edits written as `1 2|R:VERB|goes|0`."""
    lines = ["A {}|||{}|||{}|||REQUIRED|||-NONE-|||{}".format(*edit.split("|")) for edit in edits]
    return parse_corpus("\n".join([f"S {source}", *lines]), "test.m2")


def counts(*arguments, source=None, **settings):
    found = score(*arguments, source, Settings(**settings)).counts
    return found.tp, found.fp, found.fn


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, (1, 1, 2)),
        ({"mode": "typed-correction"}, (0, 2, 3)),
        ({"mode": "span-detection"}, (2, 0, 2)),
        ({"mode": "token-detection"}, (3, 0, 2)),
        ({"ignore": ("M:DET",)}, (1, 1, 1)),
    ],
)
def test_modes(settings, expected):
    text = "a b c d e f"
    gold = m2(text, "0 1|R:NOUN|x|0", "1 3|R:VERB|y|0", "4 4|M:DET|z|0", "5 6|UNK|f|0")
    system = m2(text, "0 1|R:ADJ|x|0", "1 3|R:VERB|w|0")
    assert counts("errant", system, [gold], **settings) == expected


def test_tables_count_a_hit_under_the_type_of_the_reference():
    gold = m2("a b c", "0 1|R:VERB:SVA|x|0", "2 2|M:DET|z|0")
    result = score("errant", m2("a b c", "0 1|R:ADJ|x|0", "1 2|U:DET||0"), [gold])
    rows = {
        by: {k: (c.tp, c.fp, c.fn) for k, c in result.table(by).items()}
        for by in ("operation", "category", "type")
    }
    assert rows == {
        "operation": {"M": (0, 0, 1), "R": (1, 0, 0), "U": (0, 1, 0)},
        "category": {"DET": (0, 1, 1), "VERB:SVA": (1, 0, 0)},
        "type": {"M:DET": (0, 0, 1), "R:VERB:SVA": (1, 0, 0), "U:DET": (0, 1, 0)},
    }


@pytest.mark.parametrize("metric", ["errant", "m2", "detection", "spelling"])
def test_plain_text_is_scored_against_the_best_of_several_references(metric):
    source, hypothesis = ["He go to the scool ."], ["He went to the scool ."]
    references = [["He goes to school ."], ["He went to the school ."]]
    assert counts(metric, hypothesis, references, source=source) == (1, 0, 1)


@pytest.mark.parametrize("metric", ["errant", "m2", "detection", "spelling"])
def test_raw_sources_and_references_work_with_a_tokenised_hypothesis(metric):
    source, reference = ["He don't go, I think."], ["He doesn't go, I think."]
    assert counts(metric, ["He does n't go , I think ."], [reference], source=source) == (1, 0, 0)


def test_cherrant_pools_equally_good_alignments_and_skips_what_was_not_annotated():
    table = parse_corpus("1\t好，他来\t好他来，\n2\t我去学\t无法标注\n", "ref.tsv")
    assert counts("cherrant", ["好他来，", "我去学校"], [table]) == (3, 0, 0)


def test_mucgec_markers_are_not_taken_for_text_by_other_metrics():
    table = parse_corpus("1\t我去学校\t没有错误\n2\t我去学\t无法标注\n", "ref.tsv")
    assert counts("m2", ["我去学校", "我去学校"], [table]) == (0, 0, 0)


def test_m2_segments_chinese_like_its_gold_file():
    gold = m2("我 很 喜欢 泰国人 做的 音乐 。", "5 6|S|米饭|0")
    result = score("m2", ["我很喜欢泰国人做的米饭。"], [gold])
    assert (result.value, "PKUSEG" in result.notes[0]) == (1, True)
    assert (
        segment_like("我对音乐很感兴趣。", "我 对 音乐 很 感 兴 。") == "我 对 音乐 很 感 兴趣 。"
    )


def test_detection_reads_token_labels_and_counts_a_token_once():
    labels = parse_corpus("He\tc\ngo\ti\nhome\ti\n\n", "hyp.tsv")
    gold = m2("He go home", "0 1|R:PRON|She|0", "1 1|M:ADV|often|0", "1 2|R:VERB|goes|0")
    assert counts("detection", labels, [gold]) == (1, 1, 1)
    with pytest.raises(InputError, match="only detection"):
        score("errant", labels, [gold])


@pytest.mark.parametrize(
    "texts",
    [
        (
            ["Teh cat sat", "A dgo rann"],
            ["The cat sat", "A dog runs"],
            ["The cat sat", "A dog ran"],
        ),
        (["很高心", "去图管"], ["很高兴", "去书官"], ["很高兴", "去书馆"]),
    ],
)
def test_spelling_by_word_and_by_sentence(texts):
    source, hypothesis, reference = texts
    result = score("spelling", hypothesis, [reference], source)
    assert (result.counts.tp, result.counts.fp, result.counts.fn, result.label) == (2, 1, 1, "F1")
    assert result.extras["word_accuracy"] == pytest.approx(5 / 6)
    assert result.extras["sentence_f"] == 0.5


def test_gleu_rewards_the_reference_and_punishes_what_it_removed():
    source, reference = ["a b c d e f x"], ["a b c d e f g h"]
    # One n-gram of each order holds the x: it earns nothing and costs one.
    expected = math.exp(1 - 8 / 7) * (5 / 7 * 4 / 6 * 3 / 5 * 2 / 4) ** 0.25
    assert score("gleu", source, [reference], source).value == pytest.approx(expected)
    assert score("gleu", reference, [reference], source).value == 1
    assert score("gleu", ["a b"], [reference], source).value == 0


def test_the_paired_test_tells_a_real_difference_from_none():
    source = [f"line {n} has a eror" for n in range(60)]
    right = [text.replace("eror", "error") for text in source]
    systems = [right[:30] + source[30:], source[:30] + right[30:], right[:55] + source[55:]]
    half, other_half, most = score_many("m2", systems, [right], source)
    assert (half.p_value, other_half.p_value > 0.5, most.p_value < 0.01) == (None, True, True)
    # With 30 of 60 fixed, recall's 95% interval is near 0.5 ± 0.127, which gives these for F0.5.
    assert half.interval == pytest.approx((0.749, 0.894), abs=0.02)


def test_the_signature_follows_the_settings():
    text = m2("a b", "0 1|R:NOUN|x|0", "0 1|R:NOUN|y|1")
    signature = score(
        "errant", ["x b"], [text], settings=Settings(beta=1, ignore=("UNK",))
    ).signature
    expected = "metric:errant|lang:en|refs:2|tokens:given|beta:1|mode:correction|ignore:UNK|style:"
    assert signature.startswith(expected)
    assert "|en_core_web_sm:3." in signature


@pytest.mark.parametrize(
    ("text", "source", "expected"),
    [
        ("I don't know.", "", "I do n't know ."),
        ('She said, "It\'s well-known."', "", 'She said , " It \'s well-known . "'),
        ("a well-known man.", "an well - known man .", "a well - known man ."),
        ("I cannot run 5km.", "I can not ran 5 km .", "I can not run 5 km ."),
        ("cats, etc. are here.", "cat , etc. are here .", "cats , etc. are here ."),
        ("everyday life.", "every day life .", "everyday life ."),
    ],
)
def test_tokenising_follows_the_source(text, source, expected):
    assert tokenize(text, source) == expected


@pytest.mark.parametrize("metric", ["errant", "m2", "gleu"])
def test_text_in_the_report_stays_text(metric):
    gold = m2("<script>alert(1)</script> a &amp; c d", "1 2|<b>|<i>x|0", "4 5|R:X|y|0")
    hypothesis = parse_corpus("<script>alert(1)</script> <i>x &amp; <img/src=x> d", "<u>.txt")
    page = render([score(metric, hypothesis, [gold], settings=Settings(tokenized=True))])
    assert not any(tag in page for tag in ("<script", "<b>", "<i>x", "<img", "<u>"))
    assert all(text in page for text in ("&lt;script&gt;", "&amp;amp;", "&lt;img/src=x&gt;"))
    assert all(f'<ins class="{outcome}"' in page for outcome in ("tp", "fp", "fn"))
