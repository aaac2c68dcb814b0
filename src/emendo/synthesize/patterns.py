"""Learn from corrected text which words writers get wrong, how, and how often."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from emendo.annotate.tagging import changed_stretches
from emendo.languages.writing import ENGLISH
from emendo.text.change import Phrase
from emendo.text.edit import Correction

START = "<start>"
_LONGEST = 3


class Patterns:
    """Rewrites of right phrases into wrong ones, each with its rate in a sample."""

    def __init__(
        self, sample: Iterable[Correction], split: Callable[[str], list[str]] = ENGLISH.split
    ) -> None:
        errors: Counter[tuple[Phrase, Phrase]] = Counter()
        phrases: Counter[Phrase] = Counter()
        for correction in sample:
            wrong, right = (
                (START, *split(text)) for text in (correction.source, correction.corrected)
            )
            for size in range(1, _LONGEST + 1):
                phrases.update(right[at : at + size] for at in range(len(right) - size + 1))
            for i, i_end, j, j_end in changed_stretches(wrong, right):
                # Each error counts alone, and with the word before or after it as its context.
                for left, after in ((0, 0), (1, 0), (0, 1)):
                    key = right[j - left : j_end + after]
                    fits = 0 < len(key) <= _LONGEST and i_end - i <= _LONGEST
                    if fits and j_end + after <= len(right):
                        errors[key, wrong[i - left : i_end + after]] += 1
        self._rewrites: dict[Phrase, list[tuple[Phrase, float]]] = defaultdict(list)
        for (key, rewrite), count in errors.items():
            if count > 1:
                self._rewrites[key].append((rewrite, (count - 0.7) / (phrases[key] + 10) / 2))
        self._totals = {key: sum(r for _, r in found) for key, found in self._rewrites.items()}

    def draw(
        self, words: Sequence[str], at: int, strength: float, rng: random.Random
    ) -> tuple[int, Phrase] | None:
        """Perhaps an error that starts at a word: how many words it takes, and what it gives."""
        for size in range(min(_LONGEST, len(words) - at), 0, -1):
            key = tuple(words[at : at + size])
            if key in self._totals and rng.random() < min(0.5, self._totals[key] * strength):
                rewrites, rates = zip(*self._rewrites[key], strict=True)
                return size, rng.choices(rewrites, rates)[0]
        return None
