"""Turn words into the encoder's input, the same way in training and in use."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from emendo.languages.writing import writing_for

MAX_PIECES = 128  # in one input, with the two markers
MAX_WORD_PIECES = 8
SPELT, CHARACTERS = 16, 2_039  # characters read of a word by the BiLSTM; codes that they share
LONGEST_WORD = 100  # characters; the rest of a word is not read, and stays out of every cache


class Hint(IntEnum):
    """What the lexicon says of a piece's word. The encoder sees it beside the piece."""

    PLAIN = 0
    UNKNOWN = 1
    UNKNOWN_CAPITALISED = 2
    CONTINUED = 3


class Encoded(NamedTuple):
    pieces: tuple[int, ...]
    hints: tuple[Any, ...]
    """For each piece a `Hint` or, from `SpeltWords`, its characters."""
    firsts: tuple[int, ...]
    """Where each word starts, and last where the end marker stands."""


class Pieces:
    """A base model's tokenizer, applied word by word."""

    _NO_HINT: Any = 0

    def __init__(self, tokenizer_json: str, language: str = "en") -> None:
        self.writing = writing_for(language)
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        markers = self._tokenizer.encode("").ids
        self._opening, self._closing = markers[:-1], markers[-1]
        self._stand_in = self._tokenizer.encode(" *", add_special_tokens=False).ids
        self._of_short_word = lru_cache(maxsize=100_000)(self._of_word)
        self.classes_of = lru_cache(maxsize=2_000)(self._classes_of)
        self.word_of = lru_cache(maxsize=None)(self._word_of)

    def of_word(self, word: str, spaced: bool) -> tuple[list[int], list[Any]]:
        """A word's pieces and their hints."""
        return self._of_short_word(word[:LONGEST_WORD], spaced)

    def encode(self, words: Iterable[tuple[str, bool]]) -> Encoded:
        """Encode words, each with whether a space comes before it."""
        pieces, hints, firsts = list(self._opening), [self._NO_HINT] * len(self._opening), []
        for word, spaced in words:
            word_pieces, word_hints = self.of_word(word, spaced)
            firsts.append(len(pieces))
            pieces += word_pieces
            hints += word_hints
        return Encoded((*pieces, self._closing), (*hints, self._NO_HINT), (*firsts, len(pieces)))

    def windows(
        self, words: Sequence[tuple[str, bool]], size: int, overlap: int
    ) -> Iterator[tuple[int, int]]:
        """Spans of words of up to `size` pieces each, sharing up to `overlap` words."""
        start, used = 0, 2
        for end, word in enumerate(words):
            used += len(self.of_word(*word)[0])
            if used > size:
                yield start, end
                start = max(end - overlap, (start + end + 1) // 2)
                used = 2 + sum(len(self.of_word(*kept)[0]) for kept in words[start : end + 1])
        if words:
            yield start, len(words)

    def mask(self) -> int:
        found = map(self._tokenizer.token_to_id, ("[MASK]", "<mask>"))
        return next((piece for piece in found if piece is not None), self._stand_in[0])

    def markers(self) -> tuple[list[int], int]:
        return self._opening, self._closing

    def inner(self, pieces: Sequence[int]) -> Sequence[int]:
        """A sentence without its markers."""
        size = len(self._opening)
        return pieces[size * (list(pieces[:size]) == self._opening) : -1]

    def reversed(self, pieces: Sequence[int]) -> tuple[int, ...]:
        return *self._opening, *self.inner(pieces)[::-1], self._closing

    def words(self, pieces: Sequence[int]) -> list[str]:
        return self.writing.split(self._tokenizer.decode(pieces, skip_special_tokens=False))

    def first_piece(self, word: str) -> int:
        """The word head's class for a word."""
        return self.of_word(word, word[0].isalnum())[0][0]

    def can_name(self, word: str) -> bool:
        return self.word_of(self.first_piece(word)) == word

    def _classes_of(self, words: frozenset[str]) -> tuple[list[str], list[int]]:
        """The words that are each a class of the word head, and those classes."""
        named = sorted(word for word in words if self.can_name(word))
        return named, [self.first_piece(word) for word in named]

    def _of_word(self, word: str, spaced: bool) -> tuple[list[int], list[Any]]:
        text = " " * spaced + self.writing.as_encoded(word).encode(errors="replace").decode()
        pieces = self._tokenizer.encode(text, add_special_tokens=False).ids[:MAX_WORD_PIECES]
        pieces = pieces or self._stand_in  # some tokenizers drop invisible characters
        hint = Hint.PLAIN
        if self.writing.is_unknown(word):
            hint = Hint.UNKNOWN if word.islower() else Hint.UNKNOWN_CAPITALISED
        return pieces, [hint.value] + [Hint.CONTINUED.value] * (len(pieces) - 1)

    def _word_of(self, piece: int) -> str | None:
        """The word that a class of the word head stands for, unless it is only part of one."""
        if piece == self.first_piece("n't"):
            return "n't"
        word = self._tokenizer.decode([piece]).strip()
        if not word or self.of_word(word, word[0].isalnum())[0] != [piece]:
            return None
        return word if self.writing.is_writable(word) else None


class SpeltWords(Pieces):
    """The BiLSTM's input: one piece for each word, and the word's characters beside it."""

    _NO_HINT = (1,) + (0,) * (SPELT - 1)

    def _of_word(self, word: str, spaced: bool) -> tuple[list[int], list[Any]]:
        ends = word if len(word) <= SPELT else word[: SPELT // 2] + word[-SPELT // 2 :]
        codes = [1 + ord(character) % (CHARACTERS - 1) for character in ends]
        return super()._of_word(word, spaced)[0][:1], [(*codes, *[0] * (SPELT - len(codes)))]
