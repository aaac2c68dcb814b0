from pathlib import Path

import pytest

from emendo.vote.outputs import vote_outputs


@pytest.fixture(autouse=True)
def tables(monkeypatch):
    monkeypatch.setenv("EMENDO_CHERRANT_DATA", str(Path(__file__).parents[1] / "annotate/tables"))


@pytest.mark.parametrize(
    ("source", "outputs", "expected"),
    [
        (
            "He go to  scool, yes.",
            ["He goes to  scool, yes.", "He went to  school, yes.", "He goes to  school, no. "],
            "He goes to  school, yes.",
        ),
        ("  I saw cat .", ["I saw a cat .", "I saw a cat !", ""], "  I saw a cat ."),
        ("", ["", "", "Hello"], ""),
        ("我很高心了", ["我很高兴了", "我 很 高 兴 了", "我很高心"], "我很高兴了"),
        ("我們用 PyTorch 學", ["我們用 PyTorch 學習"] * 2 + ["没有错误"], "我們用 PyTorch 學習"),
        # A misspelling or a reordering needs one vote less, unless too many see nothing wrong.
        ("我再学校吃饭", ["我在学校吃饭", "我再学校吃饭了", "我再学校吃饭"], "我在学校吃饭"),
        ("我在学校饭吃", ["我在学校吃饭", "他在学校饭吃", "我在学校饭吃"], "我在学校吃饭"),
        ("我再学校吃饭", ["我在学校吃饭", "我再学校吃饭", "我再学校吃饭"], "我再学校吃饭"),
    ],
)
def test_votes(source, outputs, expected):
    election = vote_outputs([source], [[text] for text in outputs])
    assert [correction.corrected for correction in election.corrections] == [expected]
