import itertools

import pytest
import torch
from transformers import BertConfig, BertForMaskedLM, BertTokenizerFast

from emendo.train.recipe import read_recipe
from emendo.train.run import train

NOUNS = "cat dog man girl boy bird".split()
VERBS = {"walk": "walks", "run": "runs", "sing": "sings", "eat": "eats"}
PLACES = "here there today now".split()
RECIPE = """
base = '{base}'
rank = 4
batch_tokens = 96
precision = "fp32"

[dev]
paths = ["pairs.tsv"]

[[stages]]
name = "first"
epochs = 12
learning_rate = 1e-2
data = [{{ path = "pairs.tsv" }}]
"""


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    """A tiny BERT with random weights, a few pairs, and a recipe that joins them."""
    folder = tmp_path_factory.mktemp("workshop")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "The", ".", "*", "n", "X"]
    words += [*NOUNS, *VERBS, *VERBS.values(), *PLACES]
    vocabulary = {word: number for number, word in enumerate(words)}
    BertTokenizerFast(vocabulary, do_lower_case=False).save_pretrained(folder / "base")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)
    BertForMaskedLM(config).save_pretrained(folder / "base")
    rows = [
        f"The {noun} {form} {place}.\tThe {noun} {VERBS[verb]} {place}.\n"
        for noun, verb, place in itertools.product(NOUNS, VERBS, PLACES)
        for form in (verb, VERBS[verb])
    ]
    (folder / "pairs.tsv").write_text("".join(rows))
    (folder / "recipe.toml").write_text(RECIPE.format(base=folder / "base"))
    return folder


@pytest.fixture(scope="session")
def tiny_model(workshop):
    recipe = read_recipe(
        workshop / "recipe.toml", ["stages.0.epochs=2", "stages.0.data.0.repeat=6"]
    )
    return train(recipe, workshop, workshop / "run")
