"""Obey the comments that switch checking off: `emendo: off`, `emendo: on` and `emendo: ignore`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise

from emendo.formats.files import LINE_END
from emendo.languages.writing import find_mixed_sentences
from emendo.text.passage import Passage, Run

Span = tuple[int, int]

_SWITCH = re.compile(r"emendo(?:\s*[:：-]\s*|\s+)(off|on|ignore)\b", re.IGNORECASE)
_OPENER = re.compile(r"(?:<!--+|%+)\s*")
_VISIBLE = re.compile(r"\S")


def obey_switches(
    text: str, passages: Iterable[Passage], find_comments: Callable[[str], Iterable[Span]]
) -> Iterator[Passage]:
    """Leave out each sentence that has any part in a line or block that is switched off."""
    off = sorted(_spans_off(text, find_comments(text))) if _SWITCH.search(text) else []
    if not off:
        yield from passages
        return
    starts, ends = [start for start, _ in off], sorted(end for _, end in off)

    def is_off(passage: Passage, start: int, end: int) -> bool:
        visible = _VISIBLE.search(passage.text, start, end)
        if not visible:
            return False
        first, last = passage.source_span(visible.start())[0], passage.source_span(end - 1)[1]
        return bisect_left(starts, last) > bisect_right(ends, first)

    for passage in passages:
        if not is_off(passage, 0, len(passage.text)):
            yield passage
            continue
        sentences = pairwise([0, *(end for _, end in find_mixed_sentences(passage.text))])
        for skipped, spans in groupby(sentences, lambda span: is_off(passage, *span)):  # noqa: B023
            if not skipped:
                places = (at for span in spans for at in range(*span))
                runs = (Run(*passage.source_span(at), passage.text[at]) for at in places)
                yield Passage(runs, passage.kind)


def _spans_off(text: str, comments: Iterable[Span]) -> Iterator[Span]:
    lines = [0, *(line_end.end() for line_end in LINE_END.finditer(text)), len(text)]
    off_from = None
    for start, end in comments:
        opener = _OPENER.match(text, start, end)
        switch = opener and _SWITCH.match(text, opener.end(), end)
        word = switch[1].lower() if switch else None
        if word == "off" and off_from is None:
            off_from = start
        elif word == "on" and off_from is not None:
            yield off_from, end
            off_from = None
        elif word == "ignore":
            line = bisect_right(lines, start)
            alone = not text[lines[line - 1] : start].strip(" \t\ufeff")
            following = _VISIBLE.search(text, end)
            if alone and following:
                line = bisect_right(lines, following.start())
            yield lines[line - 1], lines[line]
    if off_from is not None:
        yield off_from, len(text)
