import json
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emendo.data.reading import read_corpus
from emendo.data.writing import corpus_writer
from emendo.formats.examples import Example

TSV = 'He go home.\tHe goes home.\tHe went home.\n"Café?" she asks.\t"Café?" she asks.\n'
TAIL = "|||REQUIRED|||-NONE-|||"
M2 = (
    f"S He go home\nA 1 2|||OWN:TYPE|||goes{TAIL}0\nA 3 3|||M:PUNCT|||.{TAIL}0\n"
    f"A 3 3|||M:PUNCT|||!{TAIL}1\n\nS It is very fine .\nA -1 -1|||noop|||-NONE-{TAIL}0\n\n"
)
MUCGEC = "1\t我很高心。\t我很高兴。\n2\t他来了。\t没有错误\n3\t的了。\t无法标注\n"


@pytest.mark.parametrize("through", ["jsonl", "parquet"])
@pytest.mark.parametrize(("kind", "text"), [("tsv", TSV), ("m2", M2), ("tsv", MUCGEC)])
def test_converting_there_and_back_loses_nothing(command, tmp_path, through, kind, text):
    middle = tmp_path / f"corpus.{through}"
    assert command("data", "convert", "-o", middle, stdin=text).status == 0
    assert command("data", "convert", middle, "--to", kind) == (0, text, "")


def test_parallel_files_stay_in_step(command, tmp_path):
    rows = "One.\tOne!\n" + TSV
    command("data", "convert", "--to", "parallel", "-o", tmp_path / "dev", stdin=rows)
    assert (tmp_path / "dev.ref1").read_text() == "\nHe went home.\n\n"
    files = ["--src", tmp_path / "dev.src"]
    files += ["--ref", tmp_path / "dev.ref0", "--ref", tmp_path / "dev.ref1"]
    assert command("data", "convert", *files, "--to", "tsv").out == rows
    (tmp_path / "dev.ref0").write_text("One!\n")
    refused = command("data", "convert", *files, "-o", tmp_path / "out.tsv")
    refused.assert_refused("dev.ref0 ends before line 2")
    assert not (tmp_path / "out.tsv").exists()


def test_m2_is_applied_and_made(command):
    rows = "He go home\tHe goes home .\tHe go home !\nIt is very fine .\tIt is very fine .\n"
    assert command("data", "convert", "--to", "tsv", stdin=M2).out == rows
    assert command("data", "convert", "--to", "m2", stdin=TSV) == command("annotate", stdin=TSV)


def test_records_may_have_other_keys(command, tmp_path):
    record = {"output": "He goes.", "url": "x", "input": "He go."}
    pq.write_table(pa.Table.from_pylist([record]), tmp_path / "a.parquet")
    expected = (0, "He go.\tHe goes.\n", "")
    assert command("data", "convert", tmp_path / "a.parquet", "--to", "tsv") == expected
    assert command("data", "convert", "--to", "tsv", stdin=json.dumps(record)) == expected


TEXTS = st.text('ab "\\,é你\u2028\x0c', min_size=1).filter(str.strip)


@settings(max_examples=60)
@given(st.lists(st.tuples(TEXTS, st.lists(TEXTS, min_size=1, max_size=3)), max_size=5))
def test_any_text_survives_each_format(tmp_path_factory, rows):
    rows = [("He go.", ["He goes."]), *rows]
    for kind in ("tsv", "jsonl", "parquet"):
        path = tmp_path_factory.getbasetemp() / f"any.{kind}"
        with corpus_writer(path, kind, "") as write:
            for source, targets in rows:
                write(Example(1, source, tuple(targets)))
        read = read_corpus(str(path), encoding="utf-8").examples
        assert [(one.source, list(one.targets)) for one in read] == rows


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_as_a_spreadsheet_saves_it(command, encoding):
    saved = 'My corpus\t\r\nTarget\tSource\r\n\t\r\n"He says ""hi""."\tHe say hi.\r\n'.encode(
        encoding
    )
    out = command("data", "convert", "--to", "jsonl", stdin=saved).out
    assert json.loads(out) == {"source": "He say hi.", "targets": ['He says "hi".']}


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        (
            [],
            "I don't know,  well-known Dr. Wu.\n\nOK!\n",
            "I do n't know , well-known Dr. Wu .\n\nOK !\n",
        ),
        (["--split-hyphens"], "It's well-known.\tIt is.\n", "It 's well - known .\tIt is .\n"),
        ([], "1\t我很 高心。\t没有错误\n", "1\t我 很 高 心 。\t没有错误\n"),
        (["--level", "word"], "我们喜欢音乐。\n", "我们 喜欢 音乐 。\n"),
    ],
)
def test_tokenize(command, options, text, expected):
    assert command("data", "tokenize", *options, stdin=text) == (0, expected, "")


