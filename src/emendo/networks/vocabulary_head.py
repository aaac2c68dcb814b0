"""GECToR's head: one choice for each word among a fixed vocabulary of tags."""

from collections import Counter
from collections.abc import Iterable

import torch
from torch import Tensor, nn

from emendo.networks.batch import IGNORED, Batch, summed_loss
from emendo.text.tags import CATEGORIES, Operation

_NEVER = -1e4


def count_tags(batches: Iterable[Batch], size: int) -> Tensor:
    """The commonest tags that name a word, as rows of: whether it appends, and the word's piece."""
    counts: Counter[tuple[int, int]] = Counter()
    for batch in batches:
        for appends in (0, 1):
            named = batch.words[..., appends]
            counts.update((appends, piece) for piece in named[named != IGNORED].tolist())
    return torch.tensor([tag for tag, _ in counts.most_common(size)], dtype=torch.int32).view(-1, 2)


class VocabularyHead(nn.Module):
    """The tags are the operations, `REPLACE_word` and `APPEND_word`; `REPLACE` alone is unknown.

    Its outputs are regrouped to match the factored head's, so that one runtime serves both.
    """

    vocabulary: Tensor
    columns: Tensor

    def __init__(self, width: int, pieces: int, vocabulary: Tensor) -> None:
        super().__init__()
        self.width = width
        self.classes = nn.Linear(width, len(Operation) + len(vocabulary))
        self.detector = nn.Linear(width, 2)
        with torch.no_grad():  # most words are right
            self.classes.bias[Operation.KEEP] = 10.0
        self.register_buffer("vocabulary", vocabulary)
        columns = torch.full((2, pieces), int(Operation.REPLACE))
        columns[*vocabulary.long().T] = len(Operation) + torch.arange(len(vocabulary))
        self.register_buffer("columns", columns, persistent=False)

    def regrouped(self, hidden: Tensor) -> tuple[Tensor, ...]:
        """Logits for operations, insertions and, with no opinion, their types."""
        chances = self.classes(hidden).softmax(dim=2)
        plain, named = chances[..., : len(Operation)], chances[..., len(Operation) :]
        appends = (named * self.vocabulary[:, 0]).sum(dim=2, keepdim=True)
        replaces = named.sum(dim=2, keepdim=True) - appends
        one_of = torch.eye(len(Operation), device=hidden.device)
        operations = plain + appends * one_of[Operation.KEEP] + replaces * one_of[Operation.REPLACE]
        before = torch.cat([appends[:, :1] * 0, appends[:, :-1]], dim=1)
        insertions = torch.cat([1 - before, before], dim=2)
        types = before.expand(-1, -1, len(CATEGORIES)) * 0
        return (
            operations.clamp_min(1e-12).log(),
            insertions.clamp_min(1e-12).log(),
            types,
            types + 1,
        )

    def forward(self, states: Tensor, inserting: Tensor) -> Tensor:
        """Logits over the base's vocabulary for each row of `Tagger.forward`'s states."""
        inserting = inserting.unsqueeze(1)
        hidden = torch.where(inserting, states[:, : self.width], states[:, self.width :])
        columns = torch.where(inserting, self.columns[1], self.columns[0])
        logits: Tensor = self.classes(hidden).gather(1, columns)
        return logits.masked_fill(columns == Operation.REPLACE, _NEVER)

    def loss(self, hidden: Tensor, batch: Batch) -> Tensor:
        """A word's own change comes first. One that is kept may have a word appended."""
        lowest_bit = (batch.operations & -batch.operations).clamp_min(1)
        tags = lowest_bit.float().log2().round().long()
        replacing, appending = batch.words[..., 0], batch.words[..., 1].roll(-1, dims=1)
        tags = torch.where(replacing != IGNORED, self.columns[0][replacing.clamp_min(0)], tags)
        labelled = batch.operations > 0
        labelled[:, 0] = True  # the start marker appends a missing first word
        appends = (tags == Operation.KEEP) & (appending != IGNORED)
        tags = torch.where(appends, self.columns[1][appending.clamp_min(0)], tags)
        hidden, tags = hidden[labelled], tags[labelled]
        wrong = (tags != Operation.KEEP).long()
        return summed_loss(self.classes(hidden), tags) + summed_loss(self.detector(hidden), wrong)
