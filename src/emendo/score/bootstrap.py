"""Resample sentences, for a score's interval and for a paired test between systems."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Figures = NDArray[np.float64]

RESAMPLES = 1_000
SEED = 0


def resample(statistics: Sequence[Figures], measure: Callable[[Figures], Figures]) -> list[Figures]:
    """Each system's score on the same resamples, from its statistics with a row a sentence."""
    rng, joined = np.random.default_rng(SEED), np.hstack(statistics)
    count = len(joined)
    draws = (
        np.bincount(rng.integers(count, size=count), minlength=count) for _ in range(RESAMPLES)
    )
    sums = np.array([times @ joined for times in draws])
    return [measure(part) for part in np.hsplit(sums, len(statistics))]


def interval(scores: Figures) -> tuple[float, float]:
    ranked, tail = sorted(scores.tolist()), len(scores) // 40
    return ranked[tail], ranked[-tail - 1]


def p_value(scores: Figures, baseline: Figures) -> float:
    """Two-sided: twice the share of resamples in which the system that is ahead is not."""
    upsets = min(np.sum(scores <= baseline), np.sum(scores >= baseline))
    return min(1.0, 2 * (int(upsets) + 1) / (len(scores) + 1))


def f_scores(sums: Figures, beta: float) -> Figures:
    """F for each row of hits, false alarms and misses."""
    tp, fp, fn = sums.T
    hits = (1 + beta**2) * tp
    total = hits + beta**2 * fn + fp
    scores: Figures = np.divide(hits, total, out=np.ones_like(total), where=total != 0)
    return scores
