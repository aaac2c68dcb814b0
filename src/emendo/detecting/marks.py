"""Read one pass of a model as the chance that each word is wrong, and in what way."""

from collections.abc import Sequence

import numpy as np

from emendo.errors import InputError
from emendo.models.outputs import Floats
from emendo.models.proposals import Proposals, Window
from emendo.models.proposer import Proposer, Shown
from emendo.models.runtime import Runtime
from emendo.text.change import Change
from emendo.text.passage import PLACEHOLDER
from emendo.text.tags import CATEGORIES, TWO_WORD_OPERATIONS, Operation

Mark = tuple[float, str]
_PLAIN_TYPES = {Operation.SPELL: "SPELL", Operation.MOVE_LATER: "WO", Operation.MOVE_EARLIER: "WO"}


def mark(proposer: Proposer, sentences: Sequence[Shown]) -> list[list[Mark]]:
    """For each word, the chance of an error and its likeliest type."""
    if not isinstance(proposer.network, Runtime):
        raise InputError("a seq2seq model cannot detect")
    found = proposer.beside(_Marker(proposer.network)).propose(sentences)
    return [[(change.chance, change.category) for change in own.changes] for own in found]


class _Marker:
    """A network whose proposals hold one change for each word, with a whole type and no cure."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self.pieces, self.device = runtime, runtime.pieces, runtime.device
        self.mixes_lengths, self._model = runtime.mixes_lengths, runtime.model

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Marker) and other._runtime is self._runtime

    def propose(self, windows: Sequence[Window]) -> list[Proposals]:
        heads = self._runtime.run([window.encoded for window in windows])[:4]
        read = self._of_detector if self._model.kind == "detector" else self._of_tagger
        found = []
        for row, (words, encoded) in enumerate(windows):
            marks = read(words, [head[row, list(encoded.firsts[:-1])] for head in heads])
            changes = [Change(at, 1, (), kind, chance) for at, (chance, kind) in enumerate(marks)]
            found.append(Proposals(tuple(changes), max(marks)[0]))
        return found

    def _of_detector(self, words: Sequence[str], heads: list[Floats]) -> list[Mark]:
        wrong, types = heads
        chances = wrong[:, 1] * [word != PLACEHOLDER for word in words]
        names = [self._model.types[index] for index in types.argmax(axis=1)]
        return list(zip(chances.tolist(), names, strict=True))

    def _of_tagger(self, words: Sequence[str], heads: list[Floats]) -> list[Mark]:
        operations, gaps, types, gap_types = heads
        english = self._model.language == "en"
        own = 1 - operations[:, Operation.KEEP]
        if english:  # a merge or a swap is said of the first of its two words
            own[1:] = np.maximum(own[1:], operations[:-1, TWO_WORD_OPERATIONS].sum(axis=1))
        own[[word == PLACEHOLDER for word in words]] = 0
        missing = gaps[:, 1]
        chances = 1 - (1 - own) * (1 - missing)
        likeliest = (operations[:, 1:].argmax(axis=1) + 1).tolist()
        categories = np.where(own >= missing, types.argmax(axis=1), gap_types.argmax(axis=1))
        marks = []
        for at, (word, chance) in enumerate(zip(words, chances.tolist(), strict=True)):
            letter = "M" if own[at] < missing[at] else "RU"[likeliest[at] == Operation.DELETE]
            if english:
                category = (self._model.types or CATEGORIES)[categories[at]]
            elif letter == "M":
                category = "OTHER"
            else:  # Chinese corpora have no types to learn from
                category = _PLAIN_TYPES.get(likeliest[at], "OTHER" if word.isalnum() else "PUNCT")
            marks.append((chance, f"{letter}:{category}"))
        return marks
