"""Find the prose in Markdown, and in plain text, whose conventions Markdown grew from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pyromark

from emendo.languages.english.lines import is_greeting
from emendo.languages.writing import wrapped_lines
from emendo.text.passage import PLACEHOLDER, Passage, Run
from emendo.text.protection import protected_spans

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_WIKILINKS
)
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_KINDS = {"Heading": "heading", "TableHead": "heading", "TableRow": "item", "Item": "item"}
_FRONT_MATTER = re.compile(
    r"\n?(---|\+\+\+)[ \t]*\r?\n(?=[ \t]*(?:[#\[]|[\w\"'-]+[ \t]*[:=]))"
    r".*?\n(?:\1|\.\.\.)[ \t]*(?=\r?\n|$)",
    re.DOTALL,
)
_CODE_TAG = re.compile(r"<(/?)(?:code|kbd|samp|tt|var|pre|script|style)\b", re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]+")
_TAB_STOP = re.compile(r"[^\r\n\t]+")
_MASKED_OR_NOT = re.compile(f"({PLACEHOLDER})+|[^{PLACEHOLDER}]+")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_BULLET = re.compile(r"\s*(?:[-*+•◦▪‣–—]|\(?(?:\d{1,3}|[a-z])[.)])\s+")
_INDENTED_PROSE = re.compile(r"\s*[\"“(]?[A-Z][^=<>{}_\\]*[.!?][\"”’)]?\s*")


def find_passages(text: str, markdown: bool) -> Iterator[Passage]:
    """Yield the prose in order. In plain text, an indented paragraph is not taken for code."""
    text = _parsable(text)
    for block in _blocks(text, markdown):
        yield from block.passages(text)


def find_comments(text: str) -> list[tuple[int, int]]:
    """The spans of HTML comments, apart from those that are shown as code."""
    return [
        comment.span()
        for name, value, start, end in _events(_parsable(text))
        if name == "InlineHtml" or (name, value) == ("Start", "HtmlBlock")
        for comment in _COMMENT.finditer(text, start, end)
    ]


def unmarked_passages(text: str, kind: str) -> Iterator[Passage]:
    """The prose of one block with no markup. A row of placeholders shows as one."""
    block = _Block(kind, [])
    for line in _TAB_STOP.finditer(text):
        parts = _MASKED_OR_NOT.finditer(text, *line.span())
        block.lines.append([Run(*part.span(), part[1] or "") for part in parts])
    return block.passages(text)


def _parsable(text: str) -> str:
    """Put stand-ins of the same length for what the parser rejects or reads as text."""
    text = re.sub("\r(?!\n)|^\ufeff", "\n", re.sub("[\0\ud800-\udfff]", PLACEHOLDER, text))
    if front_matter := _FRONT_MATTER.match(text):
        text = "\n" * front_matter.end() + text[front_matter.end() :]
    return text


def protect(text: str, start: int, end: int) -> Iterator[Run]:
    """Show a span of text, with a placeholder for each part that is not prose."""
    position = start
    for first, last in protected_spans(text[start:end]):
        yield Run(position, start + first, text[position : start + first])
        yield Run(start + first, start + last, PLACEHOLDER)
        position = start + last
    yield Run(position, end, text[position:end])


@dataclass
class _Block:
    """The lines of a paragraph, heading, item or cell."""

    kind: str
    lines: list[list[Run]] = field(default_factory=lambda: [[]])

    def add_text(self, start: int, end: int) -> None:
        """Text that the parser gave in parts is joined, so that a URL is seen whole."""
        line = self.lines[-1]
        if line and not line[-1].shown and line[-1].end == start:
            start = line.pop().start
        line.append(Run(start, end, ""))

    def passages(self, text: str) -> Iterator[Passage]:
        lines = [
            [new for run in line for new in ([run] if run.shown else protect(text, *run[:2]))]
            for line in self.lines
            if line
        ]
        shown = ["" if _is_quoted(text, line) else Passage(line).text for line in lines]
        runs: list[Run] = []
        kind = self.kind
        for index, runs_on in enumerate(wrapped_lines(shown) if lines else []):
            line = lines[index]
            if bullet := _BULLET.match(line[0].shown):
                if runs and (kind == "item" or bullet.group().strip()[-1] not in ".)–—"):
                    yield Passage(runs, kind)
                    runs = []
                if not runs:
                    start, end, first = line[0]
                    line[0], kind = Run(start + bullet.end(), end, first[bullet.end() :]), "item"
            runs += [Run(runs[-1].end, runs[-1].end + 1, "\n"), *line] if runs else line
            if not runs_on:
                if shown[index] and not is_greeting(shown[index]):
                    yield Passage(runs, kind)
                runs, kind = [], self.kind


def _is_quoted(text: str, line: list[Run]) -> bool:
    """Quoted lines are someone else's words."""
    before = text[max(line[0].start - 40, 0) : line[0].start + 1].rpartition("\n")[2]
    return before.lstrip(" \t-*+.0123456789").startswith(">")


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """The parser's events, with ranges in code points."""
    data = text.encode()
    byte = point = 0

    def place(wanted: int) -> int:
        nonlocal byte, point
        point += len(data[byte:wanted].decode()) - len(data[wanted:byte].decode())
        byte = wanted
        return point

    for event, span in pyromark.events_with_range(text, options=_OPTIONS):
        name, value = (event, None) if isinstance(event, str) else next(iter(event.items()))
        first, last = span["start"], span["end"]
        if len(data) != len(text):
            first, last = place(first), place(last)
        yield name, value, first, last


