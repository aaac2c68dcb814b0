"""Match the patterns of spaCy's attribute ruler once for each kind of token, and remember."""

from typing import Any

from spacy.language import Language
from spacy.matcher import Matcher
from spacy.tokens import Doc

_ATTRIBUTES = ["LOWER", "TAG", "DEP", "IS_SPACE"]


class RuleMatcher:
    """Stands in for the ruler's own matcher, which takes a fifth of the time of a parse."""

    def __init__(self, nlp: Language, rules: list[dict[str, Any]]) -> None:
        self._remembered, self._others = Matcher(nlp.vocab), Matcher(nlp.vocab)
        self._words: set[int] = set()
        self._rules_for: dict[tuple[int, ...], list[int]] = {}
        for number, rule in enumerate(rules):
            for pattern in rule["patterns"]:
                words = _words_named(pattern)
                self._words.update(map(nlp.vocab.strings.add, words or []))
                (self._others if words is None else self._remembered).add(str(number), [pattern])

    def __call__(self, doc: Doc, **options: Any) -> list[tuple[int, int, int]]:
        matches: list[tuple[int, int, int]] = self._others(doc, allow_missing=True)
        for at, (word, *rest) in enumerate(doc.to_array(_ATTRIBUTES).tolist()):  # type: ignore[arg-type]
            kind = (word if word in self._words else 0, *rest)
            if kind not in self._rules_for:
                found = self._remembered(doc[at : at + 1], allow_missing=True)
                self._rules_for[kind] = [rule for rule, _, _ in found]
            matches += [(rule, at, at + 1) for rule in self._rules_for[kind]]
        return matches


def _words_named(pattern: list[dict[str, Any]]) -> list[str] | None:
    """The words that a one-token pattern names, or None if it can tell other words apart too."""
    if len(pattern) > 1 or not pattern[0].keys() <= set(_ATTRIBUTES):
        return None
    named = pattern[0].get("LOWER", {})
    if isinstance(named, str):
        return [named]
    if not named.keys() <= {"IN", "NOT_IN"}:
        return None
    return [word for words in named.values() for word in words]
