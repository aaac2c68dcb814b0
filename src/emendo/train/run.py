"""From a recipe to a tuned model folder."""

import random
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import torch

from emendo.errors import InputError
from emendo.formats.files import atomic
from emendo.formats.layouts import Layout
from emendo.machine import usable_cpus
from emendo.models.build import build
from emendo.models.folder import CARD, Controls, ModelFolder
from emendo.models.pieces import Pieces
from emendo.models.proposer import Proposer
from emendo.models.runtime import Runtime
from emendo.train.batches import Rows, make_batches
from emendo.train.card import write_card
from emendo.train.corpora import Corpora
from emendo.train.export import Exporter
from emendo.train.recipe import Recipe
from emendo.train.start import Start
from emendo.train.trainer import Trainer, trained_weights
from emendo.train.tuning import DevSet

_RANGE_SENTENCES = 600  # from which int8 takes its scales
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
    run = _Run(recipe, Corpora(recipe, data), say)
    if checkpoint.exists():
        run.trainer.resume(checkpoint)
    out.mkdir(parents=True, exist_ok=True)
    run.trainer.run(checkpoint, run.report)
    return run.finish(out / "model") if run.trainer.accelerator.is_main_process else None


class _Run:
    def __init__(self, recipe: Recipe, corpora: Corpora, say: Callable[[str], None]) -> None:
        self._recipe, self._corpora, self._say = recipe, corpora, say
        corpora.check()
        start = Start.of(recipe)
        self._controls = start.model.controls if start.model else Controls()
        self._exporter = Exporter(start, recipe.language)
        torch.manual_seed(recipe.seed)
        self.trainer = Trainer(recipe, start.tagger(), Pieces(start.tokenizer_json()), corpora)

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
        weights = self.trainer.final_weights() if finished else trained_weights(self.trainer.tagger)
        return self._exporter.export(weights, self._range_sample, path)

    @cached_property
    def _range_sample(self) -> list[Rows]:
        """Some sentences of every source, so that the scales suit every kind of text."""
        rng, stages = random.Random(self._recipe.seed), self._recipe.stages
        sources = {source.path: source for stage in stages for source in stage.data}.values()
        share = -(-_RANGE_SENTENCES // len(sources))
        few = [source.model_copy(update={"sentences": share, "repeat": 1}) for source in sources]
        sentences = self._corpora.epoch(stages[0].model_copy(update={"data": few}), rng)
        return make_batches(sentences, self.trainer.pieces, self._recipe.batch_tokens, rng)

    def _dev(self, limit: int | None) -> DevSet:
        dev = self._recipe.dev
        pairs, others = (self._corpora.read(*paths) for paths in (dev.paths, dev.false_alarm_paths))
        correct = [one.source for one in others if not one.edits]
        tokenized = all(path.suffix.lower() == ".m2" for path in self._corpora.find(*dev.paths))
        layout: Layout = "tokenized" if tokenized else "sentence"
        return DevSet(_spread(pairs, limit), _spread(correct, limit), layout)


def _spread(items: Sequence[_Item], limit: int | None) -> Sequence[_Item]:
    return items[:: -(-len(items) // limit) or 1] if limit else items


@contextmanager
def _loaded(model: ModelFolder) -> Iterator[Proposer]:
    """The model on the path that users get, with nothing left in their cache."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        build(model, "int8", Path(folder, "int8"))
        yield Proposer(Runtime(Path(folder, "int8")), usable_cpus(), remembered=200_000)
