"""Rebuild the English lexicon and inflection table in `src/emendo/languages/english`.

Needs SCOWL's lists (Debian's `scowl`), the `lemminflect` package and clean prose to count:

    python tools/build_english_tables.py /usr/share/dict/scowl DATA/en/prose/*.txt.xz
"""

import argparse
import gzip
import lzma
import math
import re
from collections import Counter, defaultdict
from importlib.metadata import distribution
from pathlib import Path

TABLES = Path(__file__).parent.parent / "src/emendo/languages/english"
LIST_NAME = re.compile(
    r"(english|american|british|british_z|variant_1|british_variant_1)"
    r"-(words|upper|proper-names|abbreviations)\.(\d+)"
)
# SCOWL's sizes: up to 50 is a small dictionary, and 70 holds words that look like typing errors.
COMMON, USUAL, LARGE = 50, 60, 70
STEMS_OF_CONTRACTIONS = ("ca", "wo", "sha", "ai")


def count_words(paths: list[Path]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for path in paths:
        with lzma.open(path, "rt", encoding="utf-8") as prose:
            counts.update(re.findall(r"[^\W\d_]+", prose.read()))
    return counts


def read_words(scowl: Path, counts: Counter[str]) -> dict[str, tuple[int, str, str]]:
    """Each word, in lower case, with its frequency, kind and usual spelling."""
    listed: dict[str, tuple[int, bool]] = dict.fromkeys(STEMS_OF_CONTRACTIONS, (USUAL, False))
    for path in sorted(scowl.iterdir()):
        if (name := LIST_NAME.fullmatch(path.name)) and (size := int(name[3])) <= LARGE:
            for word in path.read_text("utf-8").split():
                if word.isalpha() and (size <= USUAL or counts[word] >= 2):
                    known_size, regional = listed.get(word, (size, False))
                    listed[word] = min(size, known_size), regional or name[1] != "english"
    words = {}
    for word in sorted(listed, key=lambda word: (word.islower(), counts[word], word)):
        size, regional = listed[word]
        count = sum(counts[form] for form in {word, word.lower(), word.capitalize()})
        frequency = max(round(math.log2(1 + count)), int(size <= COMMON and word.islower()))
        kind = "name" if not word.islower() else "regional" if regional else "word"
        words[word.lower()] = frequency, kind, word
    return words


def read_inflections(frequencies: dict[str, int]) -> list[list[str]]:
    table = distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz")
    rows = []
    for line in gzip.decompress(table.read_bytes()).decode().splitlines():
        lemma, part, *columns = line.split(",")
        if not lemma.islower() or not frequencies.get(lemma) or lemma == "be":
            continue
        options = [[form for form in cell.split("/") if form in frequencies] for cell in columns]
        if part == "noun":
            plurals = [form for form in options[0] if form != lemma]
            rows += [[lemma, form] for form in sorted(plurals, key=lambda f: -frequencies[f])]
        elif part == "verb" and len(options) == 4:
            past, participle, gerund, third = options
            forms = [third, past, participle or past, gerund]
            if all(forms):  # a second row holds the other spellings: travelled, learnt
                first, last = ([lemma, *(form[end] for form in forms)] for end in (0, -1))
                rows += [first] if first == last else [first, last]
    return sorted(rows, key=lambda row: -min(frequencies[row[0]], frequencies[row[1]]))


def write_table(name: str, lines: list[str]) -> None:
    (TABLES / f"{name}.tsv.gz").write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scowl", type=Path)
    parser.add_argument("prose", type=Path, nargs="+")
    arguments = parser.parse_args()
    words = read_words(arguments.scowl, count_words(arguments.prose))
    groups = defaultdict(list)
    for frequency, kind, word in sorted(words.values()):
        groups[frequency, kind].append(word)
    write_table("words", [f"{n}\t{kind}\t{' '.join(group)}" for (n, kind), group in groups.items()])
    frequencies = {word: entry[0] for word, entry in words.items() if entry[1] != "name"}
    write_table("inflections", ["\t".join(row) for row in read_inflections(frequencies)])


if __name__ == "__main__":
    main()
