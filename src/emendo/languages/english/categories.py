"""Give a change its ERRANT category: rules narrow the choice, and the model picks."""

from collections.abc import Sequence

from emendo.languages.english.inflection import inflections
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
_PREPOSITIONS = frozenset("at by for from in into of on to with about during among".split())
_AGREEING = ({"am", "is", "are"}, {"was", "were"}, {"has", "have"}, {"does", "do"})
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
    if len(old) == len(new) == 1 and (fitting := _for_forms(old[0].lower(), new[0].lower())):
        return fitting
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
    if words <= _PREPOSITIONS:
        return ("PREP", "PART", "VERB:FORM") if "to" in words or not old or not new else ("PREP",)
    return _REPLACED_WORD if old and new else _WHOLE_WORD


def _for_forms(old: str, new: str) -> Sequence[str]:
    """The categories for two forms of a verb that differ only in person."""
    if old == new:
        return ()
    if any({old, new} <= forms for forms in _AGREEING):
        return ("VERB:SVA",)
    changes, back = inflections(old), inflections(new)
    if changes.get(Operation.THIRD_PERSON) == new and back.get(Operation.BASE) == old:
        return ("VERB:SVA", "NOUN:NUM")
    if changes.get(Operation.BASE) == new and back.get(Operation.THIRD_PERSON) == old:
        return ("VERB:SVA", "NOUN:NUM", "VERB:FORM")  # after `can` or `to`, the last
    return ()
