"""Put learners' and typists' errors into clean English."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.distance import OSA

from emendo.languages.english.inflection import NOUN_FORMS, VERB_FORMS, inflections
from emendo.languages.english.lexicon import lexicon
from emendo.languages.english.words import capitalise, find_words, match_case, needs_space
from emendo.languages.keyboards import QWERTY
from emendo.synthesize.patterns import START, Patterns
from emendo.text.change import Phrase
from emendo.text.edit import Correction, Edit
from emendo.text.tags import Operation

_CONFUSED = [
    group.split()
    for group in (
        "a an | a the | this these | that those | is are | was were | has have | do does"
        " | am is are | be is been being | much many | who which | in on at | to for | of for"
        " | their there | to too | then than | lose loose | affect effect | accept except"
        " | were where | whether weather | quite quiet | advice advise | of off | from form"
        " | know now | though thought through | passed past | whose who | right write"
        " | hear here | buy by | new knew | principal principle | choose chose | life live"
        " | he him | they them | we us | I me | another other | few little | your you"
    ).split("|")
]
_CONTRACTED = {"its": ("it", "'s"), "your": ("you", "'re"), "their": ("they", "'re")}
_UNCONTRACTED = {pair: word for word, pair in _CONTRACTED.items()}
_DROPPED = frozenset("a an the to of is are be been it , 's".split())
_BEFORE_VERB = frozenset(
    "to i you he she it we they who that which will would can could should must may might not"
    " n't is are was were be been has have had do does did by also often never always".split()
)
_BEFORE_NOUN = frozenset("a an the this these those many some all several two three of".split())
_DOUBLED = _BEFORE_NOUN | _DROPPED | {"and", "in", "for"}
_MODALS = frozenset("can could will would should must may might".split())
_PERFECT = frozenset("has have had 've having".split())
_LINKS = frozenset("of in with for from on between".split())
_NUMBER_PAIRS = [("is", "are"), ("was", "were"), ("has", "have"), ("does", "do")]
_OTHER_NUMBER = {**dict(_NUMBER_PAIRS), **{plural: one for one, plural in _NUMBER_PAIRS}}


class Corrupter:
    """Makes errors by rule, from lists of misspellings, and in the patterns of a sample."""

    def __init__(
        self, misspellings: Iterable[tuple[str, str]] = (), patterns: Patterns | None = None
    ) -> None:
        self._patterns = patterns
        self._misspellings: dict[str, list[str]] = defaultdict(list)
        for wrong, right in misspellings:
            if wrong.isalpha() and OSA.distance(wrong, right) <= min(2, len(right) // 3):
                self._misspellings[right.lower()].append(wrong.lower())
        self._confusions: dict[str, list[str]] = defaultdict(list)
        for group in _CONFUSED:
            for word in group:
                self._confusions[word.lower()] += [other for other in group if other != word]

    def corrupt(self, clean: str, strength: float, rng: random.Random) -> Correction:
        """A faulty sentence and its correction. Strength 1 is about a learner's error rate."""
        words = list(find_words(clean))
        texts = [START, *(word.text for word in words)]
        made: list[tuple[str, int | None]] = []  # each word, and which clean one it still is
        for at, error in self.errors(texts, strength, rng):
            given = error[1] if error else (texts[at],)
            made += [(text, None if error else at - 1) for text in given if text != START]
        faulty = ""
        previous: tuple[str, int | None] = ("", None)
        for text, index in made:
            if index is not None and previous[1] == index - 1:
                spaced = words[index].start > words[index - 1].end
            else:
                closing_quote = text == '"' and faulty.count('"') % 2
                opened = previous[0] == '"' and faulty.count('"') % 2
                spaced = needs_space(previous[0], text) and not closing_quote and not opened
            faulty += " " * (spaced and bool(faulty)) + text
            previous = (text, index)
        unchanged = [text for text, _ in made] == texts[1:]
        if unchanged or not made:
            return Correction(clean)
        return Correction(faulty, (Edit(0, len(faulty), clean),))

    def errors(
        self, words: Sequence[str], strength: float, rng: random.Random
    ) -> Iterator[tuple[int, tuple[int, Phrase] | None]]:
        """Walk words that open with `START`. An error is how many it takes, and what it gives."""
        strength *= rng.choice((0.3, 0.7, 1.2, 1.8))  # writers differ
        at = 0
        while at < len(words):
            error = self._patterns.draw(words, at, strength, rng) if self._patterns else None
            error = error or (self._by_rule(words, at, strength, rng) if at else None)
            yield at, error
            at += error[0] if error else 1

    def _by_rule(
        self, words: Sequence[str], at: int, strength: float, rng: random.Random
    ) -> tuple[int, Phrase] | None:
        word, lower = words[at], words[at].lower()
        following = words[at + 1] if at + 1 < len(words) else ""

        def chance(rate: float) -> bool:
            return rng.random() < rate * strength

        if lower in _DROPPED and at > 1 and following and chance(0.015):
            return 1, ()
        for rate, taken, given in _grammar_slips(words[max(at - 4, 0) : at], word, following):
            if chance(rate):
                return taken, given
        if not word.isalpha() or word not in lexicon() or following == "n't":
            return None
        if (word, following) in _UNCONTRACTED and chance(0.15):
            return 2, (_UNCONTRACTED[word, following],)
        if word in _CONTRACTED and chance(0.03):
            return 1, _CONTRACTED[word]
        if not word.islower() and chance(0.015):
            return 1, (lower,)
        if lexicon().is_name(word):
            common = lexicon().frequency(word) >= 10
            return (1, (self.misspell(word, rng),)) if common and chance(0.01) else None
        if at > 1 and not word.islower():
            return None
        if lower in self._confusions and chance(0.025):
            return 1, (match_case(rng.choice(self._confusions[lower]), word[:1] * (word != "I")),)
        if (forms := _wrong_forms(lower, words[at - 1].lower())) and chance(0.055):
            return 1, (match_case(rng.choice(forms), word),)
        if len(word) > 2 and chance(0.003 * min(len(word) - 2, 6)):
            return 1, (self.misspell(word, rng),)
        if len(word) > 3 and chance(0.002):
            return 1, (capitalise(word),)
        if chance(0.0007):
            return 1, (word, lower)
        if len(word) > 5 and chance(0.02):
            cut = rng.randrange(2, len(word) - 2)
            if min(lexicon().frequency(word[:cut]), lexicon().frequency(word[cut:])) >= 9:
                return 1, (word[:cut], word[cut:])
        if word.islower() and following.isalpha() and following.islower() and chance(0.005):
            return 2, rng.choice([(following, word), (following, word), (word + following,)])
        return None

    def misspell(self, word: str, rng: random.Random) -> str:
        lower = word.lower()
        if lower in self._misspellings and rng.random() < 0.6:
            return match_case(rng.choice(self._misspellings[lower]), word)
        at = rng.randrange(len(lower))
        before, letter, after = lower[:at], lower[at], lower[at + 1 :]
        row = next((row for row in QWERTY if letter in row), letter)
        place = row.index(letter)
        near = rng.choice("aeiou" if letter in "aeiou" else row[max(place - 1, 0) : place + 2])
        slips = (after, letter * 2 + after, near + after, after[:1] + letter + after[1:])
        return match_case(before + rng.choice((*slips, letter + near + after)), word) or word


