"""Make the tagger that a recipe starts from: a pretrained encoder, or a trained model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from transformers import AutoModelForMaskedLM, AutoTokenizer
from transformers.utils import logging

from emendo.errors import InputError, ModelError, first_line
from emendo.models.base import base_location, fetch
from emendo.models.folder import TOKENIZER, WEIGHTS, ModelFolder, find_model
from emendo.networks.tagger import Tagger
from emendo.train.recipe import Recipe


@dataclass(frozen=True)
class Start:
    location: Path | str
    """The base's folder, or its name on the hub."""
    revision: str | None
    rank: int
    model: ModelFolder | None = None

    @classmethod
    def of(cls, recipe: Recipe) -> "Start":
        if recipe.start_from:
            model = find_model(recipe.start_from, recipe.language)
            if fixed := {"base", "revision", "rank"} & recipe.model_fields_set:
                raise InputError(f"start_from settles {min(fixed)}: take it out of the recipe")
            return cls(base_location(model), model.base.revision, model.rank, model)
        if (folder := Path(recipe.base).expanduser()).is_dir():
            return cls(folder.resolve(), None, recipe.rank)
        commit = fetch(recipe.base, recipe.revision, "config.json").parent.name
        return cls(recipe.base, commit, recipe.rank)

    def file(self, name: str) -> Path | None:
        """One of the base's files, if it has it."""
        try:
            return fetch(self.location, self.revision, name)
        except ModelError:
            return None

    def tokenizer_json(self) -> str:
        if path := self.file(TOKENIZER):
            return path.read_text("utf-8")
        text: str = self._pretrained(AutoTokenizer).backend_tokenizer.to_str()
        return text

    def masked_model(self, attention: str | None = None) -> Any:
        return self._pretrained(
            AutoModelForMaskedLM, attn_implementation=attention, dtype=torch.float32
        )

    def tagger(self) -> Tagger:
        # A CPU's fused attention is slow backwards.
        attention = None if torch.cuda.is_available() else "eager"
        tagger = Tagger(self.masked_model(attention), self.rank)
        if self.model:
            try:
                tagger.load_state_dict(load_file(self.model.path / WEIGHTS), strict=False)
            except Exception as error:  # safetensors' own error, or torch's for a wrong shape
                raise ModelError(f"{self.model.path / WEIGHTS}: {first_line(error)}") from error
        return tagger

    def _pretrained(self, kind: Any, **options: Any) -> Any:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            return kind.from_pretrained(self.location, revision=self.revision, **options)
        except Exception as error:  # transformers raises many kinds
            raise ModelError(f"{self.location}: cannot be loaded: {first_line(error)}") from error
