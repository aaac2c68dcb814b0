"""What `correct` and `check` share: their options, and the way from files to corrections."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, tee
from pathlib import Path
from typing import TYPE_CHECKING

from emendo.cli.main import report
from emendo.errors import InputError
from emendo.formats import documents
from emendo.formats.diff import by_line
from emendo.formats.documents import Document
from emendo.formats.files import numbered_lines, read_text
from emendo.formats.tsv import read_pairs
from emendo.text.edit import Correction

if TYPE_CHECKING:
    from emendo.correcting.corrector import Corrector, Options
    from emendo.formats.layouts import Layout


def add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", default=["-"], metavar="FILE", help="(default: standard input)")
    add("--lang", choices=("auto", "en", "zh"), type=str.lower, default="auto")
    add("--model", action="append", default=[], metavar="NAME|DIR", help="several models vote")
    add("--lines", action="store_true", help="each line is one sentence")
    add("--tokenized", action="store_true", help="lines of tokens with a space between them")
    add("--markdown", action="store_true", help="read Markdown whatever the file's name")
    add("--encoding", type=_encoding, help="of the input (default: detected)")
    add("--keep", type=Path, metavar="FILE", help="words never to change, one on each line")
    add("--replace", type=Path, metavar="FILE", help="wrong TAB right, to override the model")
    add("--ignore", action="append", default=[], metavar="TYPE", help="such as PUNCT or M:DET")
    add("--min-confidence", type=float, default=0.0, metavar="X", help="from 0 to 1")
    add("--threads", type=int, metavar="N", help="(default: every CPU that may be used)")
    add("--device", choices=("cpu", "cuda"), type=str.lower, help="(default: cuda if it works)")
    add("--precision", choices=("int8", "fp16", "fp32"), type=str.lower)


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"{name} is not a text encoding") from None
    return name


@dataclass
class Result:
    """One file's corrections: one in all or one for each line, with the line end after each."""

    name: str
    parts: Iterable[tuple[Correction, str]]
    in_lines: bool
    document: Document | None = None

    def lines(self) -> Iterator[Correction]:
        for correction, line_end in self.parts:
            if self.in_lines:
                yield Correction(correction.source + line_end, correction.edits)
            else:
                yield from by_line(correction)


class Session:
    """A file that cannot be used is reported, and the others are still done."""

    def __init__(self, arguments: argparse.Namespace, whole: bool = False) -> None:
        self._arguments, self._whole, self.failed = arguments, whole, False
        keep = numbered_lines(read_text(arguments.keep)) if arguments.keep else ()
        self._options: Options = {
            "lang": arguments.lang,
            "keep": [line for _, line in keep],
            "replace": dict(read_pairs(arguments.replace)) if arguments.replace else {},
            "ignore": [name for names in arguments.ignore for name in names.split(",")],
            "min_confidence": arguments.min_confidence,
        }

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            report(error)
            self.failed = True

    def results(self) -> Iterator[Result]:
        from tqdm import tqdm

        from emendo.correcting.preferences import Preferences

        Preferences(ignore=self._options["ignore"], min_confidence=self._options["min_confidence"])
        paths = [Path(name) for name in self._arguments.files]
        size = sum(path.stat().st_size for path in paths if path.is_file()) or None
        with tqdm(total=size, unit="B", unit_scale=True, delay=3, leave=False, disable=None) as bar:
            self._options["progress"] = bar.update
            by_lines = self._arguments.lines or self._arguments.tokenized
            yield from self._by_lines() if by_lines else self._by_documents()

    @cached_property
    def _corrector(self) -> "Corrector":
        from emendo.correcting.corrector import Corrector

        options = {key: getattr(self._arguments, key) for key in ("threads", "device", "precision")}
        return Corrector.load(*self._arguments.model, **options)

    def _correct(self, texts: Iterable[str], layout: "Layout") -> Iterator[Correction]:
        self._options["layout"] = layout
        return self._corrector.correct_many(texts, **self._options)

    def _documents(self) -> Iterator[Document]:
        names = self._arguments.files
        if self._whole:  # a file that is named twice is rewritten once
            names = {Path(name).resolve(): name for name in names}.values()
        for name in names:
            with self.reporting():
                yield Document.read(name, self._arguments.encoding)

    def _by_documents(self) -> Iterator[Result]:
        def layout(document: Document) -> "Layout":
            markdown = self._arguments.markdown or documents.is_markdown(document.path)
            return "markdown" if markdown else "text"

        for kind, alike in groupby(self._documents(), layout):  # small files share batches
            ahead, behind = tee(alike)
            corrections = self._correct((document.text for document in ahead), kind)
            for correction, document in zip(corrections, behind, strict=True):
                name = documents.display_name(document.path)
                yield Result(name, [(correction, "")], False, document)

    def _by_lines(self) -> Iterator[Result]:
        if self._whole:
            for document in self._documents():
                parts = self._correct_lines(documents.split_lines(document.text))
                yield Result(document.path, parts, True, document)
            return
        for name in self._arguments.files:
            lines, first = documents.stream_lines(name, self._arguments.encoding), None
            with self.reporting():
                first = next(lines, None)  # a bad file shows before the model is loaded
            if first:
                parts = self._correct_lines(chain([first], lines))
                yield Result(documents.display_name(name), parts, True)

    def _correct_lines(self, lines: Iterable[tuple[str, str]]) -> Iterator[tuple[Correction, str]]:
        tokenized = self._arguments.tokenized
        ahead, behind = tee(lines)
        texts = (" ".join(line.split()) if tokenized else line for line, _ in ahead)
        corrections = self._correct(texts, "tokenized" if tokenized else "sentence")
        return zip(corrections, (line_end for _, line_end in behind), strict=True)
