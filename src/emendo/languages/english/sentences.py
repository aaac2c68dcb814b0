"""Split an English paragraph into sentences."""

import re
from collections.abc import Iterator

import sentencex

from emendo.languages.english.words import ABBREVIATIONS

_BLOCK = 5_000  # characters at a time, since the splitter's time can grow with their square
_SPACE = re.compile(r"\s")
_ENDS_IN_ABBREVIATION = re.compile(rf"\b(?:{ABBREVIATIONS}|e\.g|i\.e)\.$")


def find_sentences(paragraph: str, lang: str = "en") -> Iterator[tuple[int, int]]:
    """Yield each sentence's span, less the space around it. A line break is just a space."""
    flat = _SPACE.sub(" ", paragraph)
    start = 0
    for end in _ends(flat, lang):
        tail = flat[max(start, end - 12) : end]
        inside = not tail.endswith(" ") or _ENDS_IN_ABBREVIATION.search(tail.rstrip())
        if inside and end < len(flat):
            continue
        sentence = flat[start:end]
        if sentence.strip():
            yield end - len(sentence.lstrip()), start + len(sentence.rstrip())
        start = end


def _ends(text: str, lang: str) -> Iterator[int]:
    start = 0
    while start < len(text):
        found = sentencex.get_sentence_boundaries(lang, text[start : start + _BLOCK])
        ends = [start + sentence["end_index"] for sentence in found[:-1]]
        yield from ends
        cut_short = start + _BLOCK < len(text) and ends and ends[-1] > start
        start = ends[-1] if cut_short else start + _BLOCK
    yield len(text)
