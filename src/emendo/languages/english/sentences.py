"""Split an English paragraph into sentences."""

import re
from collections.abc import Iterator

import sentencex

from emendo.languages.english.words import ABBREVIATIONS

_SPACE = re.compile(r"\s")
_ENDS_IN_ABBREVIATION = re.compile(rf"\b(?:{ABBREVIATIONS}|e\.g|i\.e)\.$")


def find_sentences(paragraph: str) -> Iterator[tuple[int, int]]:
    """Yield each sentence's span, less the space around it. A line break is just a space."""
    flat = _SPACE.sub(" ", paragraph)
    ends = [found["end_index"] for found in sentencex.get_sentence_boundaries("en", flat)]
    start = 0
    for end in [*ends[:-1], len(flat)]:
        tail = flat[max(start, end - 12) : end]
        inside = not tail.endswith(" ") or _ENDS_IN_ABBREVIATION.search(tail.rstrip())
        if inside and end < len(flat):
            continue
        sentence = flat[start:end]
        if sentence.strip():
            yield end - len(sentence.lstrip()), start + len(sentence.rstrip())
        start = end
