"""A writer's own rules: words to keep, words to replace, and kinds of error to ignore."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence

from emendo.correcting.draft import Draft
from emendo.errors import InputError
from emendo.languages.english.words import match_case
from emendo.languages.writing import WRITINGS
from emendo.text.change import Change, Phrase
from emendo.text.edit import Edit
from emendo.text.tags import CATEGORIES

_TYPES = {
    ":".join(filter(None, (operation, category)))
    for operation in ("", "M", "R", "U")
    for category in ("", *CATEGORIES)
} - {""}


class Preferences:
    """Words and phrases match whole and in any case."""

    def __init__(
        self,
        keep: Iterable[str] = (),
        replace: Mapping[str, str] | None = None,
        ignore: Iterable[str] = (),
        min_confidence: float = 0.0,
    ) -> None:
        self._rules: dict[str, str | None] = {**(replace or {}), **dict.fromkeys(_several(keep))}
        self._by_language: dict[str, tuple[dict[Phrase, str | None], list[int]]] = {}
        self._ignored = {name.strip().upper() for name in _several(ignore)}
        if unknown := self._ignored - _TYPES:
            raise InputError(f"{min(unknown)} is not an error type: try {', '.join(CATEGORIES)}")
        if not 0 <= min_confidence <= 1:
            raise InputError(f"the least confidence must be from 0 to 1, not {min_confidence}")
        self.min_confidence = min_confidence

    def ignores(self, error_type: str) -> bool:
        """`R:VERB:SVA` is ignored as itself, or as `R`, `VERB`, `R:VERB` or `VERB:SVA`."""
        parts = error_type.split(":")
        return bool(self._ignored) and any(
            ":".join(parts[first:last]) in self._ignored
            for first in (0, 1)
            for last in range(first + 1, len(parts) + 1)
        )

    def wants(self, edit: Edit) -> bool:
        own = edit.confidence == 1  # a model is never certain
        return own or (edit.confidence >= self.min_confidence and not self.ignores(edit.type))

    def prepare(self, draft: Draft, language: str) -> None:
        """Make the writer's replacements, and lock them and the kept words against the model."""
        for at, size, right in reversed(list(self._matches(draft.words, language))):
            if right is not None:
                old = draft.words[at : at + size]
                size = draft.dictate(Change(at, size, _as_written(right, old[0]), "OTHER"))
            draft.locks[at : at + size] = [object()] * size

    def _matches(
        self, words: Sequence[str], language: str
    ) -> Iterator[tuple[int, int, str | None]]:
        known, sizes = self._phrases(language)
        folded = tuple(map(_fold, words)) if sizes else ()
        at = 0
        while at < len(folded):
            phrases = (folded[at : at + size] for size in sizes)
            found = next((phrase for phrase in phrases if phrase in known), ())
            if found:
                yield at, len(found), known[found]
            at += len(found) or 1

    def _phrases(self, language: str) -> tuple[dict[Phrase, str | None], list[int]]:
        """The rules as a language splits them, with the kept ones last, and their lengths."""
        if language not in self._by_language:
            rules = sorted(self._rules.items(), key=lambda rule: rule[1] is None)
            split = WRITINGS[language].split
            known = {tuple(map(_fold, split(phrase))): right for phrase, right in rules}
            sizes = sorted({len(phrase) for phrase in known if phrase}, reverse=True)
            self._by_language[language] = known, sizes
        return self._by_language[language]


def _as_written(right: str, wrong: str) -> Phrase:
    return (match_case(right, wrong) if right.islower() else right,) if right else ()


def _several(values: Iterable[str]) -> Iterable[str]:
    return [values] if isinstance(values, str) else values


def _fold(word: str) -> str:
    return unicodedata.normalize("NFC", word).casefold()
