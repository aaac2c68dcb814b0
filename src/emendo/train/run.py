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
from tqdm import tqdm

from emendo.errors import InputError
from emendo.formats.files import atomic
from emendo.formats.layouts import Layout
from emendo.machine import usable_cpus
from emendo.models.build import build
from emendo.models.folder import CARD, Controls, ModelFolder, find_model
from emendo.models.pieces import Pieces
from emendo.models.proposer import Proposer
from emendo.models.runtime import Runtime
from emendo.networks.batch import Batch
from emendo.networks.vocabulary_head import count_tags
from emendo.train.batches import Rows, as_batch, make_batches
from emendo.train.card import write_card
from emendo.train.corpora import Corpora
from emendo.train.export import Exporter
from emendo.train.recipe import Recipe
from emendo.train.start import Start
from emendo.train.trainer import Trainer, trained_weights
from emendo.train.tuning import DevSet, by_source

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
    run = _Run(recipe, data, say)
    if checkpoint.exists():
        run.trainer.resume(checkpoint)
    out.mkdir(parents=True, exist_ok=True)
    run.trainer.run(checkpoint, run.report)
    return run.finish(out / "model") if run.trainer.accelerator.is_main_process else None


class _Run:
    def __init__(self, recipe: Recipe, data: Path, say: Callable[[str], None]) -> None:
        if recipe.start_from and "language" not in recipe.model_fields_set:
            recipe = recipe.model_copy(update={"language": find_model(recipe.start_from).language})
        self._recipe, self._corpora, self._say = recipe, Corpora(recipe, data), say
        self._corpora.check()
        start = Start.of(recipe)
        pieces = Pieces(start.tokenizer_json(), recipe.language)
        if recipe.head == "gector":
            start = replace(start, vocabulary=count_tags(self._first_epochs(pieces), recipe.tags))
        self._controls = start.model.controls if start.model else Controls()
        self._exporter = Exporter(start, recipe.language)
        torch.manual_seed(recipe.seed)
        self.trainer = Trainer(recipe, start.tagger(), pieces, self._corpora)

    def _first_epochs(self, pieces: Pieces) -> Iterator[Batch]:
        rng = random.Random(self._recipe.seed)
        for stage in self._recipe.stages:
            sentences = tqdm(self._corpora.epoch(stage, rng), "counting tags", leave=False)
            for rows in make_batches(sentences, pieces, self._recipe.batch_tokens, rng):
                yield as_batch(rows, torch.device("cpu"))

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
            Runtime(Path(folder, "int8"), model.language), usable_cpus(), remembered=200_000
        )