def _blocks(text: str, markdown: bool) -> Iterator[_Block]:
    kinds = ["paragraph"]
    block = _Block(kinds[-1])
    skip_to = 0  # the end of code, or of an image or a link that is not prose
    in_code_tag = False
    for name, value, start, end in _events(text):
        tag, detail = next(iter(value.items())) if isinstance(value, dict) else (value, None)
        if name in ("Start", "End") and tag not in _INLINE:
            yield block
            if name == "Start":
                kinds.append(_KINDS.get(tag, kinds[-1]))
            else:
                kinds.pop()
            block, in_code_tag = _Block(kinds[-1]), False
            if name == "Start" and tag in ("CodeBlock", "HtmlBlock"):
                skip_to = end
                if detail == "Indented" and not markdown:
                    yield from _indented_prose(text, start, end)
        elif start < skip_to or name == "End":
            continue
        elif name == "Start":
            if tag == "Image" or (tag == "Link" and not _has_own_text(detail)):
                block.lines[-1].append(Run(start, end, PLACEHOLDER))
                skip_to = end
        elif name in ("SoftBreak", "HardBreak"):
            block.lines.append([])
        elif name == "Text" and not in_code_tag and value == text[start:end]:
            block.add_text(start - (text[start - 1 : start] == "\\"), end)
        elif name == "InlineHtml" and (code_tag := _CODE_TAG.match(value)):
            in_code_tag = not code_tag[1]
        elif name == "InlineHtml" and value.startswith("<!--"):
            continue
        elif name not in ("FootnoteReference", "TaskListMarker", "Rule"):
            block.lines[-1].append(Run(start, end, PLACEHOLDER))


def _has_own_text(link: Any) -> bool:
    """In the other kinds, the text is the address or the key of a definition."""
    return link["link_type"] in ("Inline", "Reference")


def _indented_prose(text: str, start: int, end: int) -> Iterator[_Block]:
    for paragraph in re.compile(r"(?:[^\n]*\S[^\n]*\n?)+").finditer(text, start, end):
        if _INDENTED_PROSE.fullmatch(paragraph.group()):
            lines = _LINE.finditer(text, *paragraph.span())
            yield _Block("paragraph", [[Run(*line.span(), "")] for line in lines])
