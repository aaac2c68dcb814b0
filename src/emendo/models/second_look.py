"""Ask the tagger again about a doubtful place in Chinese, with a mask there.

A base knows well what fits a mask, and the tagger keeps that skill. Seeing the wrong character, or
only a gap, it is much less sure which one belongs.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from emendo.languages.chinese.confusions import confusions
from emendo.models.outputs import Floats, Heads, Words
from emendo.models.pieces import Encoded, Pieces

_CONTEXT = 10  # pieces on each side
_FLOOR = -16.0  # of a log probability, below which differences mean nothing
_SEEN, _MASKED = 0.5, 0.6  # the weights of the two looks in naming a character
# Log odds of a slip against no slip, for the columns of `slip_features`. These were fitted on
# CSCD-NS dev, and serve a model that has none of its own.
SLIP_WEIGHTS = (0.37, 0.40, 1.73, 0.54, -0.16, 0.54, -0.59, -1.44)


def look_again(runtime: Heads, places: Sequence[tuple[Encoded, int, bool]]) -> list[Floats]:
    """For each sentence, piece and whether the gap before it is meant, what fits there."""
    by_length = defaultdict(list)
    for index, (encoded, piece, gap) in enumerate(places):
        opening, *inner, closing = encoded.pieces
        before, after = inner[: piece - 1][-_CONTEXT:], inner[piece - gap :][:_CONTEXT]
        masked = (opening, *before, runtime.pieces.mask(), *after, closing)
        key = 0 if runtime.mixes_lengths else len(masked)
        by_length[key].append((len(masked), index, len(before) + 1, masked))
    found: dict[int, Floats] = {}
    for alike in by_length.values():
        _, indices, columns, rows = zip(*sorted(alike), strict=True)
        states = runtime.tag([Encoded(row, (0,) * len(row), ()) for row in rows]).states
        words = runtime.name_words(states[range(len(rows)), columns], np.zeros(len(rows), bool))
        found.update(zip(indices, words.log_probabilities, strict=True))
    return [found[index] for index in range(len(places))]


def both_looks(seen: Words, masked: Floats) -> Words:
    logits = _SEEN * seen.log_probabilities + _MASKED * masked
    logits -= logits.max()
    best = np.argpartition(-logits, len(seen.best) - 1)[: len(seen.best)]
    return Words(logits - np.log(np.exp(logits).sum()), best[np.argsort(-logits[best])])


def slip_features(
    word: str, chances: Floats, seen: Words, masked: Floats, pieces: Pieces
) -> tuple[list[str], NDArray[np.float64]]:
    """The characters like `word`, each with its evidence. `chances` are REPLACE's and SPELL's."""
    replace, spell = chances.tolist()
    alike, classes = pieces.classes_of(confusions().alike(word))
    readings = confusions().readings
    sound, wrong = readings.get(word, [""])[0], min(replace + spell, 0.999)
    shares = seen.others_than(pieces.first_piece(word))
    columns = (
        np.log(shares[classes] / shares.sum() + 1e-30).clip(_FLOOR),
        masked[classes].clip(_FLOOR),
        [readings[other][0] == sound for other in alike],
        [sound in readings[other] for other in alike],
        max(float(masked[pieces.first_piece(word)]), _FLOOR),
        np.log(wrong / (1 - wrong)),
        np.log(spell / wrong + 1e-3),
        1.0,
    )
    return alike, np.stack(np.broadcast_arrays(*columns), axis=1)


def slip_chances(
    features: NDArray[np.float64], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    odds = np.exp(features @ weights)
    chances: NDArray[np.float64] = odds / (1 + odds.sum())
    return chances
