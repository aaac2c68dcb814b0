import functools
import hashlib
import http.server
import threading
from pathlib import Path

import pytest

from emendo.annotate.annotator import Annotator
from emendo.annotate.cherrant_costs import character_costs, is_misspelling
from emendo.annotate.output import as_m2
from emendo.errors import InputError, ModelError
from emendo.formats import cherrant_tables

TABLES = Path(__file__).with_name("tables")


@pytest.fixture(autouse=True)
def tables(monkeypatch):
    monkeypatch.setenv("EMENDO_CHERRANT_DATA", str(TABLES))


def edits(source, target, **options):
    block = Annotator("zh", **options).annotate(source, target).block()
    return "; ".join(f"{e.start} {e.end} {e.type} {e.replacement}".strip() for e in block.edits)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("我很喜欢他", "我喜欢她", "1 2 R; 4 5 S 她"),
        ("我我去", "我去", "0 1 R"),
        ("我不饭吃", "我没吃饭", "1 2 S 没; 2 4 W 吃 饭"),
        ("今天我很高心了啊", "今天我很高兴", "5 8 S 兴"),
        ("冬阴功对外国人", "外国人对冬阴功", "0 7 W 外 国 人 对 冬 阴 功"),
        ("去学校", "[缺失成分]去学校", "0 0 M [缺失成分]"),
        ("好。他来", "好他来。", "1 4 W 他 来 。"),
        ("去 学校", "去学\u3000校", "-1 -1 noop"),
        ("去学校", "没有错误", "-1 -1 noop"),
        ("去学校", "无法标注", "-1 -1 NA"),
        ("去學校", "去學校", "1 2 S 学"),
        ("去学校", "", "0 3 R"),
    ],
)
def test_characters(source, target, expected):
    assert edits(source, target) == expected


def test_traditional_characters_can_be_kept():
    assert edits("去學校", "去學校", simplified=False) == "-1 -1 noop"


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("我 再 学校 学习 。", "我 在 学校 学习 。", "1 2 S:SPELL 在"),
        ("我 喜欢 。", "我 喜欢 音乐 。", "2 2 M:NOUN 音乐"),
        ("我 非常 喜欢 音乐 。", "我 喜欢 音乐 。", "1 2 R:ADV"),
        ("我 买 了 三 个 书 。", "我 买 了 三 本 书 。", "4 5 S:QUAN 本"),
        ("去 学校 。", "[缺失成分] 去 学校 。", "0 0 M:MC [缺失成分]"),
        ("我 学校 去 。", "我 去 学校 。", "1 3 W 去 学校"),
        ("我 来 。", "我 明天 一定 来 。", "1 1 M:OTHER 明天 一定"),
        ("外国人 很 多 。", "外国 人 很 多 ！", "3 4 S:PUNCT ！"),
    ],
)
def test_words(source, target, expected):
    assert edits(source, target, level="word", tokenized=True) == expected


def test_raw_text_is_segmented_for_the_word_level():
    assert edits("我喜欢。", "[缺失成分]我喜欢音乐。", level="word") == (
        "0 0 M:MC [缺失成分]; 2 2 M:NOUN 音乐"
    )


def test_each_cheapest_alignment_is_written_under_its_own_heading():
    text = as_m2(Annotator("zh").annotate("好，他来", "好他来，", "好，他来"), "cherrant")
    assert text.replace("|||REQUIRED|||-NONE-", "").splitlines() == [
        "S 好 ， 他 来",
        "T0-A0 好 他 来 ，",
        "A 1 4|||W|||他 来 ，|||0",
        "T0-A1 好 他 来 ，",
        "A 1 2|||R|||-NONE-|||0",
        "A 4 4|||M|||，|||0",
        "T1 没有错误",
        "A -1 -1|||noop|||-NONE-|||1",
        "",
    ]


def test_too_many_alignments_fall_back_on_the_first():
    source, target = (
        "".join(f"{part}{chr(0x4E10 + n)}{n}" for n in range(20)) for part in ("，他来", "他来，")
    )
    [result] = Annotator("zh", simplified=False).annotate(source, target).targets
    assert result.approximate
    assert [change.type for change in result.alignments[0]] == ["W"] * 20


@pytest.mark.parametrize(
    ("pair", "cost"),
    [
        ("的地", 0.25),
        ("在再", 0.9166666666666666),
        ("，、", 1.1666666666666665),
        ("ab", 1.4166666666666665),
        ("，。", 1.6656666666666666),
        ("兴心", 0.9166666666666666),
        ("他高", (4 / 6 + 0.5) + 0.25),
    ],
)
def test_substitution_costs(pair, cost):
    assert character_costs(pair)(pair[0], pair[1]).item() == cost


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("在", "再", True),
        ("未", "末", True),
        ("喜欢", "欢喜", True),
        ("他", "我", False),
        ("在", "再见", False),
    ],
)
def test_the_spelling_test(old, new, expected):
    assert is_misspelling(old, new) == expected


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Serve the test tables in place of MuCGEC's repository, with an empty cache."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=TABLES)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(cherrant_tables, "ADDRESS", f"http://127.0.0.1:{running.server_port}")
        monkeypatch.delenv("EMENDO_CHERRANT_DATA")
        monkeypatch.setenv("EMENDO_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "*")
        yield
        running.shutdown()


def test_tables_are_fetched_and_a_damaged_one_is_replaced(server, monkeypatch, tmp_path):
    for name in cherrant_tables.SHA256:
        digest = hashlib.sha256((TABLES / name).read_bytes()).hexdigest()
        monkeypatch.setitem(cherrant_tables.SHA256, name, digest)
    (tmp_path / "cherrant").mkdir()
    (tmp_path / "cherrant/cilin.txt").write_text("<html>")
    assert cherrant_tables.tables().thesaurus["他"] == "Aa01A01="


def test_a_download_with_the_wrong_digest_is_not_kept(server, tmp_path):
    with pytest.raises(ModelError, match=r"wrong SHA-256.*EMENDO_CHERRANT_DATA"):
        cherrant_tables.tables()
    assert not list(tmp_path.rglob("*.txt"))


def test_a_failed_download_says_what_to_do(server, monkeypatch):
    monkeypatch.setattr(cherrant_tables, "ADDRESS", f"{cherrant_tables.ADDRESS}/gone")
    with pytest.raises(ModelError, match=r"cannot fetch cilin.*404.*EMENDO_CHERRANT_DATA"):
        cherrant_tables.tables()


def test_a_named_folder_must_hold_the_tables(monkeypatch, tmp_path):
    assert cherrant_tables.tables().version.startswith("custom-")
    monkeypatch.setenv("EMENDO_CHERRANT_DATA", str(tmp_path))
    with pytest.raises(InputError, match="has no cilin"):
        cherrant_tables.tables()
