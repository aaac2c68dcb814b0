"""ChERRANT's annotation of Chinese, by character or by word."""

from collections.abc import Sequence
from itertools import chain

from emendo.annotate.alignment import Change, Costs, fill_tables
from emendo.annotate.annotation import Annotation, Request, Sentence, Target
from emendo.annotate.cherrant_costs import character_costs, is_misspelling, word_costs
from emendo.annotate.cherrant_merging import edit_lists
from emendo.formats.parallel import NO_ERROR, NOT_ANNOTATED
from emendo.languages.chinese.characters import simplify, split_characters
from emendo.languages.chinese.words import segment, word_classes

_OPERATIONS = {"I": "M", "D": "R", "S": "S", "T": "W"}  # missing, redundant, substitute, word order


def annotate(
    requests: Sequence[Request], by_word: bool, tokenized: bool, simplified: bool
) -> list[Annotation]:
    split = split_characters if not by_word else str.split if tokenized else segment
    sources = [Sentence(source, split(source)) for source, _ in requests]
    targets: list[list[Target]] = []
    changed: list[tuple[int, int]] = []
    for source, (_, texts) in zip(sources, requests, strict=True):
        targets.append([])
        for text in map(simplify, texts) if simplified else texts:
            joined = "".join(text.split())
            if joined in (NO_ERROR, NOT_ANNOTATED) and joined != "".join(source.tokens):
                targets[-1].append(Target(source, annotated=joined == NO_ERROR))
                continue
            if joined != "".join(source.tokens):
                changed.append((len(targets) - 1, len(targets[-1])))
            targets[-1].append(Target(Sentence(text, split(text))))
    pairs = [(sources[row].tokens, targets[row][column].sentence.tokens) for row, column in changed]
    aligner = _Words(pairs) if by_word else _Characters(pairs)
    for index, table in fill_tables(pairs, aligner.costs, transposed_as=str):
        lists, approximate = edit_lists(table, by_word)
        typed = tuple(
            tuple(Change(aligner.type(index, change), *change[1:]) for change in changes)
            for changes in lists
        )
        row, column = changed[index]
        targets[row][column] = Target(targets[row][column].sentence, typed, approximate)
    return [Annotation(source, tuple(row)) for source, row in zip(sources, targets, strict=True)]


class _Characters:
    def __init__(self, pairs: list[tuple[list[str], list[str]]]) -> None:
        self._pairs = pairs
        self._costs = character_costs(set(chain.from_iterable(chain.from_iterable(pairs))))

    def costs(self, index: int) -> Costs:
        return self._costs(*self._pairs[index])

    def type(self, index: int, change: Change) -> str:
        return _OPERATIONS[change.type]


class _Words:
    def __init__(self, pairs: list[tuple[list[str], list[str]]]) -> None:
        self._pairs = pairs
        classes = word_classes(" ".join(words) for pair in pairs for words in pair)
        self._classes = [(classes[" ".join(old)], classes[" ".join(new)]) for old, new in pairs]

    def costs(self, index: int) -> Costs:
        return word_costs(*self._pairs[index], *self._classes[index])

    def type(self, index: int, change: Change) -> str:
        operation = _OPERATIONS[change.type]
        if operation == "W":
            return operation
        old, new = slice(change.start, change.end), slice(change.target_start, change.target_end)
        (source, target), (classes, target_classes) = self._pairs[index], self._classes[index]
        if operation == "S" and is_misspelling("".join(source[old]), "".join(target[new])):
            return "S:SPELL"
        deciding = classes[old] if operation == "R" else target_classes[new]
        return f"{operation}:{deciding[0] if len(deciding) == 1 else 'OTHER'}"
