"""Label each word for a recipe's auxiliary objectives and datasets."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from emendo.annotate.annotation import Sentence
from emendo.annotate.marking import mark_words
from emendo.errors import InputError
from emendo.jobs import chunked
from emendo.languages.pipelines import PIPELINES, parse
from emendo.languages.writing import writing_for
from emendo.networks.auxiliary import AuxiliaryHeads, Head
from emendo.networks.batch import IGNORED
from emendo.text.edit import Correction
from emendo.text.sample import Sample, dataset_of
from emendo.text.word import Word
from emendo.train.batches import Rows
from emendo.train.corpora import Corpora
from emendo.train.recipe import Recipe

_MOST_CLASSES = 7_500  # of a head; the rarer labels, which are words, share one more
_PARSED_AT_ONCE, _PARSES_KEPT = 500, 200_000
_NEIGHBOURS = ("next word", "previous word")
_Labels = Sequence[str | None]


class _Parse(NamedTuple):
    starts: list[int]
    part_of_speech: list[str]
    dependency: list[str]


class AuxiliaryLabeller:
    """Each head's classes are the labels that an epoch of each stage holds."""

    def __init__(self, recipe: Recipe, corpora: Corpora) -> None:
        self._recipe, self._writing = recipe, writing_for(recipe.language)
        self._weights = recipe.objectives.weights()
        if weight := self._weights.pop("language_modelling", 0):
            self._weights |= dict.fromkeys(_NEIGHBOURS, weight)
        self._weights |= {f"datasets.{n}": one.weight for n, one in recipe.used_datasets.items()}
        if "dependency" in self._weights and recipe.language not in PIPELINES:
            raise InputError(f"objectives.dependency: there is no parser for {recipe.language}")
        self._parses: dict[str, _Parse] = {}
        self._counts: Counter[str] = Counter()
        if "token_frequency" in self._weights:
            own = (one.source for one in corpora.survey() if not dataset_of(one))
            self._counts.update(word.lower() for text in own for word in self._writing.split(text))
        self._classes = self._find_classes(corpora.survey()) if self._weights else {}

    def heads(self, width: int) -> AuxiliaryHeads:
        heads = {n: Head(len(own) + 1, self._weights[n]) for n, own in self._classes.items()}
        if self._recipe.encoder == "bilstm" and _NEIGHBOURS[0] in heads:
            heads[_NEIGHBOURS[0]] = heads[_NEIGHBOURS[0]]._replace(reads="forwards")
            heads[_NEIGHBOURS[1]] = heads[_NEIGHBOURS[1]]._replace(reads="backwards")
        return AuxiliaryHeads(width, list(heads.values()))

    def label(
        self, sentences: Iterable[Correction]
    ) -> Iterator[tuple[Correction, list[Word], Rows]]:
        """Each sentence with its words, and for each word a class of each head."""
        for sentence, words, found in self._labelled(sentences):
            rows = np.full((len(words), len(self._classes)), IGNORED, np.int32)
            for column, (name, classes) in enumerate(self._classes.items()):
                if labels := found.get(name):
                    rows[:, column] = [
                        IGNORED if one is None else classes.get(one, len(classes)) for one in labels
                    ]
            yield sentence, words, rows

    def _find_classes(self, sentences: Iterable[Correction]) -> dict[str, dict[str, int]]:
        counts: dict[str, Counter[str]] = {name: Counter() for name in self._weights}
        for _, _, found in self._labelled(tqdm(sentences, "finding labels", leave=False)):
            for name, labels in found.items():
                counts[name].update(label for label in labels if label is not None)
        for name in (name for name in counts if not counts[name]):
            raise InputError(f"objectives.{name}: the training data has no such labels")
        return {
            name: {label: n for n, (label, _) in enumerate(own.most_common(_MOST_CLASSES))}
            for name, own in counts.items()
        }

    def _labelled(
        self, sentences: Iterable[Correction]
    ) -> Iterator[tuple[Correction, list[Word], dict[str, _Labels]]]:
        objectives = [name for name in self._weights if not name.startswith("datasets.")]
        for chunk in chunked(sentences, _PARSED_AT_ONCE):
            if self._weights.keys() & _Parse._fields:
                self._parse([one.source for one in chunk if not dataset_of(one)])
            for sentence in chunk:
                words = list(self._writing.find_words(sentence.source, 0))
                if isinstance(sentence, Sample) and sentence.dataset:
                    found = {f"datasets.{sentence.dataset}": _given(sentence, words)}
                else:
                    found = {name: self._of(name, sentence, words) for name in objectives}
                yield sentence, words, found

    def _of(self, objective: str, sentence: Correction, words: list[Word]) -> _Labels:
        if objective == "first_language":
            known = isinstance(sentence, Sample) and sentence.first_language
            return [known or None] * len(words)
        if objective == "error_type":
            spans = [(word.start, word.end) for word in words]
            marks = mark_words(sentence, spans, self._writing.split)
            fine = self._recipe.objectives.error_types == "fine"
            return ["" if mark is None else (fine and mark) or "wrong" for mark in marks]
        if objective in _Parse._fields:
            parsed = self._parses[sentence.source]
            return [getattr(parsed, objective)[at] for at in _tokens_of(words, parsed.starts)]
        texts = [word.text.lower() for word in words]
        if objective == "token_frequency":
            return [str(int(math.log(self._counts[text] or 1))) for text in texts]
        return [*texts, ""][1:] if objective == _NEIGHBOURS[0] else ["", *texts][:-1]

    def _parse(self, texts: list[str]) -> None:
        if len(self._parses) > _PARSES_KEPT:
            self._parses.clear()
        new = (text for text in texts if text not in self._parses)
        language, with_parser = self._recipe.language, "dependency" in self._weights
        for text, doc in parse(new, language, False, with_parser).items():
            places = Sentence(text, [token.text for token in doc]).places()
            self._parses[text] = _Parse(
                [start for start, _ in places],
                [token.tag_ or token.pos_ for token in doc],
                [token.dep_ for token in doc],
            )


def _tokens_of(words: Sequence[Word], starts: Sequence[int]) -> list[int]:
    """The token in which each word begins."""
    return [bisect_right(starts, word.start) - 1 for word in words]


def _given(sample: Sample, words: list[Word]) -> _Labels:
    """Where a token is several words, as `well-known` is, the first takes its label."""
    starts = [token.start() for token in re.finditer(r"\S+", sample.source)]
    found = zip(words, _tokens_of(words, starts), strict=True)
    return [sample.labels[at] if word.start == starts[at] else None for word, at in found]
