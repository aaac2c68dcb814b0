"""Tokenise corrected text in the way that its source is tokenised."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz.distance import Levenshtein

from emendo.languages.chinese.words import segment
from emendo.languages.english.words import find_words
from emendo.text.han import HAN

_ENDS_GLUED = re.compile(r"(?<!\S)\S*\w(?:[.,;:!?)\"”]+|['’](?i:s|t|m|d|re|ve|ll))(?!\S)")
_HYPHENATED = re.compile(r"\w-\w")
_FUSED = frozenset(["cannot", "gonna", "gotta", "wanna", "im", "ive"])  # spaCy splits these
_HAN_WORD = re.compile(f"[{HAN}]{{2}}")
_SPACED_HAN = re.compile(f"[{HAN}] [{HAN}]")


def is_glued(text: str, source: str = "") -> bool:
    """Whether a word has punctuation or a clitic on it that it does not have in `source`."""
    glued = _ENDS_GLUED.findall(text)
    return any(word not in source.split() and len([*find_words(word)]) > 1 for word in glued)


def splits_hyphens(sources: Sequence[str]) -> bool:
    """Whether a corpus writes `well - known`, as BEA-2019 does and CoNLL-2014 does not."""
    text = "\n".join(sources)
    return text.count(" - ") > len(_HYPHENATED.findall(text))


def tokenize(text: str, source: str = "", split_hyphens: bool = False) -> str:
    """Split words as `source` does where it has them, and by the usual rules elsewhere."""
    tokens = source.split()
    known = set(tokens)
    apart = {one + other: [one, other] for one, other in pairwise(tokens) if _may_fuse(one, other)}
    hyphens_apart = {word for word, after in pairwise(tokens) if after == "-"}
    words: list[str] = []
    for chunk in text.split():
        starts = [0] if chunk in known else [word.start for word in find_words(chunk)]
        pieces = [chunk[start:end] for start, end in pairwise([*starts, len(chunk)])]
        at = 0
        while at < len(pieces):
            longest = range(min(len(pieces), at + 12), at + 1, -1)
            stop = next((n for n in longest if "".join(pieces[at:n]) in known), at + 1)
            if not split_hyphens and pieces[at] not in hyphens_apart:
                while _continues_after_hyphen(pieces, stop):
                    stop += 2
            word = "".join(pieces[at:stop])
            words += [word] if word in known else apart.get(word, [word])
            at = stop
    return " ".join(words)


def _may_fuse(one: str, other: str) -> bool:
    """Whether two tokens can be one word, as `5 km` can. Joining `every day` is a correction."""
    return not (one + other).isalpha() or other == "nt" or (one + other).lower() in _FUSED


def _continues_after_hyphen(pieces: list[str], at: int) -> bool:
    return bool(
        pieces[at : at + 1] == ["-"] and _HYPHENATED.search("".join(pieces[at - 1 : at + 2]))
    )


def is_segmented(texts: Sequence[str]) -> bool:
    """Whether Chinese is split into words, and not into characters or not at all."""
    spaced = sum(bool(_SPACED_HAN.search(text)) for text in texts)
    return 2 * spaced > len(texts) and any(map(_HAN_WORD.search, texts))


def segment_like(text: str, source: str) -> str:
    """Cut Chinese as its segmented source is cut, and with PKUSEG in and beside the changes."""
    new, old = "".join(text.split()), "".join(source.split())
    if new == old:
        return source
    cuts = {0, *accumulate(map(len, segment(new)))}
    source_cuts = [0, *accumulate(map(len, source.split()))]
    for start, first, size in Levenshtein.opcodes(old, new).as_matching_blocks():
        kept = [cut - start + first for cut in source_cuts if start <= cut <= start + size]
        if kept:  # a word at the edge of a change may have grown, so PKUSEG says where it ends
            cuts.difference_update(range(kept[0] + 1, kept[-1]))
            cuts.update(cut for cut in kept if first < cut < first + size)
    return " ".join(new[start:end] for start, end in pairwise(sorted(cuts)))
