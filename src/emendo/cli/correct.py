"""Correct plain text, Markdown, LaTeX or Word documents."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from emendo.cli.results import Result
from emendo.cli.review import Reviewer
from emendo.cli.session import Session, add_shared_arguments
from emendo.errors import InputError
from emendo.formats.diff import colour_wanted, unified_diff
from emendo.formats.documents import STANDARD_INPUT, is_word
from emendo.formats.html_page import PAGE_END, PAGE_START, page_section


def add_arguments(parser: argparse.ArgumentParser) -> None:
    formats = ("text", "diff", "json", "m2", "html")
    parser.add_argument("--format", choices=formats, type=str.lower, help="(default: text)")
    saving = parser.add_mutually_exclusive_group()
    saving.add_argument("--in-place", action="store_true", help="rewrite the files")
    saving.add_argument("-o", "--output", metavar="FILE", help="save the document as a new file")
    parser.add_argument("--interactive", action="store_true", help="accept edits one by one")
    add_shared_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    _check_use(arguments)
    saving = bool(arguments.in_place or arguments.output)
    session, reviewer = Session(arguments, whole=saving or arguments.interactive), Reviewer()
    started = ended = False
    for result in session.results(asking=arguments.interactive):
        with session.reporting():
            if arguments.interactive:
                result.choose(reviewer.review(result.name, result.lines()))
            if saving:
                _save(result, arguments.output)
                if arguments.format in (None, "text"):
                    if reviewer.stopped:
                        break
                    continue
            if result.word and not arguments.format:
                if not session.several and not sys.stdout.isatty():
                    sys.stdout.buffer.write(result.word.to_bytes(result.edits()))
                    continue
                hint = "this is its text; --output or --in-place saves tracked changes"
                print(f"emendo: {result.name}: {hint}", file=sys.stderr)
            if arguments.format == "html" and not started:
                sys.stdout.write(PAGE_START)
            elif started and not ended:  # or two files' words would be glued together
                sys.stdout.write("\n")
            started = ended = True
            for text in _render(result, arguments, session.several):
                sys.stdout.write(text)
                ended = text.endswith(("\n", "\r")) if text else ended
    if started and arguments.format == "html":
        sys.stdout.write(PAGE_END)
    return 2 if session.failed else 0


def _check_use(arguments: argparse.Namespace) -> None:
    for option in ("in-place", "interactive"):
        if getattr(arguments, option.replace("-", "_")) and STANDARD_INPUT in arguments.files:
            raise InputError(f"--{option} needs files, not standard input")
    if arguments.output == STANDARD_INPUT:
        arguments.output = None
    if arguments.output and (len(arguments.files) > 1 or Path(arguments.files[0]).is_dir()):
        raise InputError("--output takes one file: use --in-place for several")
    if arguments.output and Path(arguments.output).exists() != Path(arguments.output).is_file():
        raise InputError(f"{arguments.output}: --output needs a file's name")
    unsaved = not (arguments.in_place or arguments.output or arguments.format)
    if arguments.interactive and unsaved and any(map(is_word, arguments.files)):
        raise InputError("--interactive needs --output or --in-place for a Word document")
    if arguments.output and arguments.format:
        raise InputError("--output saves the document itself: redirect what --format prints")


def _save(result: Result, output: str | None) -> None:
    if output and is_word(output) != bool(result.word):
        advice = "end its name in .docx" if result.word else "it cannot be a Word document"
        raise InputError(f"{output}: --output keeps the format of {result.name}: {advice}")
    result.parts = list(result.parts)
    result.save(output or result.name)


def _render(result: Result, arguments: argparse.Namespace, several: bool) -> Iterator[str]:
    from emendo.formats.output import by_sentence, json_line, m2_block

    corrections = (correction for correction, _ in result.parts)
    match arguments.format:
        case "json":
            return (json_line(one, result.name if several else None) for one in corrections)
        case "m2":
            if not result.in_lines:
                corrections = (one for whole in corrections for one in by_sentence(whole))
            return (m2_block(sentence, arguments.tokenized) for sentence in corrections)
        case "diff":
            return unified_diff(result.name, result.lines(), colour_wanted(sys.stdout))
        case "html":
            return page_section(result.name, result.lines())
    return (correction.corrected + line_end for correction, line_end in result.parts)
