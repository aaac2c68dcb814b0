"""A pretrained encoder with adapters, for heads to be put on."""

from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor, nn

from emendo.networks.adapter import adapt
from emendo.networks.auxiliary import AuxiliaryHeads

HINTS = 4  # the values of `models.pieces.Hint`


class OnPretrained(nn.Module):
    """Built on any Hugging Face masked language model. Rank 0 trains all its weights."""

    auxiliary: AuxiliaryHeads

    def take_encoder(self, masked_model: Any, rank: int) -> None:
        self.rank, self.frozen, self.width = rank, False, masked_model.config.hidden_size
        self.encoder = masked_model.base_model
        if rank:
            adapt(self.encoder, rank)
        self.hints = nn.Embedding(HINTS, masked_model.get_output_embeddings().in_features)
        nn.init.zeros_(self.hints.weight)
        self.auxiliary = AuxiliaryHeads()

    def encode(self, pieces: Tensor, hints: Tensor) -> Tensor:
        """Sentences in a batch have one length, so there is no padding and no mask."""
        with torch.no_grad() if self.frozen else nullcontext():
            embedded = self.encoder.get_input_embeddings()(pieces) + self.hints(hints)
            hidden: Tensor = self.encoder(inputs_embeds=embedded).last_hidden_state
        return hidden
