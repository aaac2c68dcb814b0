"""Read LaTeX's tokens, and find where arguments, maths and verbatim text end."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from emendo.formats.latex_names import DEFINITIONS, VERBATIM

_BLANK_LINE = r"\n[ \t]*\n\s*"
_MARKUP = re.compile(rf"{_BLANK_LINE}|\n[ \t]*|``?|''|---?|[~&\\%{{}}$\[\]]")
_TOKEN_WINDOW = 200  # the library copies all the text after each \begin, so it is given less
_BEFORE_GROUP = re.compile(r"[ \t]*(?:%[^\n]*)?\n?[ \t]*(?=\{)|[ ]?(?=\[)")
_BARE_ARGUMENT = re.compile(
    r"\*|#\d|<[\d+|, -]+>|\((?:lr|l|r)\)"
    r"|(?:[ ]*(?:=|plus|minus)?[ ]*-?\d*\.?\d+[ ]*(?:pt|em|ex|cm|mm|bp|fil+|in(?<! in))\b)+|=\d+"
)
_DELIMITED = re.compile(r"\*?(?:\[[^\]\n]*\])?(?:(?<=mintinline)\{\w+\})?([^\w\s{])[^\n]*?\1")
_LITERAL = re.compile(r"(?:\[[^\]\n]*\])?(?:\{(?:[^{}\n]|\{[^{}\n]*\})*\}){1,2}")
_ADDRESS = re.compile(r"\{(?:[^{}\n\\]|\\.)*\}")
_UNBRACED = {  # what some commands take with no braces round it
    "input": re.compile(r" +[^\s{}%\\]+"),
    "csname": re.compile(r".{0,200}?\\endcsname"),
    **dict.fromkeys(["def", "gdef", "edef", "xdef"], re.compile(r"\s*\\[^{}\n]{1,200}")),
    **dict.fromkeys(DEFINITIONS, re.compile(r"\*?\s*\\[A-Za-z@]+")),
}


class Token(NamedTuple):
    kind: str
    """pylatexenc's name for it, `par` for a blank line, or `mark` for other markup."""
    name: str
    start: int
    end: int


class Source:
    """What is never closed ends with its paragraph, so one slip does not hide the rest."""

    def __init__(self, text: str) -> None:
        # Stand-ins of the same length: one kind of line end, and no letters but TeX's own.
        text = re.sub("\r|^\ufeff", "\n", text.replace("\r\n", " \n"))
        self.text = re.sub(r"[^\0-\x7f]", "\x7f", text)
        self._context = LatexContextDb()
        self._unclosed: set[int] = set()
        self._absent: set[str] = set()

    def token(self, position: int) -> Token | None:
        """The next piece of markup. Verbatim text is a part of its command."""
        if not (found := _MARKUP.search(self.text, position)):
            return None
        (start, end), mark = found.span(), found.group()
        if mark == "%":
            return Token("comment", mark, start, self._before(r"\n", start))
        if mark not in "\\{}$":
            return Token("par" if mark.count("\n") > 1 else "mark", mark, start, end)
        window = self.text[start : start + _TOKEN_WINDOW]
        try:
            token = LatexWalker(window, self._context, tolerant_parsing=True).get_token(0)
        except LatexWalkerEndOfStream:  # a last backslash
            return Token("macro", "", start, end)
        end = start + token.len - len(token.post_space)
        if token.tok == "macro" and token.arg in VERBATIM:
            literal = _DELIMITED.match(self.text, end) or _LITERAL.match(self.text, end)
            end = literal.end() if literal else end
        elif token.tok == "macro" and token.arg in _UNBRACED:
            unbraced = _UNBRACED[token.arg].match(self.text, end)
            end = unbraced.end() if unbraced else end
        return Token(token.tok, token.arg, start, end)

    def tokens(self, position: int) -> Iterator[Token]:
        while token := self.token(position):
            position = token.end
            if token.name == "href" and (address := _ADDRESS.match(self.text, position)):
                position = address.end()  # a % in it starts no comment
            yield token

    def after_arguments(self, position: int, groups: int | None = None) -> int:
        """Pass a command's options and its arguments in braces: all, or only so many."""
        while True:
            if bare := _BARE_ARGUMENT.match(self.text, position):
                position = bare.end()
            elif not (gap := _BEFORE_GROUP.match(self.text, position)):
                return position
            elif self.text[gap.end()] == "[":
                if gap.group() or not (end := self._after_option(position)):
                    return position
                position = end
            elif groups == 0:
                return gap.end()
            else:
                address = _ADDRESS.match(self.text, gap.end())
                position = address.end() if address else self.after_group(gap.end() + 1)
                groups = groups and groups - 1

    def after_group(self, inside: int) -> int:
        """The end of the group that is open at a position."""
        if inside not in self._unclosed:
            opened = [inside]
            for token in self.tokens(inside):
                if token.kind == "brace_open":
                    opened.append(token.end)
                elif token.kind == "brace_close":
                    opened.pop()
                    if not opened:
                        return token.end
            self._unclosed.update(opened)
        return self._before(_BLANK_LINE, inside)

    def after_maths(self, opener: Token, closers: set[str]) -> int:
        depth, position = 0, opener.end
        while token := self.token(position):
            depth += (token.kind == "brace_open") - (token.kind == "brace_close")
            if token.kind == "par" or depth < 0:
                return token.start
            if not depth and token.name in closers and token[:2] != ("macro", "$"):
                return token.end
            if not depth and (opener.name, token.name) == ("$", "$$"):  # $a$$b$
                return token.start + 1
            position = token.end
        return len(self.text)

    def after_environment(self, opener: Token, nests: bool = False) -> int:
        sides = "(begin|end)" if nests else "(end)"
        marks = re.compile(rf"\\{sides}\s*\{{{re.escape(opener.name)}\}}")
        return self._after_pair(marks, "begin", opener.end)

    def after_condition(self, opener: Token) -> int:
        marks = re.compile(r"\\(?:(if)(?!f\b|thenelse)[A-Za-z]*|fi\b)")
        return self._after_pair(marks, "if", opener.end)

    def _after_pair(self, marks: re.Pattern[str], opening: str, position: int) -> int:
        depth = 1
        for mark in () if marks.pattern in self._absent else marks.finditer(self.text, position):
            if not (depth := depth + (1 if mark[1] == opening else -1)):
                return mark.end()
        self._absent.add(marks.pattern)
        return self._before(_BLANK_LINE, position)

    def _after_option(self, start: int) -> int | None:
        depth = 0
        for token in self.tokens(start + 1):
            depth += (token.kind == "brace_open") - (token.kind == "brace_close")
            if token.kind == "par" or depth < 0 or (token[:2] == ("mark", "[") and not depth):
                break
            if token[:2] == ("mark", "]") and not depth:
                return token.end
        return None

    def _before(self, pattern: str, position: int) -> int:
        found = re.compile(pattern).search(self.text, position)
        return found.start() if found else len(self.text)
