"""Describe an error in a clean sentence as a corrupter learns it."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from emendo.annotate.marking import locate
from emendo.models.pieces import Pieces
from emendo.text.edit import Edit
from emendo.text.word import Word


class Manner(StrEnum):
    """Who writes the faulty words. Stored models rely on these names."""

    DROP = "drop"  # one word is left out
    WORD = "word"  # the word head names one
    RULE = "rule"  # the language's rules do, as for a misspelling or a phrase


class Habit(NamedTuple):
    type: str
    manner: Manner
    at: int
    in_gap: bool
    """Whether words are added before the word `at`, which stays."""
    words: tuple[str, ...]

    @property
    def name(self) -> str:
        """Its class in the type head."""
        return class_name(self.type, self.manner)


def class_name(error_type: str, manner: Manner) -> str:
    return f"{error_type} {manner}"


def find_habit(words: Sequence[Word], edit: Edit, pieces: Pieces) -> Habit | None:
    """None if the edit changes only white space."""
    first, stop = locate([(word.start, word.end) for word in words], edit)
    old, new = [word.text for word in words[first:stop]], pieces.writing.split(edit.replacement)
    lead = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[lead:], new[lead:])
    old, new = old[lead : len(old) - tail], new[lead : len(new) - tail]
    if not old and not new:
        return None
    manner = Manner.RULE
    if len(old) == 1 and not new:
        manner = Manner.DROP
    elif len(old) <= 1 and len(new) == 1 and pieces.can_name(new[0]):
        manner = Manner.WORD
    return Habit(edit.type, manner, first + lead, not old, tuple(new))
