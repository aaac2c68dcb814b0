"""Turn the names of models into systems that correct sentences."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from emendo.correcting.preferences import Preferences
from emendo.correcting.rounds import Tagging
from emendo.correcting.sentence import Sentence
from emendo.errors import InputError
from emendo.languages.writing import WRITINGS
from emendo.machine import usable_cpus
from emendo.models.folder import ModelFolder, find_models, shipped_names
from emendo.models.loading import check_hardware, load_network
from emendo.models.proposer import Proposer
from emendo.text.edit import Edit


class System(Protocol):
    @property
    def language(self) -> str: ...

    def edits(
        self, sentences: Sequence[Sentence], preferences: Preferences
    ) -> list[list[Edit]]: ...


class _OnDemand:
    """Spares a writer of one language the other's download, start-up time and memory."""

    def __init__(self, language: str, load: Callable[[], System]) -> None:
        self.language, self._load, self._lock = language, load, threading.Lock()
        self._system: System | None = None

    def edits(self, sentences: Sequence[Sentence], preferences: Preferences) -> list[list[Edit]]:
        with self._lock:
            self._system = self._system or self._load()
        return self._system.edits(sentences, preferences)


def load_systems(
    names: Sequence[str | Path], threads: int | None, device: str | None, precision: str | None
) -> list[System]:
    if threads is not None and threads < 1:
        raise InputError(f"the number of threads must be 1 or more, not {threads}")
    check_hardware(device, precision)
    names = names or [code for code in WRITINGS if code in shipped_names()]
    models = [model for name in names for model in find_models(name)]
    load = partial(_load, threads=threads or usable_cpus(), device=device, precision=precision)
    if device == "cuda" or len({model.language for model in models}) == 1:
        return [load(model) for model in models]
    return [_OnDemand(model.language, partial(load, model)) for model in models]


def _load(model: ModelFolder, threads: int, device: str | None, precision: str | None) -> System:
    proposer = Proposer(load_network(model, threads, device, precision), threads)
    return Tagging(proposer, model.controls, model.language)
