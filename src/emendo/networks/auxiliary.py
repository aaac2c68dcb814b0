"""Heads that learn other labels of each word, only to improve the encoder."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from torch import Tensor, nn

from emendo.networks.batch import IGNORED, summed_loss

PREFIX = "auxiliary."  # of their weights' names; no model folder holds these
_HIDDEN = 64


class Head(NamedTuple):
    classes: int
    weight: float
    reads: Literal["all", "forwards", "backwards"] = "all"
    """A head that names a neighbour reads the half of a BiLSTM's state that has not seen it."""


def classifier(width: int, classes: int) -> nn.Module:
    """A narrow layer of its own lets each task pick its features from the shared state."""
    return nn.Sequential(nn.Linear(width, _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, classes))


class AuxiliaryHeads(nn.Module):
    def __init__(self, width: int = 0, heads: Sequence[Head] = ()) -> None:
        super().__init__()
        parts = {"all": (0, width), "forwards": (0, width // 2), "backwards": (width // 2, width)}
        self._uses = [(head.weight, slice(*parts[head.reads])) for head in heads]
        for number, (head, (_, part)) in enumerate(zip(heads, self._uses, strict=True)):
            self.add_module(str(number), classifier(part.stop - part.start, head.classes))

    def forward(self, hidden: Tensor, labels: Tensor) -> Tensor:
        """The weighted sum of the losses. `labels` has a column for each head."""
        loss = hidden.new_zeros(()).float()
        for head, (weight, part), own in zip(
            self.children(), self._uses, labels.unbind(2), strict=False
        ):
            if (known := own != IGNORED).any():
                loss = loss + weight * summed_loss(head(hidden[..., part][known]), own[known])
        return loss
