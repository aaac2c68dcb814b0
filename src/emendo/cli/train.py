"""Train a model from a recipe, tune it, and write it to OUT/model."""

import argparse
import sys
from pathlib import Path

from emendo.errors import MissingExtraError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recipe", type=Path, metavar="RECIPE.toml")
    add_data_argument(parser)
    add("--out", type=Path, metavar="DIR", help="(default: runs/RECIPE)")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="override a setting")
    add("--resume", action="store_true", help="go on from OUT/checkpoint.pt")


def add_data_argument(parser: argparse.ArgumentParser) -> None:
    meaning = "where the recipe's paths start"
    parser.add_argument("--data", type=Path, default=Path(), metavar="DIR", help=meaning)


def run(arguments: argparse.Namespace) -> int:
    try:
        from emendo.train.recipe import read_recipe

        recipe = read_recipe(arguments.recipe, arguments.set)
        from emendo.train.run import train
    except ModuleNotFoundError as error:
        raise MissingExtraError("train", error.name) from error
    out = arguments.out or Path("runs") / arguments.recipe.stem
    if model := train(recipe, arguments.data, out, arguments.resume, say):
        print(model)
    return 0


def say(line: str) -> None:
    sys.stderr.write(f"{line}\n")  # in one piece, since threads share it
