"""Files of sentences and their corrections: plain lines, TSV, M2 or token labels."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal, TypeVar

from emendo.errors import InputError
from emendo.formats.files import LINE_END, decode, numbered_lines
from emendo.formats.m2 import Block, TokenEdit, parse_blocks
from emendo.formats.tsv import unquote
from emendo.text.tags import UNCORRECTED

# What MuCGEC's TSV has in place of a correction.
NO_ERROR = "没有错误"
NOT_ANNOTATED = "无法标注"
NOT_TABS = "its columns have commas or semicolons between them: save it with tabs"

Item = TypeVar("Item")
Table = list[tuple[int, list[str]]]

_M2_EDIT = re.compile(r"(?:^|[\r\n])\s*A +-?\d+ +-?\d+ *\|\|\|")
_M2_WITHOUT_EDITS = re.compile(r"\s*(?:S [^\r\n]*+(?:(?:\r\n?+|\n){2,}+|\s*\Z))++")
_LABELS = ("c", "i", "na")
_ID = re.compile(r"\s*[!-/:-~]*\d[!-~\d]*\s*")
_WITH_COMMAS = re.compile(r'"?\d+"?[,;][^\d\s].*|[^\t]+[,;]"?[ci]"?')
_QUOTED_CELLS = re.compile(r'(?:"(?:[^"\t]|"")*+"(?:\t|$))++')
_COLUMN_NAME = re.compile(
    r"((?P<id>s?id|no\.?|index|编号|序号)"
    r"|(?P<source>source|src|original|input|wrong|faulty|incorrect|token|word|原句)"
    r"|target|tgt|ref(erence)?|hyp(othesis)?|correct(ed|ion)?|right|clean|output|prediction"
    r"|text|sentence|label|修改)[ _-]?\d*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Row:
    """What one file holds for one sentence. A file of plain lines has no source."""

    line: int
    source: str | None
    targets: tuple[str, ...]
    block: Block | None = None


@dataclass(frozen=True)
class Corpus:
    name: str
    kind: Literal["lines", "tsv", "m2", "labels"]
    rows: list[Row]


Source = Corpus | str | PathLike[str] | Sequence[str]
"""A file's path, a list of sentences, or a file that has been read."""


def load(source: Source, name: str) -> Corpus:
    """Read a file, or wrap a list of sentences, which messages will call `name`."""
    if isinstance(source, Corpus):
        return source
    if isinstance(source, str | PathLike):
        return parse_corpus(decode(Path(source).read_bytes(), str(source)), str(source))
    return Corpus(name, "lines", [Row(n, None, (line,)) for n, line in enumerate(source, 1)])


def parse_corpus(text: str, name: str) -> Corpus:
    """Read a file's text in the format that its content shows."""
    if _M2_EDIT.search(text) or _M2_WITHOUT_EDITS.fullmatch(text):
        return Corpus(name, "m2", [_row_of(block) for block in parse_blocks(text, name)])
    lines = [line.strip() for _, line in numbered_lines(text)]
    if _most(lines, lambda line: "\t" in line):
        table = _cells(text)
        if _most(table, lambda row: len(row[1]) > 1 and row[1][1].strip().lower() in _LABELS):
            return Corpus(name, "labels", [*map(_row_of, _labelled_blocks(table, name))])
        return parse_table(text, name)
    if _most(lines, _WITH_COMMAS.fullmatch):
        raise InputError(f"{name}: {NOT_TABS}")
    lines = LINE_END.split(text)
    return load(lines if lines[-1] else lines[:-1], name)


def parse_table(text: str, name: str) -> Corpus:
    """Read `source TAB target...` or, with ids, `id TAB source TAB target...` or `id TAB text`."""
    table = _cells(text)
    for number, cells in table:
        if len(cells) < 2:
            raise InputError(f"{name}:{number}: expected columns with tabs between them")
    if _most(table, lambda row: _ID.fullmatch(row[1][0])):
        for number, cells in table:
            if not _ID.fullmatch(cells[0]):
                raise InputError(f"{name}:{number}: expected an id first, as most lines have")
        table = [(number, cells[1:]) for number, cells in table]
        if not any(cell.strip() for _, cells in table for cell in cells[1:]):
            return Corpus(name, "lines", [Row(n, None, (cells[0],)) for n, cells in table])
    rows = []
    for number, (source, *cells) in table:
        if not cells:
            raise InputError(f"{name}:{number}: expected an id, a source and a correction")
        rows.append(Row(number, source, tuple(cell for cell in cells if cell.strip()) or ("",)))
    return Corpus(name, "tsv", rows)


def _cells(text: str) -> Table:
    """The rows that are not blank, without a header or a spreadsheet's quotes."""
    lines = list(numbered_lines(text))
    # One or two rows of quoted cells are more likely to be speech.
    quoted = len(lines) > 2 and all(_QUOTED_CELLS.fullmatch(line) for _, line in lines)
    table = [(n, [unquote(cell, quoted) for cell in line.split("\t")]) for n, line in lines]
    header = table[0][1] if table else []
    names = [_COLUMN_NAME.fullmatch(cell.strip()) for cell in header]
    if not all(name or not cell.strip() for name, cell in zip(names, header, strict=True)):
        return table
    # The header says where the id and the source are, and they go first.
    first = [n for kind in ("id", "source") for n, name in enumerate(names) if name and name[kind]]
    return [
        (number, [cells[n] for n in dict.fromkeys([*first, *range(len(cells))]) if n < len(cells)])
        for number, cells in table[1:]
    ]


def _most(items: Sequence[Item], test: Callable[[Item], object]) -> bool:
    return 2 * sum(bool(test(item)) for item in items) > len(items)


def _row_of(block: Block) -> Row:
    return Row(block.line, " ".join(block.tokens), tuple(block.targets()), block)


def _labelled_blocks(table: Table, name: str) -> list[Block]:
    """Read `token TAB c|i` rows, with a blank line after each sentence."""
    blocks: list[Block] = []
    previous = -1
    for number, cells in table:
        token, label, *_ = (cell.strip() for cell in [*cells, ""])
        if len(token.split()) != 1 or label.lower() not in _LABELS:
            raise InputError(f"{name}:{number}: expected a token, a tab, and c or i")
        if number > previous + 1:
            blocks.append(Block([], line=number))
        previous, tokens = number, blocks[-1].tokens
        if label.lower() == "i":
            blocks[-1].edits.append(TokenEdit(len(tokens), len(tokens) + 1, UNCORRECTED, token))
        tokens.append(token.replace('\\"', '"'))  # MultiGED escapes its quotation marks
    return blocks
