"""Measure `emendo corrupt` with `emendo annotate`.

python benchmarks/corrupting.py DATA [LANG...]

Chinese needs ChERRANT's tables: see EMENDO_CHERRANT_DATA in docs/annotating.md.
"""

import contextlib
import io
import lzma
import random
import sys
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from emendo.cli.main import main
from emendo.formats.m2 import parse_blocks, read_m2
from emendo.languages.writing import CHINESE, ENGLISH
from emendo.synthesize.mixes import count_types, read_types
from emendo.synthesize.modelled import ModelMaker
from emendo.synthesize.typed import Request, RuleMaker, category

SHARED = "PUNCT DET ADP VERB:TENSE VERB ORTH NOUN NOUN:NUM SPELL VERB:SVA"
TYPES = {"en": SHARED.replace("ADP", "PREP"), "zh": "M R S W"}
SAMPLES = {
    "en": "en/wi/B.dev.gold.bea19.m2",
    "zh": "zh/mucgec/MuCGEC_dev.cherrant.m2",
    "de": "de/falko-merlin/fm-dev.m2",
    "ru": "ru/gera/GERA.dev.m2",
}
NEWS = {"ru": "ru/prose/newstest2021.ru-en.src.ru"}


def sentences(data: Path, lang: str) -> list[str]:
    """Wikipedia for English and Chinese, and news for the others."""
    if lang in ("en", "zh"):
        find = (ENGLISH if lang == "en" else CHINESE).find_sentences
        with lzma.open(data / lang / "prose/wikipedia.txt.xz", "rt", encoding="utf-8") as file:
            lines = [line[a:b] for line in islice(file, 3000) for a, b in find(line.rstrip())]
    else:
        lines = (data / NEWS.get(lang, f"{lang}/ntrex-news.txt")).read_text("utf-8").splitlines()
    return random.Random(0).sample([line for line in lines if line.strip()], 500)


def emendo(*arguments: object, given: str) -> str:
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as out:
        (path := Path(folder, "given")).write_text(given, "utf-8")
        if main([*map(str, arguments), str(path), "--jobs", "1"]):
            sys.exit(2)
    return out.getvalue()


def measure(lang: str, lines: list[str], *options: object) -> tuple[list[Counter[str]], str]:
    """The types in each sentence that was changed, and how many were, how fast."""
    began = time.process_time()
    pairs = emendo("corrupt", "--lang", lang, *options, given="\n".join(lines)).splitlines()
    speed = len(lines) / (time.process_time() - began)
    changed = "\n".join(pair for pair in pairs if len(set(pair.split("\t"))) == 2)
    annotate = ["annotate", "--lang", lang, "--format", "m2", "--keep-traditional"]
    blocks = parse_blocks(emendo(*annotate, given=changed), "") if changed else []
    summary = f"{len(blocks) / len(lines):4.0%} of {len(lines)} corrupted, {speed:5.0f} a second"
    return [count_types([block]) for block in blocks], summary


def distance(one: Counter[str], other: Counter[str]) -> float:
    return sum(abs(one[n] / one.total() - other[n] / other.total()) for n in one | other) / 2


def likeness(data: Path) -> None:
    """Given a learner's corrected sentence and their one error's type, is that error made again?"""
    pairs = [pair for path in sorted(data.glob("en/wi/*.dev.*.m2")) for pair in read_m2(path)]
    makers = {"model": ModelMaker("en-errors", tokenized=True), "rules": RuleMaker("en", True)}
    known = makers["rules"].types
    pairs = [one for one in pairs if len(one.edits) == 1 and one.edits[0].type in known]
    for name, maker in makers.items():
        rng = random.Random(0)
        made = maker.make([Request(p.corrected.strip(), p.edits[0].type, rng) for p in pairs])
        same = sum(bool(m) and m.source == p.source for m, p in zip(made, pairs, strict=True))
        print(f"en {name}: {same} of {len(pairs)} learners' errors made exactly", flush=True)


def report(data: Path, lang: str) -> None:
    lines = sentences(data, lang)
    measure(lang, lines[:5], "--tag", "SPELL")  # loads the pipeline
    for name in TYPES.get(lang, SHARED).split():
        for options in [[], ["--unchecked"]][: 1 + (lang == "en")]:
            found, summary = measure(
                lang, lines[: 200 if lang == "en" else 100], "--tag", name, *options
            )
            pure = sum({*map(category, types)} == {name} for types in found) / max(len(found), 1)
            print(
                f"{lang} {name:10} {summary}, {pure:4.0%} with that type alone",
                *options,
                flush=True,
            )
    found, summary = measure(lang, lines[: 300 if lang == "en" else 100])
    mix = Counter(category(name) for types in found for name in types.elements())
    shares = ", ".join(f"{name} {n / mix.total():.0%}" for name, n in mix.most_common(8))
    print(f"{lang} no option  {summary}, {mix.total() / len(found):.1f} edits in each: {shares}")
    if lang in SAMPLES:
        path = data / SAMPLES[lang]
        sample = read_types(path, lang, RuleMaker(lang).types)
        for options in [[], ["--unchecked"]][: 1 + (lang == "en")]:
            found, summary = measure(lang, lines, "--tags-like", path, *options)
            apart = distance(sum(found, Counter()), sample)
            print(f"{lang} --tags-like {summary}, total variation distance {apart:.3f}", *options)
    if lang == "en":
        likeness(data)


if __name__ == "__main__":
    for code in sys.argv[2:] or ["en", "zh", "de", "es", "ro", "ru"]:
        report(Path(sys.argv[1]), code)
