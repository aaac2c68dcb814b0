"""Rebuild the table of sounds and shapes in `src/emendo/languages/chinese`.

Needs the `pypinyin` package and pycorrector's list of similar shapes:

    python tools/build_chinese_tables.py DATA/zh/confusion/same_stroke.txt
"""

import argparse
import gzip
from collections import defaultdict
from pathlib import Path

from pypinyin import Style, pinyin

from emendo.formats.chinese.confusion_lists import read_confusions
from emendo.languages.chinese.confusions import TABLE
from emendo.languages.chinese.writing import is_writable

READINGS = 3  # further ones are archaic


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", type=Path)
    alike = defaultdict(set)
    for wrong, right in read_confusions(parser.parse_args().shapes):
        if is_writable(wrong) and wrong != right:
            alike[right].add(wrong)
    rows = []
    for character in filter(is_writable, map(chr, range(0x4E00, 0xA000))):
        readings = pinyin(character, style=Style.NORMAL, heteronym=True)[0][:READINGS]
        rows.append(f"{character}\t{' '.join(readings)}\t{''.join(sorted(alike[character]))}\n")
    TABLE.write_bytes(gzip.compress("".join(rows).encode(), mtime=0))


if __name__ == "__main__":
    main()
