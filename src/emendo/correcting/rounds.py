"""Predict, apply, and repeat on the sentences that changed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from emendo.correcting.draft import Draft
from emendo.correcting.placing import place_edits
from emendo.correcting.preferences import Preferences
from emendo.languages.english.guards import is_english
from emendo.languages.english.words import SENTENCE_ENDS, Word
from emendo.models.folder import Controls
from emendo.models.proposals import Proposals
from emendo.models.proposer import Proposer
from emendo.text.change import Change
from emendo.text.edit import Edit
from emendo.text.passage import Passage
from emendo.text.tags import Operation, operation_letter

# A word that is surely wrong is changed even when two cures share the odds, as two tenses may.
_SURELY_WRONG, _ONE_OF_TWO = 0.1, 0.45


class Sentence(NamedTuple):
    passage: Passage
    words: Sequence[Word]
    """With their offsets in the passage."""
    first: bool


def correct_sentences(
    sentences: Sequence[Sentence], proposer: Proposer, controls: Controls, preferences: Preferences
) -> list[list[Edit]]:
    drafts = [Draft(sentence.words) for sentence in sentences]
    for draft in drafts:
        preferences.prepare(draft)
    seen = {index: {draft.shown()} for index, draft in enumerate(drafts) if is_english(draft.words)}
    for round_number in range(controls.rounds):
        found = proposer.propose([drafts[index].shown() for index in seen])
        for index, proposals in zip(list(seen), found, strict=True):
            draft = drafts[index]
            if round_number or proposals.error_chance >= controls.min_error_probability:
                draft.apply(_choose(proposals, draft, sentences[index], controls, preferences))
            shown = draft.shown()
            if not shown or shown in seen[index]:  # unchanged, or going round in a circle
                del seen[index]
            else:
                seen[index].add(shown)
    return [
        list(place_edits(draft, sentence.passage, controls))
        for draft, sentence in zip(drafts, sentences, strict=True)
    ]


def _choose(
    proposals: Proposals,
    draft: Draft,
    sentence: Sentence,
    controls: Controls,
    preferences: Preferences,
) -> Iterator[Change]:
    """The likeliest changes that pass the controls. Of two that touch, one waits a round.

    Neighbours are often two cures for one error, as in `have went` or `the the`.
    """
    used: set[int] = set()  # the gaps before, between and after the words of chosen changes
    for change in sorted(proposals.changes, key=lambda change: -change.chance):
        operation = operation_letter(change.taken, change.words)
        places = set(range(change.at, change.at + change.taken + 1))
        if (
            _is_likely(change, controls)
            and not places & used
            and not draft.is_locked(change)
            and not preferences.ignores(f"{operation}:{change.category}")
            and _suits(change, draft, sentence)
        ):
            used |= places
            yield change


def _is_likely(change: Change, controls: Controls) -> bool:
    if change.keep_chance < _SURELY_WRONG and change.chance >= _ONE_OF_TWO:
        return True
    beats_keeping = change.chance > change.keep_chance + controls.keep_bias
    return beats_keeping and change.chance >= controls.min_edit_probability


def _suits(change: Change, draft: Draft, sentence: Sentence) -> bool:
    """Titles, items and lone phrases have their own rules for capitals and full stops."""
    kind = sentence.passage.kind
    if kind == "tokenized":
        return True
    at_end = change.at + change.taken == len(draft.words)
    if at_end and change.words and not change.words[-1][-1].isalnum() and change.words != ("'",):
        if not change.taken:
            return kind == "paragraph" and not sentence.first and draft.words[-1][-1].isalnum()
        return draft.words[-1] in SENTENCE_ENDS and change.words[-1] in SENTENCE_ENDS
    if at_end and not change.words and len(draft.words) > 1 and not draft.words[-1][0].isalpha():
        return draft.words[-2] in SENTENCE_ENDS
    lone = sentence.first and SENTENCE_ENDS.isdisjoint(draft.words[-2:])
    recases = change.operation in (Operation.LOWER, Operation.CAPITALISE)
    if recases and kind == "heading":
        return False
    if recases and sentence.first and change.words != ("I",):
        if change.operation is Operation.LOWER:
            return not lone
        return bool(change.at) or (kind == "paragraph" and not lone)
    return not (lone and not change.taken and change.category == "DET" and _is_title(draft, kind))


def _is_title(draft: Draft, kind: str) -> bool:
    """Titles and labels leave articles out."""
    return kind != "paragraph" or len(draft.words) < 4
