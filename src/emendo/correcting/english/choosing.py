"""Which of the tagger's changes to make in an English sentence."""

from emendo.correcting.draft import Draft
from emendo.formats.sentences import Sentence
from emendo.languages.english.words import SENTENCE_ENDS
from emendo.models.folder import Controls
from emendo.text.change import Change
from emendo.text.tags import Operation

# A word that is surely wrong is changed even when two cures share the odds, as two tenses may.
_SURELY_WRONG, _ONE_OF_TWO = 0.1, 0.45


def accepts(change: Change, draft: Draft, sentence: Sentence, controls: Controls) -> bool:
    one_of_two = change.keep_chance < _SURELY_WRONG and change.chance >= _ONE_OF_TWO
    return (one_of_two or controls.passes(change)) and _suits(change, draft, sentence)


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
