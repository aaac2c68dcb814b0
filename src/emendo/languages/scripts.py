"""Guess the language of a corpus from its script."""

import re
from collections.abc import Iterable
from itertools import islice

from emendo.text.han import HAN

_WORDS = {"en": "[A-Za-z]+", "zh": f"[{HAN}]", "ru": "[\u0400-\u04ff]+"}


def guess_language(sentences: Iterable[str]) -> str:
    """`zh`, `ru`, or `en` for all text in Latin letters."""
    sample = " ".join(islice(sentences, 200))
    return max(_WORDS, key=lambda lang: len(re.findall(_WORDS[lang], sample)))
