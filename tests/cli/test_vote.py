import pytest


@pytest.fixture
def files(tmp_path):
    texts = [
        "He go home.\n\nIt is cat.\n",
        "He goes home.\n\nIt is cat.\n",
        "He goes home.\n\nIt is a cat.\n",
    ]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.txt").write_text(text)
    return ["--src", tmp_path / "0.txt", "--hyp", tmp_path / "1.txt", "--hyp", tmp_path / "2.txt"]


def test_each_line_gets_the_majority_s_edits(command, files):
    assert command("vote", *files) == (0, "He goes home.\n\nIt is cat.\n", "")


def test_min_votes(command, files):
    assert command("vote", *files, "--min-votes", 1).out == "He goes home.\n\nIt is a cat.\n"
    command("vote", *files, "--min-votes", 3).assert_refused("from 1 to 2")


def test_a_short_file_is_refused(command, files):
    command("vote", *files, "--hyp", "-", stdin="He goes home.\n").assert_refused("has 1", "has 3")
