"""Read C4_200M's files of edits and of target sentences, whose rows begin with an MD5 hash."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.archives import line_blocks

HASH = 32
"""The length of a hash, in hexadecimal digits."""

_ROW = re.compile(rb"[0-9a-fA-F]{32}\t")
_HEADS = re.compile(rb"(?:[0-9a-f]{32}\t)*+")
_MADE = re.compile("target|pairs|rejects")


def find_edits(path: Path) -> list[Path]:
    return _find(path, "edits")


def find_targets(path: Path) -> list[Path]:
    return _find(path, "target")


def read_rows(path: Path) -> Iterator[tuple[list[bytes], list[tuple[int, bytes]]]]:
    """For each block of a file, its rows, and with their numbers the lines that have no hash.

    A row has its hash in lower case, and no LF. It keeps a CR, which may be part of a sentence.
    """
    for first, block in line_blocks(path):
        if first == 1:
            block = block.removeprefix(codecs.BOM_UTF8)
        lines = block.removesuffix(b"\n").split(b"\n")
        if len(lines) == 1 and _ROW.search(lines[0].partition(b"\r")[2]):
            raise InputError(f"{path}: its lines end in CR alone: save it with LF")
        heads = b"".join([line[: HASH + 1] for line in lines])
        if len(heads) == len(lines) * (HASH + 1) and _HEADS.fullmatch(heads):
            yield lines, []
            continue
        rows = [line[:HASH].lower() + line[HASH:] for line in lines if _ROW.match(line)]
        strays = [(n, x) for n, x in enumerate(lines, first) if x.strip() and not _ROW.match(x)]
        if first == 1 and strays and (not rows or b"\0" in strays[0][1]):
            raise InputError(f"{path}:{strays[0][0]}: expected an MD5 hash and a tab, in UTF-8")
        yield rows, strays


def _find(path: Path, word: str) -> list[Path]:
    """A file, or the files of a folder that have `word` in their names, or else its other TSV."""
    if not path.is_dir():
        path.stat()
        return [path]
    files = sorted(file for file in path.iterdir() if file.is_file() and file.name[0] != ".")
    named = [file for file in files if word in file.name.lower() and "rejects" not in file.name]
    others = [file for file in files if ".tsv" in file.name and not _MADE.search(file.name)]
    if not (named or others):
        raise InputError(f"{path}: it holds no *{word}* or *.tsv* file")
    return named or others
