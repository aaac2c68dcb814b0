"""Lists of real misspellings: Mitton's `.dat` files and TOEFL-Spell's table."""

from collections.abc import Iterator
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.files import numbered_lines, read_text


def read_misspellings(path: Path) -> Iterator[tuple[str, str]]:
    """Yield (wrong, right) pairs."""
    right = ""
    for number, line in numbered_lines(read_text(path)):
        cells = line.strip().split("\t")
        if len(cells) == 5:
            if cells[2] != "Misspelling":
                yield cells[2], cells[4]
        elif line.startswith("$"):
            right = cells[0][1:]
        elif right:
            yield cells[0], right
        else:
            raise InputError(f"{path}:{number}: expected `$word`, or TOEFL-Spell's five columns")
