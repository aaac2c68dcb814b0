"""Find where sentences end in a paragraph whose language is not known."""

import re

from emendo.languages.english.sentences import find_sentences

_FULL_WIDTH_END = re.compile(r"[。！？]+[”’」』）]*")


def sentence_ends(paragraph: str) -> list[int]:
    ends = {end for _, end in find_sentences(paragraph)}
    return sorted(ends.union(mark.end() for mark in _FULL_WIDTH_END.finditer(paragraph)))
