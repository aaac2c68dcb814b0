"""Search for and score outputs with CTranslate2 or, for models that it lacks, with transformers."""

import shutil
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from tokenizers import Tokenizer

from emendo.errors import MissingExtraError, ModelError, first_line
from emendo.models.folder import TOKENIZER

try:
    import ctranslate2
    import torch
    import transformers
except ModuleNotFoundError as error:
    raise MissingExtraError("seq2seq", error.name) from error

Pieces = Sequence[int]  # a sentence with its markers
_CONVERTED = "model.bin"  # CTranslate2's own format, which is no pickle
_TYPES = {"int8": "int8", "fp16": "float16", "fp32": "float32"}


class Engine(Protocol):
    def search(self, sources: Sequence[Pieces], beam: int, longest: int) -> list[list[Pieces]]:
        """For sources of one length, the outputs that beam search finishes."""

    def score(self, sources: Sequence[Pieces], targets: Sequence[Pieces]) -> list[float]:
        """The log probability of each target."""


def load_network(folder: Path) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    kind = transformers.AutoModelForSeq2SeqLM
    return kind.from_pretrained(folder, dtype=torch.float32, use_safetensors=True).eval()


def convert(network: Path, precision: str, target: Path) -> None:
    """Write a network in CTranslate2's format, if it has one for the architecture."""

    class Converter(ctranslate2.converters.TransformersConverter):  # type: ignore[misc]
        def load_model(self, *_: Any, **__: Any) -> Any:
            model = load_network(network)
            if not hasattr(model.config, "normalize_before"):  # BART's, until transformers 4
                model.config.normalize_before = False
            return model

    try:
        Converter(str(network)).convert(str(target), quantization=_TYPES[precision])
    except ValueError as error:
        if "No conversion is registered" not in str(error):
            raise ModelError(f"{network}: damaged: {first_line(error)}") from error
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
    except Exception as error:  # both libraries raise many kinds
        raise ModelError(f"{network}: damaged: {first_line(error)}") from error


def has_cuda() -> bool:
    return bool(ctranslate2.get_cuda_device_count()) and torch.cuda.is_available()


def open_engine(network: Path, built: Path, device: str, threads: int) -> Engine:
    try:
        tokenizer = Tokenizer.from_file(str(network / TOKENIZER))
        if (built / _CONVERTED).exists():
            options = {"inter_threads": threads, "intra_threads": 1}
            return _Converted(ctranslate2.Translator(str(built), device, **options), tokenizer)
        return _Original(load_network(network).to(device), tokenizer)
    except Exception as error:  # no library here has a base class of its own
        raise ModelError(f"the network cannot be loaded: {first_line(error)}") from error


class _Converted:
    def __init__(self, translator: Any, tokenizer: Any) -> None:
        self._translator, self._tokenizer = translator, tokenizer

    def search(self, sources: Sequence[Pieces], beam: int, longest: int) -> list[list[Pieces]]:
        results = self._translator.translate_batch(
            [self._named(source) for source in sources],
            beam_size=beam,
            num_hypotheses=beam,
            max_decoding_length=longest,
            return_end_token=True,
        )
        found = [
            [[*map(self._tokenizer.token_to_id, one)] for one in r.hypotheses] for r in results
        ]
        closing = sources[0][-1]
        return [[one for one in own if one[-1] == closing and None not in one] for own in found]

    def score(self, sources: Sequence[Pieces], targets: Sequence[Pieces]) -> list[float]:
        results = self._translator.score_batch(  # it adds the closing marker to a target
            [self._named(source) for source in sources],
            [self._named(target[:-1]) for target in targets],
        )
        return [sum(result.log_probs) for result in results]

    def _named(self, pieces: Pieces) -> list[str]:
        return [self._tokenizer.id_to_token(piece) for piece in pieces]


class _Original:
    def __init__(self, model: Any, tokenizer: Tokenizer) -> None:
        self._model, self._size = model, tokenizer.get_vocab_size()
        self._lock = threading.Lock()  # torch has threads of its own

    def search(self, sources: Sequence[Pieces], beam: int, longest: int) -> list[list[Pieces]]:
        closing, inputs = sources[0][-1], torch.tensor(sources, device=self._model.device)
        options = {"num_beams": beam, "num_return_sequences": beam, "max_new_tokens": longest}
        with self._lock:
            rows = self._model.generate(inputs, attention_mask=torch.ones_like(inputs), **options)
        found: list[list[Pieces]] = [[] for _ in sources]
        for index, row in enumerate(rows[:, 1:].tolist()):
            if closing in row and max(row) < self._size:
                found[index // beam].append(row[: row.index(closing) + 1])
        return found

    def score(self, sources: Sequence[Pieces], targets: Sequence[Pieces]) -> list[float]:
        inputs = torch.tensor(sources, device=self._model.device)
        rows = [torch.tensor(target, device=inputs.device) for target in targets]
        labels = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-100)
        with self._lock, torch.no_grad():
            logits = self._model(input_ids=inputs, labels=labels).logits
        losses = torch.nn.functional.cross_entropy(logits.mT, labels, reduction="none")
        return (-losses.sum(dim=1)).tolist()
