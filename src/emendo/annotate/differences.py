"""The plain differences between two lists of words, found with no parser."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel


class Stretch(NamedTuple):
    """The source from `start` to `end` becomes the target from `first` to `last`."""

    start: int
    end: int
    first: int
    last: int
    pivot: int = 0
    """If the stretch is two phrases that change places, where the second begins."""


def differences(source: Sequence[str], target: Sequence[str]) -> Iterator[Stretch]:
    """Stretches in order, with at least one shared word between any two."""
    i = j = 0
    for same in Indel.opcodes(source, target).as_matching_blocks():
        if (i, j) != (same.a, same.b):
            yield Stretch(i, same.a, j, same.b)
        i, j = same.a + same.size, same.b + same.size
