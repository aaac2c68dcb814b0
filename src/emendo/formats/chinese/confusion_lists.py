"""Lists of Chinese characters that are confused: a group on each line, with tabs between."""

from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.files import numbered_lines, read_text
from emendo.languages.chinese.writing import is_han


def read_confusions(path: Path) -> Iterator[tuple[str, str]]:
    """Yield `wrong, right`. A row is single characters, all alike, or one and those like it."""
    for number, line in numbered_lines(read_text(path)):
        cells = line.split()
        if line.startswith("#"):
            continue
        if not any(map(is_han, cells)):
            raise InputError(f"{path}:{number}: expected Chinese characters with tabs between them")
        if all(len(cell) == 1 for cell in cells):
            yield from permutations(cells, 2)
        else:
            yield from ((wrong, cells[0]) for wrong in "".join(cells[1:]))
