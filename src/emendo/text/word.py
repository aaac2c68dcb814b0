"""The unit that a tagger labels: a word, a punctuation mark or a Chinese character."""

from typing import NamedTuple


class Word(NamedTuple):
    text: str
    """In its language's plain form, with straight quotes or in simplified characters."""
    start: int
    end: int
    spaced: bool
    """Whether the model sees a space before it."""
