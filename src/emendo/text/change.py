"""A change to the words of a sentence, before it has a place in a text."""

from dataclasses import dataclass

from emendo.text.tags import Operation

Phrase = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Change:
    """Put `words` in place of the `taken` words from `at` on. An insertion takes none."""

    at: int
    taken: int
    words: Phrase
    category: str
    chance: float = 1.0
    keep_chance: float = 0.0
    """How likely it is that nothing should change here."""
    operation: Operation | None = None
    alternatives: tuple[Phrase, ...] = ()
