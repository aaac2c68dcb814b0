"""A draft that keeps English capitals, spaces and contractions right as its words change."""

from collections.abc import Iterable
from itertools import pairwise

from emendo.correcting.draft import Draft, last_first
from emendo.languages.english.agreement import as_first_word, as_inner_word, mend_contraction
from emendo.languages.english.words import SENTENCE_ENDS, is_plain, needs_space
from emendo.text.change import Change, Phrase


class EnglishDraft(Draft):
    def apply(self, changes: Iterable[Change]) -> None:
        for change in last_first(changes):
            at, end = change.at, change.at + change.taken
            words = self._in_place(at, end, change.words)
            cell = self._put(at, end, words[: len(change.words)])
            self._changes.setdefault(cell, []).append(change)
            at += len(change.words)
            for follower in words[len(change.words) :]:
                self._join(cell, self._put(at, at + 1, (follower,)))
        self._mend_contractions()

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
        old, first_spaced = self.words[at:end], self.spaced[at : at + 1]
        cell = super()._put(at, end, words)
        after = at + len(words)
        alike = bool(old and words) and all(map(is_plain, (old[0], old[-1], words[0], words[-1])))
        for index in range(at, min(after + (not alike), len(self.words))):
            self.spaced[index] = not index or needs_space(*self.words[index - 1 : index + 1])
        if alike:
            self.spaced[at] = first_spaced[0]
        return cell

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
