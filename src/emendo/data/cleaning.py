"""Tell which examples of a corpus are not fit to train on, and why."""

import sqlite3
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from hashlib import blake2b

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from emendo.data.reading import Stream
from emendo.errors import EmendoError, InputError
from emendo.formats.examples import Example
from emendo.jobs import Runner, chunked
from emendo.text.overlap import Overlap

ANY_LANGUAGE = "any"
_SLACK = 10  # bytes: `Hi` may become `Hello,`
_TELLING_CHARACTERS = 300
_FEWEST_BYTES = 20
_ODDS = 10  # how much likelier another language must be
# Faulty English looks like a creole, and faulty Chinese like another Chinese language.
_LOOK_ALIKES = {"pcm", "wuu", "yue", "zxx"}


@dataclass(frozen=True)
class Rules:
    lang: str = "auto"
    """A language's code, `auto` for the commonest at the corpus's start, or `any`."""
    max_ratio: float = 2.0
    held_out: Overlap | None = None
    keep_duplicates: bool = False

    def judge(self, examples: list[Example]) -> list[tuple[str | None, bytes]]:
        """Each example's fault, if it has one, and a digest that its duplicates share."""
        return [(self._fault(example), _digest(example)) for example in examples]

    def _fault(self, example: Example) -> str | None:
        texts = list(dict.fromkeys([example.source, *example.corrections]))
        lengths = [len("".join(text.split()).encode()) for text in texts]
        if not all(lengths) or (example.targets and not example.corrections):
            return "empty"
        if self.held_out and any(text in self.held_out for text in texts):
            return "overlap"
        for short, long in (sorted([lengths[0], length]) for length in lengths[1:]):
            if long > max(short * self.max_ratio, short + _SLACK):
                return "length ratio"
        if self.lang != ANY_LANGUAGE and any(_is_foreign(text, self.lang) for text in texts):
            return "wrong language"
        return None


def sentences(corpora: Iterable[Stream]) -> Iterator[str]:
    """All the sources and corrections of some corpora."""
    for corpus in corpora:
        for example in corpus.examples:
            yield from (example.source, *example.corrections)


def judged(
    corpus: Stream, rules: Rules, runner: Runner | None = None
) -> Iterator[tuple[Example, str | None]]:
    """Each example, with the reason to drop it if there is one. The first of duplicates is kept."""
    rules = replace(rules, lang=_language(corpus, rules.lang))
    waiting: deque[list[Example]] = deque()

    def chunks() -> Iterator[list[Example]]:
        for chunk in chunked(corpus.examples, 1000):
            waiting.append(chunk)
            yield chunk

    with closing(sqlite3.connect("")) as seen:  # a nameless file, so that memory stays flat
        seen.execute("create table seen (digest blob primary key) without rowid")
        for verdicts in (runner or Runner()).map(rules.judge, chunks()):
            for example, (fault, digest) in zip(waiting.popleft(), verdicts, strict=True):
                if not (fault or rules.keep_duplicates or _is_new(seen, digest)):
                    fault = "duplicate"
                yield example, fault


def _is_new(seen: sqlite3.Connection, digest: bytes) -> bool:
    try:
        return bool(seen.execute("insert or ignore into seen values (?)", (digest,)).rowcount)
    except sqlite3.OperationalError as error:
        raise EmendoError(f"the temporary folder cannot hold what was seen: {error}") from error


def _digest(example: Example) -> bytes:
    texts = [" ".join(text.split()) for text in (example.source, *example.corrections)]
    return blake2b("\n".join([texts[0], *sorted(set(texts[1:]))]).encode(), digest_size=16).digest()


def _language(corpus: Stream, lang: str) -> str:
    if lang == "auto":
        votes: Counter[str] = Counter()
        for example in corpus.first:
            found, confidence = _identifier().classify(example.source[:_TELLING_CHARACTERS])
            votes[found] += confidence
        return max(votes, key=votes.__getitem__, default=ANY_LANGUAGE)
    if lang != ANY_LANGUAGE and lang not in _identifier().labels:
        raise InputError(f"{lang} is not a language's code, such as en or zh")
    return lang


def _is_foreign(text: str, lang: str) -> bool:
    if len(text.encode()) < _FEWEST_BYTES:
        return False
    start = text[:_TELLING_CHARACTERS]
    found, confidence = _identifier().classify(start)
    return bool(found != lang and confidence > _ODDS * dict(_identifier().rank(start))[lang])


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(set(identifier.labels) - _LOOK_ALIKES)
    return identifier
