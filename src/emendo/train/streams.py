"""Read a file of training data a sentence at a time, whatever its size."""

from collections.abc import Iterator
from itertools import islice, starmap
from pathlib import Path

from emendo.data.reading import read_corpus, read_parallel
from emendo.errors import InputError
from emendo.formats.corpora import targets_beside
from emendo.formats.documents import stream_lines
from emendo.formats.m2 import parse_blocks
from emendo.formats.parallel import parse_labels
from emendo.languages.writing import writing_for
from emendo.text.edit import Correction

_TELLING_LINES = 200


def stream_corpus(path: Path, language: str) -> Iterator[Correction]:
    suffix = path.suffix.lower()
    if suffix == ".txt":
        return _prose(path, language)
    if suffix == ".tsv" and parse_labels(_beginning(path), str(path)):
        raise InputError(f"{path}: token labels cannot be streamed")
    if suffix in (".tsv", ".m2", ".parquet", ".src"):
        return _pairs(path, language)
    raise InputError(f"{path}: only .tsv, .m2, .parquet, .src and .txt files can be streamed")


def _beginning(path: Path) -> str:
    return "\n".join(line for line, _ in islice(stream_lines(str(path)), _TELLING_LINES))


def _prose(path: Path, language: str) -> Iterator[Correction]:
    for number, (line, _) in enumerate(stream_lines(str(path)), 1):
        if language == "zh" and "\t" in line.strip():  # its published pairs are often named .txt
            raise InputError(f"{path}:{number}: to stream pairs, name the file .tsv")
        for start, end in writing_for(language).find_sentences(line) if line.strip() else ():
            yield Correction(line[start:end])


def _pairs(path: Path, language: str) -> Iterator[Correction]:
    if path.suffix.lower() == ".src":
        corpus = read_parallel(str(path), [str(targets_beside(path))])
    else:
        corpus = read_corpus(str(path))
    for example in corpus.examples:
        if example.m2 and language != "zh":  # with its types
            yield parse_blocks(example.m2, corpus.name)[0].correction()
        else:
            yield from starmap(Correction.between, example.pairs(joined=bool(example.m2)))
