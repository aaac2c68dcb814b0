"""Give a change its ERRANT category: rules narrow the choice, and the model picks."""

from collections.abc import Sequence

from emendo.languages.english.lexicon import lexicon
from emendo.languages.english.words import CLITICS
from emendo.text.tags import CATEGORIES, Operation

_VERB_FORMS = ("VERB:FORM", "VERB:SVA", "VERB:TENSE", "MORPH")
_BY_OPERATION = {
    **dict.fromkeys((Operation.LOWER, Operation.CAPITALISE, Operation.UPPER), ("ORTH",)),
    **dict.fromkeys((Operation.SPLIT, Operation.MERGE), ("ORTH",)),
    **dict.fromkeys((Operation.SINGULAR, Operation.PLURAL), ("NOUN:NUM", "VERB:SVA")),
    **dict.fromkeys((Operation.BASE, Operation.THIRD_PERSON), (*_VERB_FORMS, "NOUN:NUM")),
    **dict.fromkeys((Operation.PAST, Operation.PARTICIPLE, Operation.GERUND), _VERB_FORMS),
    Operation.SPELL: ("SPELL",),
    Operation.SWAP: ("WO",),
}
_ARTICLES = {"a", "an", "the"}
_WHOLE_WORD = tuple("OTHER ADJ ADV CONJ DET NOUN PART PREP PRON VERB VERB:FORM VERB:TENSE".split())
_NOT_FOR_WORDS = ("PUNCT", "ORTH", "WO", "CONTR", "NOUN:POSS")
_REPLACED_WORD = tuple(category for category in CATEGORIES if category not in _NOT_FOR_WORDS)


def categorise(
    old: Sequence[str], new: Sequence[str], operation: Operation | None, chances: Sequence[float]
) -> str:
    """`chances` holds the type head's probability for each of `CATEGORIES`."""
    return max(_possible(old, new, operation), key=lambda name: chances[CATEGORIES.index(name)])


def _possible(old: Sequence[str], new: Sequence[str], operation: Operation | None) -> Sequence[str]:
    words = {word.lower() for word in (*old, *new)}
    if operation in _BY_OPERATION:
        fitting = _BY_OPERATION[operation]
        if len(fitting) > 1 and lexicon().is_unknown(old[0]):  # goed, childs
            return ("NOUN:INFL", "VERB:INFL", "SPELL")
        return fitting
    if words & {*CLITICS, "'"}:
        return ("CONTR", "NOUN:POSS", "VERB:SVA", "VERB:TENSE", "VERB")
    if not any(word.isalpha() for word in words):
        return ("PUNCT",)
    if not all(word[0].isalpha() for word in words):
        return ("OTHER",)
    if words <= _ARTICLES:
        return ("DET",)
    return _REPLACED_WORD if old and new else _WHOLE_WORD
