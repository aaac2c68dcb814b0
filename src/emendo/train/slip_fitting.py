"""Fit the weights with which a Chinese tagger's second look judges a typing slip."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from emendo.models.character_proposals import weigh_slips
from emendo.models.pieces import MAX_PIECES
from emendo.models.proposals import Window
from emendo.models.runtime import Runtime
from emendo.text.edit import Correction

Case = tuple[NDArray[np.float64], int | None]
"""The evidence for each character that may have been meant, and which was, if any."""
_ENOUGH_SLIPS = 100


def find_cases(runtime: Runtime, pairs: Iterable[Correction]) -> Iterator[Case]:
    """Only pairs of one length count, since their characters line up."""
    for pair in tqdm(pairs, "weighing slips", leave=False):
        old, new = map(runtime.pieces.writing.split, (pair.source, pair.corrected))
        encoded = runtime.pieces.encode((word, False) for word in old)
        if old and len(old) == len(new) and len(encoded.pieces) <= MAX_PIECES:
            for at, alike, features in weigh_slips(runtime, Window(tuple(old), encoded)):
                yield features, alike.index(new[at]) if new[at] in alike else None


def fit_weights(cases: Iterable[Case]) -> tuple[float, ...]:
    """A softmax regression over the characters and `no slip`, by Newton's method.

    With too few slips to learn from, there are no weights.
    """
    cases = list(cases)
    right = [features[meant] for features, meant in cases if meant is not None]
    if len(right) < _ENOUGH_SLIPS:
        return ()
    rows = np.concatenate([features for features, _ in cases])
    sizes = [len(features) for features, _ in cases]
    starts, weights = np.cumsum([0, *sizes[:-1]]), np.zeros(rows.shape[1])
    for _ in range(60):
        odds = np.exp(rows @ weights)
        weighted = rows * (odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes))[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = weighted.T @ rows - means.T @ means + np.eye(len(weights))
        step = np.linalg.solve(curvature, np.sum(right, axis=0) - means.sum(axis=0) - weights)
        weights += step / max(1, np.abs(rows @ step).max() / 4)  # a long step can overshoot
    return tuple(weights.round(3).tolist())
