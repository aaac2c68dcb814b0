"""Turn an encoder-decoder's best outputs into changes, so that only what differs is touched."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from emendo.annotate.character_tags import align
from emendo.annotate.differences import Stretch, differences
from emendo.languages.chinese import guards as chinese_guards
from emendo.languages.chinese import messages as chinese_messages
from emendo.languages.english import categories as english_categories
from emendo.languages.english import guards as english_guards
from emendo.languages.english.lexicon import lexicon
from emendo.models.folder import NETWORK, RERANKER, TOKENIZER, ModelFolder
from emendo.models.pieces import Pieces
from emendo.models.proposals import GREATEST_CHANCE, LEAST_CHANCE, Proposals, Window
from emendo.models.seq2seq.engines import open_engine
from emendo.text.change import Change, Phrase
from emendo.text.tags import CATEGORIES, Operation

Difference = tuple[int, int, Phrase]  # where, how many words go, and which come
_NO_OPINION = [0.0] * len(CATEGORIES)


class _Language(NamedTuple):
    align: Callable[[Sequence[str], Sequence[str]], Iterable[Stretch]]
    describe: Callable[[Sequence[str], Phrase, Operation | None], tuple[str, Operation | None]]
    """A change's category and operation, given whether it is a swap."""
    allows: Callable[[Sequence[str], Change], bool]


def _in_chinese(
    old: Sequence[str], new: Phrase, operation: Operation | None
) -> tuple[str, Operation | None]:
    category = chinese_messages.categorise("".join(old), "".join(new))
    return category, Operation.SPELL if category == "SPELL" else operation


def _in_english(
    old: Sequence[str], new: Phrase, operation: Operation | None
) -> tuple[str, Operation | None]:
    if len(old) == len(new) == 1 and lexicon().is_unknown(old[0]):
        operation = Operation.SPELL
    return english_categories.categorise(old, new, operation, _NO_OPINION), operation


_LANGUAGES = {
    "en": _Language(differences, _in_english, english_guards.allows),
    "zh": _Language(align, _in_chinese, chinese_guards.allows),
}


class Rewriter:
    """A loaded Seq2Seq model. A change is as likely as the outputs that make it."""

    mixes_lengths = False

    def __init__(self, model: ModelFolder, built: Path, device: str, threads: int) -> None:
        self.device, self._decoding = device, model.decoding
        self._language = _LANGUAGES[model.language]
        self._engines = [
            open_engine(model.path / name, built / name, device, threads)
            for name in (NETWORK, RERANKER)
            if (model.path / name).exists()
        ]
        self.pieces = Pieces((model.path / NETWORK / TOKENIZER).read_text("utf-8"), model.language)

    def propose(self, windows: Sequence[Window]) -> list[Proposals]:
        sources = [window.encoded.pieces for window in windows]
        found = self._engines[0].search(sources, self._decoding.beam, len(sources[0]) * 3 // 2 + 10)
        backwards = self._decoding.right_to_left
        # The unchanged sentence always competes, even if the search has lost it.
        outputs = [
            list(dict.fromkeys([source, *(self._turned(one, backwards) for one in own)]))
            for source, own in zip(sources, found, strict=True)
        ]
        given = [source for source, own in zip(sources, outputs, strict=True) for _ in own]
        scores = [
            engine.score(given, [self._turned(one, turn) for own in outputs for one in own])
            for engine, turn in zip(self._engines, (backwards, not backwards), strict=False)
        ]
        by_window = np.split(np.mean(scores, axis=0), np.cumsum([len(own) for own in outputs])[:-1])
        return [
            self._proposals(window, own, np.exp(score - np.logaddexp.reduce(score)).tolist())
            for window, own, score in zip(windows, outputs, by_window, strict=True)
        ]

    def _turned(self, pieces: Sequence[int], backwards: bool) -> tuple[int, ...]:
        return self.pieces.reversed(pieces) if backwards else tuple(pieces)

    def _proposals(
        self, window: Window, outputs: Sequence[Sequence[int]], shares: list[float]
    ) -> Proposals:
        # An output is held against what the tokenizer makes of the source, so that an unknown
        # character, a capital or a long word that it loses is no difference.
        pieces, firsts = window.encoded.pieces, window.encoded.firsts
        read = [self.pieces.words(pieces[a:b]) for a, b in pairwise(firsts)]
        found = [set(self._differences(window.words, read, output)) for output in outputs]
        chances: dict[Difference, float] = defaultdict(float)
        for own, share in zip(found, shares, strict=True):
            for difference in own - found[0]:
                chances[difference] += share
        best = sorted(found[int(np.argmax(shares[1:])) + 1] - found[0]) if found[1:] else []
        changes = (self._change(window.words, one, chances[one]) for one in best)
        return Proposals(tuple(filter(None, changes)), 1 - shares[0])

    def _differences(
        self, words: Sequence[str], read: list[list[str]], output: Sequence[int]
    ) -> Iterator[Difference]:
        owners = [at for at, parts in enumerate(read) for _ in parts] + [len(words)]
        old, new = (
            [part for parts in read for part in parts],
            self.pieces.words(self.pieces.inner(output)),
        )
        for start, end, first, last, _ in self._language.align(old, new):
            at = owners[start]
            whole_words = not start or owners[start - 1] != at
            if whole_words and old[start:end] == list(words[at : at + end - start]):
                yield at, end - start, tuple(new[first:last])

    def _change(self, words: Sequence[str], difference: Difference, chance: float) -> Change | None:
        (at, taken, new), writing = difference, self.pieces.writing
        old = words[at : at + taken]
        if chance < LEAST_CHANCE or not all(writing.is_writable(w) or w in old for w in new):
            return None
        swap = Operation.SWAP if sorted(old) == sorted(new) else None
        category, operation = self._language.describe(old, new, swap)
        change = Change(
            at, taken, new, category, min(chance, GREATEST_CHANCE), 1 - chance, operation
        )
        return change if self._language.allows(words, change) else None
