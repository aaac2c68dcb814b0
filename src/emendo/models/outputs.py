"""What a tagger's network gives, whichever library runs it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from emendo.models.pieces import Encoded, Pieces

Floats = NDArray[np.float32]


class Tags(NamedTuple):
    """Probabilities by sentence and piece, and the word head's input."""

    operations: Floats
    insertions: Floats
    operation_types: Floats
    insertion_types: Floats
    states: Floats


class Words(NamedTuple):
    """For each row, the log probability of every piece, and the likeliest pieces in order."""

    log_probabilities: Floats
    best: NDArray[np.int64]

    def others_than(self, own: int) -> NDArray[np.float64]:
        """For one row, each piece's probability, with none for the piece that stands there."""
        shares = np.exp(self.log_probabilities.astype(np.float64))
        shares[own] = 0
        return shares


class Heads(Protocol):
    pieces: Pieces
    mixes_lengths: bool
    second_look: bool
    slip_weights: NDArray[np.float64]

    def tag(self, sentences: Sequence[Encoded]) -> Tags: ...

    def name_words(self, states: Floats, inserting: NDArray[Any]) -> Words: ...
