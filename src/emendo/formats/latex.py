"""Find the prose in LaTeX. Commands, maths and citations show only as placeholders."""

import re
from collections.abc import Iterator

from emendo.formats import latex_names as names
from emendo.formats.latex_source import Source, Token
from emendo.formats.markdown import protect
from emendo.text.passage import PLACEHOLDER, Passage, Run

_DOCUMENT = re.compile(r"^[ \t]*\\begin\s*\{document\}", re.MULTILINE)
_CLASS = re.compile(r"^[ \t]*\\document(?:class|style)\b", re.MULTILINE)
_CLOSERS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}
_LETTERS = re.compile(r"[A-Za-z\xc0-\u024f]*")
_HYPHEN = re.compile(r"-\w")
_SPACES = re.compile(r"[ \t]*")
_NEXT_LINE = re.compile(r"\n(?![ \t]*\n)[ \t]*")
_BEFORE_IDEOGRAPH = re.compile(r"[ ]+(?=[\u2e80-\U000323af])")
_ACCENTED = re.compile(r"(?:\{\\?\w?\}|(?<=[a-zH]) (?=\w)|\w)?")


def find_passages(text: str) -> Iterator[Passage]:
    return _Reader(text).passages()


def find_comments(text: str) -> list[tuple[int, int]]:
    reader = _Reader(text)
    for _ in reader.passages():
        pass
    return reader.comments


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


