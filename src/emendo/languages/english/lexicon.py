"""The English word list: which words exist, how common they are, and which look alike."""

import gzip
import re
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files

from rapidfuzz import process
from rapidfuzz.distance import OSA

from emendo.languages.english.words import CLITICS

_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in [
        ("ph", "f"),
        ("[cst]i(?=[aou])|sh|t?ch", "S"),
        ("c(?=[eiy])|z", "s"),
        ("[cq]", "k"),
        ("x", "ks"),
        ("gh|h", ""),
        ("[aeiouyw]+", "a"),
        (r"(.)\1+", r"\1"),
        ("a$", ""),
    ]
]


def read_table(name: str) -> list[str]:
    """The lines of one of the tables that `tools/build_english_tables.py` writes."""
    packed = (files(__package__) / f"{name}.tsv.gz").read_bytes()
    return gzip.decompress(packed).decode().splitlines()


def sound_of(word: str) -> str:
    """A rough pronunciation, the same for `fysical` and `physical`."""
    for spelling, sound in _SOUNDS:
        word = spelling.sub(sound, word)
    return word


class Lexicon:
    """British and American words and well-known names, looked up in lower case."""

    def __init__(self) -> None:
        self._frequencies: dict[str, int] = {}
        self._names: dict[str, str] = {}
        self._regional: set[str] = set()
        self._suggestible: dict[int, list[str]] = defaultdict(list)
        for line in read_table("words"):
            frequency, kind, listed = line.split("\t")
            words = listed.lower().split()
            self._frequencies.update(dict.fromkeys(words, int(frequency)))
            if kind == "name":
                self._names.update(zip(words, listed.split(), strict=True))
            elif kind == "regional":
                self._regional.update(words)
            if int(frequency) >= (5 if kind == "name" else 1):
                for word in words:
                    self._suggestible[len(word)].append(word)
        self.similar = lru_cache(maxsize=20_000)(self._similar)

    def __contains__(self, word: str) -> bool:
        word = word.lower()
        return word in self._frequencies or word in CLITICS

    def is_unknown(self, word: str) -> bool:
        """Whether a run of letters is missing from the lexicon."""
        return word.isalpha() and word not in self

    def is_name(self, word: str) -> bool:
        """Whether the word exists only with a capital, as `London` does."""
        return word.lower() in self._names

    def usual_case(self, word: str) -> str:
        return self._names.get(word.lower(), word.lower())

    def frequency(self, word: str) -> int:
        """About log2 of the word's count in 12 million words; 0 if rare or unknown."""
        return self._frequencies.get(word.lower(), 0)

    def are_variants(self, one: str, other: str) -> bool:
        """Whether these are two accepted spellings of a word, as `colour` and `color` are."""
        one, other = one.lower(), other.lower()
        if {one, other} == {"got", "gotten"}:
            return True
        if one == other or one not in self._regional or other not in self._regional:
            return False
        return _without_region(one) == _without_region(other)

    def _similar(self, word: str) -> tuple[tuple[str, int], ...]:
        """The words near a lower-case one, with their edit distances."""
        reach = 1 if len(word) < 3 else 2 if len(word) < 7 else 3
        found = [
            (candidate, int(distance))
            for length in range(len(word) - min(reach, 2), len(word) + min(reach, 2) + 1)
            for candidate, distance, _ in process.extract(
                word,
                self._suggestible.get(length, []),
                scorer=OSA.distance,
                score_cutoff=reach,
                limit=None,
            )
            if distance
        ]
        found.sort(key=lambda pair: (pair[1] * 4 - self._frequencies[pair[0]], pair[0]))
        return tuple(found[:24])


def _without_region(word: str) -> str:
    """Erase the letters in which British and American spellings differ."""
    word = re.sub("[zc]", "s", word.replace("que", "k").replace("ck", "k"))
    word = re.sub(r"(?<=[nlmi])t$", "d", word)  # learnt, learned
    return re.sub(r"(.)\1", r"\1", re.sub("[aeouy]", "", word))


@cache
def lexicon() -> Lexicon:
    return Lexicon()
