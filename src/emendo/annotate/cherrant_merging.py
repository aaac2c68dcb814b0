"""Turn the cheapest paths through a table into ChERRANT's lists of edits."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from emendo.annotate.alignment import Change, Table
from emendo.annotate.budget import Budget, TooMuchWorkError
from emendo.annotate.cherrant_costs import MERGED_MARKS

MOST_PATH_STEPS = 500_000
"""Equally cheap paths can multiply. Past this many steps in them, only the first is kept."""

_MIXED = "X"  # a run of more than one of S, I and D
_FUSED = "SID" + _MIXED

Path = tuple[Change, ...]


def edit_lists(table: Table, by_word: bool) -> tuple[tuple[Path, ...], bool]:
    """The different lists of edits, typed S, I, D or T, and whether some were left unexplored."""
    try:
        branching = abs(len(table.source) - len(table.target)) <= 10
        paths, approximate = _fused_paths(table, branching), False
    except TooMuchWorkError:
        paths, approximate = _fused_paths(table, branching=False), True
    lists = (tuple(_trimmed(_with_moves(_split(path, by_word), table), table)) for path in paths)
    return tuple(dict.fromkeys(lists)), approximate


def _fused_paths(table: Table, branching: bool) -> list[Path]:
    """The cheapest paths, depth first, with each run of S, I and D made one step.

    Paths that differ only inside a run give the same edits, so only the first of them goes on.
    """
    paths, seen, budget = [], set(), Budget(MOST_PATH_STEPS)
    stack: list[Path] = [()]
    while stack:
        tail = stack.pop()
        if branching:
            if tail in seen:
                continue
            seen.add(tail)
            budget.spend(len(tail))
        i, j = len(table.source), len(table.target)
        if tail:
            _, i, _, j, _ = tail[0]
        if not i and not j:
            paths.append(tail)
            continue
        for step in reversed(table.steps_into(i, j)[: None if branching else 1]):
            if tail and step.type in _FUSED and tail[0].type in _FUSED:
                kind = step.type if step.type == tail[0].type else _MIXED
                stack.append((step.through(tail[0], kind), *tail[1:]))
            else:
                stack.append((step, *tail))
    return paths


def _split(path: Path, by_word: bool) -> list[Change]:
    """Call mixed runs S. At word level, undo the runs of nothing but substitutions."""
    steps = []
    for step in path:
        if step.type == "S" and by_word:
            places = enumerate(range(step.start, step.end), step.target_start)
            steps += [Change("S", i, i + 1, j, j + 1) for j, i in places]
        else:
            steps.append(step._replace(type="S") if step.type == _MIXED else step)
    return steps


def _with_moves(steps: list[Change], table: Table) -> Iterator[Change]:
    """Make one T of text that swaps with other text or jumps over it, and drop the matches."""
    at = 0
    while at < len(steps):
        three = steps[at : at + 3]
        if _is_move(three, table):
            yield three[0].through(three[2], "T")
            at += 3
            continue
        if steps[at].type != "M":
            yield steps[at]
        at += 1


def _is_move(steps: list[Change], table: Table) -> bool:
    pattern = "".join([step.type for step in steps])
    if pattern not in ("SMS", "DMI", "DTI", "IMD", "ITD"):
        return False
    (old, new), (later_old, later_new) = _texts(steps[0], table), _texts(steps[2], table)
    if pattern == "SMS":
        slack = min(map(len, (old, new, later_old, later_new))) > 1
        distance = Levenshtein.distance
        return distance(old, later_new) <= slack and distance(new, later_old) <= slack
    gone, come = old + later_old, new + later_new
    if gone in MERGED_MARKS or come in MERGED_MARKS:
        return False
    if min(len(gone), len(come)) == 1:
        return gone == come
    rotated = len(gone) == len(come) and gone in come * 2
    return rotated or Levenshtein.distance(gone, come) <= 1


def _texts(change: Change, table: Table) -> tuple[str, str]:
    old = table.source[change.start : change.end]
    return "".join(old), "".join(table.target[change.target_start : change.target_end])


def _trimmed(changes: Iterator[Change], table: Table) -> Iterator[Change]:
    """Leave out what differs only in where its words are cut."""
    for change in changes:
        old, new = _texts(change, table)
        if old == new:
            continue
        kind, start, end, first, stop = change
        if kind == "S" and (old[0] == new[0] or old[-1] == new[-1]):
            lead, target_lead = _same_start(table.source[start:end], table.target[first:stop], new)
            start, first = start + lead, first + target_lead
            tail, target_tail = _same_start(
                _mirrored(table.source[start:end]), _mirrored(table.target[first:stop]), new[::-1]
            )
            end, stop = end - tail, stop - target_tail
            change = Change(
                "I" if start == end else "D" if first == stop else "S", start, end, first, stop
            )
        yield change


def _same_start(old: Sequence[str], new: Sequence[str], text: str) -> tuple[int, int]:
    """How many words of each side spell the longest start of `text` that `old`'s words spell."""
    starts = [start for start in accumulate(old) if text.startswith(start)]
    spelt = list(accumulate(new))
    return (len(starts), spelt.index(starts[-1]) + 1) if starts and starts[-1] in spelt else (0, 0)


def _mirrored(words: Sequence[str]) -> list[str]:
    return [word[::-1] for word in reversed(words)]
