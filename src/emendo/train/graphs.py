"""Trace the tagger into ONNX graphs that name their weights and do not hold them."""

import logging
import warnings
from typing import Any

import onnx_ir as ir
import onnxscript.optimizer
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn

from emendo.models.folder import GRAPHS
from emendo.networks.adapter import adapt
from emendo.networks.tagger import Tagger, WordHead

_BEST_WORDS = 10


class _Tags(nn.Module):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(self, pieces: Tensor, hints: Tensor) -> tuple[Tensor, ...]:
        *logits, states = self.tagger(pieces, hints)
        return *(part.softmax(dim=2) for part in logits), states


class _Words(_Tags):
    def forward(self, states: Tensor, inserting: Tensor) -> tuple[Tensor, ...]:
        log_probabilities = self.tagger.words(states, inserting).log_softmax(dim=1)
        return log_probabilities, log_probabilities.topk(_BEST_WORDS).indices


def trace(
    masked_model: Any, vocabulary: Tensor | None
) -> tuple[dict[str, bytes], dict[str, Tensor]]:
    """The graphs by file name, and the starting value of each weight that they name."""
    tagger = Tagger(masked_model, 0, vocabulary).eval()
    if isinstance(tagger.words, WordHead):
        decoder = tagger.words.decoder
        decoder.weight = nn.Parameter(decoder.weight.detach().clone())  # untied, it keeps its name
    adapt(tagger, rank=0)  # each linear layer becomes one Gemm
    free = torch.export.Dim.DYNAMIC
    pieces = torch.zeros(3, 7, dtype=torch.long)
    states = torch.zeros(3, 2 * masked_model.config.hidden_size)
    weights: dict[str, Tensor] = {}
    graphs = [
        _export(_Tags(tagger), (pieces, pieces.clone()), {0: free, 1: free}, weights),
        _export(_Words(tagger), (states, torch.zeros(3, dtype=torch.bool)), {0: free}, weights),
    ]
    return dict(zip(GRAPHS, graphs, strict=True)), weights


def _export(
    module: _Tags, inputs: tuple[Tensor, ...], shape: dict[int, Any], weights: dict[str, Tensor]
) -> bytes:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(),
            inputs,
            dynamic_shapes=[shape] * len(inputs),
            opset_version=23,  # the first with fused attention
            optimize=False,
            verbose=False,
        )
    assert program is not None
    model, parameters = program.model, dict(module.named_parameters())
    # As inputs, the weights keep their names and the optimiser cannot fold them.
    for name, value in list(model.graph.initializers.items()):
        if name in parameters:
            del model.graph.initializers[name]
            value.const_value = None
            if value.uses():
                value.name = name.removeprefix("tagger.")
                weights[value.name] = parameters[name].detach()
                model.graph.inputs.append(value)
    onnxscript.optimizer.optimize(model)
    ClearMetadataAndDocStringPass()(model)  # stack traces, with this machine's paths
    proto = ir.to_proto(model)
    del proto.graph.value_info[:]
    del proto.graph.metadata_props[:]
    for port in [*proto.graph.input, *proto.graph.output]:
        del port.metadata_props[:]
    serialised: bytes = proto.SerializeToString()
    return serialised
