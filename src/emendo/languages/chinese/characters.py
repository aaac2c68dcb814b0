"""Split Chinese into characters, simplify them, and look up how they sound."""

import re
from functools import cache, lru_cache

from emendo.languages.chinese.script import converter
from emendo.languages.pipelines import require

MISSING_CONSTITUENT = "[缺失成分]"
"""What MuCGEC's annotators wrote where they could not tell which words were missing."""

_TOKEN = re.compile(rf"{re.escape(MISSING_CONSTITUENT)}|\S")


def split_characters(text: str) -> list[str]:
    return _TOKEN.findall(text)


def simplify(text: str) -> str:
    """Turn traditional characters into simplified ones, reading across any spaces."""
    joined = "".join(text.split())
    simplified: str = converter("t2s").convert(joined)
    if joined == text or len(simplified) != len(joined):
        return simplified
    characters = iter(simplified)
    return "".join(old if old.isspace() else next(characters) for old in text)


@cache
def readings(character: str) -> frozenset[str]:
    """All the toneless pinyin syllables that a character can be read as."""
    pypinyin = require("pypinyin")
    return frozenset(pypinyin.pinyin(character, style=pypinyin.Style.NORMAL, heteronym=True)[0])


@lru_cache(maxsize=100_000)
def syllables(word: str) -> frozenset[str]:
    """The toneless syllables of a word, one for each character."""
    return frozenset(require("pypinyin").lazy_pinyin(word))
