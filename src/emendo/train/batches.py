"""Label sentences, and batch those of equal length so that no work goes into padding."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from emendo.annotate.character_tags import tag_characters
from emendo.annotate.tagging import Tag, tag_words
from emendo.models.pieces import MAX_PIECES, Pieces
from emendo.networks.batch import IGNORED, Batch
from emendo.text.edit import Correction
from emendo.text.tags import CATEGORIES

Rows = NDArray[np.int32]  # the fields of `Batch` side by side, for each piece
_Example = TypeVar("_Example")
_TAGS = {"en": tag_words, "zh": tag_characters}
_UNLABELLED = (0, *[IGNORED] * 5)


def make_batches(
    corrections: Iterable[Correction], pieces: Pieces, batch_tokens: int, rng: random.Random
) -> list[Rows]:
    by_length = defaultdict(list)
    for correction in corrections:
        for example in _examples(correction, pieces):
            by_length[len(example)].append(example)
    return [np.stack(group) for group in split_evenly(by_length, batch_tokens, rng)]


def split_evenly(
    by_length: Mapping[int, list[_Example]], batch_tokens: int, rng: random.Random
) -> list[list[_Example]]:
    """Shuffled batches of examples of one length, none much smaller than the others."""
    batches = []
    for length, examples in sorted(by_length.items()):
        rng.shuffle(examples)
        count = min(len(examples), -(-len(examples) * length // batch_tokens))
        parts = np.array_split(np.arange(len(examples)), count)
        batches += [examples[part[0] : part[-1] + 1] for part in parts]
    rng.shuffle(batches)
    return batches


def as_batch(rows: Rows, device: torch.device) -> Batch:
    table = torch.from_numpy(rows).to(device, torch.long)
    return Batch._make([*table[..., :4].unbind(2), table[..., 4:6], table[..., 6:]])


def _examples(correction: Correction, pieces: Pieces) -> Iterator[Rows]:
    """One example, or several for a sentence that is too long."""
    words, tags = _TAGS[pieces.writing.code](correction)
    shown = [(word.text, word.spaced) for word in words]
    for start, end in pieces.windows(shown, MAX_PIECES, overlap=0):
        encoded = pieces.encode(shown[start:end])
        rows = np.empty((len(encoded.pieces), 8), np.int32)
        rows[:, 0], rows[:, 1], rows[:, 2:] = encoded.pieces, encoded.hints, _UNLABELLED
        labels = [_labels(tag, pieces) for tag in tags[start : end + (end == len(words))]]
        rows[list(encoded.firsts[: len(labels)]), 2:] = labels
        yield rows


def _labels(tag: Tag, pieces: Pieces) -> tuple[int, ...]:
    return (
        sum(1 << operation for operation in tag.operations or ()),
        IGNORED if tag.insertion is None else bool(tag.insertion),
        *(pieces.first_piece(w) if w else IGNORED for w in (tag.replacement, tag.insertion)),
        *(
            CATEGORIES.index(category) if category in CATEGORIES else IGNORED
            for category in (tag.category, tag.insertion_category)
        ),
    )
