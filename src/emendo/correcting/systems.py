"""Turn the names of models into systems that correct sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from emendo.correcting.preferences import Preferences
from emendo.correcting.rounds import Tagging
from emendo.formats.sentences import Sentence
from emendo.models.folder import CORRECTORS, ModelFolder
from emendo.models.loading import load_proposer, on_demand, settle
from emendo.text.edit import Edit


@dataclass(frozen=True)
class _Deferred:
    language: str
    loaded: Callable[[], Tagging]

    def edits(self, sentences: Sequence[Sentence], preferences: Preferences) -> list[list[Edit]]:
        return self.loaded().edits(sentences, preferences)


System = Tagging | _Deferred


def load_systems(
    names: Sequence[str | Path], threads: int | None, device: str | None, precision: str | None
) -> list[System]:
    models, threads = settle(names, threads, device, precision)
    for model in models:
        model.require_kind(CORRECTORS, "correct")
    load = partial(_load, threads=threads, device=device, precision=precision)
    if device == "cuda" or len({model.language for model in models}) == 1:
        return [load(model) for model in models]
    return [_Deferred(model.language, on_demand(partial(load, model))) for model in models]


def _load(model: ModelFolder, threads: int, device: str | None, precision: str | None) -> Tagging:
    return Tagging(load_proposer(model, threads, device, precision), model.controls, model.language)
