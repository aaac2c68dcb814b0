"""Read and check a training recipe."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from emendo.errors import InputError
from emendo.formats.files import read_text

Count = Annotated[int, Field(gt=0)]
Amount = Annotated[float, Field(ge=0)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Source(_Table):
    """Files of sentences, and how a stage uses them. `docs/training.md` explains each key."""

    path: str
    members: str = "*"
    repeat: Count = 1
    sentences: Count | None = None
    erroneous_only: bool = False
    corrupt: Amount = 0
    half_corrected: Annotated[float, Field(ge=0, le=1)] = 0
    stream: bool = False


class Stage(_Table):
    name: str
    data: Annotated[list[Source], Field(min_length=1)]
    epochs: Count = 1
    learning_rate: Amount = 5e-4
    final_learning_rate: Amount | None = None
    warmup_steps: Annotated[int, Field(ge=0)] = 0
    freeze_encoder: bool = False
    window: Count = 100_000


class Noise(_Table):
    misspellings: list[str] = []
    errors_like: list[str] = []
    words_like: list[str] = []


class Dev(_Table):
    paths: list[str] = []
    false_alarm_paths: list[str] = []
    max_false_alarms: Annotated[float, Field(ge=0, le=1)] = 0.05
    sentences: Count = 1_000


class Seq2Seq(_Table):
    decoder_layers: Count = 2
    beam: Count = 5
    right_to_left: bool = False
    rerank_with: str | None = None


class Recipe(_Table):
    format: Literal[1] = 1
    kind: Literal["tagger", "seq2seq"] = "tagger"
    language: Literal["en", "zh"] = "en"
    base: str = "FacebookAI/roberta-base"
    revision: str | None = None
    start_from: str | None = None
    rank: Annotated[int, Field(ge=0)] = 16
    head: Literal["factored", "gector"] = "factored"
    tags: Count = 5_000
    second_look: bool | None = None
    seed: int = 0
    batch_tokens: Count = 640
    batches_per_step: Count = 2
    dropout: bool = False
    precision: Literal["auto", "int8", "bf16", "fp32"] = "auto"
    compile: bool = False
    average_epochs: Count = 1
    checkpoint_steps: Count = 200
    card: str = ""
    held_out: list[str] = []
    seq2seq: Seq2Seq = Seq2Seq()
    noise: Noise = Noise()
    dev: Dev = Dev()
    stages: list[Stage] = []


def read_recipe(path: Path, overrides: Sequence[str] = ()) -> Recipe:
    """Read a recipe. An override is `key=value`, such as `stages.0.epochs=2`."""
    try:
        settings = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    for override in overrides:
        _override(settings, override)
    if settings.get("language") == "zh" and "start_from" not in settings:
        settings.setdefault("base", "google-bert/bert-base-chinese")
    try:
        return Recipe.model_validate(settings)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        cause = "no such setting" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise InputError(f"{path}: {key}: {cause}") from None


def _override(settings: dict[str, Any], override: str) -> None:
    key, equals, text = override.partition("=")
    if not equals:
        raise InputError(f"--set {override}: expected KEY=VALUE")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text  # a string needs no quotes
    table: Any = settings
    *parents, last = key.split(".")
    try:
        for part in parents:
            table = table[int(part)] if isinstance(table, list) else table.setdefault(part, {})
        table[int(last) if isinstance(table, list) else last] = value
    except (ValueError, IndexError, TypeError, AttributeError):
        raise InputError(f"--set {override}: the recipe has no {key}") from None
