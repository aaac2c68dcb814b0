"""The changes that must follow another, in capitals and in contractions."""

from emendo.languages.english.lexicon import lexicon
from emendo.languages.english.words import capitalise, match_case

_BEFORE_NT = {"can": "ca", "will": "wo", "shall": "sha"}
_BEFORE_NOT = {short: full for full, short in _BEFORE_NT.items()}
_TAKE_NT = frozenset(
    "do does did is are was were has have had could would should must might need ought dare ai"
    " ca wo sha".split()
)


def mend_contraction(word: str, following: str, was_contracted: bool) -> tuple[str, str]:
    """`will n't` is written `wo n't`, `am n't` is `am not`, and `ca` alone is `can`."""
    lower = word.lower()
    if following != "n't":
        restored = _BEFORE_NOT.get(lower) if was_contracted else None
        return match_case(restored, word) if restored else word, following
    if lower in _BEFORE_NT:
        return match_case(_BEFORE_NT[lower], word), following
    return word, following if lower in _TAKE_NT else "not"


def as_first_word(word: str) -> str:
    """The word at the start of a sentence. `iPhone` and `npm` stay."""
    return capitalise(word) if word.islower() and word in lexicon() else word


def as_inner_word(word: str) -> str:
    """A word that no longer starts its sentence. `I` and names keep their capital."""
    ordinary = word.istitle() and word != "I" and word in lexicon() and not lexicon().is_name(word)
    return word.lower() if ordinary else word
