import codecs
import json
import os
import stat
import subprocess
import sys

import pytest

from emendo.formats import documents

FAULTY = "We recieved the café’s menu.\n\nIt is “good”, and it costs £5.\n"
CLEAN = FAULTY.replace("recieved", "received")
SAVED_AS = [
    ("utf-8", b"", "\n"),
    ("utf-8", codecs.BOM_UTF8, "\r\n"),
    ("utf-8", b"", "\r"),
    ("utf-16-le", codecs.BOM_UTF16_LE, "\r\n"),
    ("utf-16-be", codecs.BOM_UTF16_BE, "\n"),
    ("cp1252", b"", "\r\n"),
]


@pytest.fixture
def essay(tmp_path):
    path = tmp_path / "essay.txt"
    path.write_bytes(FAULTY.encode())
    return path


@pytest.mark.parametrize("options", [[], ["--lines"]])
@pytest.mark.parametrize(("encoding", "mark", "line_end"), SAVED_AS)
def test_a_file_as_users_save_it(command, essay, encoding, mark, line_end, options):
    faulty, clean = (text.replace("\n", line_end) for text in (FAULTY, CLEAN))
    essay.write_bytes(mark + faulty.encode(encoding))
    essay.chmod(0o640)
    mode = essay.stat().st_mode
    assert command("correct", essay, *options) == (0, clean, "")
    assert command("correct", *options, stdin=essay.read_bytes()) == (0, clean, "")
    assert command("correct", essay, "--in-place", *options) == (0, "", "")
    assert essay.read_bytes() == mark + clean.encode(encoding)
    assert essay.stat().st_mode == mode
    assert list(essay.parent.iterdir()) == [essay]


@pytest.mark.parametrize(("encoding", "mark", "line_end"), SAVED_AS)
def test_lines_stream_across_blocks(monkeypatch, essay, encoding, mark, line_end):
    lines = ["Plain words."] * 30 + [
        FAULTY.replace("\n", " "),
        "",
        "a\u2028b"[: 3 * ("utf" in encoding)],
    ]
    essay.write_bytes(mark + "".join(line + line_end for line in lines * 3).encode(encoding))
    for block in range(200, 230):
        monkeypatch.setattr(documents, "_BLOCK", block)
        assert list(documents.stream_lines(str(essay))) == [(one, line_end) for one in lines * 3]


def test_in_place_writes_through_a_link_and_spares_a_clean_file(command, essay):
    link = essay.with_name("link.txt")
    link.symlink_to(essay)
    assert command("correct", "--in-place", link, essay).status == 0
    assert link.is_symlink()
    assert essay.read_bytes() == CLEAN.encode()
    before = essay.stat()
    command("correct", "--in-place", essay)
    assert (essay.stat().st_ino, essay.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_in_place_refuses_what_the_encoding_lacks(command, essay, tmp_path):
    essay.write_bytes(FAULTY.encode("cp1252"))
    (tmp_path / "rules.tsv").write_text("menu\t菜单\n", "utf-8")
    outcome = command("correct", "--in-place", "--replace", tmp_path / "rules.tsv", essay)
    outcome.assert_refused(essay, "not changed")
    assert essay.read_bytes() == FAULTY.encode("cp1252")


def test_in_place_keeps_an_edit_made_meanwhile(essay):
    document = documents.read_document(str(essay))
    essay.write_text("Newer words.")
    with pytest.raises(documents.InputError, match="meantime"):
        document.save(str(essay), CLEAN)
    assert essay.read_text() == "Newer words."
    assert list(essay.parent.iterdir()) == [essay]


def test_a_failed_write_leaves_the_file(command, essay, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    command("correct", "--in-place", essay).assert_refused(essay, "No space")
    assert essay.read_bytes() == FAULTY.encode()
    assert list(essay.parent.iterdir()) == [essay]


@pytest.mark.parametrize(
    ("options", "mention"),
    [
        (["--format", "pdf"], "pdf"),
        (["--lang", "fr"], "fr"),
        (["--encoding", "klingon"], "klingon"),
        (["--encoding", "ascii"], "essay.txt:1"),
        (["--ignore", "GRAMMAR"], "GRAMMAR"),
        (["--min-confidence", "80"], "0 to 1"),
        (["--threads", "0"], "threads"),
        (["--model", "nowhere"], "nowhere"),
        (["--keep", "nowhere.txt"], "nowhere.txt"),
        (["--device", "cuda", "--precision", "int8"], "CPU"),
        (["-"], "standard input"),
    ],
)
def test_a_bad_option_is_one_line(command, essay, options, mention):
    command("correct", "--in-place", essay, *options).assert_refused(mention)
    assert essay.read_bytes() == FAULTY.encode()


@pytest.mark.parametrize("options", [[], ["--lines"], ["--in-place"]])
@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), b"He go\0\0"]
)
def test_a_binary_or_missing_file_is_one_line(command, tmp_path, data, options):
    path = tmp_path / "picture.txt"
    command("correct", path, *options).assert_refused(path, "No such file")
    command("correct", tmp_path, *options).assert_refused(tmp_path)
    path.write_bytes(data)
    command("correct", path, *options).assert_refused(path, "not a text file")
    assert path.read_bytes() == data


