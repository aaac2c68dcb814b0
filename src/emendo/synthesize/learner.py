"""A learner's mix of errors in English, made without a parser."""

import random
from collections.abc import Iterator, Sequence

from emendo.languages.english import confusable
from emendo.languages.english.words import find_words
from emendo.synthesize.english import Corrupter
from emendo.synthesize.patterns import START
from emendo.synthesize.rules.common import groups
from emendo.synthesize.slips import Slip, Spacing, is_possible, spoil
from emendo.text.edit import Correction, Edit

_STRENGTH = 0.7
# The corrupter leaves the choice of words and marks to a sample's patterns. These stand in.
_CONFUSED = [
    (rate, groups(words))
    for rate, words in [
        (0.035, confusable.PREPOSITIONS),
        (0.02, confusable.DETERMINERS),
        (0.09, confusable.TENSES),
        (0.04, confusable.PRONOUNS),
        (0.15, confusable.VERBS),
        (0.08, confusable.NOUNS),
        (0.05, confusable.ADJECTIVES),
        (0.05, confusable.ADVERBS),
        (0.04, confusable.ACROSS_CLASSES),
        (0.03, ", ."),
    ]
]
_DROPPED = {",": 0.13, "the": 0.03, "a": 0.04, "an": 0.04, "have": 0.03, "has": 0.03, "will": 0.05}
_COMMA_BEFORE = frozenset("that because and but which is are".split())


def like_a_learner(
    corrupter: Corrupter, tokenized: bool, clean: str, rng: random.Random
) -> Correction:
    words = list(find_words(clean))
    spacing = Spacing(clean, [(word.start, word.end) for word in words], tokenized)
    possible = is_possible(clean)
    edits: list[Edit] = []
    for edit in map(spacing.edit, _slips(corrupter, [START, *(one.text for one in words)], rng)):
        if (not edits or edits[-1].end < edit.start) and possible(edit):
            edits.append(edit)
    return spoil(clean, edits)


def _slips(corrupter: Corrupter, words: Sequence[str], rng: random.Random) -> Iterator[Slip]:
    for at, error in corrupter.errors(words, _STRENGTH, rng):
        word = words[at]
        if error:
            yield Slip(at - 1, at - 1 + error[0], error[1])
        elif at < 2 or words[at + 1 : at + 2] == ["n't"]:
            continue
        elif word in _DROPPED and rng.random() < _DROPPED[word]:
            yield Slip(at - 1, at)
        elif word in _COMMA_BEFORE and words[at - 1].isalpha() and rng.random() < 0.03:
            yield Slip(at - 1, at - 1, (",",))
        elif found := [one[word] for rate, one in _CONFUSED if word in one and rng.random() < rate]:
            yield Slip(at - 1, at, tuple(rng.choice(found[0]).split()))