def _grammar_slips(
    before: Sequence[str], word: str, following: str
) -> Iterator[tuple[float, int, Phrase]]:
    """Errors whose chances are rare in prose: each one's rate, the words it takes, and gives."""
    if following == "n't" and word.isalpha():
        yield 0.06, 2, (word + "nt",)
    if word in ("a", "an"):
        yield (0.06, 1, ("a",)) if word == "an" else (0.012, 1, ("an",))
    if word in _MODALS and following.isalpha() and following != "not":
        yield 0.02, 1, (word, "to")
    if word in _DOUBLED and word.isalpha():
        yield 0.004, 1, (word, word)
    if word in _OTHER_NUMBER:  # the verb follows a nearer noun: `a box of pens are`
        attracted = not _LINKS.isdisjoint(before[:-1]) and before[-1].isalpha()
        yield 0.13 if attracted else 0.02, 1, (_OTHER_NUMBER[word],)
    if not word.islower() or word in _OTHER_NUMBER or word in ("been", "had"):
        return
    forms = inflections(word)
    base, singular = forms.get(Operation.BASE), forms.get(Operation.SINGULAR)
    pasts = [forms[form] for form in (Operation.PAST, Operation.PARTICIPLE) if form in forms]
    if base and len(pasts) == 1:  # `written` for `wrote`, and the other way round
        yield 0.16 if _PERFECT.intersection(before[-2:]) else 0.04, 1, (pasts[0],)
    if base and len(pasts) < 2 and not word.endswith("ed"):
        yield 0.03, 1, (base.removesuffix("e") + "ed",)
    if singular and not word.endswith("s"):
        yield 0.04, 1, (singular + "s",)


def _wrong_forms(word: str, previous: str) -> list[str]:
    """Other forms of the part of speech that the previous word suggests."""
    forms = inflections(word)
    nouns = [forms[form] for form in NOUN_FORMS if form in forms]
    verbs = [forms[form] for form in VERB_FORMS if form in forms]
    if not forms or (word in _BEFORE_VERB | _BEFORE_NOUN and word not in ("has", "have", "do")):
        return []
    if previous in _BEFORE_VERB and verbs:
        base = forms.get(VERB_FORMS[0], word)
        return [*verbs, base, base.removesuffix("e") + "ed"]
    frequency = lexicon().frequency
    common = [form for form in nouns if frequency(form) >= max(2, frequency(word) - 4)]
    return common if previous in _BEFORE_NOUN else common * 3 + verbs[: 2 * (not nouns)]
