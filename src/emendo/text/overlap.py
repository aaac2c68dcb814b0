"""Find training sentences that a dev or test set also holds, whole or in part."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from emendo.text.han import HAN

_UNIT = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")


class Overlap:
    """A sentence is in it if it equals a held-out one, or shares a run of `run` units with one.

    A unit is a word or a Chinese character. Case, spacing and punctuation do not count.
    """

    def __init__(self, held_out: Iterable[str], run: int = 12) -> None:
        self._run = run
        self._held = {key for sentence in held_out for key in self._keys(sentence)}

    def __contains__(self, sentence: str) -> bool:
        return not self._held.isdisjoint(self._keys(sentence))

    def _keys(self, sentence: str) -> Iterator[str]:
        units = _UNIT.findall(unicodedata.normalize("NFKC", sentence).casefold())
        for start in range(max(len(units) - self._run + 1, bool(units))):
            yield "".join(units[start : start + self._run])
