"""An encoder-decoder to train: any of Hugging Face's, or a shallow decoder on a BERT."""

import copy
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor, nn

from emendo.networks.adapter import AdaptedLinear, adapt
from emendo.networks.auxiliary import AuxiliaryHeads
from emendo.networks.batch import IGNORED, summed_loss


class Seq2Seq(nn.Module):
    """Rank 0 trains all weights. A grafted decoder has much to learn, and is trained whole."""

    def __init__(self, model: Any, rank: int) -> None:
        super().__init__()
        self.model, self.rank, self.frozen = model, rank, False
        self.width, self.auxiliary = model.get_input_embeddings().embedding_dim, AuxiliaryHeads()
        if not rank:
            return
        model.requires_grad_(False)
        adapt(model.get_encoder(), rank)
        if getattr(model.config, "grafted", False):
            model.get_decoder().requires_grad_(True)
            model.get_input_embeddings().requires_grad_(False)
        else:
            adapt(model.get_decoder(), rank)
        model.lm_head = AdaptedLinear(model.get_output_embeddings(), rank=0)

    def forward(self, table: Tensor) -> Tensor:
        """The summed loss for sources of one length, their targets and any auxiliary labels."""
        sources, labels = table[..., 0], table[..., 1]
        sources = sources[:, : int((sources[0] != IGNORED).sum())]
        with torch.no_grad() if self.frozen else nullcontext():
            encoded = self.model.get_encoder()(input_ids=sources)
        given = self.model.prepare_decoder_input_ids_from_labels(labels.contiguous())
        outputs = self.model(encoder_outputs=encoded, decoder_input_ids=given, use_cache=False)
        loss: Tensor = self.auxiliary(encoded.last_hidden_state, table[:, : sources.shape[1], 2:])
        return loss + summed_loss(outputs.logits, labels)


@torch.no_grad()
def graft(masked_model: Any, bart: Any) -> None:
    """Fill a BART with a BERT's weights. Their encoders are the same network.

    The decoder's layers start as copies of the BERT's, spread over its depth.
    """
    embeddings, layers = masked_model.base_model.embeddings, masked_model.base_model.encoder.layer
    bart.get_input_embeddings().weight.copy_(embeddings.word_embeddings.weight)
    bart.final_logits_bias.copy_(masked_model.get_output_embeddings().bias)
    first = getattr(embeddings, "padding_idx", -1) + 1  # RoBERTa's positions start after it
    positions = (
        embeddings.position_embeddings.weight[first:] + embeddings.token_type_embeddings.weight[0]
    )
    for stack in (bart.get_encoder(), bart.get_decoder()):
        stack.embed_positions.weight[stack.embed_positions.offset :][: len(positions)] = positions
        stack.layernorm_embedding = copy.deepcopy(embeddings.LayerNorm)
        for index, layer in enumerate(stack.layers):
            _copy_layer(layers[index * len(layers) // len(stack.layers)], layer)


def _copy_layer(bert: Any, bart: Any) -> None:
    attention = bert.attention
    pairs = [
        (attention.self.query, bart.self_attn.q_proj),
        (attention.self.key, bart.self_attn.k_proj),
        (attention.self.value, bart.self_attn.v_proj),
        (attention.output.dense, bart.self_attn.out_proj),
        (attention.output.LayerNorm, bart.self_attn_layer_norm),
        (bert.intermediate.dense, bart.fc1),
        (bert.output.dense, bart.fc2),
        (bert.output.LayerNorm, bart.final_layer_norm),
    ]
    for source, target in pairs:
        target.load_state_dict(source.state_dict())
    if hasattr(bart, "encoder_attn"):  # it starts by passing on what it looks at, as a copy needs
        for projection in (bart.encoder_attn.v_proj, bart.encoder_attn.out_proj):
            nn.init.eye_(projection.weight)
