"""Show corrections as a unified diff, with the changed words marked where colour is on."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TextIO

from emendo.formats.documents import split_lines
from emendo.text.edit import Correction, Edit, apply_edits, shift_edits

_COLOURS = {"-": "\x1b[1;31m", "+": "\x1b[1;32m", "@": "\x1b[36m"}
_PLAIN = "\x1b[0m"


def by_line(correction: Correction) -> Iterator[Correction]:
    """Each line, with its line end and its own edits. No edit spans two lines."""
    starts, done, start = [edit.start for edit in correction.edits], 0, 0
    for line, line_end in split_lines(correction.source):
        own = correction.edits[done : bisect_right(starts, start + len(line))]
        yield Correction(line + line_end, shift_edits(own, -start))
        done, start = done + len(own), start + len(line) + len(line_end)


def unified_diff(name: str, lines: Iterable[Correction], colour: bool) -> Iterator[str]:
    """A hunk for each run of changed lines, with no context, which `patch` can apply."""
    header = f"--- {name}\n+++ {name}\n"
    for changed, run in groupby(enumerate(lines, 1), lambda pair: bool(pair[1].edits)):
        if changed:
            numbers, hunk = zip(*run, strict=True)
            span = f"{numbers[0]},{len(hunk)}"
            yield header + paint("@", f"@@ -{span} +{span} @@", colour) + "\n"
            yield from (_row(sign, line, colour) for sign in "-+" for line in hunk)
            header = ""


def _row(sign: str, line: Correction, colour: bool) -> str:
    marked = [
        Edit(edit.start, edit.end, paint(sign, text, colour))
        for edit in line.edits
        for text in [edit.replacement if sign == "+" else line.source[edit.start : edit.end]]
    ]
    row = paint(sign, sign, colour) + apply_edits(line.source, marked)
    return row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n"


def paint(sign: str, text: str, colour: bool) -> str:
    return f"{_COLOURS[sign]}{text}{_PLAIN}" if colour and text else text


def colour_wanted(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or stream.isatty()
