"""Turn a corrected sentence into the tags that lead one round towards its correction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from emendo.annotate.differences import differences
from emendo.languages.english.lexicon import lexicon
from emendo.languages.english.rules import one_word_changes, two_word_changes
from emendo.languages.english.words import find_words
from emendo.text.edit import Correction
from emendo.text.tags import UNCORRECTED, Operation, category_of
from emendo.text.word import Word

_LARGEST_TABLE = 2_500  # cells; a larger rewrite teaches nothing, and is left unlabelled


@dataclass(slots=True)
class Tag:
    """The labels of a word and of the gap before it. None means no label."""

    operations: tuple[Operation, ...] | None = (Operation.KEEP,)
    replacement: str | None = None
    category: str | None = None
    insertion: str | None = ""
    insertion_category: str | None = None


@dataclass(frozen=True, slots=True)
class _Step:
    taken: int
    given: int
    cost: float
    operations: tuple[Operation, ...] = ()


def tag_words(correction: Correction) -> tuple[list[Word], list[Tag]]:
    """The source's words, and a tag for each and one more for the end of the sentence."""
    words = list(find_words(correction.source))
    tags = [*(Tag() for _ in words), Tag(operations=None)]
    if correction.edits:
        source = [word.text for word in words]
        target = [word.text for word in find_words(correction.corrected)]
        for i, i_end, j, j_end in changed_stretches(source, target):
            _tag_stretch(source[i:i_end], target[j:j_end], tags[i : i_end + 1])
        _add_categories(correction, words, tags)
    return words, tags


def changed_stretches(source: Sequence[str], target: Sequence[str]) -> list[list[int]]:
    """Spans of source and target that differ. One shared word does not part two: it may move."""
    stretches: list[list[int]] = []
    for i, i_end, j, j_end, _ in differences(source, target):
        if stretches and i - stretches[-1][1] <= 1:
            stretches[-1][1::2] = i_end, j_end
        else:
            stretches.append([i, i_end, j, j_end])
    return stretches


def _tag_stretch(source: list[str], target: list[str], tags: list[Tag]) -> None:
    if len(source) * len(target) > _LARGEST_TABLE:
        for tag in tags:
            tag.operations = tag.insertion = None
        return
    for i, j, step in _cheapest_path(source, target):
        tag = tags[i]
        if not step.taken:
            tag.insertion = tag.insertion or target[j]  # later rounds add any further words
            continue
        tag.operations = step.operations
        if step.operations[0] in (Operation.REPLACE, Operation.SPELL):
            tag.replacement = target[j]


def _cheapest_path(source: list[str], target: list[str]) -> Iterator[tuple[int, int, _Step]]:
    best: dict[tuple[int, int], tuple[float, _Step | None]] = {}
    for i in reversed(range(len(source) + 1)):
        for j in reversed(range(len(target) + 1)):
            options = [
                (step.cost + best[i + step.taken, j + step.given][0], step)
                for step in _steps(source[i : i + 2], target[j : j + 2])
            ]
            best[i, j] = min(options, key=lambda option: option[0]) if options else (0, None)
    i = j = 0
    while step := best[i, j][1]:
        yield i, j, step
        i, j = i + step.taken, j + step.given


def _steps(source: list[str], target: list[str]) -> Iterator[_Step]:
    """The ways to start turning `source` into `target`. Of equal ones, the first is taken."""
    if source and target:
        yield _substitution(source[0], target[0])
        halves = one_word_changes(source[0]).get(Operation.SPLIT)
        if halves and _folded(halves) == _folded(target):
            yield _Step(1, 2, 0.5, (Operation.SPLIT,))
        if len(source) == 2:
            for operation, words in two_word_changes(*source).items():
                if _folded(words) == _folded(target[: len(words)]):
                    yield _Step(2, len(words), 0.7, (operation,))
    if source:
        yield _Step(1, 0, 1.0, (Operation.DELETE,))
    if target:
        yield _Step(0, 1, 1.0)


def _folded(words: Sequence[str]) -> list[str]:
    return [word.lower() for word in words]


def _substitution(old: str, new: str) -> _Step:
    if old == new:
        return _Step(1, 1, 0.0, (Operation.KEEP,))
    changes = one_word_changes(old).items()
    if rules := tuple(operation for operation, words in changes if words == (new,)):
        return _Step(1, 1, 0.4, rules)
    distance = OSA.normalized_distance(old.lower(), new.lower())
    if lexicon().is_unknown(old) and new.isalpha() and distance <= 0.5:
        return _Step(1, 1, 0.4 + distance, (Operation.SPELL,))
    if rules := tuple(op for op, words in changes if _folded(words) == [new.lower()]):
        return _Step(1, 1, 0.6, rules)  # the next round sees to the capital
    unlike = old[-1].isalnum() != new[-1].isalnum()
    return _Step(1, 1, 1.0 + 0.5 * distance + 0.3 * unlike, (Operation.REPLACE,))


def _add_categories(correction: Correction, words: list[Word], tags: list[Tag]) -> None:
    end_of_text = len(correction.source)
    spans = [*((word.start, word.end) for word in words), (end_of_text, end_of_text)]
    for edit in correction.edits:
        previous_end = 0
        for (start, end), tag in zip(spans, tags, strict=True):
            covered = edit.start < end and start < edit.end
            if covered and edit.type == UNCORRECTED:
                tag.operations = tag.insertion = tag.replacement = None
            elif edit.type and edit.type != UNCORRECTED:
                if covered and tag.operations != (Operation.KEEP,):
                    tag.category = category_of(edit.type)
                if tag.insertion and edit.start <= start and previous_end <= edit.end:
                    tag.insertion_category = category_of(edit.type)
            previous_end = end
