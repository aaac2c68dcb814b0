import json
import signal
import sys
from functools import partial

import pexpect
import pytest

from emendo import Correction, Edit
from emendo.cli.review import Reviewer

TEXT = "We {} it.\nShe is a {} girl.\nThey are {} now.\n"
WRONG, RIGHT = ("recieved", "beautifull", "diffrent"), ("received", "beautiful", "different")


@pytest.fixture
def essay(tmp_path):
    path = tmp_path / "essay.txt"
    path.write_text(TEXT.format(*WRONG))
    return path


@pytest.mark.parametrize("options", [[], ["--lines"]])
@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ("y\nn\nYES\n", (RIGHT[0], WRONG[1], RIGHT[2])),
        ("n\r\na\r\n", (WRONG[0], *RIGHT[1:])),
        ("u\ny\nu\nn\ny\nq\n", (WRONG[0], RIGHT[1], WRONG[2])),
        ("\nwhat\n9\ne\n\ne\ngot\n", ("got", *WRONG[1:])),
    ],
)
def test_only_accepted_edits_are_made(command, essay, answers, words, options):
    outcome = command("correct", "--interactive", essay, *options, stdin=answers)
    assert outcome[:2] == (0, TEXT.format(*words))
    assert f"{essay}:2:10 (2 of 3)" in outcome.err


def test_quitting_saves_this_file_and_spares_the_next(command, essay):
    other = essay.with_name("other.txt")
    other.write_text(TEXT.format(*WRONG))
    assert command("correct", "--interactive", "--in-place", essay.parent, stdin="y\nq\n").out == ""
    assert essay.read_text() == TEXT.format(RIGHT[0], *WRONG[1:])
    assert other.read_text() == TEXT.format(*WRONG)
    out = command("correct", "--interactive", "--format", "json", other, stdin="n\ny\nn\n").out
    assert [edit["replacement"] for edit in json.loads(out)["edits"]] == [RIGHT[1]]
    command("correct", "--interactive", stdin="Text.").assert_refused("standard input")


def test_alternatives_and_typed_words_keep_their_spaces(monkeypatch, capsys):
    edits = (Edit(0, 0, "a ", alternatives=("the ",)), Edit(4, 4, "to "), Edit(8, 8, "趣"))
    monkeypatch.setattr(
        sys.stdin, "readline", iter(["1\n", "e\n", "and\n", "e\n", "致\n"]).__next__
    )
    chosen = Reviewer().review("a", [Correction("cat go感兴\x1b[2J", edits)])
    assert [edit.replacement for edit in chosen] == ["the ", "and ", "致"]
    assert "\x1b[2J" not in capsys.readouterr().err


def test_in_a_real_terminal(corrector, essay, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    arguments = ["-m", "emendo", "correct", "--interactive", "--in-place", str(essay)]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # background jobs ignore it
    options = {"encoding": "utf-8", "timeout": 60, "preexec_fn": heed_ctrl_c}
    for last_key, status, words in [
        ("\x03", 130, WRONG),
        ("y\r", 0, (RIGHT[0], WRONG[1], RIGHT[2])),
    ]:
        with pexpect.spawn(sys.executable, arguments, **options) as terminal:
            for word, keys in zip(RIGHT, ["y\r", "n\r", last_key], strict=True):
                terminal.expect_exact(f"\x1b[1;32m{word}")
                terminal.expect_exact("Accept?")
                terminal.send(keys)
            assert "Traceback" not in terminal.read()
        assert (terminal.exitstatus, essay.read_text()) == (status, TEXT.format(*words))
