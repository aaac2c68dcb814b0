from emendo import Correction, Edit
from emendo.formats.diff import by_line
from emendo.formats.m2 import parse_blocks
from emendo.formats.output import by_sentence, findings, m2_block

CHINESE = Correction(
    "𠮷先生去银很。他他用 PyTorch！\r\n我很感兴",
    (Edit(5, 6, "行", "R:SPELL"), Edit(7, 8, "", "U:OTHER"), Edit(25, 25, "趣。", "M:OTHER")),
)


def test_chinese_m2_counts_characters():
    blocks = parse_blocks("".join(m2_block(one, False) for one in by_sentence(CHINESE)), "m2")
    assert [" ".join(block.tokens) for block in blocks] == [
        "𠮷 先 生 去 银 很 。",
        "他 他 用 P y T o r c h ！",
        "我 很 感 兴",
    ]
    edits = [(edit.start, edit.end, edit.replacement) for block in blocks for edit in block.edits]
    assert edits == [(5, 6, "行"), (0, 1, ""), (4, 4, "趣 。")]


def test_chinese_columns_count_characters():
    places = [finding.split(": ")[0] for finding in findings("a", by_line(CHINESE))]
    assert places == ["a:1:6", "a:1:8", "a:2:5"]
