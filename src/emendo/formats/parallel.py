"""Files of sentences and their corrections: plain lines, TSV, M2 or token labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

from emendo.errors import InputError
from emendo.formats.files import LINE_END, decode, numbered_lines
from emendo.formats.m2 import Block, TokenEdit, parse_blocks
from emendo.formats.tsv import _unquote
from emendo.text.tags import UNCORRECTED

# What MuCGEC's TSV has in place of a correction.
NO_ERROR = "没有错误"
NOT_ANNOTATED = "无法标注"

_M2_EDIT = re.compile(r"(?:^|[\r\n])\s*A +-?\d+ +-?\d+ *\|\|\|")
_M2_WITHOUT_EDITS = re.compile(r"\s*(?:S [^\r\n]*+(?:(?:\r\n?+|\n){2,}+|\s*\Z))++")
_LABELLED = re.compile(r"\s*(\S+) *\t *(c|i|NA)\s*", re.IGNORECASE)
_ID = re.compile(r"[A-Za-z_-]*\d[\w.-]*", re.ASCII)
_COLUMN_NAME = re.compile(
    r"(s?id|no\.?|index|token|word|label|source|src|original|input|wrong|faulty|incorrect|right"
    r"|target|tgt|ref(erence)?|hyp(othesis)?|correct(ed|ion)?|clean|output|prediction|text"
    r"|sentence|编号|序号|原句|修改)[ _-]?\d*",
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
    lines = [line for _, line in numbered_lines(text)]
    if 2 * sum(bool(_LABELLED.fullmatch(line)) for line in lines) > len(lines):
        return Corpus(name, "labels", [_row_of(block) for block in _parse_labels(text, name)])
    if 2 * sum("\t" in line.strip() for line in lines) > len(lines):
        return parse_table(text, name)
    lines = LINE_END.split(text)
    return load(lines if lines[-1] else lines[:-1], name)


def parse_table(text: str, name: str) -> Corpus:
    """Read `source TAB target...` or, with ids, `id TAB source TAB target...` or `id TAB text`."""
    table = [
        (number, [_unquote(cell) for cell in line.split("\t")])
        for number, line in numbered_lines(text)
    ]
    if table and _is_header(table[0][1]):
        del table[0]
    for number, cells in table:
        if len(cells) < 2:
            raise InputError(f"{name}:{number}: expected columns with tabs between them")
    if table and all(_ID.fullmatch(cells[0].strip()) for _, cells in table):
        table = [(number, cells[1:]) for number, cells in table]
        if not any(cell.strip() for _, cells in table for cell in cells[1:]):
            return Corpus(name, "lines", [Row(n, None, (cells[0],)) for n, cells in table])
    rows = []
    for number, (source, *cells) in table:
        if not cells:
            raise InputError(f"{name}:{number}: expected an id, a source and a correction")
        rows.append(Row(number, source, tuple(cell for cell in cells if cell.strip()) or ("",)))
    return Corpus(name, "tsv", rows)


def _is_header(cells: list[str]) -> bool:
    return all(_COLUMN_NAME.fullmatch(cell.strip()) for cell in cells if cell.strip())


def _row_of(block: Block) -> Row:
    return Row(block.line, " ".join(block.tokens), tuple(block.targets()), block)


def _parse_labels(text: str, name: str) -> list[Block]:
    """Read `token TAB c|i` lines, with a blank line after each sentence."""
    blocks: list[Block] = []
    previous = -1
    for number, line in numbered_lines(text):
        found = _LABELLED.fullmatch(line)
        if not found:
            if not blocks and _is_header(line.split("\t")):
                continue
            raise InputError(f"{name}:{number}: expected a token, a tab, and c or i")
        if number > previous + 1:
            blocks.append(Block([], line=number))
        previous, tokens = number, blocks[-1].tokens
        if found[2].lower() == "i":
            blocks[-1].edits.append(TokenEdit(len(tokens), len(tokens) + 1, UNCORRECTED, found[1]))
        tokens.append(found[1].replace('\\"', '"'))  # MultiGED escapes its quotation marks
    return blocks
