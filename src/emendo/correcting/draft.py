"""A sentence under correction, which remembers where each of its words came from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from emendo.languages.english.agreement import as_first_word, as_inner_word, mend_contraction
from emendo.languages.english.words import SENTENCE_ENDS, Word, is_plain, needs_space
from emendo.models.proposer import Shown
from emendo.text.change import Change, Phrase


@dataclass(slots=True)
class Revision:
    """The source's words from `start` to `end`, and what they have become."""

    start: int
    end: int
    words: list[str]
    changes: list[Change] = field(default_factory=list)

    def absorb(self, following: "Revision") -> None:
        self.end = following.end
        self.words += following.words
        self.changes += following.changes


class Draft:
    """Holds a cell for each source word and each gap. A change that spans cells joins them."""

    def __init__(self, source: Sequence[Word]) -> None:
        self.source = source
        self.words = [word.text for word in source]
        self.spaced = [word.spaced for word in source]
        self.locks: list[object] = [None] * len(source)
        """Words under one lock do not change, and nothing comes between them."""
        self._cells = list(range(1, 2 * len(source), 2))  # the gap before cell n is n - 1
        self._joined: set[int] = set()  # cells that belong with the next
        self._changes: dict[int, list[Change]] = {}

    def shown(self) -> Shown:
        return tuple(zip(self.words, self.spaced, strict=True))

    def is_locked(self, change: Change) -> bool:
        at = change.at
        if change.taken:
            return any(self.locks[at : at + change.taken])
        return 0 < at < len(self.words) and bool(self.locks[at - 1] is self.locks[at] is not None)

    def apply(self, changes: Iterable[Change]) -> None:
        """Apply one round's changes, which must not overlap."""
        for change in sorted(changes, key=lambda change: (change.at, change.taken), reverse=True):
            at, end = change.at, change.at + change.taken
            words = self._in_place(at, end, change.words)
            cell = self._put(at, end, words[: len(change.words)])
            self._changes.setdefault(cell, []).append(change)
            at += len(change.words)
            for follower in words[len(change.words) :]:
                self._join(cell, self._put(at, at + 1, (follower,)))
        self._mend_contractions()

    def dictate(self, change: Change) -> int:
        """Apply a change exactly as it is, and return how many words it gave."""
        cell = self._put(change.at, change.at + change.taken, change.words)
        self._changes.setdefault(cell, []).append(change)
        return len(change.words)

    def revisions(self) -> Iterator[Revision]:
        """What differs from the source, in order."""
        if not self._changes:
            return
        cells = [
            Revision(cell // 2, (cell + 1) // 2, [], list(self._changes.get(cell, ())))
            for cell in range(2 * len(self.source) + 1)
        ]
        for word, cell in zip(self.words, self._cells, strict=True):
            cells[cell].words.append(word)
        groups = cells[:1]
        for cell, revision in enumerate(cells[1:]):
            if cell in self._joined:
                groups[-1].absorb(revision)
            else:
                groups.append(revision)
        yield from (group for group in groups if group.words != self.original(group))

    def original(self, revision: Revision) -> list[str]:
        return [word.text for word in self.source[revision.start : revision.end]]

    def _in_place(self, at: int, end: int, words: Phrase) -> Phrase:
        """The new words in the capitals that their place needs, then the next if it changes."""
        previous = self.words[at - 1] if at else "."
        following = self.words[end] if end < len(self.words) and not self.locks[end] else ""
        old, new = self.words[at:end], list(words)
        opens = previous in SENTENCE_ENDS and (*old, following)[0][:1].isupper()
        if opens and new:
            moved = [as_inner_word(word) if old[:1] == [word] else word for word in new[1:]]
            new = [as_first_word(new[0]), *moved]
        was_first, is_first = ((previous, *side)[-1] in SENTENCE_ENDS for side in (old, new))
        recased = following
        if is_first and not was_first and (new or opens):
            recased = as_first_word(following)
        elif was_first and not is_first:
            recased = as_inner_word(following)
        return (*new, recased) if recased != following else tuple(new)

    def _put(self, at: int, end: int, words: Phrase) -> int:
        """Replace words, and return the cell that holds the new ones."""
        if at < end:
            cell = self._cells[at]
            self._join(cell, self._cells[end - 1])
        else:  # the gap after the previous word, unless the next word comes sooner
            cell = (self._cells[at - 1] + 1) // 2 * 2 if at else 0
            cell = min([cell, *self._cells[at : at + 1]])
        old, first_spaced = self.words[at:end], self.spaced[at : at + 1]
        self.words[at:end] = words
        self._cells[at:end] = [cell] * len(words)
        self.locks[at:end] = [None] * len(words)
        self.spaced[at:end] = [True] * len(words)
        after = at + len(words)
        alike = bool(old and words) and all(map(is_plain, (old[0], old[-1], words[0], words[-1])))
        for index in range(at, min(after + (not alike), len(self.words))):
            self.spaced[index] = not index or needs_space(*self.words[index - 1 : index + 1])
        if alike:
            self.spaced[at] = first_spaced[0]
        return cell

    def _join(self, first: int, last: int) -> None:
        self._joined.update(range(first, last))

    def _mend_contractions(self) -> None:
        if not self._changes:
            return
        for at, pair in enumerate(pairwise([*self.words, ""])):
            cell = self._cells[at]
            after = self.source[cell // 2 + 1 : cell // 2 + 2]
            was_contracted = bool(after) and after[0].text == "n't"
            near = any(other in self._changes for other in range(cell, cell + 3))
            if near and (mended := mend_contraction(*pair, was_contracted)) != pair:
                end = min(at + 2, len(self.words))
                self._put(at, end, mended[: end - at])
                self._join(cell, min(cell + 2, 2 * len(self.source)))
