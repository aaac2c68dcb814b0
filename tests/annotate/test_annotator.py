from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emendo.annotate.annotator import Annotator
from emendo.annotate.workers import Workers
from emendo.errors import InputError

PIECES = ["the", "The", "cat", "go", "n't", ",", ".", " ", " ", " ", "  ", "\t", "🎉", "我", "喜欢"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.fixture(autouse=True, scope="module")
def tables():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EMENDO_CHERRANT_DATA", str(Path(__file__).with_name("tables")))
        yield


@pytest.mark.parametrize(
    "annotator",
    [
        Annotator("en"),
        Annotator("en", tokenized=True),
        Annotator("en", "merrant"),
        Annotator("ru"),
        Annotator("zh"),
        Annotator("zh", level="word"),
    ],
    ids=repr,
)
@settings(derandomize=True, deadline=None, max_examples=25)
@given(requests=st.lists(st.tuples(TEXTS, st.tuples(TEXTS)), min_size=8, max_size=8))
def test_edits_rebuild_any_target(annotator, requests):
    annotations = annotator.annotate_many(requests)
    for (source, (target,)), annotation in zip(requests, annotations, strict=True):
        correction = annotation.correction()
        assert correction.corrected == target
        assert all(source[e.start : e.end] == e.original != e.replacement for e in correction.edits)
        [from_m2] = annotation.block().targets()
        assert "".join(from_m2.split()) == "".join(target.split())


@pytest.mark.parametrize(
    ("source", "target", "edits"),
    [
        ("I went to store.", "I went to the store.", [(10, 10, "the ")]),
        ("Yes I did.", "Yes, I did.", [(3, 3, ",")]),
        ("I went to to school.", "I went to school.", [(7, 10, "")]),
        ("I like it .", "I like it.", [(9, 10, "")]),
        ("I like the scool", "I like the school.", [(11, 16, "school"), (16, 16, ".")]),
    ],
)
def test_an_edit_takes_only_the_spaces_it_needs(source, target, edits):
    found = Annotator().annotate(source, target).correction().edits
    assert [(edit.start, edit.end, edit.replacement) for edit in found] == edits


def test_processes_give_the_same_annotations_in_order():
    requests = [(f"我{n}很高心", [f"我{n}高兴"]) for n in range(300)]
    reports = []
    shared = Annotator("zh").annotate_many(requests, Workers(2, lambda *done: reports.append(done)))
    assert list(shared) == list(Annotator("zh").annotate_many(requests))
    assert reports[-1] == (300, 300)


@pytest.mark.parametrize(
    ("lang", "text"), [("en", "a " * 5001), ("zh", "a" * 5001)], ids=["en", "zh"]
)
def test_a_line_past_the_limit_is_refused(lang, text):
    with pytest.raises(InputError, match="5,001 tokens"):
        Annotator(lang).annotate(text, "a")
