"""The original tools' figures on public data."""

from pathlib import Path

import pytest

from emendo.annotate.workers import Workers
from emendo.score.scoring import score, score_many
from emendo.score.settings import Settings
from emendo.vote.outputs import vote_outputs

DATA = Path(__file__).parents[3] / "shared/data"
CONLL, MUCGEC, CHERRANT = DATA / "en/conll2014", DATA / "zh/mucgec", DATA / "zh/cherrant"
GOLD = CONLL / "official-2014.combined.m2"
# From errant_parallel and errant_compare 3.0.2, with en_core_web_sm 3.8.0.
ERRANT_COUNTS = {
    "T5-11B": (1492, 890, 1384),
    "UL2-20B": (1417, 846, 1384),
    "CTC-Copy": (1190, 603, 1476),
    "EditScorer": (974, 337, 1615),
    "GECToR-2024": (1156, 514, 1551),
    "Chat-LLaMa-2-7B-FT": (1134, 566, 1490),
    "Chat-LLaMa-2-13B-FT": (1086, 480, 1481),
}
SYSTEMS = [CONLL / f"systems/{name}.txt" for name in ERRANT_COUNTS]

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason=f"the public data is not in {DATA}")


@pytest.fixture(autouse=True)
def tables(monkeypatch):
    monkeypatch.setenv("EMENDO_CHERRANT_DATA", str(CHERRANT))


def counts(result):
    return result.counts.tp, result.counts.fp, result.counts.fn


def test_errant_on_seven_systems():
    results = score_many("errant", SYSTEMS, [GOLD], workers=Workers(2))
    assert [*map(counts, results)] == [*ERRANT_COUNTS.values()]


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("T5-11B", [0.7091, 0.5654, 0.6748]),
        ("UL2-20B", [0.7065, 0.5458, 0.6672]),
        ("ens_m7", [0.8370, 0.4568, 0.7176]),
    ],
)
def test_m2(system, expected):
    found = score("m2", CONLL / f"systems/{system}.txt", [GOLD]).counts
    assert [round(value, 4) for value in (found.precision, found.recall, found.f)] == expected


@pytest.mark.parametrize("name", ["MuCGEC_dev", "example_pred_dev"])
def test_cherrant_files_are_reproduced(command, name):
    expected = (MUCGEC / f"{name}.cherrant.m2").read_text("utf-8")
    assert command("annotate", MUCGEC / f"{name}.txt").out.splitlines() == expected.splitlines()


def test_cherrant():
    result = score("cherrant", MUCGEC / "example_pred_dev.txt", [MUCGEC / "MuCGEC_dev.txt"])
    assert (*counts(result), round(result.value, 4)) == (1084, 1635, 3003, 0.3622)
    assert "tables:3922193" in result.signature


@pytest.mark.parametrize(
    ("hypothesis", "level", "expected"),
    [
        ("demo.hyp", "char", (8, 19, 35)),
        ("demo.hyp.para", "char", (8, 19, 35)),
        ("demo.hyp.m2.word", "word", (8, 19, 34)),
    ],
)
def test_cherrant_demo(hypothesis, level, expected):
    reference = CHERRANT / f"demo.ref.m2.{level}"
    result = score("cherrant", CHERRANT / hypothesis, [reference], CHERRANT / "demo.input")
    assert counts(result) == expected


@pytest.mark.parametrize(
    ("python2", "expected"), [(False, (0.404740, 0.007721)), (True, (0.405430, 0.007643))]
)
def test_gleu(python2, expected):
    source, references = DATA / "en/jfleg/test.src", sorted(DATA.glob("en/jfleg/test.ref*"))
    result = score("gleu", source, references, source, Settings(python2_draws=python2))
    assert (round(result.value, 6), round(result.extras["deviation"], 6)) == expected


def test_the_vote_of_seven_systems_beats_each_of_them():
    election = vote_outputs(CONLL / "source.txt", SYSTEMS, workers=Workers(2))
    assert score("m2", [each.corrected for each in election.corrections], [GOLD]).value >= 0.71
