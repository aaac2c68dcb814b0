"""Copy models with all that they need, for a machine with no network."""

import argparse
import sys
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME", help="a shipped model or a folder")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")


def run(arguments: argparse.Namespace) -> int:
    from emendo.models.bundle import bundle
    from emendo.models.folder import find_model

    for model in [find_model(name) for name in arguments.names]:
        print(f"bundling {model.path.name}", file=sys.stderr)
        print(bundle(model, arguments.out))
    return 0
