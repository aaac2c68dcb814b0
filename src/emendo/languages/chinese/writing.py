"""Split Chinese into the characters, Latin words and marks that a tagger labels."""

import re
from collections.abc import Iterator, Sequence

from emendo.languages.chinese.script import as_simplified
from emendo.text.han import HAN
from emendo.text.word import Word

MARKS = frozenset("，。、；：？！,.;:?!")
"""The punctuation that may be corrected. Paired marks are not."""
SENTENCE_ENDS = frozenset("。？！.?!")
_WORD = re.compile(r"[A-Za-z0-9]+(?:[.,:'][A-Za-z0-9]+)*|\S")
_HAN = re.compile(f"[{HAN}]+")
_KANA_OR_HANGUL = re.compile("[\u3041-\u30fa\uac00-\ud7a3]")
_AS_ENCODED = str.maketrans("“”‘’…—", "「」『』⋯─")  # Chinese BERT lacks the first ones


def find_words(text: str, offset: int = 0) -> Iterator[Word]:
    for match in _WORD.finditer(as_simplified(text)):
        yield Word(match.group(), offset + match.start(), offset + match.end(), False)


def is_han(text: str) -> bool:
    return bool(_HAN.fullmatch(text))


def is_writable(word: str) -> bool:
    """Whether a word is a mark or one of the 6,763 characters in common use."""
    return word in MARKS or (
        len(word) == 1 and is_han(word) and bool(word.encode("gb2312", "ignore"))
    )


def is_chinese(words: Sequence[str]) -> bool:
    """False for Japanese and Korean too, which every edit would damage."""
    han = sum(map(is_han, words))
    return han > 1 and 5 * len(_KANA_OR_HANGUL.findall("".join(words))) < han


def as_encoded(word: str) -> str:
    return word.lower().translate(_AS_ENCODED)
