import json
import subprocess
import sys

import pytest

PAIR = "I goed to the storr.\tI went to the store.\n"
TAIL = "|||REQUIRED|||-NONE-|||0"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            ["--style", "merrant"],
            [
                "S I goed to the storr.",
                f"A 2 6|||R:VERB:INFL|||went{TAIL}",
                f"A 14 19|||R:SPELL|||store{TAIL}",
                "",
            ],
        ),
        (
            ["--style", "merrant", "--format", "m2"],
            [
                "S I goed to the storr .",
                f"A 1 2|||R:VERB:INFL|||went{TAIL}",
                f"A 4 5|||R:SPELL|||store{TAIL}",
                "",
            ],
        ),
        (
            ["--format", "tagged"],
            [
                f"{tag}\tI went to the store.\tI goed to the storr."
                for tag in ("R:VERB:INFL", "R:SPELL")
            ],
        ),
    ],
)
def test_formats(command, options, expected):
    assert command("annotate", *options, stdin=PAIR).out.splitlines() == expected


def test_json_has_a_line_for_each_target(command):
    out = command(
        "annotate", "--format", "json", stdin="🎉 Yes I did.\t🎉 Yes, I did.\t🎉 Yes I did."
    ).out
    first, second = map(json.loads, out.splitlines())
    comma = {"start": 5, "end": 5, "original": "", "replacement": ",", "type": "M:PUNCT"}
    assert (first["edits"], second["edits"], second["annotator"]) == ([comma], [], 1)


@pytest.mark.parametrize(
    "text",
    [
        f"7\t{PAIR}",
        "Target\tSource\nI went to the store.\tI goed to the storr.\n",
        f"source\ttarget\n\n{PAIR}\n",
        f"\ufeffID\tSource\tRef 1\r\n1\t{PAIR[:-1]}\t\t\r\n",
    ],
)
def test_ids_headers_and_empty_cells_change_nothing(command, text):
    assert command("annotate", stdin=text) == command("annotate", stdin=PAIR)


def test_a_table_with_every_cell_quoted_is_unquoted(command):
    quoted = '"1"\t"He say ""hi""."\t"He says ""hi""."\n' * 3
    plain = 'He say "hi".\tHe says "hi".\n' * 3
    assert command("annotate", stdin=quoted) == command("annotate", stdin=plain)


def test_parallel_files_keep_blank_sources_and_invent_no_reference(command, tmp_path):
    texts = {
        "src": "\nIt is cat .\nHe go .\n",
        "a": "\nIt is a cat .\nHe goes .\n",
        "b": "\nIt is cat .\n\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    files = ["--src", tmp_path / "src", "--ref", tmp_path / "a", "--ref", tmp_path / "b"]
    outcome = command("annotate", "--tokenized", *files)
    assert [block.count("\nA ") for block in outcome.out.split("\n\n")] == [2, 2, 1, 0]
    assert "b:3: blank" in outcome.err


@pytest.mark.parametrize(
    ("options", "stdin", "mention"),
    [
        ([], f"{PAIR}no tab here\n", "<stdin>:2"),
        ([], "", "no sentences"),
        ([], f"1\t{PAIR}2\t{PAIR}{PAIR}", "<stdin>:3: expected an id"),
        ([], "1;He go.;He goes.\n", "save it with tabs"),
        ([], "1\tOnly a source.\n", "no corrections"),
        ([], PAIR + "a " * 5001 + "\tb\n", "<stdin>:2: 5,001 tokens"),
        (["--lang", "de", "--style", "errant"], PAIR, "merrant"),
        (["--level", "char"], PAIR, "Chinese"),
        (["--src", "-"], PAIR, "--ref"),
        (["--encoding", "nope"], PAIR, "nope"),
        (["--jobs", "0"], PAIR, "--jobs"),
        (["missing.tsv"], "", "missing.tsv"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input(command, options, stdin, mention):
    command("annotate", *options, stdin=stdin).assert_refused(mention)


@pytest.mark.parametrize(
    ("hidden", "advice"),
    [("spacy", "pip install '.[annotate]'"), ("en_core_web_sm", "spacy download")],
)
def test_what_is_missing_is_named_with_its_install_command(hidden, advice):
    script = f"import sys; sys.modules[{hidden!r}] = None; import emendo.__main__"
    done = subprocess.run(
        [sys.executable, "-c", script, "annotate"], input=PAIR, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert advice in done.stderr
