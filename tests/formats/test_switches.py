import pytest

from emendo.formats.layouts import find_passages

CASES = [
    ("One.\n\n<off>\nTwo.\n\nThree.\n<on>\n\nFour.", "One. Four."),
    ("One.\n\n<OFF>\n\nTwo.", "One."),
    ("One is here.\nTwo is here. <ignore>\nThree is here.", "One is here. Three is here."),
    ("One.\n\n<ignore>\n\nTwo is here.\nThree is here.", "One. Three is here."),
    ("It is one. It goes on\nto this line. <ignore: a quotation>\n\nTwo.", "It is one. Two."),
    (
        "第一句，写完了。\n第二句，写完了。<ignore>\n第三句，写完了。",
        "第一句，写完了。 第三句，写完了。",
    ),
    ("One.\n\n<\xa0off>\nTwo.", "One."),
    ("<on>\nOne. <offer>", "One."),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", ["text", "markdown", "latex"])
@pytest.mark.parametrize(("text", "expected"), CASES)
def test_comments_switch_checking_off(text, expected, layout, line_end):
    opener, closer = ("% emendo: ", "") if layout == "latex" else ("<!-- emendo: ", " -->")
    text = text.replace(">", closer).replace("<", opener).replace("\n", line_end)
    assert " ".join(one.text for one in find_passages(text, layout)).split() == expected.split()


@pytest.mark.parametrize(
    ("layout", "shown"),
    [
        ("markdown", "```\n<!-- emendo: off -->\n```"),
        ("markdown", "`<!-- emendo: off -->`"),
        ("latex", "\\begin{verbatim}\n% emendo: off\n\\end{verbatim}"),
    ],
)
def test_a_comment_shown_as_code_switches_nothing(corrector, layout, shown):
    corrected = corrector.correct(f"{shown}\n\nWe recieved it.", layout=layout).corrected
    assert corrected == f"{shown}\n\nWe received it."


def test_edits_keep_their_place_beside_an_ignored_line(corrector):
    text = "We recieved it.\nWe recieved it. <!-- emendo: ignore -->\n🎉 We *recieved* it."
    edits = corrector.correct(text).edits
    assert [edit.start for edit in edits] == [3, text.rindex("recieved")]
