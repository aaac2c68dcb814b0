"""Count a corpus's sentences, errors, edits and types."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any
from zlib import crc32

from emendo.annotate.annotator import Annotator
from emendo.data.converting import ANNOTATED_AT_ONCE, with_edits
from emendo.data.reading import Stream
from emendo.errors import InputError
from emendo.formats.examples import Example
from emendo.formats.m2 import parse_blocks
from emendo.jobs import Runner, chunked
from emendo.languages.chinese.characters import split_characters
from emendo.languages.english.words import find_words

_BAR = 40


@dataclass(frozen=True)
class Statistics:
    unit: str
    """What lengths count: `tokens` or `characters`."""
    counts: Counter[str]
    types: Counter[str]

    def as_dict(self) -> dict[str, Any]:
        """A mean is None where there is nothing to take it over."""
        return {
            "sentences": self.counts["sentences"],
            "share_with_errors": self._mean("faulty", "corrected"),
            "mean_length": self._mean("length", "sentences"),
            "length_unit": self.unit,
            "references_per_sentence": self._mean("references", "sentences"),
            "edits_per_sentence": self._mean("mean edits", "annotated"),
            "sentences_annotated": self.counts["annotated"],
            "types": dict(sorted(self.types.items(), key=lambda item: (-item[1], item[0]))),
        }

    def __str__(self) -> str:
        """The figures, and a chart of the types."""
        figures = self.as_dict()
        rows = [
            ("sentences", "sentences", ","),
            ("with errors", "share_with_errors", ".1%"),
            (f"{self.unit} a sentence", "mean_length", ".1f"),
            ("references a sentence", "references_per_sentence", ".2f"),
            ("edits a sentence", "edits_per_sentence", ".2f"),
        ]
        lines = [f"{a:<22}{figures[b]:>12{c}}" for a, b, c in rows if figures[b] is not None]
        most, total = max(self.types.values(), default=0), self.types.total()
        chart = [
            f"{name:<15}{count:>11,}{count / total:>8.1%} {'█' * round(_BAR * count / most)}"
            for name, count in figures["types"].items()
        ]
        return "\n".join(line.rstrip() for line in [*lines, "", *chart]).rstrip()

    def _mean(self, total: str, count: str) -> float | None:
        return self.counts[total] / self.counts[count] if self.counts[count] else None


def describe(
    corpus: Stream, annotator: Annotator, share: float = 1.0, runner: Runner | None = None
) -> Statistics:
    """Edits are M2's own, or else found in that `share` of the sentences."""
    if not corpus.first:
        raise InputError(f"{corpus.name}: no sentences")
    total = Statistics("characters" if annotator.lang == "zh" else "tokens", Counter(), Counter())
    work = partial(_count, annotator, share, corpus.name)
    slow = corpus.first[0].targets and not corpus.first[0].m2
    size = round(ANNOTATED_AT_ONCE / max(share if slow else 0, 0.1))
    for counts, types in (runner or Runner()).map(work, chunked(corpus.examples, size)):
        total.counts.update(counts)
        total.types.update(types)
    return total


def _count(
    annotator: Annotator, share: float, name: str, examples: list[Example]
) -> tuple[dict[str, float], Counter[str]]:
    corrected = [one for one in examples if one.corrections]
    chosen = [one for one in corrected if one.m2 or crc32(one.source.encode()) < share * 2**32]
    types: Counter[str] = Counter()
    edits = 0.0
    for example in with_edits(annotator, name, chosen):
        for block in parse_blocks(example.m2 or "", f"{name}:{example.line}: its M2"):
            lists = block.by_annotator().values()
            found = [edit.type for listed in lists for edit in listed if not edit.alignment]
            types.update(found)
            edits += len(found) / len(lists)
    return {
        "sentences": len(examples),
        "length": sum(_length(example, annotator) for example in examples),
        "references": sum(len(example.corrections) for example in corrected),
        "corrected": len(corrected),
        "faulty": sum(map(_has_error, corrected)),
        "annotated": len(chosen),
        "mean edits": edits,
    }, types


def _has_error(example: Example) -> bool:
    return any(text.split() != example.source.split() for text in example.corrections)


def _length(example: Example, annotator: Annotator) -> int:
    if annotator.lang == "zh":
        return len(split_characters(example.source))
    if annotator.tokenized or example.m2:
        return len(example.source.split())
    return sum(1 for _ in find_words(example.source))
