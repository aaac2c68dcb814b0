"""Candidates for a misspelt word, with how well each explains the slip."""

from functools import lru_cache

from emendo.languages.english.inflection import inflections
from emendo.languages.english.lexicon import lexicon, sound_of
from emendo.languages.english.words import match_case

# Log odds for each letter changed, for sounding alike, and for each letter more, since writers drop
# more letters than they add. Fitted to the misspellings in W&I's and FCE's dev sets.
_DISTANCE, _SOUND, _LONGER = -1.7, 0.85, 0.43


@lru_cache(maxsize=20_000)
def spelling_candidates(word: str) -> tuple[tuple[str, float], ...]:
    """Words that may have been meant, in the writer's capitals, each with its log odds."""
    lower = word.lower()
    sound = sound_of(lower)
    distances = dict.fromkeys(inflections(lower).values(), 2) | dict(lexicon().similar(lower))
    return tuple(
        (
            match_case(lexicon().usual_case(candidate), word),
            _DISTANCE * distance
            + _SOUND * (sound_of(candidate) == sound)
            + _LONGER * (len(candidate) - len(lower)),
        )
        for candidate, distance in distances.items()
    )
