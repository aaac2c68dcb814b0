import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo.serve.annotated import Annotated, Node
from emendo.serve.widening import widen
from emendo.text.edit import Correction, Edit


def correction(source, *changes):
    edits = (Edit(start, end, new, original=source[start:end]) for start, end, new in changes)
    return Correction(source, tuple(edits))


@pytest.mark.parametrize(
    ("source", "changes", "expected"),
    [
        ("However it is", [(7, 7, ",")], [("However", "However,")]),
        ("I'm student", [(4, 4, "a ")], [("student", "a student")]),
        ("I don't", [(7, 7, ".")], [("don't", "don't.")]),
        ("well , yes", [(4, 5, "")], [("well ", "well")]),
        ("Yes 🎉 we can", [(5, 5, ",")], [(" we", ", we")]),
        ("我对音乐很感兴。", [(7, 7, "趣")], [("兴", "兴趣")]),
        ("𠮷先生", [(1, 1, "田")], [("先", "田先")]),
        ("dgo", [(0, 0, "A "), (0, 3, "dog"), (3, 3, ".")], [("dgo", "A dog.")]),
        ("is dgo", [(3, 3, "a "), (3, 6, "dog")], [("is ", "is a "), ("dgo", "dog")]),
    ],
)
def test_an_edit_takes_in_a_neighbour(source, changes, expected):
    edits = widen(correction(source, *changes)).edits
    assert [(edit.original, edit.replacement) for edit in edits] == expected


@given(st.text("ab '.\n我𠮷🎉", max_size=12), st.data())
def test_widening_never_changes_the_result(source, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(source)), max_size=8)))
    spans = zip(cuts[::2], cuts[1::2], strict=False)
    narrow = correction(source, *((*span, data.draw(st.text("x, ", max_size=2))) for span in spans))
    wide = widen(narrow)
    assert wide.corrected == narrow.corrected
    assert all(edit.original == source[edit.start : edit.end] for edit in wide.edits)


TEXT = st.text("a🎉我", max_size=3)


@given(st.lists(st.builds(Node, TEXT, st.none() | TEXT), max_size=6), st.data())
def test_an_editable_span_is_the_same_text_for_the_client(nodes, data):
    document = Annotated(nodes)
    whole = "".join(node.shown if node.markup is None else node.markup for node in nodes)
    start, end = sorted(data.draw(st.integers(0, len(document.text))) for _ in range(2))
    if document.is_editable(start, end):
        first, last = document.offsets(start, end)
        seen = whole.encode("utf-16-le")[2 * first : 2 * last].decode("utf-16-le")
        assert seen == document.text[start:end]
