"""Split English into words as the research corpora do, and space words as writers do."""

import re
from collections.abc import Iterator

from emendo.text.word import Word

ABBREVIATIONS = "Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|Figs?|Eq|Vol|Inc|Ltd|al|vs|cf|pp?|approx"
CLITICS = frozenset(["n't", "'s", "'m", "'d", "'re", "'ve", "'ll"])
SENTENCE_ENDS = frozenset(".!?")
_CLOSERS = frozenset([*",.;:!?)]%", "...", *CLITICS])
_OPENERS = frozenset("([")
_CLITIC = r"(?i:s|m|d|re|ve|ll)\b"
_LETTER = r"[\w\u0300-\u036f\u00ad\u200c\u200d]"  # with accents, soft hyphens and joiners
_WORD = re.compile(
    rf"""(?:[A-Za-z]\.){{2,}} | (?:{ABBREVIATIONS})\.
    | \d+(?:[.,:/]\d+)+\w*
    | [A-Za-z]{{1,6}}?(?=(?i:n't)\b) | (?i:n't)\b | '{_CLITIC}
    | {_LETTER}+(?:'(?!{_CLITIC}){_LETTER}+)*
    | \.{{2,}} | -{{2,}} | \S""",
    re.VERBOSE,
)
_PLAIN_QUOTES = str.maketrans("‘’´“”", "'''\"\"")


def find_words(text: str, offset: int = 0) -> Iterator[Word]:
    """Yield the words of a sentence. `don't.` and `do n't .` give the same three."""
    previous_end = -1
    for match in _WORD.finditer(text.translate(_PLAIN_QUOTES)):
        word, (start, end) = match.group(), match.span()
        spaced = start != previous_end and word not in _CLOSERS
        yield Word(word, offset + start, offset + end, spaced)
        previous_end = end


def needs_space(left: str, right: str) -> bool:
    """Whether a writer puts a space between two words."""
    if right in _CLOSERS or right == "'" or left in _OPENERS:
        return False
    return "-" not in (left, right)


def match_case(word: str, model: str) -> str:
    """Give `word` the capitals of `model`, keeping those that it has itself."""
    if len(model) > 1 and model.isupper():
        return word.upper()
    return capitalise(word) if model[:1].isupper() else word


def capitalise(word: str) -> str:
    return word[:1].upper() + word[1:]


def is_plain(word: str) -> bool:
    """Whether a word stands between spaces, unlike a comma, a hyphen or `n't`."""
    return needs_space(word, word)
