"""GLEU, as JFLEG's script computes it."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Sums = NDArray[np.float64]

_ORDERS = (1, 2, 3, 4)
_ITERATIONS = 500


def sentence_statistics(source: str, hypothesis: str, references: Sequence[str]) -> list[list[int]]:
    """For each reference: the two lengths, then a numerator and a denominator for each order."""
    old, new, length = _ngrams(source), _ngrams(hypothesis), len(hypothesis.split())
    rows = []
    for reference in references:
        row = [length, len(reference.split())]
        for order, given, made, wanted in zip(_ORDERS, old, new, _ngrams(reference), strict=True):
            earned = sum(
                min(count, wanted[ngram]) if ngram in wanted else -min(count, given[ngram])
                for ngram, count in made.items()
            )
            row += [max(earned, 0), max(length + 1 - order, 0)]
        rows.append(row)
    return rows


def gleu(sums: Sums) -> Sums:
    """The score for each row of summed statistics."""
    with np.errstate(divide="ignore", invalid="ignore"):
        brevity = np.minimum(0, 1 - sums[:, 1] / sums[:, 0])
        scores = np.exp(brevity + np.log(sums[:, 2::2] / sums[:, 3::2]).sum(axis=1) / len(_ORDERS))
    return np.where(sums.all(axis=1), scores, 0.0)


def sampled_scores(statistics: Sequence[list[list[int]]], python2: bool = False) -> Sums:
    """The corpus's score under each of the script's draws of one reference for each sentence."""
    counts = [len(rows) for rows in statistics]
    table = np.array([row for rows in statistics for row in rows], np.float64)
    firsts = np.cumsum(counts) - counts
    sums = []
    for iteration in range(_ITERATIONS if max(counts) > 1 else 1):
        rng = random.Random(101 * iteration)
        drawn = (
            [int(rng.random() * n) for n in counts] if python2 else [*map(rng.randrange, counts)]
        )
        sums.append(table[firsts + drawn].sum(axis=0))
    return gleu(np.array(sums))


def _ngrams(text: str) -> list[Counter[tuple[str, ...]]]:
    words = text.split()
    return [Counter(zip(*(words[k:] for k in range(order)), strict=False)) for order in _ORDERS]
