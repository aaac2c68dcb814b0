"""The changes that a rule can make to a word, so that the tagger need only name them."""

from functools import lru_cache

from emendo.languages.english.inflection import inflections
from emendo.languages.english.lexicon import lexicon
from emendo.languages.english.words import capitalise, match_case
from emendo.text.tags import Operation

_UNMARKED_CONTRACTIONS = {
    **{f"{verb}nt": (verb, "n't") for verb in "do does did is are was were has have had".split()},
    **{f"{verb}nt": (verb, "n't") for verb in "ca wo could would should must".split()},
    **{f"{word}s": (word, "'s") for word in "it that let there what he she".split()},
    "im": ("I", "'m"),
    "ive": ("I", "'ve"),
    "youre": ("you", "'re"),
    "theyre": ("they", "'re"),
}


@lru_cache(maxsize=50_000)
def one_word_changes(word: str) -> dict[Operation, tuple[str, ...]]:
    """What each rule turns the word into, for the rules that change it."""
    if not word.isalpha():
        return {}
    lower = word.lower()
    usual = lexicon().usual_case(word)
    changes: dict[Operation, tuple[str, ...]] = {
        Operation.LOWER: (lower,),
        Operation.CAPITALISE: (capitalise(lower if usual.isupper() else usual),),
        Operation.UPPER: (word.upper(),),
    }
    for operation, form in inflections(lower).items():
        changes[operation] = (match_case(form, word),)
    if halves := _split(lower):
        changes[Operation.SPLIT] = (match_case(halves[0], word), halves[1])
    return {operation: words for operation, words in changes.items() if words != (word,)}


def two_word_changes(word: str, following: str) -> dict[Operation, tuple[str, ...]]:
    """What merging and swapping turn a word and the next one into."""
    changes: dict[Operation, tuple[str, ...]] = {}
    if word != following:
        changes[Operation.SWAP] = (following, word)
    merged = word + following.lower().replace("'", "")  # it 's -> its
    if word.isalpha() and merged in lexicon():
        changes[Operation.MERGE] = (merged,)
    return changes


def _split(word: str) -> tuple[str, str] | None:
    if word in _UNMARKED_CONTRACTIONS:
        return _UNMARKED_CONTRACTIONS[word]
    if len(word) > 30:
        return None
    frequency = lexicon().frequency
    halves = [
        (word[:cut], word[cut:])
        for cut in range(1, len(word) - 1)
        if (cut > 1 or word[0] in "ai") and frequency(word[:cut]) and frequency(word[cut:])
    ]
    return max(halves, key=lambda pair: frequency(pair[0]) + frequency(pair[1]), default=None)


def lacks_apostrophe(word: str) -> bool:
    """Whether this can only be a contraction, as `dont` can and `cant` cannot."""
    return word.lower() in _UNMARKED_CONTRACTIONS and lexicon().is_unknown(word)