def test_a_document_beyond_the_limit_is_refused(command, essay):
    with essay.open("wb") as file:
        file.truncate(documents.MAX_BYTES + 1)
    command("correct", essay).assert_refused(essay, "50 MB", "--lines")


def test_one_bad_file_does_not_stop_the_rest(command, essay):
    status, out, err = command("correct", essay, "nowhere.txt", essay)
    assert (status, out, err.count("\n")) == (2, CLEAN * 2, 1)


def test_check_lists_findings(command, essay):
    status, out, _ = command("check", essay, "-", stdin="Fine.\r\n🎉 We recieved it.")
    assert status == 1
    assert [line.split(": ")[0] for line in out.splitlines()] == [f"{essay}:1:4", "<stdin>:2:6"]
    assert command("check", stdin=CLEAN) == (0, "", "")


def test_json_has_an_object_for_each_line(command):
    out = command(
        "correct", "--lines", "--format", "json", stdin="We recieved it.\r\n\nA\u2028b"
    ).out
    first, empty, last = map(json.loads, out.splitlines())
    assert (first["source"], first["corrected"]) == ("We recieved it.", "We received it.")
    keys = {"start", "end", "original", "replacement", "type", "confidence", "message"}
    assert keys <= set(first["edits"][0])
    assert (empty, last["source"]) == ({"source": "", "corrected": "", "edits": []}, "A\u2028b")


def test_tokenized_text_and_m2(command):
    line = "We  did n't recieve it .\n"
    assert command("correct", "--tokenized", stdin=line).out == "We did n't receive it .\n"
    block = "S We did n't recieve it .\nA 3 4|||R:SPELL|||receive|||REQUIRED|||-NONE-|||0\n\n"
    assert command("correct", "--tokenized", "--format", "m2", stdin=line).out == block
    raw = command("correct", "--format", "m2", stdin="It is fine. We didn't\nrecieve it.").out
    assert raw == "S It is fine .\nA -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0\n\n" + block


def test_a_diff_applies_and_is_coloured_on_request(command, essay, monkeypatch):
    monkeypatch.chdir(essay.parent)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[1;32mreceived\x1b[0m" in command("correct", "--format", "diff", essay).out
    monkeypatch.delenv("FORCE_COLOR")
    essay.write_bytes((FAULTY + "We recieved it.").encode())
    diff = command("correct", "--format", "diff", essay.name).out
    subprocess.run(["git", "apply", "--unidiff-zero", "-p0"], input=diff.encode(), check=True)
    assert essay.read_bytes() == (CLEAN + "We received it.").encode()


def test_text_stays_text_in_a_page(command):
    page = command("correct", "--format", "html", stdin="We recieved it.\n\n<script>x</script>").out
    assert "<del>recieved</del><ins>received</ins>" in page
    assert "&lt;script&gt;" in page
    assert "<script" not in page


def test_markdown_is_known_by_its_name(command, tmp_path):
    text = "Fine.\n\n    We recieved it.\n"
    for name, expected in [("a.MD", text), ("a.txt", text.replace("recie", "recei"))]:
        (tmp_path / name).write_text(text)
        assert command("correct", tmp_path / name).out == expected


def test_lists_of_words_as_users_save_them(command, tmp_path):
    keep, rules = tmp_path / "keep.txt", tmp_path / "rules.tsv"
    keep.write_bytes("\r\n Recieved \r\n".encode("utf-16"))
    rules.write_bytes("Wrong\tRight\r\n\r\nit\tthe parcel\r\n".encode("utf-8-sig"))
    outcome = command("correct", "--keep", keep, "--replace", rules, stdin="We recieved it.")
    assert outcome.out == "We recieved the parcel."
    rules.write_text("it\tthis\nthat those\n")
    command("correct", "--replace", rules).assert_refused(f"{rules}:2", "tab")


def test_several_models_vote(command):
    assert command("correct", "--model", "en", "--model", "en", stdin=FAULTY).out == CLEAN


def test_help_loads_nothing_heavy():
    code = (
        "import sys, contextlib; from emendo.cli.main import main, COMMANDS\n"
        "for name in COMMANDS:\n"
        "    with contextlib.suppress(SystemExit): main([name, '--help'])\n"
        "sys.exit(str({'numpy', 'onnxruntime', 'torch', 'spacy'} & set(sys.modules)))"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stderr.strip() == "set()"
    assert "--in-place" in result.stdout


def test_a_private_file_is_never_readable_by_others(essay):
    essay.chmod(0o600)
    with documents.atomic(essay) as scratch:
        scratch.write_text("Secret.")
        assert os.name == "nt" or not scratch.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH)
