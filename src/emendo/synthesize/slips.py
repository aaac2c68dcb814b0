"""Write changes of tokens into a clean sentence, and leave the rest of it as it was."""

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from emendo.languages.english.words import CLITICS
from emendo.text.change import Phrase
from emendo.text.edit import Correction, Edit, apply_edits
from emendo.text.protection import protected_spans

_UNSPACED = frozenset([*",.;:!?'", *CLITICS])  # no space comes before these


class Slip(NamedTuple):
    """The tokens from `start` up to `end` become `words`."""

    start: int
    end: int
    words: Phrase = ()
    weight: float = 1.0
    """How likely it is, beside the other slips that the sentence allows."""


def spoil(clean: str, edits: Iterable[Edit]) -> Correction:
    """The text that the edits make, with the edits that lead back from it."""
    edits, back, shift = list(edits), [], 0
    for edit in edits:
        start, wrong = edit.start + shift, edit.replacement
        right = clean[edit.start : edit.end]
        back.append(Edit(start, start + len(wrong), right, edit.type, original=wrong))
        shift += len(wrong) - len(right)
    faulty = apply_edits(clean, edits)
    return Correction(faulty, tuple(back) if faulty != clean else ())


def together(clean: str, pairs: Iterable[Correction]) -> Correction:
    """One text with the errors of several pairs. Of two that touch, the earlier pair wins."""
    kept: list[Edit] = []
    for pair in pairs:
        for edit in spoil(pair.source, pair.edits).edits:
            if all(edit.end < other.start or other.end < edit.start for other in kept):
                kept.append(edit)
    return spoil(clean, sorted(kept, key=lambda edit: edit.start))


def is_possible(text: str) -> Callable[[Edit], bool]:
    """A test that an edit changes something, and only in prose."""
    is_open = in_prose(text)
    return lambda edit: (
        text[edit.start : edit.end] != edit.replacement and is_open(edit.start, edit.end)
    )


def in_prose(text: str) -> Callable[[int, int], bool]:
    """A test that a span is clear of addresses, paths and code, which are not for correcting."""
    spans = list(protected_spans(text))
    ends = [end for _, end in spans]
    return lambda start, end: (at := bisect(ends, start)) == len(spans) or end <= spans[at][0]


class Spacing(NamedTuple):
    """A sentence, where its tokens are, and how it keeps them apart."""

    text: str
    places: Sequence[tuple[int, int]]
    tokenized: bool
    space: str = " "

    def edit(self, slip: Slip) -> Edit:
        if not slip.words:
            return self._dropped(slip)
        new = slip.words[0] + "".join(self._before(word) + word for word in slip.words[1:])
        previous = self.places[slip.start - 1][1] if slip.start else 0
        if slip.start == slip.end:
            if slip.start == len(self.places) or (slip.start and not self._before(slip.words[0])):
                return Edit(previous, previous, self._before(slip.words[0]) + new)
            start = end = self.places[slip.start][0]
            new += self._before(self.text[slice(*self.places[slip.start])])
        else:
            start, end = self.places[slip.start][0], self.places[slip.end - 1][1]
        if slip.start and not self._before(slip.words[0]):
            return Edit(previous, end, new)
        glued = new[0].isalnum() and self._leans_left(slip.start)  # `not` for `n't`
        return Edit(start, end, self.space * glued + new)

    def _dropped(self, slip: Slip) -> Edit:
        """One of the two gaps beside the tokens goes with them."""
        start, end = self.places[slip.start][0], self.places[slip.end - 1][1]
        previous = self.places[slip.start - 1][1] if slip.start else start
        following = self.places[slip.end][0] if slip.end < len(self.places) else end
        leaning = self.text[slice(*self.places[slip.end])] if slip.end < len(self.places) else ""
        if following == end and leaning.lower().replace("’", "'") in CLITICS:
            return Edit(start, start, "")  # `it's` cannot lose its `it`
        if (previous, following) == (start, end):  # well-known
            beside = self.text[start - 1 : start], self.text[end : end + 1]
            return Edit(start, end, self.space * all(map(str.isalnum, beside)))
        if self._leans_left(slip.start):
            return Edit(start, end, "")
        if following == end and (self.text[end - 1].isalnum() or slip.end == len(self.places)):
            return Edit(previous, end, "")
        return Edit(start, following, "")

    def _before(self, word: str) -> str:
        return self.space if self.tokenized or word not in _UNSPACED else ""

    def _leans_left(self, index: int) -> bool:
        """Whether a token is written onto the one before it, as a comma or `n't` is."""
        start, end = self.places[index]
        touches = index > 0 and self.places[index - 1][1] == start
        return touches and (self.text[start - 1].isalnum() or not self.text[start:end].isalnum())
