"""Turn a table's column names into a recipe's keys, and its cells into their values."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from emendo.errors import InputError
from emendo.train.recipe import Recipe, Stage

OWN_COLUMNS = ("name", "recipe", "data", "notes")
"""The columns that are not settings."""
_SWITCHES = {
    **dict.fromkeys(("true", "yes", "on", "x"), True),
    **dict.fromkeys(("false", "no", "off"), False),
}
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'])\d{3}(\1\d{3})*")  # thousands
_Schema = dict[str, Any]


def key_of(column: str) -> str | None:
    """`Learning rate` gives `stages.*.learning_rate`, which sets it in every stage."""
    key = re.sub(r"[\s-]+", "_", re.sub(r"\s*\.\s*", ".", column.strip().lower()))
    if key in OWN_COLUMNS:
        return key
    key = f"stages.*.{key}" if key in Stage.model_fields else key
    return key if _forms(key) else None


def known_columns() -> Iterator[str]:
    yield from (*OWN_COLUMNS, *Stage.model_fields)
    for key, schema in _schema()["properties"].items():
        inner = [name for form in _resolved(schema) for name in form.get("properties", ())]
        yield from [f"{key}.{name}" for name in inner] or [key]


def as_toml(key: str, cell: str) -> str:
    """What a cell means for its setting. The recipe's own check has the last word."""
    forms = _forms(key)
    kinds = {form.get("type") for form in forms}
    choices = {str(one).lower(): one for form in forms for one in form.get("enum", ())}
    if kinds & {"array", "object"} and cell[0] in "[{":
        try:
            tomllib.loads(f"value = {cell}")
        except tomllib.TOMLDecodeError:
            raise InputError(f"{cell} is not a list or table in TOML") from None
        return cell
    value: object = choices.get(cell.lower(), cell.lower() if key == "language" else cell)
    if "array" in kinds:
        value = [part.strip() for part in re.split("[;\n]", cell) if part.strip()]
    elif cell.lower() in _SWITCHES and ("boolean" in kinds or key.startswith("objectives.")):
        value = _SWITCHES[cell.lower()]
    elif kinds & {"integer", "number"}:
        with suppress(ValueError):
            return repr(_number(cell, whole="number" not in kinds))
    return json.dumps(value, ensure_ascii=False)


def _number(cell: str, whole: bool) -> float:
    text = "".join(cell.split())
    if whole and _GROUPED.fullmatch(text):
        if re.fullmatch(r"\d+[.,]000", text):
            raise InputError(f"{cell} may be {text[:-4]} or {text[:-4]}000: write one of these")
        text = re.sub(r"\D", "", text)
    if text.isdecimal():
        return int(text)
    number = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    return int(number) if number.is_integer() else number


@cache
def _schema() -> _Schema:
    return Recipe.model_json_schema()


def _resolved(schema: _Schema) -> list[_Schema]:
    forms = schema.get("anyOf", [schema])
    return [_schema()["$defs"][f["$ref"].split("/")[-1]] if "$ref" in f else f for f in forms]


def _forms(key: str) -> list[_Schema]:
    """The kinds of value that a key takes, which are none if no recipe has it."""
    forms = [_schema()]
    for part in key.split("."):
        place = "items" if part.isdecimal() or part == "*" else "additionalProperties"
        inner = (form.get("properties", {}).get(part) or form.get(place) for form in forms)
        forms = [form for schema in inner if schema for form in _resolved(schema)]
    return forms
