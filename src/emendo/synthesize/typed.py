"""Make an error of a given type in each of some sentences."""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Protocol

from emendo.annotate.annotation import Sentence
from emendo.annotate.annotator import Annotator
from emendo.errors import InputError
from emendo.languages.pipelines import parse
from emendo.synthesize.english import Corrupter
from emendo.synthesize.rules.chinese import chinese_rules
from emendo.synthesize.rules.common import Rule
from emendo.synthesize.rules.english import english_rules
from emendo.synthesize.rules.inflecting import inflecting_rules
from emendo.synthesize.slips import Spacing, in_prose, spoil
from emendo.text.edit import Correction, Edit

if TYPE_CHECKING:
    from spacy.tokens import Doc

_TRIES = 8
_LONGEST = 1_000  # characters; the error of a longer line is made in its beginning
_SHARES = {"M": 0.35, "R": 0.5, "U": 0.15}  # of the operations, where any will do
_CHINESE_SHARES = {"M": 0.3, "S": 0.5, "R": 0.2}
_OTHER_NAMES = {"PREP": "ADP", "ADP": "PREP", "CONJ": "CCONJ", "CCONJ": "CONJ", "WO": "W"}


class Request(NamedTuple):
    clean: str
    type: str
    """One of a maker's `types`, or a category such as `DET`."""
    rng: random.Random


class ErrorMaker(Protocol):
    """All that `corrupt` asks of what makes typed errors. Each chunk gets a shallow copy."""

    @property
    def types(self) -> Collection[str]:
        """What it can make, as `emendo annotate` names it."""

    def make(self, requests: Sequence[Request]) -> list[Correction | None]:
        """For each request, a faulty sentence with one typed edit, or None if it allows none."""


def category(error_type: str) -> str:
    """`DET` for `M:DET`, and `SPELL` for ChERRANT's `S:SPELL`."""
    return error_type[2:] if error_type[1:2] == ":" else error_type


def type_named(name: str, types: Collection[str]) -> str:
    """The type or category that a user means, in any case and by any style's name for it."""
    wanted, known = name.strip().upper(), {*types, *map(category, types)}
    other = wanted.removesuffix(category(wanted)) + _OTHER_NAMES.get(category(wanted), "")
    if found := next((one for one in (wanted, other) if one in known), None):
        return found
    near = [one for one in types if category(one) == category(wanted)] or map(category, types)
    raise InputError(f"errors of the type {name} cannot be made: try {', '.join(sorted({*near}))}")


class RuleMaker:
    """Rules propose errors, and the first that the annotator gives the wanted type is kept."""

    def __init__(
        self, lang: str, tokenized: bool = False, misspellings: Iterable[tuple[str, str]] = ()
    ) -> None:
        self._lang, self._tokenized, self._speller = lang, tokenized, Corrupter(misspellings)
        self._docs: dict[str, Doc] = {}

    @property
    def types(self) -> Collection[str]:
        return self._rules().keys()

    def make(self, requests: Sequence[Request]) -> list[Correction | None]:
        heads = [_beginning(request.clean) for request in requests]
        docs, rules = self._parsed(heads), self._rules()
        waiting = {
            index: self._proposals(request._replace(clean=head), docs[head], rules)
            for index, (request, head) in enumerate(zip(requests, heads, strict=True))
        }
        made: list[Correction | None] = [None] * len(requests)
        for _ in range(_TRIES):
            tried = {n: edit for n, edits in waiting.items() if (edit := next(edits, None))}
            judged = self._judged([(heads[index], edit) for index, edit in tried.items()])
            for (index, edit), found in zip(tried.items(), judged, strict=True):
                clean, wanted, _ = requests[index]
                if wanted in (found, category(found)):
                    made[index] = spoil(clean, [replace(edit, type=found)])
                    del waiting[index]
        return made

    def _judged(self, proposed: list[tuple[str, Edit]]) -> list[str]:
        """The type that each edit turns out to have, or nothing if it reads as several."""
        if self._lang == "zh" or not proposed:  # ChERRANT's tables would have to be fetched
            return [edit.type for _, edit in proposed]
        pairs = [(spoil(clean, [edit]).source, [clean]) for clean, edit in proposed]
        annotations = Annotator(self._lang, tokenized=self._tokenized).annotate_many(pairs)
        changes = (annotation.targets[0].alignments[0] for annotation in annotations)
        return [found[0].type if len(found) == 1 else "" for found in changes]

    def _parsed(self, texts: list[str]) -> dict[str, "Doc"]:
        """A sentence that could not take one type is soon asked for another, so parses are kept."""
        new = (text for text in texts if text not in self._docs)
        self._docs = self._docs | parse(new, self._lang, self._tokenized)  # a copy shares none
        return self._docs

    def _rules(self) -> dict[str, Rule]:
        if self._lang == "en":
            return english_rules(self._speller)
        return chinese_rules() if self._lang == "zh" else inflecting_rules(self._lang)

    def _proposals(self, request: Request, doc: "Doc", rules: dict[str, Rule]) -> Iterator[Edit]:
        """Edits of the clean sentence in a random order, the likelier ones tending to be first."""
        clean, wanted, rng = request
        places = Sentence(clean, [token.text for token in doc]).places()
        unspaced = self._lang == "zh" and not self._tokenized
        spacing = Spacing(clean, places, self._tokenized, "" if unspaced else " ")
        is_open = in_prose(clean)
        shares = _CHINESE_SHARES if self._lang == "zh" else _SHARES
        ranked = []
        for name in (name for name in rules if wanted in (name, category(name))):
            slips = list(rules[name](doc, rng))
            scale = shares.get(name[0], 1) / max(sum(slip.weight for slip in slips), 1)
            ranked += [(rng.expovariate(slip.weight * scale), name, slip) for slip in slips]
        for _, name, slip in sorted(ranked):
            edit = replace(spacing.edit(slip), type=name)
            changes = clean[edit.start : edit.end] != edit.replacement
            leaves_text = slip.words or slip.end - slip.start < len(doc)
            if changes and leaves_text and is_open(edit.start, edit.end):
                yield edit


def _beginning(line: str) -> str:
    return line if len(line) <= _LONGEST else line[:_LONGEST].rsplit(" ", 1)[0]
