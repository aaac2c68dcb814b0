"""Score the tokens that a model marks, and find the best threshold for marking them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from emendo.annotate.marking import mark_words
from emendo.detecting.detector import Detector
from emendo.formats.layouts import Layout
from emendo.languages.writing import writing_for
from emendo.models.folder import Controls
from emendo.models.proposer import Proposer
from emendo.text.edit import Correction
from emendo.train.scores import Scores

# Of equally good thresholds, the one nearest to a half is taken.
_THRESHOLDS = sorted((n / 20 for n in range(1, 20)), key=lambda value: abs(value - 0.5))


@dataclass(frozen=True)
class MarkedSet:
    sentences: Sequence[Correction]
    layout: Layout
    language: str

    def score(self, proposer: Proposer, controls: Controls) -> Scores:
        return _scores(*self._marks(proposer), controls.detection_threshold)

    def tune(self, proposer: Proposer, controls: Controls) -> Controls:
        chances, wrong = self._marks(proposer)
        best = max(_THRESHOLDS, key=lambda threshold: _scores(chances, wrong, threshold).f)
        return replace(controls, detection_threshold=best)

    def _marks(self, proposer: Proposer) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each token's probability, and whether it is wrong."""
        detector = Detector({self.language: lambda: (proposer, Controls())})
        results = detector.detect_many((one.source for one in self.sentences), self.layout)
        split, chances, wrong = writing_for(self.language).split, [], []
        for gold, result in zip(self.sentences, results, strict=True):
            tokens = [token for sentence in result.sentences for token in sentence]
            marks = mark_words(gold, [(token.start, token.end) for token in tokens], split)
            chances += [token.probability for token in tokens]
            wrong += [mark is not None for mark in marks]
        return np.array(chances), np.array(wrong, bool)


def _scores(chances: NDArray[np.float64], wrong: NDArray[np.bool_], threshold: float) -> Scores:
    found = wrong[chances >= threshold]
    return Scores.of(int(found.sum()), len(found), int(wrong.sum()))
