"""Lists of `wrong TAB right` pairs, of sentences or of words."""

import re
from collections.abc import Iterator
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.files import numbered_lines, read_text
from emendo.text.edit import Correction, Edit

_WRONG = frozenset("wrong faulty source src original incorrect input".split())
_RIGHT = frozenset("right clean target tgt correct corrected correction replacement output".split())
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def read_pairs(path: Path) -> Iterator[tuple[str, str]]:
    """Yield each row's two cells. A header is left out, and says which column is which."""
    rows = []
    for number, line in numbered_lines(read_text(path)):
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) < 2 or any(cells[2:]) or not cells[0]:
            raise InputError(f"{path}:{number}: expected two columns with one tab between them")
        rows.append(cells[:2])
    all_quoted = all(_QUOTED.fullmatch(cell) for row in rows for cell in row)
    pairs = [(unquote(first, all_quoted), unquote(second, all_quoted)) for first, second in rows]
    first, second = (cell.lower() for cell in (pairs[0] if pairs else ("", "")))
    if first in _RIGHT and second in _WRONG:
        return ((wrong, right) for right, wrong in pairs[1:])
    return iter(pairs[first in _WRONG and second in _RIGHT :])


def unquote(cell: str, all_quoted: bool) -> str:
    """Undo a spreadsheet's quoting, of every cell or of those with quotes. Others are text."""
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted and (all_quoted or '""' in quoted[1]) else cell


def read_tsv(path: Path) -> Iterator[Correction]:
    for faulty, clean in read_pairs(path):
        yield Correction(faulty, (Edit(0, len(faulty), clean),) if faulty != clean else ())
