"""Read one pass of a tagger as the chance that each word is wrong, and in what way."""

from collections.abc import Sequence

import numpy as np

from emendo.models.outputs import Floats
from emendo.models.proposals import Proposals, Window
from emendo.models.proposer import Proposer, Shown
from emendo.models.runtime import Runtime
from emendo.text.change import Change
from emendo.text.passage import PLACEHOLDER
from emendo.text.tags import CATEGORIES, TWO_WORD_OPERATIONS, Operation

_PLAIN_TYPES = {Operation.SPELL: "SPELL", Operation.MOVE_LATER: "WO", Operation.MOVE_EARLIER: "WO"}


def mark(
    runtime: Runtime, threads: int, sentences: Sequence[Shown]
) -> list[list[tuple[float, str]]]:
    """For each word, the chance of an error and its likeliest type."""
    found = Proposer(_Marker(runtime), threads, remembered=0).propose(sentences)
    return [[(change.chance, change.category) for change in own.changes] for own in found]


class _Marker:
    """A network whose proposals hold one change for each word, with a whole type and no cure."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self.pieces, self.device = runtime, runtime.pieces, runtime.device
        self.mixes_lengths = runtime.mixes_lengths

    def propose(self, windows: Sequence[Window]) -> list[Proposals]:
        tags = self._runtime.tag([window.encoded for window in windows])
        return [
            self._marks(words, *(head[row, list(encoded.firsts)] for head in tags[:4]))
            for row, (words, encoded) in enumerate(windows)
        ]

    def _marks(
        self,
        words: Sequence[str],
        operations: Floats,
        gaps: Floats,
        types: Floats,
        gap_types: Floats,
    ) -> Proposals:
        english = self.pieces.writing.code == "en"
        own = 1 - operations[:-1, Operation.KEEP]
        if english:  # a merge or a swap is said of the first of its two words
            own[1:] = np.maximum(own[1:], operations[:-2, TWO_WORD_OPERATIONS].sum(axis=1))
        own[[word == PLACEHOLDER for word in words]] = 0
        missing = gaps[:-1, 1]
        chances = 1 - (1 - own) * (1 - missing)
        likeliest = (operations[:, 1:].argmax(axis=1) + 1).tolist()
        categories = np.where(
            own >= missing, types[:-1].argmax(axis=1), gap_types[:-1].argmax(axis=1)
        )
        marks = []
        for at, (word, chance) in enumerate(zip(words, chances.tolist(), strict=True)):
            letter = "M" if own[at] < missing[at] else "RU"[likeliest[at] == Operation.DELETE]
            if english:
                category = CATEGORIES[categories[at]]
            elif letter == "M":
                category = "OTHER"
            else:  # Chinese corpora have no types to learn from
                category = _PLAIN_TYPES.get(likeliest[at], "OTHER" if word.isalnum() else "PUNCT")
            marks.append(Change(at, 1, (), f"{letter}:{category}", chance))
        return Proposals(tuple(marks), float(chances.max()))
