"""Time training steps with the `en` recipe's settings, and with plain fp32, on the same batches."""

import argparse
import random
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from emendo.train.corpora import Corpora
from emendo.train.recipe import read_recipe
from emendo.train.tagger import TaggerTask
from emendo.train.trainer import Trainer, count_tokens

RECIPE = Path(__file__).parent.parent / "recipes/en.toml"
SETTINGS = {
    "plain": ["rank=0", "precision=fp32", "dropout=true", "compile=false"],
    "recipe": [],
    "bf16": ["precision=bf16"],
    "fp32": ["precision=fp32"],
}
WARM_UP, TIMED = 3, 8  # steps


def tokens_a_second(data: Path, overrides: list[str]) -> float:
    recipe = read_recipe(RECIPE, overrides)
    corpora = Corpora(recipe, data)
    trainer = Trainer(recipe, TaggerTask(recipe, corpora), corpora)
    sentences = corpora.read("en/wi/B.train.gold.bea19.m2")
    batches = trainer.task.batches(sentences, random.Random(0))
    trainer.warm_up(batches)
    size, rates = recipe.batches_per_step, []
    for first in range(0, (WARM_UP + TIMED) * size, size):
        began = time.perf_counter()
        trainer.step(batches[first : first + size], 1e-5)
        rates.append((count_tokens(batches[first : first + size]), time.perf_counter() - began))
    tokens, seconds = map(sum, zip(*rates[WARM_UP:], strict=True))
    return tokens / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--beside", nargs="+", choices=SETTINGS, default=["recipe"])
    arguments = parser.parse_args()
    rates = {}
    for name in ["plain", *arguments.beside]:
        with ProcessPoolExecutor(1) as fresh:  # the settings reach the whole process
            rates[name] = fresh.submit(tokens_a_second, arguments.data, SETTINGS[name]).result()
        print(
            f"{name:<8}{rates[name]:6.0f} tokens/s{rates[name] / rates['plain']:6.1f}x", flush=True
        )


if __name__ == "__main__":
    main()
