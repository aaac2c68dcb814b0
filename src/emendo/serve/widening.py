"""Give every edit something to underline: adding a comma becomes `However` to `However,`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from emendo.text.edit import Correction, Edit
from emendo.text.han import HAN

# Nothing beyond U+FFFF is taken in, since some clients read a span's length as code points.
_LETTER = rf"(?:[^\W{HAN}\U00010000-\U0010ffff]|[\u0300-\u036f])"
_WORD = rf"(?:{_LETTER}+(?:['’]{_LETTER}+)*|(?=[\0-\uffff])[{HAN}]|[.,;:!?)”。，、；：！？）])"
_BEFORE, _AFTER = re.compile(rf"{_WORD}[ \t]*\Z"), re.compile(rf"[ \t]*{_WORD}")
_REACH = 40


def widen(
    correction: Correction, is_editable: Callable[[int, int], bool] = lambda start, end: True
) -> Correction:
    """The same correction, with a neighbouring word in each edit that covers nothing visible."""
    source, edits = correction.source, correction.edits
    done: list[Edit] = []
    for index, edit in enumerate(edits):
        if not edit.original.strip():
            free_from = done[-1].end if done else 0
            free_to = edits[index + 1].start if index + 1 < len(edits) else len(source)
            spans = (s for s in _wider(source, edit, free_from, free_to) if is_editable(*s))
            edit = _stretched(source, edit, *next(spans, (edit.start, edit.end)))
        if done and _must_join(source, done[-1], edit) and is_editable(done[-1].start, edit.end):
            edit = _joined(source, done.pop(), edit)
        done.append(edit)
    return Correction(source, tuple(done))


def _wider(source: str, edit: Edit, first: int, last: int) -> Iterator[tuple[int, int]]:
    """`a ` leans on the word after it, and a comma on the word before."""
    before = _BEFORE.search(source, max(first, edit.start - _REACH), edit.start)
    after = _AFTER.match(source, edit.end, min(last, edit.end + _REACH))
    spans = [before and (before.start(), edit.end), after and (edit.start, after.end())]
    leans_right = edit.replacement[:1].isalnum() and edit.replacement.endswith(" ")
    return (span for span in (spans[::-1] if leans_right else spans) if span)


def _stretched(source: str, edit: Edit, start: int, end: int) -> Edit:
    before, after = source[start : edit.start], source[edit.end : end]
    return replace(
        edit,
        start=start,
        end=end,
        original=source[start:end],
        replacement=before + edit.replacement + after,
        alternatives=tuple(before + other + after for other in edit.alternatives),
    )


def _must_join(source: str, first: Edit, second: Edit) -> bool:
    """Whether one of two edits is still unseen, because the other holds the word beside it."""
    unseen = not first.original.strip() or not second.original.strip()
    return unseen and not source[first.end : second.start].strip(" \t")


def _joined(source: str, first: Edit, second: Edit) -> Edit:
    gap = source[first.end : second.start]
    return Edit(
        first.start,
        second.end,
        first.replacement + gap + second.replacement,
        (first if first.original.strip() else second).type,
        min(first.confidence, second.confidence),
        (
            *(other + gap + second.replacement for other in first.alternatives),
            *(first.replacement + gap + other for other in second.alternatives),
        ),
        source[first.start : second.end],
        f"{first.message} {second.message}",
    )
