"""Share the types of error in a sample out among sentences."""

import random
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from emendo.annotate.annotator import Annotator
from emendo.errors import InputError
from emendo.formats.files import read_text
from emendo.formats.m2 import NOOP, Block, parse_blocks
from emendo.synthesize.typed import ErrorMaker, Request, type_named
from emendo.text.edit import Correction
from emendo.text.tags import UNCORRECTED

# Rough shares in learners' writing, set by hand.
_CHINESE_MIX = {"S": 45, "M": 28, "R": 21, "W": 6}
_USUAL_MIX = {
    "SPELL": 18,
    "PUNCT": 16,
    "DET": 12,
    "ADP": 10,
    "ORTH": 8,
    "NOUN": 7,
    "VERB": 7,
    "ADJ": 6,
    "NOUN:NUM": 4,
    "PRON": 4,
    "VERB:TENSE": 4,
    "WO": 3,
    "VERB:SVA": 1,
}
_OWN_SCHEME = 0.9  # with a smaller share of known types, a sample is in another scheme
_ANNOTATED = 2_000  # sentences of such a sample
_WAVES, _ROUNDS = 3, 8


def mix_for(
    sample: str | Path | None, lang: str, known: Collection[str], warn: Callable[[str], object]
) -> dict[str, int]:
    """The weight of each type that can be made: as in a sample, or else as learners have them."""
    if sample is None:
        usual = _CHINESE_MIX if lang == "zh" else _USUAL_MIX
        return {type_named(name, known): weight for name, weight in usual.items()}
    counts = read_types(Path(sample), lang, known)
    lacking = Counter({name: count for name, count in counts.items() if name not in known})
    if (share := lacking.total() / counts.total()) >= 0.01:
        names = ", ".join(name for name, _ in lacking.most_common(3))
        warn(
            f"{sample}: {share:.0%} of its edits are of types that cannot be made, such as {names}"
        )
    return {name: count for name, count in counts.items() if name in known}


def read_types(path: Path, lang: str, known: Collection[str]) -> Counter[str]:
    """Count the types of an M2 file's corrections, annotating it afresh if they are not ours."""
    blocks = parse_blocks(read_text(path), str(path))
    if not (counts := count_types(blocks)):
        raise InputError(f"{path}: it has no corrections to imitate")
    if sum(counts[name] for name in known) < _OWN_SCHEME * counts.total():
        counts = count_types(_annotated(blocks[:: -(-len(blocks) // _ANNOTATED)], lang)) or counts
    if not any(name in known for name in counts):
        raise InputError(f"{path}: none of its types can be made in {lang} (see --lang)")
    return counts


def count_types(blocks: Sequence[Block]) -> Counter[str]:
    edits = (edit for block in blocks for edit in block.edits)
    real = (edit.type for edit in edits if edit.start >= 0 and not edit.alignment)
    return Counter(name for name in real if name not in (NOOP, UNCORRECTED))


def _annotated(blocks: Sequence[Block], lang: str) -> list[Block]:
    requests = [(" ".join(block.tokens), block.targets()) for block in blocks]
    return [one.block() for one in Annotator(lang, tokenized=True).annotate_many(requests)]


def share_out(
    mix: Mapping[str, float], maker: ErrorMaker, sentences: Sequence[str], rng: random.Random
) -> list[Correction]:
    """Give each sentence one error, so that the types come in the proportions of `mix`.

    A type that one sentence cannot take is offered to another. Rare types choose first, since
    common ones fit nearly anywhere.
    """
    made = [Correction(clean) for clean in sentences]
    free = list(range(len(sentences)))

    def place(types: list[str]) -> None:
        for _ in range(_ROUNDS):
            offers = list(zip(rng.sample(free, len(types)), types, strict=True))
            results = maker.make([Request(sentences[n], name, rng) for n, name in offers])
            types = []
            for (index, name), result in zip(offers, results, strict=True):
                if result:
                    made[index] = result
                    free.remove(index)
                else:
                    types.append(name)
            if not types:
                return

    wanted = sorted(_quota(mix, len(free), rng), key=mix.__getitem__)
    for wave in range(_WAVES):
        place(wanted[len(wanted) * wave // _WAVES : len(wanted) * (wave + 1) // _WAVES])
    place(_quota(mix, len(free), rng))
    return made


def _quota(mix: Mapping[str, float], count: int, rng: random.Random) -> list[str]:
    """`count` types, each within one of its exact share."""
    names, offset = sorted(mix), rng.random()
    totals = list(accumulate(mix[name] for name in names))
    points = ((n + offset) / count * totals[-1] for n in range(count))
    return [names[bisect(totals, point, hi=len(names) - 1)] for point in points]
