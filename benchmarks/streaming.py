"""Peak memory of a training run as its data grows, streamed and read whole.

python benchmarks/streaming.py [PAIRS]

The network is the tests' tiny BERT, so that the data is what shows. Each run is a new process.
"""

import itertools
import resource
import runpy
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import torch

from emendo.train.corpora import Corpora
from emendo.train.recipe import Recipe, Source, Stage
from emendo.train.tagger import TaggerTask
from emendo.train.trainer import Trainer

WORDS = "the cat dog man girl walk walks runs here there today".split()


def run(folder: Path, stream: bool) -> str:
    torch.set_num_threads(1)
    stage = Stage(name="one", window=10_000, data=[Source(path="pairs.tsv", stream=stream)])
    recipe = Recipe(base=str(folder), rank=4, precision="fp32", batch_tokens=4096, stages=[stage])
    corpora, began = Corpora(recipe, folder), time.process_time()
    corpora.check()
    checked = time.process_time() - began
    trainer = Trainer(recipe, TaggerTask(recipe, corpora), corpora)
    trainer.run(folder / "checkpoint.pt", lambda title: None)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{peak:.0f} MB, {time.process_time() - began:.0f} s, {checked:.1f} s of it checking"


if __name__ == "__main__":
    pairs = int(sys.argv[1]) if sys.argv[1:] else 30_000
    with tempfile.TemporaryDirectory() as name:
        tests = runpy.run_path(str(Path(__file__).parents[1] / "tests/train/conftest.py"))
        tests["tiny_bert"](folder := Path(name), [*WORDS, "."])
        for stream, count in itertools.product((True, False), (pairs, 10 * pairs)):
            with (folder / "pairs.tsv").open("w") as file:
                for words in itertools.islice(itertools.product(WORDS, repeat=8), count):
                    print(*words, "walk.\t" + " ".join(words), "walks.", file=file)
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                result = pool.submit(run, folder, stream).result()
            print(f"{count:,} pairs, {'streamed' if stream else 'whole'}: {result}", flush=True)
