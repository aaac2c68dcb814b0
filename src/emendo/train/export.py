"""Write the files of a trained network that runs as ONNX graphs."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from emendo.models.base import BASE_WEIGHTS
from emendo.models.folder import RANGE_SUFFIX, TOKENIZER, WEIGHTS, Base, sha256_of
from emendo.networks.auxiliary import PREFIX
from emendo.train.graphs import Traced
from emendo.train.start import VOCABULARY, Start

_EXACT = ("tags.", "words.classes.", "heads.")  # their outputs are held against thresholds


def write_model(
    path: Path,
    start: Start,
    network: nn.Module,
    trained: Iterable[str],
    traced: Traced,
    ranges: Mapping[str, Tensor],
    tokenizer: str,
) -> Base:
    """Store what the base lacks. `ranges` are those of each layer's input, which int8 needs."""
    (graphs, weights), values = traced, network.state_dict()
    stored = {name: values[name].half() for name in trained if not name.startswith(PREFIX)}
    base = _base(start, {name: weights[name] for name in weights if name not in stored})
    stored |= {n: values[n].half() for n in weights if n not in stored and n not in base.tensors}
    stored |= {n + RANGE_SUFFIX: ranges[n].half() for n in ranges if not n.startswith(_EXACT)}
    if start.vocabulary is not None:
        stored[VOCABULARY] = start.vocabulary
    path.mkdir(parents=True)
    (path / WEIGHTS).write_bytes(save({name: stored[name].contiguous() for name in stored}))
    for name, graph in graphs.items():
        (path / name).write_bytes(graph)
    if not base.tensors or not start.file(TOKENIZER):
        (path / TOKENIZER).write_text(tokenizer, "utf-8")
    return base


def _base(start: Start, untrained: Mapping[str, Tensor]) -> Base:
    """Find weights in the base's file by value, since transformers renames them as it loads."""
    file = start.file(BASE_WEIGHTS) if start.rank else None
    if file is None:
        return Base(str(start.location), start.revision)
    held = {n: t for n, t in load_file(file).items() if t.dtype in (torch.float32, torch.half)}
    names = {}
    for name, weight in untrained.items():
        for candidate, tensor in held.items():
            if tensor.shape == weight.shape and torch.equal(tensor.float(), weight):
                names[name] = candidate
                break
    return Base(str(start.location), start.revision, sha256_of(file), names)
