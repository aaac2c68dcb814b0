"""Write a stream of examples in any of the formats. A file appears only when it is whole."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import count, zip_longest
from pathlib import Path
from typing import TextIO

from emendo.errors import InputError
from emendo.formats.examples import Example
from emendo.formats.files import atomic
from emendo.formats.json_lines import json_line
from emendo.formats.parallel import ID
from emendo.formats.tsv import quote

Write = Callable[[Example], object]


def corpus_writer(out: Path | None, format: str, name: str) -> AbstractContextManager[Write]:
    """A function that writes an example of the corpus `name`, to standard output by default.

    Parallel files are `out` with `.src`, `.ref0`, `.ref1`... after it.
    """
    if format not in ("parallel", "parquet"):
        return _text(out, format, name)
    if out is None:
        raise InputError(f"the format {format} needs --out")
    return _parallel(out, name) if format == "parallel" else _parquet(out)


@contextmanager
def text_file(path: Path | None) -> Iterator[TextIO]:
    if path is None:
        yield sys.stdout
        return
    with ExitStack() as stack:
        if path.is_file() or not path.exists():  # a pipe or a device is not to be replaced
            path = stack.enter_context(atomic(path))
        yield stack.enter_context(path.open("w", encoding="utf-8", newline=""))


@contextmanager
def _text(out: Path | None, format: str, name: str) -> Iterator[Write]:
    def tsv(example: Example) -> str:
        if example.id and not ID.fullmatch(example.id):  # it would be read back as the source
            raise InputError(f"{name}:{example.line}: an id in TSV needs a digit, and no spaces")
        cells = [*filter(None, [example.id]), example.source, *example.targets]
        return _line("\t".join(map(quote, cells)), name, example, tabs=len(cells) - 1)

    def line(example: Example) -> str:
        if example.targets:
            raise InputError(f"{name}: plain lines would lose the corrections: use parallel")
        return _line(example.source, name, example)

    text = {"tsv": tsv, "lines": line, "jsonl": json_line, "m2": "{0.m2}\n\n".format}[format]
    with text_file(out) as file:
        yield lambda example: file.write(text(example))


@contextmanager
def _parquet(out: Path) -> Iterator[Write]:
    from emendo.formats.parquet import parquet_writer

    if out.exists() and not out.is_file():
        raise InputError(f"{out}: the output must be an ordinary file")
    with atomic(out) as scratch, parquet_writer(scratch) as write:
        yield write


@contextmanager
def _parallel(out: Path, name: str) -> Iterator[Write]:
    written = count()

    def write(example: Example) -> None:
        texts, before = [example.source, *example.corrections], next(written)
        while len(files) < len(texts):
            files.append(stack.enter_context(text_file(Path(f"{out}.ref{len(files) - 1}"))))
            files[-1].write("\n" * before)
        for file, text in zip_longest(files, texts):
            file.write(_line(text or "", name, example))

    with ExitStack() as stack:
        files = [stack.enter_context(text_file(Path(f"{out}.src")))]
        yield write
        if (stale := Path(f"{out}.ref{len(files) - 1}")).exists():
            raise InputError(f"{stale}: it belongs to another corpus: remove it")
        for file in files:  # a full disk shows before any of them is in place
            file.flush()


def _line(text: str, name: str, example: Example, tabs: int | None = None) -> str:
    if "\n" in text or "\r" in text or tabs not in (None, text.count("\t")):
        cause = "a text holds a tab or a line break: write JSON lines or Parquet"
        raise InputError(f"{name}:{example.line}: {cause}")
    return text + "\n"
