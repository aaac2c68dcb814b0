"""Cut an epoch that is larger than memory into windows that each fit."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from emendo.errors import InputError
from emendo.text.edit import Correction
from emendo.train.recipe import Source


class Drawn(NamedTuple):
    """What one source gives to an epoch."""

    source: Source
    size: int
    sentences: Iterator[Correction]


def cut(epoch: Sequence[Drawn], count: int) -> Iterator[list[tuple[Source, Correction]]]:
    """`count` windows, over which each source is spread evenly."""
    for index in range(count):
        window = []
        for source, size, sentences in epoch:
            share = size * (index + 1) // count - size * index // count
            if len(part := list(islice(sentences, share))) < share:
                raise InputError(f"{source.path}: it has lost sentences since the run began")
            window += [(source, one) for one in part]
        yield window


def select(
    sentences: Iterable[Correction], wanted: int, total: int, rng: random.Random
) -> Iterator[Correction]:
    """`wanted` of the `total` sentences, each as likely as any other, in their order."""
    for left, one in zip(range(total, 0, -1), sentences, strict=False):
        if rng.random() * left < wanted:
            wanted -= 1
            yield one
