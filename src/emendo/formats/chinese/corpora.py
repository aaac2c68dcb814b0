"""Read any Chinese corpus as sentences with corrections, one for each reference."""

from collections.abc import Iterator
from pathlib import Path

from emendo.formats.chinese.cged import is_cged, parse_cged, read_cged
from emendo.formats.chinese.records import parse_records
from emendo.formats.examples import Example
from emendo.formats.files import read_text
from emendo.formats.parallel import parse_corpus
from emendo.formats.prose import read_prose
from emendo.languages.writing import CHINESE
from emendo.text.edit import Correction


def read_chinese(path: Path, members: str = "*") -> Iterator[Correction]:
    """Lines with no corrections count as correct text."""
    suffix = path.suffix.lower()
    if suffix in (".xz", ".gz", ".tar"):
        return read_prose(path, members, CHINESE)
    in_sgml = suffix in (".sgml", ".xml", ".zip")
    pairs = read_cged(path, members) if in_sgml else _pairs(read_text(path), path)
    return (Correction.between(source, target) for source, target in pairs)


def _pairs(text: str, path: Path) -> Iterator[tuple[str, str]]:
    if path.suffix.lower() in (".json", ".jsonl"):
        yield from parse_records(text, str(path))
    elif is_cged(text):
        yield from parse_cged(text, str(path))
    else:
        corpus = parse_corpus(text, str(path))
        for row in corpus.rows:
            source = row.targets[0] if row.source is None else row.source
            yield from Example(row.line, source, row.targets).pairs(joined=corpus.kind == "m2")
