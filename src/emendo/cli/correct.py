"""Correct plain text or Markdown."""

import argparse
import os
import sys
from collections.abc import Iterator

from emendo.cli.session import Result, Session, add_shared_arguments
from emendo.errors import InputError
from emendo.formats.diff import unified_diff
from emendo.formats.documents import STANDARD_INPUT
from emendo.formats.html_page import PAGE_END, PAGE_START, page_section


def add_arguments(parser: argparse.ArgumentParser) -> None:
    formats = ("text", "diff", "json", "m2", "html")
    parser.add_argument("--format", choices=formats, type=str.lower, help="(default: text)")
    parser.add_argument("--in-place", action="store_true", help="rewrite the files")
    add_shared_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.in_place and STANDARD_INPUT in arguments.files:
        raise InputError("--in-place needs files, not standard input")
    session = Session(arguments, whole=arguments.in_place)
    started = ended = False
    for result in session.results():
        with session.reporting():
            if result.document and arguments.in_place:
                result.parts = list(result.parts)
                result.document.rewrite("".join(line.corrected for line in result.lines()))
                if arguments.format in (None, "text"):
                    continue
            if arguments.format == "html" and not started:
                sys.stdout.write(PAGE_START)
            elif started and not ended:  # or two files' words would be glued together
                sys.stdout.write("\n")
            started = ended = True
            for text in _render(result, arguments):
                sys.stdout.write(text)
                ended = text.endswith(("\n", "\r")) if text else ended
    if started and arguments.format == "html":
        sys.stdout.write(PAGE_END)
    return 2 if session.failed else 0


def _render(result: Result, arguments: argparse.Namespace) -> Iterator[str]:
    from emendo.formats.output import by_sentence, json_line, m2_block

    corrections = (correction for correction, _ in result.parts)
    match arguments.format:
        case "json":
            return map(json_line, corrections)
        case "m2":
            if not result.in_lines:
                corrections = (one for whole in corrections for one in by_sentence(whole))
            return (m2_block(sentence, arguments.tokenized) for sentence in corrections)
        case "diff":
            return unified_diff(result.name, result.lines(), _colour_wanted())
        case "html":
            return page_section(result.name, result.lines())
    return (correction.corrected + line_end for correction, line_end in result.parts)


def _colour_wanted() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or sys.stdout.isatty()
