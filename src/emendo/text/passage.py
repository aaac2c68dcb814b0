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

    def can_replace(self, start: int, end: int, replacement: str) -> bool:
        """A deletion must leave something in the passage, and between two pieces of markup."""
        if not self.is_unbroken(start, end):
            return False
        open_before = start and self.is_unbroken(start - 1, end)
        open_after = end < len(self.text) and self.is_unbroken(start, end + 1)
        return bool(replacement or open_before or open_after)

    def in_document(self, start: int, end: int, replacement: str) -> tuple[int, int]:
        """Where an edit of `text` stands in the document."""
        if start < end:
            return self.source_span(start)[0], self.source_span(end - 1)[1]
        # An insertion keeps to the space beside it, and so stays outside links and emphasis.
        spaced = start and self.text[start - 1] in " \t" and replacement
        after_previous = start == len(self.text) or spaced
        at = self.source_span(start - 1)[1] if after_previous else self.source_span(start)[0]
        return at, at
