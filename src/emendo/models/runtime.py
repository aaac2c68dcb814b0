"""Run a model's graphs with ONNX Runtime."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from emendo.errors import InputError, ModelError, first_line
from emendo.models.cache import PROBE, PROBE_SIZE, load_built
from emendo.models.folder import GRAPHS, TOKENIZER, ModelFolder
from emendo.models.pieces import Encoded, Pieces

Floats = NDArray[np.float32]
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_NO_CUDA = "CUDA cannot be used: it needs a GPU and onnxruntime-gpu"


class Tags(NamedTuple):
    """Probabilities by sentence and piece, and the word head's input."""

    operations: Floats
    insertions: Floats
    operation_types: Floats
    insertion_types: Floats
    states: Floats


class Words(NamedTuple):
    """For each row, the log probability of every piece, and the likeliest pieces in order."""

    log_probabilities: Floats
    best: NDArray[np.int64]


class Runtime:
    """A loaded model. Each call runs on one thread, and calls may run side by side."""

    def __init__(self, built: Path, language: str, device: str = "cpu") -> None:
        providers = [_CUDA] * (device == "cuda") + [_CPU]
        try:
            options = session_options(built)
            self._tags, self._words = (
                onnxruntime.InferenceSession(built / name, options, providers) for name in GRAPHS
            )
            self.pieces = Pieces((built / TOKENIZER).read_text("utf-8"), language)
        except Exception as error:  # neither library has a base class of its own
            raise ModelError(f"the network cannot be loaded: {first_line(error)}") from error
        self.device = "cuda" if _CUDA in self._tags.get_providers() else "cpu"

    @classmethod
    def load(
        cls, model: ModelFolder, device: str | None = None, precision: str | None = None
    ) -> "Runtime":
        """By default fp16 on a CUDA device where one works, and else int8 on the CPU."""
        check_hardware(device, precision)
        load = partial(cls, language=model.language)
        if device != "cpu" and precision != "int8":
            if _CUDA in onnxruntime.get_available_providers():
                runtime = load_built(model, precision or "fp16", partial(load, device="cuda"))
                if runtime.device == "cuda":
                    return runtime
            if device == "cuda":
                raise InputError(_NO_CUDA)
        return load_built(model, precision or "int8", load)

    def tag(self, sentences: Sequence[Encoded]) -> Tags:
        """Tag sentences that all have the same number of pieces."""
        pieces, hints, _ = zip(*sentences, strict=True)
        inputs = {"pieces": np.array(pieces, np.int64), "hints": np.array(hints, np.int64)}
        return Tags(*self._tags.run(None, inputs))

    def name_words(self, states: Floats, inserting: NDArray[Any]) -> Words:
        return Words(*self._words.run(None, {"states": states, "inserting": inserting}))


def check_hardware(device: str | None, precision: str | None) -> None:
    if device not in (None, "cpu", "cuda"):
        raise InputError(f"the device must be cpu or cuda, not {device}")
    if precision not in (None, "int8", "fp16", "fp32"):
        raise InputError(f"the precision must be int8, fp16 or fp32, not {precision}")
    if device == "cuda" and precision == "int8":
        raise InputError("int8 runs on the CPU: use fp16 or fp32 on CUDA")
    if device == "cuda" and _CUDA not in onnxruntime.get_available_providers():
        raise InputError(_NO_CUDA)


def session_options(built: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.log_severity_level = 4
    # On x86 without VNNI, sums of byte products saturate. The runtime's cure halves the speed
    # and applies to CPUs that do not need it too, so try a product first.
    probe = onnxruntime.InferenceSession(built / PROBE, options, [_CPU])
    (sums,) = probe.run(None, {"bytes": np.full((PROBE_SIZE, PROBE_SIZE), 255, np.uint8)})
    if (sums != 255 * 127 * PROBE_SIZE).any():
        options.add_session_config_entry("session.x64quantprecision", "1")
    return options
