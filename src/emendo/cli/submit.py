"""Correct MuCGEC's test set, and write the archive that its leaderboard takes."""

import argparse
import zipfile
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.files import atomic, numbered_lines, read_text

_MEMBER = "MuCGEC_test.txt"  # the name that the leaderboard asks for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar=_MEMBER, help="id TAB sentence on each line")
    add("--out", type=Path, default=Path("submission.zip"), help="(default: submission.zip)")
    add("--model", action="append", default=[], metavar="NAME|DIR", help="several models vote")


def run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from emendo.correcting.corrector import Corrector

    rows = []
    for number, line in numbered_lines(read_text(arguments.file)):
        key, _, sentence = line.partition("\t")
        if not key.strip().isdecimal() or not sentence.strip() or "\t" in sentence:
            raise InputError(f"{arguments.file}:{number}: expected an id, a tab and a sentence")
        rows.append((key.strip(), sentence))
    if arguments.out.resolve() == arguments.file.resolve():
        raise InputError(f"{arguments.out}: --out is the input")
    corrector = Corrector.load(*arguments.model or ["zh"])
    with (
        atomic(arguments.out) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive,
        tqdm(total=sum(len(row[1]) for row in rows), unit=" characters", disable=None) as bar,
    ):
        sentences = (sentence for _, sentence in rows)
        results = corrector.correct_many(
            sentences, lang="zh", layout="sentence", progress=bar.update
        )
        lines = (f"{a}\t{b}\t{one.corrected}\n" for (a, b), one in zip(rows, results, strict=True))
        archive.writestr(_MEMBER, "".join(lines))
    print(arguments.out)
    return 0
