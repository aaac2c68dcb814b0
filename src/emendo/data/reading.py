"""Stream a corpus of any size, in any of the formats."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from emendo.errors import InputError
from emendo.formats.documents import STANDARD_INPUT, display_name, stream_lines
from emendo.formats.examples import Example
from emendo.formats.json_lines import read_json_lines
from emendo.formats.m2 import stream_blocks
from emendo.formats.parallel import kind_of, table_rows
from emendo.formats.tsv import peek
from emendo.languages.scripts import guess_language

_ENDINGS = {".json": "jsonl", ".ndjson": "jsonl", ".pq": "parquet"} | {
    f".{name}": name for name in ("tsv", "m2", "jsonl", "parquet")
}


class Stream(NamedTuple):
    name: str
    format: str
    first: list[Example]
    """The first examples, from which the corpus's language is told."""
    examples: Iterator[Example]
    """All of them, to be read once."""

    def language(self, lang: str) -> str:
        return guess_language(one.source for one in self.first) if lang == "auto" else lang


def format_named(path: str) -> str | None:
    """The format that a file's name shows."""
    ending = Path(path).suffix.lower()
    if ending in (".gz", ".bz2", ".xz", ".zip", ".zst"):
        raise InputError(f"{path}: a compressed corpus goes through a pipe, as from zcat")
    if ending in (".csv", ".xlsx"):
        raise InputError(f"{path}: tables are read and written with tabs, as .tsv")
    return _ENDINGS.get(ending)


def read_corpus(path: str, format: str | None = None, encoding: str | None = None) -> Stream:
    """Without a format, the file's name tells it, or else its first lines."""
    name, format = display_name(path), format or format_named(path)
    if format == "parquet":
        from emendo.formats.parquet import read_parquet

        if path == STANDARD_INPUT:
            raise InputError("Parquet cannot be read from a pipe: name its file")
        return _stream(name, format, read_parquet(Path(path)))
    first, lines = peek(line for line, _ in stream_lines(path, encoding))
    if not format:
        text = "\n".join(first)
        format = "jsonl" if text.lstrip().startswith('{"') else kind_of(text, name)
    if format == "lines":
        return _stream(name, format, (Example(*numbered) for numbered in enumerate(lines, 1)))
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    reader = {"tsv": _read_tsv, "m2": _read_m2, "jsonl": read_json_lines}[format]
    return _stream(name, format, reader(filled, name))


def read_parallel(source: str, references: Sequence[str], encoding: str | None = None) -> Stream:
    """A blank line is no reference, where another file has one for that sentence."""
    paths = [source, *references]
    if paths.count(STANDARD_INPUT) > 1:
        raise InputError("only one file can be standard input")
    return _stream(display_name(source), "parallel", _side_by_side(paths, encoding))


def _stream(name: str, format: str, examples: Iterable[Example]) -> Stream:
    return Stream(name, format, *peek(examples))


def _read_tsv(lines: Iterable[tuple[int, str]], name: str) -> Iterator[Example]:
    for row in table_rows(lines, name):
        yield Example(row.line, row.source or "", row.targets, row.id)


def _read_m2(lines: Iterable[tuple[int, str]], name: str) -> Iterator[Example]:
    for block, text in stream_blocks(lines, name):
        yield Example(block.line, " ".join(block.tokens), tuple(block.targets()), m2=text)


def _side_by_side(paths: list[str], encoding: str | None) -> Iterator[Example]:
    for path in paths:
        format_named(path)
    files = [(line for line, _ in stream_lines(path, encoding)) for path in paths]
    for number, lines in enumerate(zip_longest(*files), 1):
        source, *targets = lines
        if None not in lines:
            filled = tuple(text for text in targets if text.strip())
            yield Example(number, source, filled or tuple(targets[:1]))
        elif going := [path for path, line in zip(paths, lines, strict=True) if line]:
            short, long = display_name(paths[lines.index(None)]), display_name(going[0])
            raise InputError(f"{short} ends before line {number} of {long}")
