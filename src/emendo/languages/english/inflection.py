"""Noun and verb forms."""

import re
from collections import defaultdict
from functools import cache

from emendo.languages.english.lexicon import lexicon, read_table
from emendo.text.tags import Operation

NOUN_FORMS = (Operation.SINGULAR, Operation.PLURAL)
VERB_FORMS = (
    Operation.BASE,
    Operation.THIRD_PERSON,
    Operation.PAST,
    Operation.PARTICIPLE,
    Operation.GERUND,
)
_REGULAR_ENDING = re.compile("(?:ing|ed|es|s|d)$")


@cache
def _paradigms() -> dict[str, list[list[str]]]:
    """Each form's rows in the table, the commonest lemma first. A noun's row has two forms."""
    rows = defaultdict(list)
    for line in read_table("inflections"):
        row = line.split("\t")
        for form in set(row):
            rows[form].append(row)
    return dict(rows)


def _stems(word: str) -> list[str]:
    """What a wrongly regular form may come from: `go` for `goed`, `stop` for `stoped`."""
    stem = _REGULAR_ENDING.sub("", word)
    if stem == word or len(stem) < 2:
        return []
    undoubled = [stem[:-1]] if stem[-1] == stem[-2] else []
    return [stem, stem + "e", *undoubled, re.sub("i$", "y", stem)]


def inflections(word: str) -> dict[Operation, str]:
    """The other forms of a lower-case word."""
    paradigms = _paradigms()
    rows = paradigms.get(word, [])
    if lexicon().is_unknown(word):
        rows = [row for stem in _stems(word) for row in paradigms.get(stem, [])]
    forms: dict[Operation, str] = {}
    for row in rows:
        for operation, form in zip(NOUN_FORMS if len(row) == 2 else VERB_FORMS, row, strict=True):
            if form != word:
                forms.setdefault(operation, form)
    return forms
