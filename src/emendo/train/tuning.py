"""Score a corrector on dev data, tune its controls, and calibrate its confidence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from tqdm import tqdm

from emendo.annotate.character_tags import align
from emendo.annotate.differences import differences
from emendo.correcting.corrector import Corrector
from emendo.correcting.rounds import Tagging
from emendo.formats.layouts import Layout
from emendo.languages.writing import WRITINGS
from emendo.models.folder import Controls
from emendo.models.proposer import Proposer
from emendo.models.runtime import Runtime
from emendo.text.edit import Correction, apply_edits
from emendo.train.scores import Scores
from emendo.train.threshold import MarkedSet

WordEdit = tuple[int, int, tuple[str, ...]]
Edits = frozenset[WordEdit]
_GRID: dict[str, list[Any]] = {
    "min_edit_probability": [0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.8],
    "keep_bias": [-1.0, -0.6, -0.4, -0.2, 0.0, 0.1, 0.2, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7],
    "min_error_probability": [0.0, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95],
    "rounds": [1, 2, 3, 4, 5],
}
# One control can hide another's effect, so no single step leads from the defaults to these.
_OTHER_STARTS: list[dict[str, Any]] = [
    {"min_error_probability": 0.75, "min_edit_probability": 0.6},
    {"min_error_probability": 0.4, "min_edit_probability": 0.35, "keep_bias": -0.6},
]
_COST_OF_A_ROUND = 0.001  # in F0.5: a round must earn its time
_COST_OF_FALSE_ALARMS = 5  # in F0.5, for each share of correct sentences beyond the limit
_ENOUGH_EDITS = 100  # to calibrate on


@dataclass(frozen=True)
class DevSet:
    """Edits are compared word by word, with no parser. The figures are near ERRANT's."""

    references: Sequence[Sequence[Correction]]
    """Each sentence's corrections. It is scored against the one that suits the result best."""
    correct_sentences: Sequence[str]
    layout: Layout
    language: str = "en"
    max_false_alarms: float = 1.0

    def score(self, proposer: Proposer, controls: Controls) -> Scores:
        hits = found = wanted = 0
        for _, ours, theirs in self._run(proposer, controls):
            hits, found, wanted = hits + len(ours & theirs), found + len(ours), wanted + len(theirs)
        corrector = Corrector([Tagging(proposer, controls, self.language)])
        results = corrector.correct_many(self.correct_sentences, layout=self.layout)
        changed = [bool(result.edits) for result in results]
        false_alarms = sum(changed) / len(changed) if changed else None
        return Scores.of(hits, found, wanted, false_alarms)

    def tune(self, proposer: Proposer, controls: Controls) -> Controls:
        """Climb to the best F0.5 within the limit of false alarms, then calibrate."""
        merits: dict[Controls, float] = {}
        with tqdm(desc="tuning", unit=" settings", leave=False) as bar:

            def merit(tried: Controls) -> float:
                if tried not in merits:
                    scores = self.score(proposer, tried)
                    excess = max((scores.false_alarms or 0) - self.max_false_alarms, 0)
                    costs = _COST_OF_FALSE_ALARMS * excess + _COST_OF_A_ROUND * tried.rounds
                    merits[tried] = scores.f - costs
                    bar.update()
                return merits[tried]

            starts = (replace(controls, **start) for start in _OTHER_STARTS)
            controls = max(controls, *starts, key=merit)
            while (best := max([controls, *_neighbours(controls)], key=merit)) != controls:
                controls = best
        if isinstance(proposer.network, Runtime):
            firsts = [golds[0] for golds in self.references]
            controls = MarkedSet(firsts, self.layout, self.language).tune(proposer, controls)
        return self._calibrate(proposer, controls)

    def judged_edits(self, proposer: Proposer, controls: Controls) -> Iterator[tuple[float, bool]]:
        """Each edit's confidence, and whether the reference makes it too."""
        for result, together, theirs in self._run(proposer, controls):
            for edit in result.edits:
                alone = _word_edits(
                    result.source, apply_edits(result.source, [edit]), self.language
                )
                yield edit.confidence, alone <= theirs or together <= theirs

    def _calibrate(self, proposer: Proposer, controls: Controls) -> Controls:
        """Platt scaling: a logistic regression on the log odds, by Newton's method."""
        raw = replace(controls, confidence_slope=1.0, confidence_offset=0.0)
        judged = np.array(list(self.judged_edits(proposer, raw)))
        if len(judged) < _ENOUGH_EDITS:
            return controls
        chances, right = judged[:, 0].clip(1e-4, 1 - 1e-4), judged[:, 1]
        inputs = np.stack([np.log(chances / (1 - chances)), np.ones(len(right))], axis=1)
        weights = np.zeros(2)
        for _ in range(25):
            fitted = 1 / (1 + np.exp(-inputs @ weights))
            curvature = inputs.T * (fitted * (1 - fitted)) @ inputs + np.eye(2)
            weights += np.linalg.solve(curvature, inputs.T @ (right - fitted) - weights)
        slope, offset = weights.round(3).tolist()
        return replace(controls, confidence_slope=max(slope, 0.01), confidence_offset=offset)

    def _run(
        self, proposer: Proposer, controls: Controls
    ) -> Iterator[tuple[Correction, Edits, Edits]]:
        """Each result, with its own word edits and those of the nearest reference."""
        corrector = Corrector([Tagging(proposer, controls, self.language)])
        sources = (golds[0].source for golds in self.references)
        results = corrector.correct_many(sources, layout=self.layout)
        for golds, result in zip(self.references, results, strict=True):
            ours, *theirs = (
                _word_edits(one.source, one.corrected, self.language) for one in (result, *golds)
            )
            yield result, ours, max(theirs, key=lambda edits: (len(ours & edits), -len(edits)))


def by_source(pairs: Iterable[Correction]) -> list[list[Correction]]:
    return [list(alike) for _, alike in groupby(pairs, lambda pair: pair.source)]


def _neighbours(controls: Controls) -> Iterator[Controls]:
    """The settings that differ in one control, by up to two steps."""
    for name, values in _GRID.items():
        current = getattr(controls, name)
        at = values.index(min(values, key=lambda value: abs(value - current)))
        yield from (replace(controls, **{name: value}) for value in values[max(at - 2, 0) : at + 3])


@lru_cache(maxsize=50_000)
def _word_edits(source: str, target: str, language: str) -> Edits:
    if source == target:
        return frozenset()
    old, new = map(WRITINGS[language].split, (source, target))
    if language == "zh":
        return frozenset((a, b, tuple(new[c:d])) for a, b, c, d, _ in align(old, new))
    edits: list[WordEdit] = []
    for start, end, first, last, _ in differences(old, new):
        if end - start == last - first:
            edits += [(start + n, start + n + 1, (new[first + n],)) for n in range(end - start)]
        else:
            edits.append((start, end, tuple(new[first:last])))
    return frozenset(edits)