def test_clean_gives_each_reason(command, tmp_path):
    (held := tmp_path / "test.m2").write_text(M2)
    rows = {
        "She have two small dog at home.\tShe has two small dogs at home.": None,
        "She have two  small dog at home.\tShe has two small dogs at home.": "duplicate",
        "She have two small dog at home.\tShe has got two small dogs at home.": None,
        "Hi\tHello,": None,
        "Gestern habe ich dem Mann geholfen.\tGestern habe ich ihm geholfen.": "wrong language",
        "Thanks.\tThanks, and I hope that we will meet again in the summer.": "length ratio",
        "It are very fine.\tIt is very fine!": "overlap",
        "This one has lost its correction.\t": "empty",
    }
    options = ["--held-out", held, "--dropped", tmp_path / "dropped"]
    done = command("data", "clean", *options, stdin="\n".join(rows))
    assert done.out.splitlines() == [row for row, fault in rows.items() if not fault]
    assert "kept 3 of 8" in done.err
    dropped = map(json.loads, (tmp_path / "dropped").read_text().splitlines())
    assert [(one["line"], one["reason"]) for one in dropped] == [
        (line, fault) for line, fault in enumerate(rows.values(), 1) if fault
    ]


def test_clean_keeps_order_and_finds_duplicates_across_processes(command):
    rows = [f"He go to room {n}.\tHe goes to room {n}.\n" for n in range(2100)]
    done = command("data", "clean", "--lang", "any", "--jobs", 2, stdin="".join(rows * 2))
    assert done.out == "".join(rows)


def test_clean_leaves_m2_as_it_was_written(command):
    assert command("data", "clean", stdin=M2 * 2).out == M2


def test_stats_of_m2_are_its_own(command):
    assert json.loads(command("data", "stats", "--json", stdin=M2).out) == {
        "sentences": 2,
        "share_with_errors": 0.5,
        "mean_length": 4.0,
        "length_unit": "tokens",
        "references_per_sentence": 1.5,
        "edits_per_sentence": 0.75,
        "sentences_annotated": 2,
        "types": {"M:PUNCT": 2, "OWN:TYPE": 1},
    }
    assert [
        line.count("█") for line in command("data", "stats", stdin=M2).out.splitlines()[-2:]
    ] == [40, 20]


def test_stats_find_the_edits_of_pairs(command):
    english = json.loads(command("data", "stats", "--json", stdin=TSV).out)
    assert (english["edits_per_sentence"], sum(english["types"].values())) == (0.5, 2)
    chinese = json.loads(command("data", "stats", "--json", "--sample", 0, stdin=MUCGEC).out)
    assert (chinese["share_with_errors"], chinese["mean_length"]) == (0.5, 4)
    assert chinese["edits_per_sentence"] is None


@pytest.mark.parametrize(
    ("arguments", "stdin", "mention"),
    [
        (["convert"], TSV, "--to"),
        (["convert", "--to", "parquet"], TSV, "--out"),
        (["convert", "--to", "lines"], TSV, "lose the corrections"),
        (["convert", "--to", "m2"], "Only a source.\n", "<stdin>:1: it has no correction"),
        (["convert", "--to", "tsv"], '{"source": "a\\tb", "target": "c"}', "<stdin>:1: a text"),
        (["convert", "--to", "tsv"], '{"source": "a"}\n{"sou', "<stdin>:2: expected one JSON"),
        (["convert", "--to", "tsv"], '{"title": "a"}', 'expected one "source"'),
        (["convert", "--to", "tsv"], '{"source": 7}', "not text"),
        (["convert", "--to", "tsv"], f"My corpus\n{TSV}", "<stdin>:1: expected columns"),
        (["convert", "a.tsv.gz", "--to", "m2"], "", "pipe"),
        (["convert", "--to", "tsv"], f"source\ttarget\tNotes\n{TSV}", "<stdin>:1: Notes is not"),
        (["convert", "--to", "tsv"], '{"id": "one", "source": "a"}', "needs a digit"),
        (["tokenize"], M2, "convert it to TSV"),
        (["clean", "--lang", "english"], TSV, "code"),
        (["clean", "--max-ratio", "0.5"], TSV, "--max-ratio"),
        (["stats"], "", "no sentences"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input(command, arguments, stdin, mention):
    command("data", *arguments, stdin=stdin).assert_refused(mention)


def test_a_cut_off_parquet_file_is_named(command, tmp_path):
    command("data", "convert", "-o", path := tmp_path / "a.parquet", stdin=TSV)
    path.write_bytes(path.read_bytes()[:-20])
    command("data", "stats", path).assert_refused(path, "cut off")


@pytest.mark.parametrize(
    ("hidden", "arguments", "extra"),
    [("isal", "c4-pairs a b c", "data"), ("distributed", "tokenize --scheduler x", "cluster")],
)
def test_a_missing_extra_names_its_install_command(hidden, arguments, extra):
    script = f"import sys; sys.modules[{hidden!r}] = None; import emendo.__main__"
    command = [sys.executable, "-c", script, "data", *arguments.split()]
    done = subprocess.run(command, input="Hi.", capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"pip install '.[{extra}]'" in done.stderr
