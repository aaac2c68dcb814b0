"""Train a model from a recipe, tune it, and write it to OUT/model."""

import argparse
import sys
from pathlib import Path

from emendo.errors import MissingExtraError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recipe", type=Path, metavar="RECIPE.toml")
    add("--data", type=Path, default=Path(), metavar="DIR", help="where the recipe's paths start")
    add("--out", type=Path, metavar="DIR", help="(default: runs/RECIPE)")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="override a setting")
    add("--resume", action="store_true", help="go on from OUT/checkpoint.pt")


def run(arguments: argparse.Namespace) -> int:
    try:
        from emendo.train.recipe import read_recipe

        recipe = read_recipe(arguments.recipe, arguments.set)
        from emendo.train.run import train
    except ModuleNotFoundError as error:
        raise MissingExtraError("train", error.name) from error
    out = arguments.out or Path("runs") / arguments.recipe.stem
    if model := train(recipe, arguments.data, out, arguments.resume, _say):
        print(model)
    return 0


def _say(line: str) -> None:
    print(line, file=sys.stderr)
