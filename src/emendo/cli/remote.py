"""Correct lines on the workers of a Dask cluster."""

import argparse
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

from emendo.cli.settings import Settings
from emendo.correcting.corrector import Corrector, Options
from emendo.formats.layouts import Layout
from emendo.jobs import Runner, chunked
from emendo.models.folder import portable_name
from emendo.text.edit import Correction

_CHUNK = 1_000  # lines
_loading = threading.Lock()


def correct_on_cluster(
    lines: Iterable[str],
    layout: Layout,
    settings: Settings,
    arguments: argparse.Namespace,
    progress: Callable[[int], object],
) -> Iterator[Correction]:
    models = map(portable_name, settings.model)
    threads = 1 if arguments.threads is None else arguments.threads  # Dask runs a task a core
    how = {"threads": threads, "device": arguments.device, "precision": arguments.precision}
    load = partial(_corrector, uuid.uuid4(), *models, **how)
    work = partial(_correct, load, {**settings.options(), "layout": layout})
    for corrections in Runner(scheduler=arguments.scheduler).map(work, chunked(lines, _CHUNK)):
        progress(sum(len(one.source) for one in corrections))
        yield from corrections


def _correct(load: Callable[[], Corrector], options: Options, lines: list[str]) -> list[Correction]:
    with _loading:
        corrector = load()
    return list(corrector.correct_many(lines, **options))


@lru_cache(maxsize=2)
def _corrector(job: uuid.UUID, *models: str, **how: Any) -> Corrector:
    """A worker loads once for each job, since a folder may hold a newer model by the next."""
    return Corrector.load(*models, **how)
