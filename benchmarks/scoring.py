"""Measure the scorers: their figures on public data, their Chinese word level, and their speed."""

import argparse
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import accumulate
from pathlib import Path

from emendo.annotate.annotator import Annotator
from emendo.formats.m2 import Block, read_blocks
from emendo.formats.parallel import load
from emendo.languages.chinese.words import segment
from emendo.score.scoring import score, score_many
from emendo.vote.outputs import vote_outputs

BIN = Path(sys.executable).parent


def run(*command: object) -> str:
    return subprocess.run([*map(str, command)], capture_output=True, text=True, check=True).stdout


def figures(options: argparse.Namespace, scratch: Path) -> None:
    """ERRANT's own commands beside ours on CoNLL-2014, then M2 for each system and their vote."""
    conll = options.data / "en/conll2014"
    source, gold = conll / "source.txt", conll / "official-2014.combined.m2"
    systems = sorted(path for path in conll.glob("systems/*") if path.stem != "ens_m7")
    theirs = scratch / "errant.m2"
    for path, ours in zip(systems, score_many("errant", systems, [gold]), strict=True):
        run(BIN / "errant_parallel", "-orig", source, "-cor", path, "-out", theirs)
        edits = run(BIN / "emendo", "annotate", "--tokenized", "--src", source, "--ref", path)
        counts = run(BIN / "errant_compare", "-hyp", theirs, "-ref", gold).split()[-7:-4]
        print(f"{path.stem}: same edits {edits == theirs.read_text()}; {counts}; {ours.counts}")
    voted = [correction.corrected for correction in vote_outputs(source, systems).corrections]
    for result in score_many("m2", [*systems, conll / "systems/ens_m7.txt", voted], [gold]):
        print(f"M2 {result.value:.4f} {Path(result.hypothesis).stem}")


def words(options: argparse.Namespace, scratch: Path) -> None:
    """Our word-level edits against ChERRANT's, and PKUSEG's effect on NLPCC18's M2 score."""
    chinese = options.data / "zh"
    demos = [chinese / f"cherrant/demo.{side}.m2.word" for side in ("hyp", "ref")]
    for path in [*demos, chinese / "nlpcc18/nlpcc2018_official.ref.m2.word"]:
        for tokenized in (False, True):
            counts = agreement(path, tokenized)
            print(path.name, "LTP's words" if tokenized else "raw text", dict(counts))
    gold = chinese / "nlpcc18/gold.01"
    right = [row.targets[0] for row in load(gold, "").rows]
    raw = [text.replace(" ", "") for text in right]
    alone = [" ".join(segment(text)) for text in raw]
    for name, texts in [("gold words", right), ("ours", raw), ("PKUSEG alone", alone)]:
        print(f"M2 of the gold corrections, {name}: {score('m2', texts, [gold]).value:.4f}")


def agreement(path: Path, tokenized: bool) -> Counter[str]:
    """Annotate the sentences of one of ChERRANT's files again, and compare the edits."""
    requests = [
        (re.findall("^S (.*)", block, re.M)[0], re.findall(r"^T\d+(?:-A0)? (.*)", block, re.M))
        for block in path.read_text("utf-8").strip().split("\n\n")
    ]
    annotator = Annotator("zh", level="word", tokenized=tokenized, simplified=False)
    counts: Counter[str] = Counter()
    for block, annotation in zip(read_blocks(path), annotator.annotate_many(requests), strict=True):
        theirs, ours = by_character(block), by_character(annotation.block())
        shared = theirs.keys() & ours.keys()
        same_type = sum(theirs[key] == ours[key] for key in shared)
        counts.update(
            theirs=len(theirs), ours=len(ours), same_edit=len(shared), same_type=same_type
        )
    return counts


def by_character(block: Block) -> dict[tuple[int, int, int, str], str]:
    at = [0, *accumulate(map(len, block.tokens))]
    return {
        (edit.annotator, at[edit.start], at[edit.end], edit.replacement.replace(" ", "")): edit.type
        for edit in block.edits
        if edit.start >= 0
    }


def speed(options: argparse.Namespace, scratch: Path) -> None:
    """Whole processes, from plain text to the score, with ERRANT's commands as the yardstick."""
    conll, mucgec = options.data / "en/conll2014", options.data / "zh/mucgec"
    jobs = {
        "m2": (conll / "systems/T5-11B.txt", conll / "official-2014.combined.m2"),
        "cherrant": (mucgec / "example_pred_dev.txt", mucgec / "MuCGEC_dev.txt"),
    }
    commands = {}
    if options.bea:  # the gold corrections stand in for a system's output
        source, hypothesis, edits = (scratch / name for name in ("src.txt", "hyp.txt", "hyp.m2"))
        rows = load(options.bea, "").rows
        source.write_text("".join(f"{row.source}\n" for row in rows), "utf-8")
        hypothesis.write_text("".join(f"{row.targets[0]}\n" for row in rows), "utf-8")
        jobs["errant"] = hypothesis, options.bea
        commands["ERRANT's commands"] = [
            [BIN / "errant_parallel", "-orig", source, "-cor", hypothesis, "-out", edits],
            [BIN / "errant_compare", "-hyp", edits, "-ref", options.bea],
        ]
    for metric, (hyp, ref) in jobs.items():
        command = [BIN / "emendo", "score", metric, "--hyp", hyp, "--ref", ref]
        commands[metric] = [command + shlex.split(options.extra)]
    for name, steps in commands.items():
        times = []
        for _ in range(options.runs):
            start = time.perf_counter()
            for step in steps:
                run(*step)
            times.append(time.perf_counter() - start)
        print(f"{name}: {statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f})")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (figures, words, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--bea", type=Path, help="BEA-2019 dev in M2, to time ERRANT on")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--extra", default="", help="more options for emendo score")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        parts[arguments.part](arguments, Path(folder))
