"""Measure the rebuilding of C4_200M on a generated corpus, and check it on the published pairs."""

import argparse
import gzip
import hashlib
import json
import lzma
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

SHARDS = 10
FILE_BYTES = 32_000_000
# C4's English has 365 million documents in 829 GB, and C4_200M takes about 200 million lines.
LINES_A_DOCUMENT = 9
WANTED_A_BYTE = 200e6 / 829e9


def md5(text: str) -> str:
    return hashlib.md5(text.encode()).hexdigest()


def generate(options: argparse.Namespace) -> None:
    """Documents of Wikipedia's sentences, every line unique, and C4_200M's density of edits."""
    from emendo.jobs import Runner
    from emendo.machine import usable_cpus

    with lzma.open(options.data / "en/prose/wikipedia.txt.xz", "rt", encoding="utf-8") as file:
        sentences = re.split(r"(?<=\.) |\n", file.read(20_000_000))
    for name in ("c4", "edits", "edits-x10"):
        (options.folder / name).mkdir(parents=True)
    count = -(-options.megabytes * 1_000_000 // FILE_BYTES)
    write = partial(write_file, options.folder, [text for text in sentences if text], count)
    hashes = sorted(
        one for found in Runner(usable_cpus()).map(write, range(count)) for one in found
    )
    more = sorted(hashes + [md5(f"absent {number}") for number in range(9 * len(hashes))])
    for name, listed in [("edits", hashes), ("edits-x10", more)]:
        for shard in range(SHARDS):
            path = options.folder / name / f"edits.tsv-{shard:05}-of-{SHARDS:05}"
            rows = (f"{h}\t0\t1\tA\n{h}\t2\t3\n{h}\t4\t5\tof the \n" for h in listed[shard::SHARDS])
            path.write_text("".join(rows))
    print(f"{count} files of {FILE_BYTES:,} bytes of text; {len(hashes):,} sentences wanted")


def write_file(folder: Path, sentences: list[str], count: int, number: int) -> list[str]:
    from isal import igzip

    rng, size, lines = random.Random(number), 0, []
    while size < FILE_BYTES:
        text = " ".join(rng.choices(sentences, k=rng.randint(1, 3)))
        lines.append(f"{number:03}{len(lines):06} {text}")
        size += len(lines[-1].encode()) + 1
    texts = (lines[at : at + LINES_A_DOCUMENT] for at in range(0, len(lines), LINES_A_DOCUMENT))
    rest = {"timestamp": "2019-04-25T12:57:54Z", "url": "https://example.org/2019/04/a-page.html"}
    rows = [json.dumps({"text": "\n".join(text)} | rest, ensure_ascii=False) for text in texts]
    path = folder / f"c4/c4-train.{number:05}-of-{count:05}.json.gz"
    path.write_bytes(igzip.compress("\n".join([*rows, ""]).encode(), 2))
    return [md5(line) for line in rng.sample(lines, round(size * WANTED_A_BYTE))]


def plain_loop(shard: Path, corpus: Path, out: Path) -> None:
    with shard.open(encoding="utf-8") as rows:
        wanted = {row[:32] for row in rows}
    found = {}
    for path in sorted(corpus.glob("*train*.json.gz")):
        with gzip.open(path, "rb") as documents:
            for document in documents:
                for line in json.loads(document)["text"].split("\n"):
                    if (digest := hashlib.md5(line.encode()).hexdigest()) in wanted:
                        found[digest] = line
    out.write_bytes("".join(f"{key}\t{found[key]}\n" for key in sorted(found)).encode())


def runs(folder: Path) -> dict[str, list[object]]:
    """The commands that are measured."""
    edits, corpus, shard = folder / "edits", folder / "c4", min((folder / "edits").iterdir())
    jobs = {
        "one shard": ["c4-targets", shard, corpus, folder / "one.tsv"],
        "ten shards": ["c4-targets", edits, corpus, folder / "ten.tsv"],
        "ten times those": ["c4-targets", folder / "edits-x10", corpus, folder / "more.tsv"],
        "pairs, one shard": ["c4-pairs", folder / "one.tsv", shard, folder / "pairs.tsv"],
        "pairs, ten shards": ["c4-pairs", folder / "ten.tsv", edits, folder / "pairs.tsv"],
    }
    return {label: [sys.executable, "-m", "emendo", "data", *job] for label, job in jobs.items()}


def memory(options: argparse.Namespace) -> None:
    """The peak of the sum over a job's processes, with shared pages counted once (Linux)."""
    import psutil

    for label, command in runs(options.folder).items():
        job, total, largest = psutil.Popen(command), 0, 0
        while job.poll() is None:
            with suppress(psutil.Error):
                sizes = [one.memory_full_info() for one in [job, *job.children()]]
                total = max(total, sum(size.pss for size in sizes))
                largest = max(largest, *(size.rss for size in sizes))
            time.sleep(0.05)
        assert job.returncode == 0
        print(f"{label}: {total / 1e6:.0f} MB in all, {largest / 1e6:.0f} MB in one process")


def speed(options: argparse.Namespace) -> None:
    folder, corpus, took = options.folder, options.folder / "c4", []
    shards = sorted((folder / "edits").iterdir())
    for label, command in runs(folder).items():
        start, used = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run(command, check=True)
        took.append(time.perf_counter() - start)
        print(f"{label}: {took[-1]:.1f} s, {sum(os.times()[2:4]) - used:.1f} s of CPU")
    one, ten = took[:2]
    assert (folder / "more.tsv").read_bytes() == (folder / "ten.tsv").read_bytes()
    ours, times = (folder / "ten.tsv").read_bytes().splitlines(keepends=True), []
    for number, shard in enumerate(shards[: options.plain_shards]):
        start = time.perf_counter()
        plain_loop(shard, corpus, folder / "plain.tsv")
        times.append(time.perf_counter() - start)
        assert (folder / "plain.tsv").read_bytes() == b"".join(ours[number::SHARDS])
    each = sum(times) / len(times)
    print(f"plain loop, same output: {' '.join(f'{seconds:.1f}' for seconds in times)} s a shard")
    print(f"and {time.process_time() / len(times):.1f} s of CPU a shard")
    print(f"one shard {each / one:.1f}x; ten {SHARDS * each / ten:.1f}x, from {len(times)} timed")


def published(options: argparse.Namespace) -> None:
    """The README's three pairs, then real pairs through edits that are worked out from them."""
    from rapidfuzz.distance import Levenshtein

    data = options.data / "en/c4_200m"
    expected = (data / "sentence_pairs.tsv").read_text("utf-8").splitlines()
    printed = (data / "edits.tsv").read_text("utf-8")
    spaced = re.sub(r"(?m)(?<=[a-z])$", " ", printed)  # the README has lost spaces at line ends
    for name, edits in [("as printed", printed), ("with spaces at line ends", spaced)]:
        for ours, theirs in zip(rebuilt(expected, edits), expected, strict=True):
            same = Levenshtein.editops(ours, theirs)
            print(f"{name}: {f'same for {same[0].src_pos} characters' if same else 'same'}")
    lines = (data / "sample_pairs.tsv").read_bytes().decode().split("\n")[:-1]
    pairs = {md5(line.split("\t")[1]): line for line in lines}
    rows = []
    for key, pair in pairs.items():
        faulty, clean = pair.split("\t")
        changes = [one for one in Levenshtein.opcodes(clean, faulty) if one.tag != "equal"]
        for _, start, end, first, stop in changes or [("", 0, 0, 0, 0)]:
            offsets = [str(len(clean[:at].encode())) for at in (start, end)]
            rows.append("\t".join([key, *offsets, faulty[first:stop]]) + "\n")
    same = rebuilt(lines, "".join(rows)) == [pairs[key] for key in sorted(pairs)]
    print(f"{len(pairs):,} real pairs, {sum(not p.isascii() for p in pairs.values()):,} not ASCII")
    print("all the same" if same else "DIFFERENT")


def rebuilt(pairs: list[str], edits: str) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "edits").write_bytes(edits.encode())
        with gzip.open(folder / "c4-train.json.gz", "wt") as file:
            file.writelines(json.dumps({"text": pair.split("\t")[1]}) + "\n" for pair in pairs)
        for job in ("c4-targets edits . targets", "c4-pairs targets edits pairs"):
            subprocess.run([sys.executable, "-m", "emendo", "data", *job.split()], cwd=folder)
        return (folder / "pairs").read_bytes().decode().split("\n")[:-1]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    jobs = {job.__name__: job for job in (generate, speed, memory, published)}
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--data", type=Path, help="the folder with en/prose and en/c4_200m")
    parser.add_argument("--folder", type=Path, help="for the generated corpus")
    parser.add_argument("--megabytes", type=int, default=2048, help="of uncompressed text")
    parser.add_argument("--plain-shards", type=int, default=SHARDS, help="to time the loop on")
    options = parser.parse_args()
    jobs[options.job](options)
