"""A run of prose as a reader sees it, and the way back to its place in the document."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

PLACEHOLDER = "\ufffc"  # stands for code, a URL or another span that must be left alone


class Run(NamedTuple):
    """A span of the document, shown as it is or as one character."""

    start: int
    end: int
    shown: str


class Passage:
    """A paragraph, heading or list item without its markup."""

    __slots__ = ("_offsets", "_runs", "kind", "text")

    def __init__(self, runs: Iterable[Run], kind: str = "paragraph") -> None:
        self._runs = [run for run in runs if run.shown]
        self._offsets = [0, *accumulate(len(run.shown) for run in self._runs)]
        self.text = "".join(run.shown for run in self._runs)
        self.kind = kind
        """`paragraph`, `item` (of a list or table), `heading` or `tokenized`."""

    def source_span(self, at: int) -> tuple[int, int]:
        """Where the character at an offset of `text` stands in the document."""
        index = bisect_right(self._offsets, at) - 1
        start, end, shown = self._runs[index]
        if len(shown) == 1:
            return start, end
        start += at - self._offsets[index]
        return start, start + 1

    def is_unbroken(self, start: int, end: int) -> bool:
        """Whether a span of `text` holds no markup, placeholder or line break."""
        if start == end:
            return True
        span = self.text[start:end]
        length = self.source_span(end - 1)[1] - self.source_span(start)[0]
        return length == len(span) and PLACEHOLDER not in span and span.splitlines() == [span]
