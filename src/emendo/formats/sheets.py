"""Tables that people keep in a spreadsheet: Excel's workbooks, and CSV with any separator."""

import csv
import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from emendo.errors import InputError, first_line
from emendo.formats.files import atomic, read_text
from emendo.formats.tsv import Cells

WORKBOOKS, SUFFIXES = (".xlsx", ".xlsm"), (".xlsx", ".xlsm", ".csv", ".tsv")
MOST_BYTES, MOST_LINES, MOST_COLUMNS = 5_000_000, 10_000, 200
_SEPARATORS = "\t;|,"  # the comma comes last, since in a table of one column it is a decimal mark
_FORMULA_STARTS = tuple("=+-@\t\r")
Value = str | float | None


def read_sheet(path: Path, is_column: Callable[[str], bool]) -> list[Cells]:
    """The header and the rows below it that are not empty, all of one width.

    The header is the row that names most columns. That also settles the separator.
    """
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: expected a table saved as .xlsx or .csv")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path}: a table may have {MOST_BYTES:,} bytes")
    if path.suffix.lower() in WORKBOOKS:
        readings = {"": _filled(_workbook_rows(path), path)}
    else:
        text = read_text(path)
        readings = {mark: _filled(_text_rows(text, mark, path), path) for mark in _SEPARATORS}

    def merit(row: Cells) -> int:
        return sum(map(is_column, row[1]))

    separator = max(readings, key=lambda mark: max(map(merit, readings[mark]), default=0))
    if not (rows := readings[separator]):
        raise InputError(f"{path}: the table is empty")
    header = max(rows, key=merit if any(map(merit, rows)) else lambda row: sum(map(bool, row[1])))
    rows, width = rows[rows.index(header) :], len(header[1])
    for line, cells in rows:
        if any(cells[width:]) or (separator == "," and len(cells) > width):
            advice = ": put a number with a decimal comma in quotes" * (separator == ",")
            raise InputError(f"{path}:{line}: the row has more cells than the header{advice}")
    return [(line, (cells + [""] * width)[:width]) for line, cells in rows]


def _filled(rows: Iterable[Cells], path: Path) -> list[Cells]:
    kept = []
    for line, cells in rows:
        if any(stripped := [cell.strip() for cell in cells]):
            if line > MOST_LINES or any(stripped[MOST_COLUMNS:]):
                raise InputError(
                    f"{path}:{line}: a table may have {MOST_LINES:,} rows of {MOST_COLUMNS} cells"
                )
            kept.append((line, stripped))
    return kept


def _text_rows(text: str, separator: str, path: Path) -> Iterator[Cells]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: {error}") from error


def _workbook_rows(path: Path) -> Iterator[Cells]:
    """The sheet that was open when the workbook was saved."""
    values, written = (_cells(path, data_only) for data_only in (True, False))
    for line, (row, formulas) in enumerate(zip(values, written, strict=True), 1):
        for cell, formula in zip(row, formulas, strict=True):
            if cell.value is None and formula.data_type == "f" and cell.data_type != "str":
                advice = "its formula has no value: open the workbook and save it again"
                raise InputError(f"{path}:{formula.coordinate}: {advice}")
        yield line, [_as_text(cell.value) for cell in row]


def _cells(path: Path, data_only: bool) -> list[Any]:
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            sheet: Any = openpyxl.load_workbook(file, read_only=True, data_only=data_only).active
            sheet.reset_dimensions()  # some programs state the wrong ones
            return list(islice(sheet.iter_rows(), MOST_LINES + 1))
    except Exception as error:  # the library passes on those of zip and XML
        raise InputError(f"{path}: not a readable workbook: {first_line(error)}") from error


def _as_text(value: object) -> str:
    whole = isinstance(value, float) and value.is_integer()
    return "" if value is None else f"{value:.0f}" if whole else str(value)


def write_sheet(path: Path, rows: Sequence[Sequence[Value]]) -> None:
    """Text stays text in a spreadsheet, even if it looks like a formula."""
    with atomic(path) as scratch:
        if path.suffix in WORKBOOKS:
            _write_workbook(scratch, rows)
            return
        with scratch.open("w", encoding="utf-8-sig", newline="") as file:
            # With every text in quotes, no reader cuts one at its own separator.
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerows(map(_inert, row) for row in rows)


def _inert(value: Value) -> Value:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def _write_workbook(path: Path, rows: Sequence[Sequence[Value]]) -> None:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.freeze_panes = "A2"
    for line, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            if isinstance(value, str):
                cell = sheet.cell(line, column, ILLEGAL_CHARACTERS_RE.sub(" ", value))
                cell.data_type, cell.quotePrefix = "s", value.startswith(_FORMULA_STARTS)
            else:
                sheet.cell(line, column, value)
    book.save(path)
