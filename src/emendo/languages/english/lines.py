"""Tell a line break inside a sentence from one that ends a greeting, title or item."""

import re
from collections.abc import Sequence

from emendo.languages.english.lexicon import lexicon

_GREETING = re.compile(
    r"(?:(?:dear|hi|hello|hey|greetings|good (?:morning|afternoon|evening))\b(?: [^\s,]+){0,4}"
    r"|(?:\w+ ){0,2}(?:regards|wishes|sincerely|faithfully|truly|thanks|cheers|love|best|yours)"
    r"|thank you|to whom it may concern)[,:]",
    re.IGNORECASE,
)
_NEVER_LAST = frozenset(
    "a an the and or but of in on at to for from with by as that than because when if is are was"
    " were my your his her our their".split()
)
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*(?:\s|$)")
_FIRST_WORD = re.compile(r"\w+")


def is_greeting(line: str) -> bool:
    """Whether a line opens or closes a letter, as `Dear Sam,` and `Best wishes,` do."""
    return bool(_GREETING.fullmatch(line.strip()))


def wrapped_lines(lines: Sequence[str]) -> list[bool]:
    """For each line of a block, whether it runs on into the next."""
    lines = [line.strip() for line in lines]
    width = max(map(len, lines))
    punctuated = any(_SENTENCE_END.search(line) for line in lines)
    return [
        bool(line and following) and _runs_on(line, following, width, punctuated)
        for line, following in zip(lines, [*lines[1:], ""], strict=True)
    ]


def _runs_on(line: str, following: str, width: int, punctuated: bool) -> bool:
    if is_greeting(line) or is_greeting(following):
        return False
    words, first = line.split(), _FIRST_WORD.search(following)
    if _SENTENCE_END.search(words[-1]) or words[-1] in _NEVER_LAST or line[-1] in ",;":
        return True  # after a full stop, the sentence splitter decides: it may be `Dr.`
    if first is None or not first.group()[0].isupper():
        return punctuated or len(words) > 3
    word = first.group()
    always_capitalised = word == "I" or lexicon().is_name(word) or word not in lexicon()
    full = len(line) + len(following.split()[0]) >= 0.75 * width
    titled = all(word[0].isupper() for word in words if len(word) > 3)
    return punctuated and full and not titled and (always_capitalised or width >= 60)
