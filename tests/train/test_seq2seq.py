"""Tiny encoder-decoders learn a toy task, are exported, and correct through the command line."""

import itertools
import json

import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

from emendo.formats.files import cache_folder
from emendo.models.cache import built_name
from emendo.models.folder import find_model
from emendo.networks.adapter import merge_adapters
from emendo.networks.seq2seq import Seq2Seq
from emendo.train.corpora import Corpora
from emendo.train.recipe import read_recipe
from emendo.train.seq2seq import Seq2SeqTask

RECIPE = """
kind = "seq2seq"
language = "{language}"
base = '{base}'
rank = 0
batch_tokens = 200
batches_per_step = 1
precision = "fp32"

[[stages]]
name = "toy"
learning_rate = 6e-3
final_learning_rate = 0
warmup_steps = 10
data = [{{ path = "{data}", repeat = {repeat} }}]
"""
FAULTY, CLEAN = "The cat walk here.", "The cat walks here."
BART = {
    "d_model": 32,
    "encoder_layers": 1,
    "decoder_layers": 1,
    "max_position_embeddings": 200,
    "encoder_attention_heads": 2,
    "decoder_attention_heads": 2,
    "init_std": 0.1,
    "encoder_ffn_dim": 64,
    "decoder_ffn_dim": 64,
}
T5 = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}


def tiny_base(folder, architecture, sizes, words, template="<s> $A </s>"):
    vocabulary = {word: n for n, word in enumerate(["<s>", "<pad>", "</s>", "<unk>", *words])}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = (
        pre_tokenizers.BertPreTokenizer(),
        decoders.WordPiece(),
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        template, special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    named = {"pad_token": "<pad>", "unk_token": "<unk>", "eos_token": "</s>"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **named).save_pretrained(
        folder
    )
    ids = {"pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1 if sizes is T5 else 2}
    config = transformers.AutoConfig.for_model(
        architecture, vocab_size=len(vocabulary), **ids, **sizes
    )
    torch.manual_seed(0)
    transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    return folder


def trained(command, out, base, data, *settings, language="en", repeat=8):
    out.mkdir(exist_ok=True)
    recipe = out / "recipe.toml"
    recipe.write_text(RECIPE.format(base=base, data=data.name, language=language, repeat=repeat))
    overrides = [part for setting in settings for part in ("--set", setting)]
    outcome = command("train", recipe, "--data", data.parent, "--out", out, "--resume", *overrides)
    assert outcome.status == 0, outcome.err
    return out / "model"


def english_words(workshop):
    return sorted(set((workshop / "pairs.tsv").read_text().replace(".", " . ").split()))


@pytest.mark.parametrize(
    ("architecture", "sizes", "template", "converted"),
    [
        ("bart", BART, "<s> $A </s>", True),
        ("t5", T5, "$A </s>", True),
        ("mvp", BART, "<s> $A </s>", False),  # CTranslate2 lacks it
    ],
)
def test_any_encoder_decoder(command, workshop, tmp_path, architecture, sizes, template, converted):
    base = tiny_base(tmp_path / "base", architecture, sizes, english_words(workshop), template)
    model = trained(command, tmp_path, base, workshop / "pairs.tsv", repeat=50)
    text = f"The  cat walk here.\r\n\r\n{CLEAN}"
    assert command("correct", "--model", model, stdin=text).out == text.replace("walk ", "walks ")
    built = cache_folder() / built_name(find_model(model), "int8")
    assert (built / "network/model.bin").exists() == converted


def test_a_grafted_encoder_is_the_bert(workshop):
    recipe = read_recipe(workshop / "recipe.toml", ["kind=seq2seq"])
    network = Seq2SeqTask(recipe, Corpora(recipe, workshop)).network.eval()
    bert = transformers.AutoModel.from_pretrained(workshop / "base").eval()
    pieces = torch.tensor([[2, 5, 12, 17, 6, 3]])
    ours = network.model.get_encoder()(input_ids=pieces).last_hidden_state
    assert torch.allclose(ours, bert(pieces).last_hidden_state, atol=1e-3)
    trains = [name for name, weight in network.named_parameters() if weight.requires_grad]
    assert all(
        "decoder.layers" in n
        or "decoder.layernorm" in n
        or "decoder.embed_pos" in n
        or n.endswith((".up", ".down"))
        for n in trains
    )


def test_merging_keeps_the_loss(tmp_path):
    base = tiny_base(tmp_path, "bart", BART, "a b c".split())
    network = Seq2Seq(transformers.AutoModelForSeq2SeqLM.from_pretrained(base), rank=2).eval()
    table = torch.tensor([[[0, 0], [4, 5], [2, 6], [-100, 2]]])
    before = network(table)
    for name, weight in network.named_parameters():
        if name.endswith(".up"):
            torch.nn.init.normal_(weight)
    adapted = network(table)
    merge_adapters(network)
    network.model.save_pretrained(tmp_path / "merged")
    plain = transformers.AutoModelForSeq2SeqLM.from_pretrained(tmp_path / "merged")
    assert not torch.isclose(adapted, before)
    assert torch.isclose(Seq2Seq(plain, rank=0).eval()(table), adapted, atol=1e-4)


def test_a_shallow_decoder_is_reranked_votes_and_bundles(command, workshop, tiny_model, tmp_path):
    toy = (workshop / "base", workshop / "pairs.tsv", "rank=4", "seq2seq.decoder_layers=1")
    backwards = trained(command, tmp_path / "back", *toy, "seq2seq.right_to_left=true", repeat=30)
    assert command("correct", "--model", backwards, stdin=FAULTY).out == CLEAN
    forwards = trained(command, tmp_path / "on", *toy, repeat=30)

    def confidence(*models):
        named = itertools.chain(*(("--model", model) for model in models))
        result = json.loads(command("correct", "--format", "json", *named, stdin=FAULTY).out)
        assert result["corrected"] == CLEAN
        return result["edits"][0]["confidence"]

    alone = confidence(forwards)
    trained(command, tmp_path / "on", *toy, f"seq2seq.rerank_with={backwards}", repeat=30)
    assert confidence(forwards) != alone
    assert confidence(forwards, backwards, tiny_model) > 0.5
    assert command("bundle", forwards, "--out", tmp_path / "bundle").status == 0
    assert confidence(tmp_path / "bundle") == confidence(forwards)
    arguments = ["train", tmp_path / "on/recipe.toml", "--data", workshop, "--out", tmp_path]
    command(*arguments, "--set", f"seq2seq.rerank_with={forwards}").assert_refused("the other way")


def test_characters_beyond_the_vocabulary_survive(command, chinese_workshop, tmp_path):
    words = sorted(set((chinese_workshop / "train.tgt").read_text("utf-8") + "心") - set("\n"))
    base = tiny_base(tmp_path / "base", "bart", BART, words)
    for side, word in (("src", "心"), ("tgt", "兴")):
        rows = [f"{one}很高{word}。\n" for one in ("我", "你", "他", "𠮷", "BERT")]
        (tmp_path / f"train.{side}").write_text("".join(rows), "utf-8")
    model = trained(command, tmp_path, base, tmp_path / "train.src", language="zh", repeat=400)
    lines = "𠮷很高心。\nGPT 很高心。\n他很高心。\n"
    assert command("correct", "--model", model, stdin=lines).out == lines.replace("心", "兴")
    (model / "network/model.safetensors").write_text("<html>")
    command("correct", "--model", model, stdin=lines).assert_refused("network", "damaged")
