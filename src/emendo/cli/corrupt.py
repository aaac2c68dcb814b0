"""Put errors into clean sentences, one on each line, and print faulty TAB clean."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from emendo.cli.annotate import warn, working
from emendo.cli.values import add_jobs_argument, encoding_name, positive
from emendo.jobs import Runner


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", default="-", metavar="FILE", help="(default: standard input)")
    languages = ["auto", "en", "zh", "de", "es", "ro", "ru"]
    add("--lang", choices=languages, default="auto", type=str.lower, help="auto tells en, zh, ru")
    kind = parser.add_mutually_exclusive_group().add_argument
    kind("--noise", metavar="KIND", help="PER, DEL, INS, SUB, each also as W-PER, or MIX or REAL")
    kind("--tag", metavar="TYPE", help="one error of this type, such as DET or M:DET")
    kind("--tags-like", type=Path, metavar="F.m2", help="types in the proportions of this sample")
    add("--model", metavar="NAME|DIR", help="a trained corrupter, or rules (default: en-errors)")
    add("--errors", type=positive, default=1, metavar="N", help="typed ones in each sentence")
    quick = "do not make sure of each error's type, which is faster"
    add("--unchecked", dest="checked", action="store_false", help=quick)
    add("--rate", type=float, metavar="X", help="the share of words that get noise (default: 1)")
    lists = "a list of real ones; repeatable"
    add("--misspellings", type=Path, action="append", default=[], metavar="FILE", help=lists)
    add("--tokenized", action="store_true", help="lines of tokens with a space between them")
    add("--seed", type=int, default=0, metavar="N", help="(default: 0)")
    add("--encoding", type=encoding_name, help="of the input (default: detected)")
    add_jobs_argument(parser)
    add("--scheduler", metavar="ADDRESS", help="of a Dask cluster, as tcp://host:8786")


def run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from emendo.synthesize.corrupting import corrupt

    options = "lang noise rate tag tags_like model errors checked tokenized seed".split()
    with working(arguments):
        pairs = corrupt(
            _lines(arguments.file, arguments.encoding),
            **{name: getattr(arguments, name) for name in options},
            misspellings=[pair for path in arguments.misspellings for pair in _listed(path)],
            runner=Runner(arguments.jobs, arguments.scheduler),
            warn=lambda note: warn([note]),
        )
        for pair in tqdm(pairs, unit=" lines", delay=3, leave=False, disable=None):
            sys.stdout.write(f"{pair.source}\t{pair.corrected}\n")
    return 0


def _lines(path: str, encoding: str | None) -> Iterator[str]:
    from emendo.formats.documents import display_name, stream_lines

    warned = False
    for number, (line, _) in enumerate(stream_lines(path, encoding), 1):
        if "\t" in line and not warned:
            warn([f"{display_name(path)}:{number}: tabs become spaces, here and in later lines"])
            warned = True
        yield line.replace("\t", " ")


def _listed(path: Path) -> Iterator[tuple[str, str]]:
    from emendo.formats.files import numbered_lines, read_text
    from emendo.formats.misspellings import read_misspellings
    from emendo.formats.tsv import read_pairs

    lines = [line.strip() for _, line in numbered_lines(read_text(path))]
    published = any(line.startswith("$") or line.count("\t") == 4 for line in lines[:1])
    return read_misspellings(path) if published else read_pairs(path)
