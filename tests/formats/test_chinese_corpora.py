import json
import zipfile

import pytest

from emendo.errors import InputError
from emendo.formats.corpora import read_corpus

WRONG, RIGHT, FINE = (
    "今天我们大家都很高心。",
    "今天我们大家都很高兴。",
    "他明天上午要去图书馆看书。",
)
PAIRS = [(WRONG, RIGHT), (FINE, FINE)]
DOCS = "".join(
    f'<DOC>\n<TEXT id="{n}">\n{a}\n</TEXT>\n'
    f'<CORRECTION>\n{b}\n</CORRECTION>\n<ERROR type="S"></ERROR>\n</DOC>\n'
    for n, (a, b) in enumerate(PAIRS)
)
ESSAY = (
    f'<ESSAY title="信">\n<TEXT>\n<SENTENCE id="A-2">{FINE}</SENTENCE>\n'
    f'<SENTENCE id="A-1">{WRONG}</SENTENCE>\n</TEXT>\n'
    f'<MISTAKE id="A-1">\n<TYPE>Selection</TYPE>\n<CORRECTION>{RIGHT}</CORRECTION>\n</MISTAKE>\n'
    f'<MISTAKE id="A-2">\n<CORRECTION>{FINE}</CORRECTION>\n</MISTAKE>\n</ESSAY>\n'
)


def as_json(value, **options):
    return json.dumps(value, ensure_ascii=False, **options)


FILES = {
    "2016.txt": DOCS,
    "2021.xml": DOCS.removeprefix("<DOC>\n").replace("</DOC>", "</CJX>", 1),
    "2014.sgml": ESSAY,
    "dev.txt": f"1\t{WRONG}\t{RIGHT}\n2\t{FINE}\t没有错误\n3\t看不懂\t无法标注\n",
    "law.train": f"1\t{WRONG}\t{RIGHT}\n0\t{FINE}\t{FINE}\n",
    "pairs.tsv": f"source\ttarget\n{WRONG}\t{RIGHT}\n\n{FINE}\t{FINE}\n",
    "native.jsonl": "".join(as_json({"source": a, "target": b}) + "\n" for a, b in PAIRS),
    "wang.json": as_json([{"original_text": a, "correct_text": b} for a, b in PAIRS], indent=1),
    "gold.01": f"S 今天我们大家都很 高心 。\nA 1 2|||S|||高兴|||0\n\nS {FINE}\n",
}


def pairs_in(path, members="*"):
    return [(one.source, one.corrected) for one in read_corpus(path, "zh", members)]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gbk", "\n")]
)
def test_each_format_as_it_may_be_saved(tmp_path, name, encoding, end):
    (tmp_path / name).write_text(FILES[name], encoding, newline=end)
    assert pairs_in(tmp_path / name) == PAIRS


def test_a_character_cut_in_half_loses_only_its_sentence(tmp_path):
    broken = ESSAY.encode().replace("馆".encode(), "馆".encode()[:2], 1)
    (tmp_path / "B1.sgml").write_bytes(ESSAY.encode() * 100 + broken)
    assert pairs_in(tmp_path / "B1.sgml") == PAIRS * 100 + PAIRS[:1]


def test_members_of_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "16.zip", "w") as archive:
        archive.writestr("HSK.txt", DOCS)
        archive.writestr("TOCFL.txt", DOCS * 2)
    assert pairs_in(tmp_path / "16.zip", "HSK*") == PAIRS


def test_fcgec_reorders_before_it_edits(tmp_path):
    operations = [
        {
            "Switch": [0, 3, 4, 1, 2, 5, 6],
            "Modify": [{"pos": 3, "tag": "MOD_2+DEL_1", "label": ["玩", "住"]}],
        },
        {"Delete": [5], "Insert": [{"pos": 0, "tag": "INS_1", "label": "们"}]},
    ]
    records = {"a": {"sentence": "我吃饭在家了。", "operation": json.dumps(operations)}}
    (tmp_path / "f.json").write_text(json.dumps(records))
    assert [right for _, right in pairs_in(tmp_path / "f.json")] == [
        "我在家玩了。",
        "我们吃饭在家。",
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.jsonl", '{"source": "一", "target": "二"}\n{"source": "三"}\n', "a.jsonl:2: expected"),
        ("a.json", '[\n{"source": }]', "a.json:2: not JSON"),
        ("a.xml", "<DOC>\n<CORRECTION>好</CORRECTION>", "a.xml:2: this correction has no sentence"),
        ("a.sgml", "<html></html>", "expected CGED"),
        ("a.zip", "not an archive", "damaged"),
        ("a.src", "一\n二\n", "has 2 lines, but"),
    ],
)
def test_bad_input_names_its_place(tmp_path, name, text, cause):
    (tmp_path / "a.tgt").write_text("一\n", "utf-8")
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        pairs_in(tmp_path / name)
