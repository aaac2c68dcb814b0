import pytest

from emendo.formats.markdown import find_passages
from emendo.languages.english.sentences import find_sentences


def prose(text, markdown=True):
    return [passage.text.replace("\ufffc", "§") for passage in find_passages(text, markdown)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Title\nOne *two* [three](u).", ["Title", "One two three."]),
        ("Title\n=====\n\nText.", ["Title", "Text."]),
        ("é\n\n```py\ncode here\n```\n\né `x` é", ["é", "é § é"]),
        ("---\ntitle: He go\n---\nText.", ["Text."]),
        ("\ufeff+++\r\ntitle = 'He go'\r\n+++\r\nText.", ["Text."]),
        ("---\nSome prose.\n\n---\nText.", ["Some prose.", "Text."]),
        ("- one\n- two and\n  more words.\n  1. three", ["one", "two and\nmore words.", "three"]),
        ("• one thing\n• another thing.", ["one thing", "another thing."]),
        ("| a | b |\n|---|---|\n| c d | e |", ["a", "b", "c d", "e"]),
        ("> Quoted line\n> goes on\nMy reply.", ["My reply."]),
        ("Text.\n\n    code = 1\n", ["Text."]),
        ("<div>\nHe go\n</div>\n\nUse <code>teh</code> now.", ["Use § now."]),
        ("See [teh] and ![teh](u).\n\n[teh]: u", ["See § and §."]),
        ("See (a.org/teh_x), me@a.org, C:\\teh or ~/teh.", ["See (§), §, § or §."]),
        ("Call snake_case or run() with --teh.", ["Call § or § with §."]),
        ("Tea and/or milk costs $5 or $6.", ["Tea and/or milk costs $5 or $6."]),
        ("A note[^1] and $teh$.\n\n[^1]: It is.", ["A note and §.", "It is."]),
        ("Dear Dr. Wu,\nthank you.\nBest regards,\nSam", ["thank you.", "Sam"]),
        ("My Holiday\nThe trip was long.", ["My Holiday", "The trip was long."]),
        ("The list of\ritems is\rlong.", ["The list of\nitems is\nlong."]),
        ("We flew to visit\nLondon in May.", ["We flew to visit\nLondon in May."]),
        ("milk\neggs\nbread", ["milk", "eggs", "bread"]),
        ("He likes tea\nShe likes milk", ["He likes tea", "She likes milk"]),
    ],
)
def test_finds_the_prose(text, expected):
    assert prose(text) == expected


def test_an_indented_paragraph_of_plain_text_is_prose():
    text = "\tHe go home.\n\n    x = go(home)\n\n    She go\n    home too.\n"
    assert [one.split() for one in prose(text, markdown=False)] == [
        ["He", "go", "home."],
        ["She", "go", "home", "too."],
    ]


def test_a_citation_is_one_sentence():
    text = "As Li et al. (2019, p. 4) show in Fig. 3, p < .05 [12]."
    assert [len(list(find_sentences(one))) for one in prose(text)] == [1]
