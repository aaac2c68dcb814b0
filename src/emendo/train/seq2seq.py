"""Train an encoder-decoder, and write it as a model folder."""

import random
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor

from emendo.errors import InputError
from emendo.models.folder import (
    NETWORK,
    RERANKER,
    TOKENIZER,
    Base,
    Controls,
    Decoding,
    ModelFolder,
    find_model,
)
from emendo.models.pieces import MAX_PIECES, Encoded, Pieces
from emendo.networks.adapter import merge_adapters
from emendo.networks.batch import IGNORED
from emendo.networks.seq2seq import Seq2Seq, graft
from emendo.text.edit import Correction
from emendo.text.sample import dataset_of
from emendo.text.word import Word
from emendo.train.batches import Rows, split_evenly
from emendo.train.corpora import Corpora
from emendo.train.objectives import AuxiliaryLabeller
from emendo.train.recipe import Recipe
from emendo.train.start import Start

_GRAFTABLE = ("bert", "roberta", "xlm-roberta")


class Seq2SeqTask:
    def __init__(self, recipe: Recipe, corpora: Corpora) -> None:
        self._recipe, self._settings, self._start = recipe, recipe.seq2seq, Start.of(recipe)
        self._config = self._start.pretrained(transformers.AutoConfig)
        self._tokenizer = self._start.pretrained(transformers.AutoTokenizer)
        self._pieces = Pieces(self._tokenizer.backend_tokenizer.to_str(), recipe.language)
        self._reranker = self._find_reranker()
        self.controls = Controls(keep_bias=-0.2, rounds=1)
        self._labeller = AuxiliaryLabeller(recipe, corpora)
        torch.manual_seed(recipe.seed)
        self.network = self.loss = Seq2Seq(self._model(), recipe.rank)
        self.network.auxiliary = self._labeller.heads(self.network.width)

    def batches(self, corrections: Iterable[Correction], rng: random.Random) -> list[Rows]:
        """Sources of one length share a batch. Pairs beyond the length of a window are left out."""
        by_length = defaultdict(list)
        for correction, words, labels in self._labeller.label(corrections):
            source, _, firsts = self._encoded(words)
            target = self._encoded(self._pieces.writing.find_words(correction.corrected, 0)).pieces
            if len(source) <= MAX_PIECES and len(target) <= 2 * len(source) + 10:
                target = self._pieces.reversed(target) if self._settings.right_to_left else target
                target = () if dataset_of(correction) else target
                rows = np.full((max(len(source), len(target)), 2 + labels.shape[1]), IGNORED)
                rows[: len(source), 0], rows[: len(target), 1] = source, target
                rows[list(firsts[:-1]), 2:] = labels
                by_length[len(source)].append(rows.astype(np.int32))
        groups = split_evenly(by_length, self._recipe.batch_tokens, rng)
        return [_padded(group) for group in groups]

    def as_input(self, rows: Rows, device: torch.device) -> Tensor:
        return torch.from_numpy(rows).to(device, torch.long)

    def export(self, trained: Mapping[str, Tensor], path: Path) -> ModelFolder:
        network = Seq2Seq(self._model(), self._recipe.rank)  # the trainer's is quantised
        network.load_state_dict(trained, strict=False)
        merge_adapters(network)
        network.model.half().save_pretrained(path / NETWORK)
        self._tokenizer.save_pretrained(path / NETWORK)
        if self._reranker:
            shutil.copytree(self._reranker, path / RERANKER)
        base = Base(str(self._start.location), self._start.revision)
        decoding = Decoding(self._settings.beam, self._settings.right_to_left)
        model = ModelFolder(
            path, base, self._recipe.language, self._recipe.rank, self.controls, "seq2seq", decoding
        )
        model.save_settings()
        return model

    def _encoded(self, words: Iterable[Word]) -> Encoded:
        return self._pieces.encode((word.text, word.spaced) for word in words)

    def _model(self) -> Any:
        opening, closing = self._pieces.markers()
        if self._config.is_encoder_decoder:
            model = self._start.pretrained(transformers.AutoModelForSeq2SeqLM, dtype=torch.float32)
        else:
            model = self._grafted(closing)
        # Whatever the base was last used for, it now writes one sentence up to the closing marker.
        self._tokenizer.eos_token = self._tokenizer.convert_ids_to_tokens(closing)
        self._tokenizer.bos_token = self._tokenizer.convert_ids_to_tokens((*opening, closing)[0])
        model.generation_config = transformers.GenerationConfig(
            decoder_start_token_id=model.config.decoder_start_token_id,
            eos_token_id=closing,
            pad_token_id=model.config.pad_token_id,
        )
        return model

    def _grafted(self, closing: int) -> Any:
        bert = self._config
        if bert.model_type not in _GRAFTABLE:
            raise InputError(f"{self._recipe.base}: expected an encoder-decoder, BERT or RoBERTa")
        shared = {"attention_heads": bert.num_attention_heads, "ffn_dim": bert.intermediate_size}
        config = transformers.AutoConfig.for_model(
            "bart",
            **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in shared.items()},
            encoder_layers=bert.num_hidden_layers,
            decoder_layers=self._settings.decoder_layers,
            vocab_size=bert.vocab_size,
            d_model=bert.hidden_size,
            max_position_embeddings=bert.max_position_embeddings,
            activation_function=bert.hidden_act,
            pad_token_id=bert.pad_token_id,
            **dict.fromkeys(("eos_token_id", "decoder_start_token_id", "bos_token_id"), closing),
            grafted=True,
        )
        attention = None if torch.cuda.is_available() else "eager"  # as for the tagger
        bart = transformers.AutoModelForSeq2SeqLM.from_config(config, attn_implementation=attention)
        graft(self._start.masked_model(), bart)
        return bart

    def _find_reranker(self) -> Path | None:
        if not (name := self._settings.rerank_with):
            return None
        other = find_model(name)
        if other.kind != "seq2seq" or other.decoding.right_to_left == self._settings.right_to_left:
            raise InputError(f"{name}: a reranker is a Seq2Seq model that writes the other way")
        theirs = transformers.PreTrainedTokenizerFast(
            tokenizer_file=str(other.path / NETWORK / TOKENIZER)
        )
        if theirs.get_vocab() != self._tokenizer.get_vocab():
            raise InputError(f"{name}: a reranker needs the same vocabulary")
        return other.path / NETWORK


def _padded(examples: list[Rows]) -> Rows:
    shape = len(examples), max(map(len, examples)), examples[0].shape[1]
    rows = np.full(shape, IGNORED, np.int32)
    for row, example in zip(rows, examples, strict=True):
        row[: len(example)] = example
    return rows
