"""Say which words of a sentence its edits fall on."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from emendo.annotate.differences import differences
from emendo.text.edit import Correction, Edit

Span = tuple[int, int]


def locate(spans: Sequence[Span], edit: Edit) -> Span:
    """The first word that an edit touches, and the one after its last. An insertion takes none."""
    first = bisect_right(spans, edit.start, key=lambda span: span[1])
    return first, max(first, bisect_left(spans, edit.end, key=lambda span: span[0]))


def is_bare_pair(correction: Correction) -> bool:
    """Whether all that is known is the corrected text, with no places or types."""
    whole = 0, len(correction.source), ""
    return [(edit.start, edit.end, edit.type) for edit in correction.edits] == [whole]


def mark_words(
    correction: Correction, spans: Sequence[Span], split: Callable[[str], list[str]]
) -> list[str | None]:
    """None for a correct word, and else its type of error, which may be empty.

    A missing word marks the next one. `split` finds the words of a bare pair's correction.
    """
    if is_bare_pair(correction):
        words = ["".join(split(correction.source[start:end])) for start, end in spans]
        places = [
            (one.start, one.end, "") for one in differences(words, split(correction.corrected))
        ]
    else:
        places = [(*locate(spans, edit), edit.type) for edit in correction.edits]
    marks: list[str | None] = [None] * len(spans)
    for first, stop, error_type in places:
        for at in range(first, min(max(stop, first + 1), len(spans))):
            marks[at] = marks[at] or error_type
    return marks
