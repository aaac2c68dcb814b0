import pytest

LINES = ["The children were reading their books in the café, because it rained.", "", "Yes"] * 8
TEXT = "\n".join(LINES) + "\n"


@pytest.mark.parametrize("options", [[], ["--noise", "w-sub"], ["--tag", "M:DET"]])
def test_each_line_gives_a_seeded_pair(command, options):
    done = command("corrupt", *options, stdin=TEXT)
    faulty, clean = zip(*(row.split("\t") for row in done.out.splitlines()), strict=True)
    assert (done.status, done.err, list(clean)) == (0, "", LINES)
    assert faulty != clean
    assert command("corrupt", *options, stdin=TEXT.replace("\n", "\r\n").encode("utf-16")) == done
    assert command("corrupt", *options, "--seed", 1, stdin=TEXT).out != done.out


def test_no_lines_give_no_pairs(command):
    assert command("corrupt", "--tag", "DET") == (0, "", "")


def test_a_tab_does_not_add_a_column(command):
    done = command("corrupt", "--noise", "DEL", stdin="a\nb\tc\n")
    assert done.out == "a\ta\nb c\tb c\n"
    assert "<stdin>:2: tabs become spaces" in done.err


@pytest.mark.parametrize(
    "listed",
    ["$because\nbecuase\n", "wrong\tright\nbecuase\tbecause\n", "1\t2-9\tbecuase\tM\tbecause\n"],
)
def test_real_misspellings(command, tmp_path, listed):
    (path := tmp_path / "list").write_text(listed)
    done = command("corrupt", "--noise", "real", "--misspellings", path, stdin="Just because.")
    assert done.out == "Just becuase.\tJust because.\n"


@pytest.mark.parametrize(
    ("options", "mention"),
    [
        (["--noise", "loud"], "W-PER"),
        (["--noise", "real"], "--misspellings"),
        (["--noise", "DEL", "--rate", "2"], "from 0 to 1"),
        (["--noise", "DEL", "--lang", "zh"], "--tag SPELL"),
        (["--rate", "0.5"], "--noise"),
        (["--noise", "DEL", "--tag", "DET"], "not allowed"),
        (["--noise", "DEL", "--errors", "2"], "do not go with --noise"),
        (["--errors", "11"], "from 1 to 10"),
        (["--model", "nowhere"], "en-errors"),
        (["--tag", "ARTICLE"], "DET"),
        (["--tag", "M:SPELL"], "try R:SPELL"),
        (["--tags-like", "missing.m2"], "missing.m2"),
        (["--tags-like", __file__], "test_corrupt.py:1"),
    ],
)
def test_bad_use_is_one_line(command, options, mention):
    command("corrupt", *options, stdin=TEXT).assert_refused(mention)
