"""A sentence with the typed changes that lead to each of its corrections."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from rapidfuzz.distance import Prefix

from emendo.annotate.alignment import Change
from emendo.formats.m2 import NOOP, Block, TokenEdit, noop
from emendo.text.edit import Correction, Edit

NO_ANNOTATION = "NA"
_SPACE_AND_CHARACTER = re.compile(r"(\s*)(?:\S|\Z)")

Request = tuple[str, Sequence[str]]
"""A source and its corrections."""


@dataclass(frozen=True)
class Sentence:
    """A text and its tokens, which hold all of it but the white space."""

    text: str
    tokens: list[str]

    def places(self) -> list[tuple[int, int]]:
        """Where each token starts and ends, in code points."""
        solid = [at for at, character in enumerate(self.text) if not character.isspace()]
        cuts = accumulate(map(len, self.tokens), initial=0)
        return [(solid[first], solid[stop - 1] + 1) for first, stop in pairwise(cuts)]


@dataclass(frozen=True)
class Target:
    """A correction, with each equally good list of changes. Only ChERRANT gives several."""

    sentence: Sentence
    alignments: tuple[tuple[Change, ...], ...] = ((),)
    approximate: bool = False
    """Whether the exact rules needed too much work, so that simpler ones were used."""
    annotated: bool = True
    """False where MuCGEC's annotator gave up on the sentence."""


@dataclass(frozen=True)
class Annotation:
    source: Sentence
    targets: tuple[Target, ...]

    def block(self) -> Block:
        """The changes as M2 edits of tokens, each target being one annotator."""
        edits = []
        for annotator, target in enumerate(self.targets):
            if not any(target.alignments):
                edits.append(noop(annotator, NOOP if target.annotated else NO_ANNOTATION))
            for number, changes in enumerate(target.alignments):
                for kind, start, end, first, stop in changes:
                    words = " ".join(target.sentence.tokens[first:stop])
                    edits.append(TokenEdit(start, end, kind, words, annotator, number))
        return Block(self.source.tokens, edits)

    def bare_edits(self, index: int = 0) -> list[Edit]:
        """A target's changes in code points, without the spaces around their tokens."""
        source, target = self.source, self.targets[index].sentence
        places, target_places = source.places(), target.places()
        edits = []
        for kind, first, stop, target_first, target_stop in self.targets[index].alignments[0]:
            start, end = _span(source.text, places, first, stop)
            new = target.text[slice(*_span(target.text, target_places, target_first, target_stop))]
            edits.append(Edit(start, end, new, kind, original=source.text[start:end]))
        return edits

    def correction(self, index: int = 0) -> Correction:
        """Edits in code points that rebuild a target exactly, white space included."""
        old, new = self.source.text, self.targets[index].sentence.text
        places, target_places = self.source.places(), self.targets[index].sentence.places()
        changes = self.targets[index].alignments[0]
        edits: list[Edit] = []
        done = target_done = 0
        for change, following in zip(changes, [*changes[1:], None], strict=False):
            # The space between two changes goes with an insertion or a deletion, which needs it.
            yields = (
                following is not None
                and (following.start, following.target_start) == (change.end, change.target_end)
                and _is_one_sided(following)
                and not _is_one_sided(change)
            )
            start, end = _with_spaces(old, places, change.start, change.end, done, yields)
            first, stop = _with_spaces(
                new, target_places, change.target_start, change.target_end, target_done, yields
            )
            edits += _respacings(old, done, start, new[target_done:first])
            edits.append(_trimmed(old, start, end, new[first:stop], change.type))
            done, target_done = end, stop
        edits += _respacings(old, done, len(old), new[target_done:])
        return Correction(old, tuple(edits))


def _is_one_sided(change: Change) -> bool:
    return change.start == change.end or change.target_start == change.target_end


def _span(text: str, places: list[tuple[int, int]], first: int, stop: int) -> tuple[int, int]:
    start = places[first][0] if first < len(places) else len(text)
    return start, places[stop - 1][1] if first < stop else start


def _with_spaces(
    text: str, places: list[tuple[int, int]], first: int, stop: int, done: int, yields: bool
) -> tuple[int, int]:
    """The span of some tokens and of the spaces beside them, but for any before `done`."""
    start = max(done, places[first - 1][1] if first else 0)
    return start, places[stop - 1][1] if yields else _span(text, places, stop, stop)[0]


def _trimmed(text: str, start: int, end: int, new: str, kind: str) -> Edit:
    """An edit without the white space that both its sides begin or end with."""
    lead = _shared_spaces(text[start:end], new)
    start, new = start + lead, new[lead:]
    tail = _shared_spaces(text[start:end][::-1], new[::-1])
    end, new = end - tail, new[: len(new) - tail]
    return Edit(start, end, new, kind, original=text[start:end])


def _shared_spaces(one: str, other: str) -> int:
    shared = one[: Prefix.similarity(one, other)]
    return len(shared) - len(shared.lstrip())


def _respacings(text: str, start: int, end: int, new: str) -> Iterator[Edit]:
    """The edits between `text[start:end]` and `new`, which differ only in white space."""
    if text[start:end] != new:
        gaps = _SPACE_AND_CHARACTER.finditer(text, start, end)
        for gap, wanted in zip(gaps, _SPACE_AND_CHARACTER.findall(new), strict=False):
            if gap[1] != wanted:
                yield _trimmed(text, *gap.span(1), wanted, "R:ORTH")