class _Reader:
    def __init__(self, text: str) -> None:
        self.comments: list[tuple[int, int]] = []
        self._text, self._source = text, Source(text)
        self._code = names.code_environments(text)
        self._aliases = {side: names.maths_aliases(text, side) for side in ("begin", "end")}
        body = _DOCUMENT.search(self._source.text)
        self._body = body.start() if body and _CLASS.search(self._source.text, 0, body.end()) else 0
        self._runs: list[Run] = []
        self._done: list[Passage] = []
        self._kinds = ["paragraph"]
        self._groups: list[tuple[int, list[Run], bool] | None] = []  # a block has what it paused
        self._fragment = False  # whether the passage may start or end inside a sentence

    def passages(self) -> Iterator[Passage]:
        position = int(self._text.startswith("\ufeff"))
        while token := self._source.token(position):
            self._add_text(position, token.start)
            position = self._take(token)
            yield from self._done
            self._done.clear()
        self._add_text(position, len(self._text))
        self._finish()
        yield from self._done

    def _take(self, token: Token) -> int:
        """Act on a token, and return where reading goes on."""
        kind, name, start, end = token
        if kind == "comment":
            self.comments.append((start, end))
            return _after(_NEXT_LINE, self._source.text, end)
        if start < self._body and not self._groups and name != "title":  # the preamble
            return self._source.after_group(end) if kind == "brace_open" else end
        if kind == "macro":
            return self._command(token)
        if kind.endswith("environment"):
            return self._environment(token)
        if kind.startswith("mathmode") and name in _CLOSERS:
            end = self._source.after_maths(token, {_CLOSERS[name]})
            return self._hide(start, end) if kind.endswith("inline") else self._display(start, end)
        if kind == "brace_open":
            self._groups.append(None)
        elif kind == "brace_close":
            if self._groups and (outside := self._groups.pop()):
                self._finish()
                depth, self._runs, self._fragment = outside
                del self._kinds[depth:]
        elif kind == "par" or name == "&":
            self._finish()
        elif name.startswith("\n"):
            self._runs.append(Run(start, end, "\n"))
        elif name in ("[", "]", *names.LIGATURES):
            self._runs.append(Run(start, end, names.LIGATURES.get(name, name)))
        else:
            return self._hide(start, end)
        return end

    def _command(self, token: Token) -> int:
        (_, name, start, end), source = token, self._source
        if name in names.DECLARATIONS:
            return _after(_SPACES, source.text, end) if name.isalpha() else end
        if name in names.SIGNS:
            self._runs.append(Run(start, end, names.SIGNS[name]))
            return end
        if name in names.ACCENTS:
            end = _after(_ACCENTED, source.text, end)
            if self._groups[-1:] == [None] and source.text.startswith("}", end):  # G{\"o}del
                self._groups.pop()
                end += 1
            return self._hide(self._take_back_word(start), end)
        if name in names.VERBATIM:
            return self._hide(start, end)
        if name in names.CODE_FONTS and self._groups:
            return self._hide(start, max(source.after_group(end) - 1, end))
        if name in self._aliases["begin"]:
            return self._display(start, source.after_maths(token, self._aliases["end"]))
        if name == "iffalse":
            return source.after_condition(token)
        if name in names.INLINE:
            return source.after_arguments(end, names.INLINE[name])
        if name == "item":
            self._finish(next_is_fragment=True)
            return source.after_arguments(end, 0)
        if name in names.BLOCKS:
            self._finish()
        if name in names.BLOCKS or name in names.NOTES:  # a note's sentence goes on after it
            return self._open_block(end, *names.BLOCKS.get(name, ("item", 0)))
        if name in names.BREAKS:
            self._fragment = True
            self._finish(next_is_fragment=name == "\\")
            return source.after_arguments(end, 0 if name in ("\\", "par") else None)
        end = source.after_arguments(end)
        if name in names.SILENT:
            return end
        if end == token.end:  # the space that ends the name must stay
            end = _after(_BEFORE_IDEOGRAPH, self._text, end)
        return self._hide(start, end)

    def _environment(self, token: Token) -> int:
        kind, name, start, end = token
        begins = kind == "begin_environment"
        if begins and names.MATHS.search(name):
            return self._display(start, self._source.after_environment(token, nests=True))
        self._fragment |= name != "document"  # a sentence may lead into a list or a listing
        if begins and (name in self._code or names.NOT_PROSE.search(name)):
            self._finish(next_is_fragment=True)
            return self._source.after_environment(token)
        self._finish(next_is_fragment=not begins)
        if begins:
            self._kinds.append("item" if names.LISTS.search(name) else self._kinds[-1])
            return self._source.after_arguments(end, 0 if name == "document" else None)
        self._kinds = self._kinds[:-1] or self._kinds
        return len(self._text) if name == "document" else end

    def _open_block(self, position: int, kind: str, before: int) -> int:
        position = self._source.after_arguments(position, before)
        if not self._text.startswith("{", position):
            return position
        self._groups.append((len(self._kinds), self._runs, self._fragment))
        self._runs = []
        self._kinds.append(kind)
        return position + 1

    def _add_text(self, start: int, end: int) -> None:
        if start < end and (start >= self._body or self._groups):
            self._runs += [run for run in protect(self._text, start, end) if run.shown]

    def _take_back_word(self, end: int) -> int:
        """Remove the letters just before an accent, and return where their word starts."""
        if not self._runs or (last := self._runs[-1]).end < end - 1:  # a brace may come between
            return end
        start = last.end - _after(_LETTERS, last.shown[::-1], 0)
        self._runs[-1] = Run(last.start, start, last.shown[: len(last.shown) - last.end + start])
        return start

    def _hide(self, start: int, end: int) -> int:
        """Show a placeholder. It takes the rest of its word, as in `$n$th`."""
        end = _after(_LETTERS, self._text, end)
        if self._runs and self._runs[-1][1:] == (start, PLACEHOLDER):
            start = self._runs.pop().start
        self._runs.append(Run(start, end, PLACEHOLDER))
        if _HYPHEN.match(self._text, end):  # or the rest of `$n$-gram` would look like an option
            self._runs.append(Run(end, end := end + 1, "-"))
        return end

    def _display(self, start: int, end: int) -> int:
        """Displayed maths may hold its sentence's full stop, so the passage ends with it."""
        self._runs.append(Run(start, end, PLACEHOLDER))
        self._fragment = True
        self._finish(next_is_fragment=True)
        return end

    def _finish(self, next_is_fragment: bool = False) -> None:
        """A fragment is checked as an item is: it is given no capital and no full stop."""
        runs, kind = self._runs, self._kinds[-1]
        if any(run.shown.strip(f" \t\r\n{PLACEHOLDER}") for run in runs):
            self._done.append(
                Passage(runs, "item" if self._fragment and kind != "heading" else kind)
            )
        self._runs, self._fragment = [], next_is_fragment
