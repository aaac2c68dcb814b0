"""What users of other Chinese correctors have reported, with the shipped model and defaults."""

import json
import zipfile

import pytest

import emendo

MISSED = pytest.mark.xfail(reason="listed in the model's card")
FIXED = [
    ("我明天去银很取钱。", "我明天去银行取钱。"),
    ("我买了 3 本书，非常高心。", "我买了 3 本书，非常高兴。"),
    ("我用 PyTorch 训连了一个 BERT 模型。", "我用 PyTorch 训练了一个 BERT 模型。"),
    pytest.param("我们明天去图书书馆。", "我们明天去图书馆。", marks=MISSED),
    pytest.param("我对音乐很感兴。", "我对音乐很感兴趣。", marks=MISSED),
    ("我們明天去銀很取錢，非常高心。", "我們明天去銀行取錢，非常高興。"),
    (
        "We recieved it. 我明天去银很取钱。They has a dog.",
        "We received it. 我明天去银行取钱。They have a dog.",
    ),
]


@pytest.mark.parametrize(("text", "expected"), FIXED)
def test_is_fixed(text, expected):
    assert emendo.correct(text).corrected == expected


@pytest.mark.parametrize(
    "text", ["李坐明和王在兴参加了会议。", "私は毎日学校へ行きます。", "第一章 总则"]
)
def test_is_unchanged(text):
    assert emendo.correct(text).edits == ()


def test_a_rare_character_keeps_the_offsets_right():
    (edit,) = emendo.correct("他问：“𠮷先生来吗……”我很高心。").edits
    assert (edit.start, edit.end, edit.replacement, edit.type) == (15, 16, "兴", "R:SPELL")
    assert edit.message == "疑似错别字：请把“心”改为“兴”。"


def test_a_whole_word_is_added_or_nothing():
    result = emendo.correct("学校开展了向先进人物学习。")
    assert "".join(edit.replacement for edit in result.edits) in ("", "活动", "的活动")
    assert not any(edit.original for edit in result.edits)


def test_the_keep_list():
    result = emendo.correct("我在衣见钟情买了衣服，很高心。", keep=["衣见钟情"])
    assert result.corrected == "我在衣见钟情买了衣服，很高兴。"


def test_one_language_can_be_named():
    text = "We recieved it.\n\n我明天去银很取钱。"
    assert emendo.correct(text, lang="en").corrected == text.replace("ieved", "eived")
    assert emendo.correct(text, lang="zh").corrected == text.replace("很", "行")


def test_the_end_of_a_long_sentence_is_seen():
    text = "我喜欢看书，也喜欢听音乐，" * 40 + "明天我要去银很取钱。"
    assert emendo.correct(text).corrected.endswith("去银行取钱。")


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("我明天去银很取钱。\r\n", ("utf-8", "utf-8-sig", "utf-16", "gb18030")),
        ("我們明天去銀很取錢。\r\n", ("utf-8", "gb18030", "big5")),
    ],
)
def test_every_encoding_gives_the_same_and_is_kept(command, tmp_path, text, encodings):
    for encoding in encodings:
        (tmp_path / "a.txt").write_bytes(text.encode(encoding))
        assert command("correct", "--in-place", tmp_path / "a.txt").status == 0
        assert (tmp_path / "a.txt").read_bytes() == text.replace("很", "行").encode(encoding)


def test_latex_and_detection(command):
    text = r"我明天\emph{去银很}取钱，见\cite{高心}。"
    assert command("correct", "--latex", stdin=text).out == text.replace("银很", "银行")
    (line,) = command("detect", "--format", "json", stdin="我明天去银很取钱。").out.splitlines()
    assert [one["text"] for one in json.loads(line)["tokens"] if one["wrong"]] == ["很"]


def test_a_leaderboard_submission(command, tmp_path):
    test, out = tmp_path / "test.txt", tmp_path / "ours.zip"
    test.write_text("7\t我明天去银很取钱。\r\n\r\n8\t今天天气很好。\r\n", "utf-8-sig")
    assert command("submit", test, "--out", out).status == 0
    with zipfile.ZipFile(out) as archive:
        assert archive.read("MuCGEC_test.txt").decode() == (
            "7\t我明天去银很取钱。\t我明天去银行取钱。\n8\t今天天气很好。\t今天天气很好。\n"
        )
    test.write_text("我明天去银很取钱。\n", "utf-8")
    command("submit", test, "--out", out).assert_refused("test.txt:1", "an id")
