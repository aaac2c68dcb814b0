"""From a recipe to a tuned model folder."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from emendo.errors import InputError
from emendo.formats.files import atomic
from emendo.formats.layouts import Layout
from emendo.machine import usable_cpus
from emendo.models.build import build
from emendo.models.folder import CARD, ModelFolder, find_model
from emendo.models.loading import opener
from emendo.models.proposer import Proposer
from emendo.train.card import write_card
from emendo.train.corpora import Corpora
from emendo.train.recipe import Recipe
from emendo.train.seq2seq import Seq2SeqTask
from emendo.train.tagger import TaggerTask
from emendo.train.trainer import Task, Trainer, trained_weights
from emendo.train.tuning import DevSet, by_source

_Item = TypeVar("_Item")


def train(
    recipe: Recipe,
    data: Path,
    out: Path,
    resume: bool = False,
    say: Callable[[str], None] = lambda line: None,
) -> Path | None:
    """Train, and return the model folder. Of several processes, only the first writes it."""
    checkpoint = out / "checkpoint.pt"
    if checkpoint.exists() and not resume:
        raise InputError(f"{checkpoint}: a run is here: go on with --resume, or change --out")
    if not recipe.stages:
        raise InputError("the recipe has no [[stages]]")
    run = _Run(recipe, data, say)
    if checkpoint.exists():
        run.trainer.resume(checkpoint)
    out.mkdir(parents=True, exist_ok=True)
    run.trainer.run(checkpoint, run.report)
    return run.finish(out / "model") if run.trainer.accelerator.is_main_process else None


class _Run:
    def __init__(self, recipe: Recipe, data: Path, say: Callable[[str], None]) -> None:
        if recipe.start_from:
            model = find_model(recipe.start_from, recipe.language)
            settled = {key: getattr(model, key) for key in ("kind", "language")}
            for key in settled.keys() & recipe.model_fields_set:
                if getattr(recipe, key) != settled[key]:
                    raise InputError(f"{recipe.start_from} has the {key} {settled[key]}")
            recipe = recipe.model_copy(update=settled)
        self._recipe, self._corpora, self._say = recipe, Corpora(recipe, data), say
        self._corpora.check()
        task: Task = (
            Seq2SeqTask(recipe) if recipe.kind == "seq2seq" else TaggerTask(recipe, self._corpora)
        )
        self._controls = task.controls
        self.trainer = Trainer(recipe, task, self._corpora)

    def report(self, title: str) -> None:
        """Score a sample of the dev data, except when tuning is about to score it all."""
        if self._recipe.dev.paths and self.trainer.progress.stage < len(self._recipe.stages):
            with (
                tempfile.TemporaryDirectory() as folder,
                _loaded(self._export(Path(folder, "model"))) as proposer,
            ):
                dev = self._dev(self._recipe.dev.sentences)
                self._say(f"{title}: dev {dev.score(proposer, self._controls)}")

    def finish(self, path: Path) -> Path:
        old, scores = path.with_name("model.old"), None
        with atomic(path) as scratch:
            model = replace(self._export(scratch), controls=self._controls)
            if self._recipe.dev.paths:
                with _loaded(model) as proposer:
                    dev, limit = self._dev(None), self._recipe.dev.max_false_alarms
                    model = replace(model, controls=dev.tune(proposer, model.controls, limit))
                    scores = dev.score(proposer, model.controls)
                self._say(f"tuned: dev {scores}")
            model.save_settings()
            write_card(scratch / CARD, self._recipe, model, self.trainer.progress, scores)
            if path.exists():
                shutil.rmtree(old, ignore_errors=True)
                path.rename(old)
        shutil.rmtree(old, ignore_errors=True)
        return path

    def _export(self, path: Path) -> ModelFolder:
        finished = self.trainer.progress.stage == len(self._recipe.stages)
        weights = (
            self.trainer.final_weights() if finished else trained_weights(self.trainer.network)
        )
        return self.trainer.task.export(weights, path)

    def _dev(self, limit: int | None) -> DevSet:
        dev = self._recipe.dev
        pairs, others = (self._corpora.read(*paths) for paths in (dev.paths, dev.false_alarm_paths))
        correct = [one.source for one in others if not one.edits]
        in_m2 = all(path.suffix.lower() == ".m2" for path in self._corpora.find(*dev.paths))
        language = self._recipe.language
        layout: Layout = "tokenized" if in_m2 and language == "en" else "sentence"
        return DevSet(_spread(by_source(pairs), limit), _spread(correct, limit), layout, language)


def _spread(items: Sequence[_Item], limit: int | None) -> Sequence[_Item]:
    return items[:: -(-len(items) // limit) or 1] if limit else items


@contextmanager
def _loaded(model: ModelFolder) -> Iterator[Proposer]:
    """The model on the path that users get, with nothing left in their cache."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        build(model, "int8", Path(folder, "int8"))
        yield Proposer(
            opener(model, usable_cpus())(Path(folder, "int8")), usable_cpus(), remembered=200_000
        )
