"""Load a model of any kind, as something that proposes changes to sentences."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from emendo.errors import InputError
from emendo.models.cache import load_built
from emendo.models.folder import ModelFolder
from emendo.models.proposals import Network
from emendo.models.runtime import Runtime


def load_network(
    model: ModelFolder, threads: int, device: str | None = None, precision: str | None = None
) -> Network:
    """By default fp16 on a CUDA device where one works, and else int8 on the CPU."""
    check_hardware(device, precision)
    if device != "cpu" and precision != "int8":
        if _has_cuda(model):
            network = load_built(model, precision or "fp16", opener(model, threads, "cuda"))
            if network.device == "cuda":
                return network
        if device == "cuda":
            raise InputError("CUDA cannot be used: it needs a GPU and onnxruntime-gpu")
    return load_built(model, precision or "int8", opener(model, threads))


def check_hardware(device: str | None, precision: str | None) -> None:
    if device not in (None, "cpu", "cuda"):
        raise InputError(f"the device must be cpu or cuda, not {device}")
    if precision not in (None, "int8", "fp16", "fp32"):
        raise InputError(f"the precision must be int8, fp16 or fp32, not {precision}")
    if device == "cuda" and precision == "int8":
        raise InputError("int8 runs on the CPU: use fp16 or fp32 on CUDA")


def opener(model: ModelFolder, threads: int, device: str = "cpu") -> Callable[[Path], Network]:
    """What loads the folder that `build` writes for a model."""
    if model.kind == "tagger":
        return partial(Runtime, language=model.language, device=device)
    from emendo.models.seq2seq.rewriter import Rewriter

    return partial(Rewriter, model, device=device, threads=threads)


def _has_cuda(model: ModelFolder) -> bool:
    if model.kind == "tagger":
        return Runtime.has_cuda()
    from emendo.models.seq2seq.engines import has_cuda

    return has_cuda()
