"""Ask the writer about each edit, on standard error, and read answers from standard input."""

import re
import sys
from collections.abc import Iterable
from dataclasses import replace

from emendo.formats.diff import colour_wanted, paint
from emendo.text.edit import Correction, Edit

_CONTEXT = 36  # characters on each side
_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f]")  # a document must not steer the terminal
_PROMPT = "Accept? [y]es [n]o [e]dit [u]ndo [a]ll [q]uit [?] "
_HELP = """\
y  accept this edit          n  keep the text as it is
e  type your own text        1, 2 ...  take that alternative
u  go back to the last edit  a  accept this and the rest of this file's edits
q  stop here, keeping what you accepted; Ctrl-C stops and leaves this file as it was"""


class Reviewer:
    def __init__(self) -> None:
        self.stopped = False
        self._colour = colour_wanted(sys.stderr)

    def review(self, name: str, lines: Iterable[Correction]) -> list[Edit | None]:
        """For each edit in a file's lines, what the writer made of it: None if they refused it."""
        found = [(n, line, edit) for n, line in enumerate(lines, 1) for edit in line.edits]
        chosen: list[Edit | None] = []
        while len(chosen) < len(found) and not self.stopped:
            number, line, edit = found[len(chosen)]
            place = f"{name}:{number}:{edit.start + 1} ({len(chosen) + 1} of {len(found)})"
            self._show(place, line.source.rstrip("\r\n"), edit)
            answer = self._answer(len(edit.alternatives))
            if answer in ("y", "n"):
                chosen.append(edit if answer == "y" else None)
            elif answer == "a":
                chosen += [edit for *_, edit in found[len(chosen) :]]
            elif answer == "u":
                del chosen[-1:]
            elif answer == "e":
                if typed := self._ask("Replace with (nothing to go back): "):
                    chosen.append(replace(edit, replacement=_spaced_like(typed, edit)))
            elif answer == "q":
                self.stopped = True
            else:
                chosen.append(replace(edit, replacement=edit.alternatives[int(answer) - 1]))
        return chosen + [None] * (len(found) - len(chosen))

    def _show(self, place: str, line: str, edit: Edit) -> None:
        first, last = max(edit.start - _CONTEXT, 0), edit.end + _CONTEXT
        before = "…" * bool(first) + line[first : edit.start]
        after = line[edit.end : last] + "…" * (last < len(line))
        _say("\n" + _printable(f"{place}: {edit.message} [{edit.type}]"))
        for sign, text in (("-", line[edit.start : edit.end]), ("+", edit.replacement)):
            marked = (
                paint(sign, _printable(text), True) if self._colour else f"[{_printable(text)}]"
            )
            _say(f"  {sign} {_printable(before)}{marked}{_printable(after)}")
        if edit.alternatives:
            listed = (f"[{n}] {text.strip()}" for n, text in enumerate(edit.alternatives, 1))
            _say(_printable(f"  or {'  '.join(listed)}"))

    def _answer(self, alternatives: int) -> str:
        known = {word: word[0] for word in ("yes", "no", "edit", "undo", "all", "quit")}
        known |= {key: key for key in [*known.values(), *map(str, range(1, alternatives + 1))]}
        while (answer := self._ask(_PROMPT).lower()) not in known and not self.stopped:
            _say(_HELP)
        return known.get(answer, "q")

    def _ask(self, prompt: str) -> str:
        _say(prompt, end="")
        if not (answer := sys.stdin.readline()):
            self.stopped = True
            _say("\nNo more answers: the remaining edits are not made.")
        return answer.strip()


def _spaced_like(typed: str, edit: Edit) -> str:
    """Typed words take the spaces that the edit brings or takes away."""
    model = edit.replacement or edit.original
    return typed.join(model.split(model.strip(), 1)) if model.strip() else typed


def _printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
