"""Keep the edits that enough systems agree on."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

from emendo.errors import InputError
from emendo.text.edit import Edit


def votes_needed(systems: int, min_votes: int | None = None) -> int:
    """`min_votes` once it is checked, or else a strict majority."""
    if min_votes is None:
        return systems // 2 + 1
    if not 1 <= min_votes <= systems:
        raise InputError(f"the votes needed must be from 1 to {systems}, not {min_votes}")
    return min_votes


def vote(
    systems: Sequence[Sequence[Edit]],
    min_votes: int | None = None,
    *,
    favoured: Callable[[Edit], bool] | None = None,
) -> tuple[Edit, ...]:
    """Combine several systems' edits of one text into edits that are in order and do not overlap.

    Systems agree when span and replacement are equal. A `favoured` edit needs one vote less. Of two
    edits that clash, the one with more votes stays, or else the earlier system's. An edit keeps
    what its first voter said of it, with its voters' mean confidence.
    """
    needed = votes_needed(len(systems), min_votes)
    ballots: dict[tuple[int, int, str], list[Edit]] = defaultdict(list)
    for edits in systems:
        for edit in _one_for_each_span(edits):
            ballots[edit.start, edit.end, edit.replacement].append(edit)
    kept: list[Edit] = []
    for voters in sorted(ballots.values(), key=len, reverse=True):
        edit, missing = voters[0], needed - len(voters)
        elected = missing <= 0 or (missing == 1 and favoured is not None and favoured(edit))
        place = bisect(kept, _span(edit), key=_span)
        neighbours = kept[max(place - 1, 0) : place + 1]
        if elected and not any(_clash(edit, other) for other in neighbours):
            confidence = fmean(voter.confidence for voter in voters)
            kept.insert(place, replace(edit, confidence=confidence))
    return tuple(kept)


def _span(edit: Edit) -> tuple[int, int]:
    return edit.start, edit.end


def _one_for_each_span(edits: Sequence[Edit]) -> list[Edit]:
    """Join a system's insertions at one place, so that they stay together and in order."""
    by_span: dict[tuple[int, int], Edit] = {}
    for edit in edits:
        first = by_span.setdefault(_span(edit), edit)
        if first is not edit and edit.start == edit.end:
            joined = first.replacement + edit.replacement
            by_span[_span(edit)] = replace(first, replacement=joined, alternatives=())
    return list(by_span.values())


def _clash(one: Edit, other: Edit) -> bool:
    return _span(one) == _span(other) or (one.start < other.end and other.start < one.end)
