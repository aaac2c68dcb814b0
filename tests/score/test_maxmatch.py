import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emendo.annotate.workers import Workers
from emendo.formats.m2 import TokenEdit
from emendo.score import lattice, maxmatch_paths
from emendo.score.maxmatch import MaxMatch, Task


def task(source, hypothesis, *golds):
    edits = [[TokenEdit(start, end, "X", text) for start, end, text in gold] for gold in golds]
    return Task(1, source.split(), hypothesis.split(), edits)


def counts(*tasks, **options):
    return [judged.counts for judged in MaxMatch(**options).judge(tasks, Workers())[0]]


# What the M2 scorer itself proposes and counts.
OBSERVED = [
    ("a b c", "a x c", [], [(0, 3)], 0),
    ("a b c d e", "x b c y e", [], [(0, 4)], 0),
    ("a b c d e", "x b c d y", [], [(0, 2), (2, 5)], 0),
    ("a b c d e", "x b c y e", [(0, 1, "x")], [(0, 1), (2, 5)], 1),
    ("a b c d e", "x b c d y", [(4, 5, "y"), (0, 1, "x")], [(0, 1), (4, 5)], 1),
    ("a b", "a x b", [(1, 1, "x"), (1, 1, "x")], [(1, 1)], 2),
    ("b a", "b a a a b a", [(0, 0, "b a"), (0, 1, "a"), (1, 1, "a a")], [(0, 0), (0, 2)], 1),
]


@pytest.mark.parametrize(("source", "hypothesis", "gold", "spans", "correct"), OBSERVED)
def test_proposed_edits(source, hypothesis, gold, spans, correct):
    one = task(source, hypothesis, gold)
    [proposal] = MaxMatch().propose([one])
    assert [(edit.start, edit.end) for edit in proposal.edits[0]] == spans
    assert counts(one) == [(correct, len(spans) - correct, len(gold) - correct)]


@pytest.mark.parametrize(("source", "hypothesis", "gold", "spans", "correct"), OBSERVED[:6])
@pytest.mark.parametrize("limit", [(maxmatch_paths, "MOST_EDGES"), (lattice, "MOST_VERTICES")])
def test_the_fallbacks_count_the_same_here(
    monkeypatch, limit, source, hypothesis, gold, spans, correct
):
    monkeypatch.setattr(*limit, 0)
    [judged], approximate = MaxMatch().judge([task(source, hypothesis, gold)], Workers())
    assert (judged.counts[:2], approximate) == ((correct, len(spans) - correct), [1])


def test_a_gold_edit_may_have_alternatives():
    gold = [(1, 2, "x||-NONE-")]
    assert counts(task("a b c", "a c", gold), task("a b c", "a x c", gold)) == [(1, 0, 0)] * 2


def test_the_best_annotator_is_taken():
    assert counts(task("a b c", "a x c", [(0, 1, "y")], [(1, 2, "x")])) == [(1, 0, 0)]
    assert counts(task("a b c", "a b c", [(0, 1, "y")], [])) == [(0, 0, 0)]


def test_options():
    assert counts(task("a b c", "x b y", []), max_unchanged_words=0) == [(0, 2, 0)]
    assert counts(task("a b c", "Ab c", []), ignore_whitespace_casing=True) == [(0, 0, 0)]


def test_a_false_alarm_is_shown_without_its_unchanged_neighbours():
    [judged], _ = MaxMatch().judge([task("a b c", "a x c", [])], Workers())
    assert judged.findings == [("fp", TokenEdit(1, 2, "", "x"))]


WORDS = st.lists(st.sampled_from("abc"), max_size=7)


@settings(derandomize=True, deadline=None)
@given(WORDS, WORDS, st.integers(0, 7), st.integers(0, 2), st.sampled_from(["", "a", "a b"]))
def test_both_searches_give_edits_that_rebuild_the_hypothesis(
    source, hypothesis, start, size, text
):
    if source == hypothesis:
        hypothesis = [*hypothesis, "a"]
    gold = [TokenEdit(start, start + size, "X", text)] if start + size <= len(source) else []
    [(_, grid)] = lattice.lattices([(source, hypothesis)])
    exact = maxmatch_paths.Graph(grid, 2).best_path(gold)
    for path in (exact, maxmatch_paths.approximate_path(grid, gold, 2)):
        words = list(source)
        for edit in map(grid.edit, reversed(path)):
            words[edit.start : edit.end] = edit.replacement.split()
        assert words == hypothesis
