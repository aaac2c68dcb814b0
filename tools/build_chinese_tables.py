"""Rebuild the table of sounds and shapes in `src/emendo/languages/chinese`.

Needs the `pypinyin` package and pycorrector's list of similar shapes:

    python tools/build_chinese_tables.py DATA/zh/confusion/same_stroke.txt
"""

import argparse
import gzip
from collections import defaultdict
from itertools import chain, permutations
from pathlib import Path

from pypinyin import Style, pinyin

from emendo.formats.chinese.confusion_lists import read_confusions
from emendo.languages.chinese.confusions import TABLE
from emendo.languages.chinese.writing import is_writable

READINGS = 3  # further ones are archaic
# Groups that differ by a stroke or a part, and that the list lacks in whole or in part.
SHAPES = """
己已巳 日曰目 人入八 休体 未末 土士 千干于 天夭夫 大太犬 木术本 白自 免兔 鸟乌 戊戌戍戎 刀刃 万方
毫亳豪 嗓噪 牲性 淮准 间问 丙内 金全 真直 亚业 皿血 冢家 载裁栽 冶治 茶荼 拨拔 析折拆 刺剌 崇祟
侍待恃 徒徙 辨辩辫 暑署 梁粱 幕慕暮墓 壁璧 竞竟 历厉 赢羸 菅管 炙灸 盲肓 汩汨 桨浆 贷货 市巿 母毋
今令 仓仑 候侯 味昧 眯咪 狼狠 拢扰 季李 体林 帅师 设没 合台 正止 贝见 兵乒 洒酒 哀衷衰 奖桨 持特
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", type=Path)
    alike = defaultdict(set)
    own = (pair for group in SHAPES.split() for pair in permutations(group, 2))
    for wrong, right in chain(read_confusions(parser.parse_args().shapes), own):
        if is_writable(wrong) and wrong != right:
            alike[right].add(wrong)
    rows = []
    for character in filter(is_writable, map(chr, range(0x4E00, 0xA000))):
        readings = pinyin(character, style=Style.NORMAL, heteronym=True)[0][:READINGS]
        rows.append(f"{character}\t{' '.join(readings)}\t{''.join(sorted(alike[character]))}\n")
    TABLE.write_bytes(gzip.compress("".join(rows).encode(), mtime=0))


if __name__ == "__main__":
    main()
