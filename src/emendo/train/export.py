"""Write a trained tagger as a model folder."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from emendo.models.base import BASE_WEIGHTS
from emendo.models.folder import RANGE_SUFFIX, TOKENIZER, WEIGHTS, Base, ModelFolder, sha256_of
from emendo.networks.adapter import measure_inputs
from emendo.networks.tagger import TaggingLoss
from emendo.train.batches import Rows, as_batch
from emendo.train.graphs import trace
from emendo.train.start import VOCABULARY, Start

_EXACT = ("tags.weight", "words.classes.weight")  # their outputs are held against thresholds


class Exporter:
    """Exports one network as often as its weights change, and traces it once."""

    def __init__(self, start: Start, language: str) -> None:
        self._start, self._language = start, language

    def export(
        self, trained: Mapping[str, Tensor], sample: Sequence[Rows], path: Path
    ) -> ModelFolder:
        """`sample` gives the range of each layer's input, which int8 needs."""
        start, (graphs, weights) = self._start, self._traced
        tagger = start.tagger().eval()  # a plain copy: the trainer's is quantised and compiled
        tagger.load_state_dict(trained, strict=False)
        values = tagger.state_dict()
        stored = {name: values[name].half() for name in trained}
        base = self._base({name: weights[name] for name in weights if name not in stored})
        stored |= {
            n: values[n].half() for n in weights if n not in stored and n not in base.tensors
        }
        ranges = measure_inputs(
            tagger, TaggingLoss(tagger), (as_batch(rows, torch.device("cpu")) for rows in sample)
        )
        stored |= {
            name + RANGE_SUFFIX: ranges[name].half() for name in ranges if name not in _EXACT
        }
        if start.vocabulary is not None:
            stored[VOCABULARY] = start.vocabulary
        path.mkdir(parents=True)
        (path / WEIGHTS).write_bytes(save({name: stored[name].contiguous() for name in stored}))
        for name, graph in graphs.items():
            (path / name).write_bytes(graph)
        if not base.tensors or not start.file(TOKENIZER):
            (path / TOKENIZER).write_text(start.tokenizer_json(), "utf-8")
        model = ModelFolder(path, base, self._language, start.rank)
        model.save_settings()
        return model

    @cached_property
    def _traced(self) -> tuple[dict[str, bytes], dict[str, Tensor]]:
        return trace(self._start.masked_model(), self._start.vocabulary)

    def _base(self, untrained: Mapping[str, Tensor]) -> Base:
        """Find weights in the base's file by value, since transformers renames them as it loads."""
        start = self._start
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
