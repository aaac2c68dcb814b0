"""How each language that has a tagger is split, and which of them a sentence is in."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from emendo.languages.chinese import sentences as chinese_sentences
from emendo.languages.chinese import writing as chinese
from emendo.languages.english import guards, lines, sentences, words
from emendo.languages.english.lexicon import lexicon
from emendo.text.han import HAN
from emendo.text.word import Word

_HAN, _LATIN_WORD = re.compile(f"[{HAN}]"), re.compile("[A-Za-z]+")
_QUOTED = re.compile(r'"[^"]{0,200}"|“[^“”]{0,200}”|\([^()]{0,200}\)|（[^（）]{0,200}）')


@dataclass(frozen=True)
class Writing:
    code: str
    find_sentences: Callable[[str], Iterator[tuple[int, int]]]
    find_words: Callable[[str, int], Iterator[Word]]
    holds: Callable[[Sequence[str]], bool]
    """Whether a sentence is in this language, and so may be corrected."""
    is_unknown: Callable[[str], bool]
    is_writable: Callable[[str], bool]
    """Whether a model may put a word into the text."""
    as_encoded: Callable[[str], str] = str

    def split(self, text: str) -> list[str]:
        return [word.text for word in self.find_words(text, 0)]


ENGLISH = Writing(
    "en",
    sentences.find_sentences,
    words.find_words,
    guards.is_english,
    lambda word: lexicon().is_unknown(word),
    lambda word: word in lexicon() or word in list(",.;:!?'-"),
)
CHINESE = Writing(
    "zh",
    chinese_sentences.find_sentences,
    chinese.find_words,
    chinese.is_chinese,
    lambda word: False,
    chinese.is_writable,
    chinese.as_encoded,
)
WRITINGS = {writing.code: writing for writing in (ENGLISH, CHINESE)}


def writing_for(code: str) -> Writing:
    """A language that has no tagger is taken to space its words as English does."""
    return WRITINGS.get(code) or Writing(
        code,
        partial(sentences.find_sentences, lang=code),
        words.find_words,
        lambda words: True,
        lambda word: False,
        lambda word: word.isalpha() or word in list(",.;:!?-"),
    )


def writing_of(sentence: str) -> Writing:
    """The language of the frame, which may quote the other at any length."""
    if not _HAN.search(sentence):
        return ENGLISH
    for part in (_QUOTED.sub("", sentence), sentence):
        han, latin = len(_HAN.findall(part)), len(_LATIN_WORD.findall(part))
        if han or latin:
            break
    return CHINESE if han * (3 if "。" in part or "，" in part else 1) >= latin else ENGLISH


def find_mixed_sentences(paragraph: str) -> Iterator[tuple[int, int]]:
    """The sentences of a paragraph that may hold both languages."""
    if not _HAN.search(paragraph):
        yield from ENGLISH.find_sentences(paragraph)
        return
    for start, end in CHINESE.find_sentences(paragraph):
        part, open_span = paragraph[start:end], None
        for first, last in ENGLISH.find_sentences(part) if " " in part else [(0, len(part))]:
            if writing_of(part[first:last]) is CHINESE:  # `Inc. ` does not end a Chinese sentence
                open_span = (open_span[0] if open_span else start + first), start + last
                continue
            if open_span:
                yield open_span
            open_span = None
            yield start + first, start + last
        if open_span:
            yield open_span


def wrapped_lines(block: Sequence[str]) -> list[bool]:
    """For each line of a block, whether it runs on into the next."""
    english = lines.wrapped_lines(block)
    in_chinese = [writing_of(line) is CHINESE for line in block]
    if not any(in_chinese):
        return english
    choices = zip(in_chinese, chinese_sentences.wrapped_lines(block), english, strict=True)
    return [first if use_first else second for use_first, first, second in choices]
