"""Train a tagger, and write it as a model folder."""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from emendo.errors import InputError
from emendo.models.folder import Controls, ModelFolder
from emendo.models.pieces import Pieces
from emendo.networks.batch import Batch
from emendo.networks.tagger import TaggingLoss
from emendo.networks.vocabulary_head import count_tags
from emendo.text.edit import Correction
from emendo.train.batches import Rows, as_batch, make_batches
from emendo.train.corpora import Corpora
from emendo.train.export import Exporter
from emendo.train.recipe import Recipe
from emendo.train.start import Start

_RANGE_SENTENCES = 600  # from which int8 takes its scales


class TaggerTask:
    def __init__(self, recipe: Recipe, corpora: Corpora) -> None:
        self._recipe, self._corpora, start = recipe, corpora, Start.of(recipe)
        self._pieces = Pieces(start.tokenizer_json(), recipe.language)
        if recipe.head == "gector":
            start = replace(start, vocabulary=count_tags(self._first_epochs(), recipe.tags))
        self._exporter = Exporter(start, recipe.language)
        self.controls = start.model.controls if start.model else Controls()
        inherited = bool(start.model and start.model.second_look)
        self._second_look = inherited if recipe.second_look is None else recipe.second_look
        if self._second_look and (recipe.language != "zh" or start.vocabulary is not None):
            raise InputError("second_look is for Chinese, with the factored head")
        torch.manual_seed(recipe.seed)
        self.network = start.tagger()
        self.loss = TaggingLoss(self.network, hide_own=recipe.language == "zh")

    def batches(self, corrections: Iterable[Correction], rng: random.Random) -> list[Rows]:
        return make_batches(corrections, self._pieces, self._recipe.batch_tokens, rng)

    def as_input(self, rows: Rows, device: torch.device) -> Batch:
        return as_batch(rows, device)

    def export(self, trained: Mapping[str, Tensor], path: Path) -> ModelFolder:
        model = self._exporter.export(trained, self._range_sample, path)
        model = replace(model, second_look=self._second_look)
        model.save_settings()
        return model

    def _first_epochs(self) -> Iterator[Batch]:
        rng = random.Random(self._recipe.seed)
        for stage in self._recipe.stages:
            sentences = tqdm(self._corpora.epoch(stage, rng), "counting tags", leave=False)
            yield from (
                as_batch(rows, torch.device("cpu")) for rows in self.batches(sentences, rng)
            )

    @cached_property
    def _range_sample(self) -> list[Rows]:
        """Some sentences of every source, so that the scales suit every kind of text."""
        rng, stages = random.Random(self._recipe.seed), self._recipe.stages
        sources = {source.path: source for stage in stages for source in stage.data}.values()
        share = -(-_RANGE_SENTENCES // len(sources))
        few = [source.model_copy(update={"sentences": share, "repeat": 1}) for source in sources]
        sentences = self._corpora.epoch(stages[0].model_copy(update={"data": few}), rng)
        return self.batches(sentences, rng)
