import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo.annotate.character_tags import in_steps, tag_characters
from emendo.text.edit import Correction


def shown(source, target):
    words, tags = tag_characters(Correction.between(source, target))
    marks = {"KEEP": "", "DELETE": "-", "REPLACE": ">", "SPELL": "~", "SWAP": "→", "MERGE": "←"}
    return "".join(
        (f"[{tag.insertion}]" if tag.insertion else "")
        + word
        + (marks[tag.operations[0].name] if tag.operations else "?" * bool(word))
        + (tag.replacement or "")
        for word, tag in zip([*(word.text for word in words), ""], tags, strict=True)
    )


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("他在见了", "他再见了", "他在~再见了"),
        ("對我們說", "給我們說", "对>给我们说"),
        ("的去图书书馆了", "去图书馆", "的-去图书书-馆了-"),
        ("我吃饭在学校。", "我在学校吃饭。", "我吃→饭→在←学←校←。"),
        ("他很好。", "他身体很好。", "他[身]很好。"),
        ("他很好", "他很好。", "他很好"),
        ("有3个", "有4个", "有3?个"),
    ],
)
def test_tags(source, target, expected):
    assert shown(source, target) == expected


@given(*[st.text("我你的了在家，", max_size=12)] * 2)
def test_steps_rebuild_the_target(source, target):
    assert in_steps(Correction.between(source, target)).corrected == target
