"""Corpora with a token on each line and labels beside it: CoNLL's columns, CoNLL-U and MultiGED."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.files import LINE_END, read_text

_CONLLU = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_NEW_DOCUMENT = "-DOCSTART-"


def read_columns(path: Path, column: int | str | None) -> Iterator[tuple[list[str], list[str]]]:
    """Each sentence's tokens and labels. Columns count from 1, and CoNLL-U's also have names.

    The default is the last column, or CoNLL-U's `upos`.
    """
    universal = path.suffix.lower() == ".conllu"
    if isinstance(column, str) and not (universal and column.lower() in _CONLLU):
        names = f", or one of {', '.join(_CONLLU[2:])}" * universal
        raise InputError(f"{path}: the column must be a number{names}, not {column}")
    column = column or ("upos" if universal else 0)
    index = _CONLLU.index(column.lower()) if isinstance(column, str) else column - 1
    lines = enumerate((line.strip() for line in LINE_END.split(read_text(path))), 1)
    width = len(_CONLLU) * universal
    for _, block in groupby(lines, lambda line: bool(line[1])):
        tokens, labels = [], []
        for number, line in block:
            cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
            if not cells or cells[0] == _NEW_DOCUMENT or (universal and _is_no_word(cells[0])):
                continue
            width = width or max(len(cells), 2)
            if len(cells) != width or index >= width:
                wanted = max(width, index + 1)
                raise InputError(f"{path}:{number}: expected {wanted} columns, not {len(cells)}")
            tokens.append("_".join(cells[universal].replace('\\"', '"').split()) or "_")
            labels.append(cells[index])
        if tokens:
            yield tokens, labels


def _is_no_word(first_cell: str) -> bool:
    """A comment, a range such as `1-2` over the words of a contraction, or an empty node."""
    return first_cell.startswith("#") or "-" in first_cell or "." in first_cell
