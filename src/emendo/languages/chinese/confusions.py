"""Which characters sound or look alike, and so are written for each other."""

import gzip
import re
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path

TABLE = Path(__file__).with_name("confusions.tsv.gz")
# Sounds that many speakers do not keep apart, and that input methods may take for each other.
_BLURRED = re.compile(r"(?<=^[zcs])h|(?<=n)g$")


def blurred(syllable: str) -> str:
    return re.sub("^[nr]", "l", _BLURRED.sub("", syllable)).replace("v", "u")


class Confusions:
    def __init__(self, rows: str) -> None:
        self.readings: dict[str, list[str]] = {}
        """Toneless pinyin, the usual reading first."""
        self.look_alikes: dict[str, str] = {}
        self._by_sound: dict[str, set[str]] = defaultdict(set)
        for row in rows.splitlines():
            character, readings, self.look_alikes[character] = row.split("\t")
            self.readings[character] = readings.split()
            for syllable in self.readings[character]:
                self._by_sound[syllable].add(character)
        self._near: dict[str, set[str]] = defaultdict(set)
        for syllable, characters in self._by_sound.items():
            self._near[blurred(syllable)] |= characters
        self.alike = lru_cache(maxsize=2_000)(self._alike)

    def _alike(self, character: str) -> frozenset[str]:
        sounds = (self._near[blurred(syllable)] for syllable in self.readings.get(character, ()))
        return frozenset(self.look_alikes.get(character, "")).union(*sounds) - {character}


@cache
def confusions() -> Confusions:
    return Confusions(gzip.decompress(TABLE.read_bytes()).decode())
