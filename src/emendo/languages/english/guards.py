"""What a corrector must leave alone in English, however sure its model is."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from emendo.languages.english.lexicon import lexicon
from emendo.languages.english.words import CLITICS, SENTENCE_ENDS
from emendo.text.change import Change
from emendo.text.passage import PLACEHOLDER
from emendo.text.tags import Operation

_EDITABLE = re.compile(r"[A-Za-z][a-z]*(?:'[a-z]+)?|[A-Z]+|'[a-z]+|[,.;:!?-]")
_CASE = (Operation.LOWER, Operation.CAPITALISE, Operation.UPPER)
_COMMON = 12  # in the lexicon's frequencies: the few hundred commonest words


def is_english(words: Sequence[str]) -> bool:
    """False for a sentence in another language, which every edit would damage."""
    written = [word for word in words if word.isalpha()]
    latin = sum(len(word) for word in written if word.isascii())
    common = sum(lexicon().frequency(word) >= _COMMON and len(word) > 1 for word in written)
    unknown = sum(word.islower() and lexicon().is_unknown(word) for word in written)
    if not latin or (not common and 2 * latin < sum(map(len, written))):
        return False
    return unknown < 2 or unknown <= 2 * common or 4 * unknown < len(written)


def allows(words: Sequence[str], change: Change) -> bool:
    """Whether a change spares names, numbers, symbols, paired marks and regional spellings."""
    at, old, new = change.at, words[change.at : change.at + change.taken], change.words
    before = words[at - 1] if at else ""
    after = words[at + change.taken] if at + change.taken < len(words) else ""
    if not all(_EDITABLE.fullmatch(word) for word in old):
        return False
    if after == PLACEHOLDER and {"a", "an"} & {word.lower() for word in (*old, *new)}:
        return False  # which of the two fits depends on what the placeholder hides
    if not at and new and not new[0][0].isalpha():
        return False
    if new and new[0] in (*CLITICS, "'", "-") and not before[-1:].isalnum():
        return False
    if any(not word[0].isalpha() for word in (*old, *new)) and _in_figure(before, after, old):
        return False
    if not old:
        return after not in CLITICS and (after != "-" and before != "-")
    if not new and _carries_meaning(old[0]) and old[0].lower() not in (before.lower(), after):
        return False
    if len(old) == len(new) == 1 and lexicon().are_variants(old[0], new[0]):
        return False
    first = not at or before in SENTENCE_ENDS or before == '"'
    return all(_may_change(word, first and not index, change) for index, word in enumerate(old))


def _carries_meaning(word: str) -> bool:
    """Deleting such a word is right one time in eight, and loses what the writer said."""
    return word.isalpha() and lexicon().frequency(word) <= _COMMON


def _in_figure(before: str, after: str, old: Sequence[str]) -> bool:
    """Punctuation in `p < .05`, `3-4` or `:-)` belongs to the figure."""
    if after[:1].isdigit() and (before[-1:].isdigit() or list(old) in (["."], ["-"])):
        return True
    return before in list("<>=+/&$£€#@~") or after in list("<>=+/&@")


def _may_change(word: str, first: bool, change: Change) -> bool:
    if word.islower() or not word.isalpha() or word == "I" or change.operation is Operation.SWAP:
        return True
    if lexicon().is_unknown(word):
        return not word.isupper() and _is_slip(word, first, change)
    if lexicon().is_name(word) or (len(word) == 1 and not first):
        return change.operation is Operation.CAPITALISE and len(word) > 4
    if word.isupper() and len(word) > 1 and change.operation in _CASE:
        return False
    # Inside a sentence a capital may mark a name that is also a word, as in `Mr. Baker`.
    return first or change.operation not in (Operation.SPELL, Operation.DELETE, Operation.SPLIT)


def _is_slip(word: str, first: bool, change: Change) -> bool:
    """A capitalised word that the lexicon lacks is a name, unless a common word is very near."""
    if change.operation is Operation.SPLIT:
        return first and (change.words[1] in CLITICS or change.chance > 0.9)
    if len(change.words) != 1 or change.operation in _CASE:
        return False
    meant = change.words[0]
    near = OSA.distance(word, meant) <= (2 if len(word) > 7 else 1)
    if first and not lexicon().is_name(meant):
        return near and lexicon().frequency(meant) >= 5 and change.chance > 0.6
    return near and len(word) > 5 and lexicon().frequency(meant) >= 9 and change.chance > 0.8
