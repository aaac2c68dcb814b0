import gzip
import hashlib
import json
import random
from pathlib import Path
from typing import NamedTuple

import pytest

WORDS = "the a cat café naïve Straße año țară привет 你好 🎉 “so” , \u2028 \\n".split(" ")


class Dataset(NamedTuple):
    """A small C4, shards of edits on it, and what rebuilding them must give."""

    folder: Path
    documents: list[list[str]]
    targets: bytes
    pairs: bytes

    @property
    def c4(self):
        return self.folder / "c4"

    @property
    def edits(self):
        return self.folder / "edits"

    @property
    def files(self):
        return sorted(self.c4.iterdir())


@pytest.fixture
def dataset(tmp_path):
    rng = random.Random(6)
    lines = [f"{n} " + " ".join(rng.choices(WORDS, k=rng.randint(2, 12))) for n in range(1200)]
    texts = ["\n".join([*lines[at : at + 5], "", lines[0]]) for at in range(0, len(lines), 5)]
    documents = [texts[number::6] for number in range(6)]
    for name in ("c4", "edits"):
        (tmp_path / name).mkdir()
    for number, listed in enumerate(documents):
        rows = [json.dumps({"url": "", "text": t}, ensure_ascii=number % 2) + "\n" for t in listed]
        path = tmp_path / f"c4/c4-train.{number:05}-of-00006.json.gz"
        path.write_bytes(gzip.compress("".join(rows).encode()))
    wanted = sorted((hashlib.md5(line.encode()).hexdigest(), line) for line in lines[::3])
    shards, pairs = [["f" * 32 + "\t0\t1\tabsent\n"], [], []], []
    for key, clean in wanted:
        a, b, c, d = sorted(rng.sample(range(len(clean) + 1), 4))
        new = rng.choice(WORDS) + " "
        at = {cut: len(clean[:cut].encode()) for cut in (a, b, c, d)}
        rng.choice(shards).append(f"{key}\t{at[a]}\t{at[b]}\n{key}\t{at[c]}\t{at[d]}\t{new}\n")
        pairs.append(f"{clean[:a]}{clean[b:c]}{new}{clean[d:]}\t{clean}\n")
    for number, rows in enumerate(shards):
        (tmp_path / f"edits/edits.tsv-{number:05}-of-00003").write_bytes("".join(rows).encode())
    targets = "".join(f"{key}\t{clean}\n" for key, clean in wanted)
    return Dataset(tmp_path, documents, targets.encode(), "".join(pairs).encode())
