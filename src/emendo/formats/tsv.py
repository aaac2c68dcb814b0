"""Lists of `wrong TAB right` pairs, of sentences or of words."""

import re
from collections.abc import Iterator
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.files import numbered_lines, read_text
from emendo.text.edit import Correction, Edit

_HEADER = re.compile(
    r"(wrong|faulty|source|src|original|incorrect|input)\t"
    r"(right|clean|target|tgt|correct|corrected|correction|replacement|output)",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def read_pairs(path: Path) -> Iterator[tuple[str, str]]:
    """Yield each row's two cells, leaving out blank rows and a header."""
    for row, (number, line) in enumerate(numbered_lines(read_text(path))):
        cells = [_unquote(cell.strip()) for cell in line.split("\t")]
        if len(cells) < 2 or any(cells[2:]) or not cells[0]:
            raise InputError(f"{path}:{number}: expected two columns with one tab between them")
        if row or not _HEADER.fullmatch("\t".join(cells[:2])):
            yield cells[0], cells[1]


def _unquote(cell: str) -> str:
    """Undo a spreadsheet's quoting, which shows in doubled quotes. Other quotes are text."""
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted and '""' in quoted[1] else cell


def read_tsv(path: Path) -> Iterator[Correction]:
    for faulty, clean in read_pairs(path):
        yield Correction(faulty, (Edit(0, len(faulty), clean),) if faulty != clean else ())
