"""A file that LibreOffice saved, corrected, and then accepted and rejected by LibreOffice."""

import io
import json
import subprocess
import sys
import zipfile

import pytest
from lxml import etree

from emendo import Edit
from emendo.formats.docx import WordDocument

FIXES = {
    "diffrent": "different",
    "begining": "beginning",
    "recieved the": "received the",
    "beautifull": "beautiful",
    "She go ": "She goes ",
    "beleive": "believe",
    "goverment": "government",
    "untill": "until",
    "the the": "the",
    "items are": "items is",
    "importent": "important",
    "want go": "want to go",
}
CHINESE = {"银很": "银行", "图书书馆": "图书馆", "感兴。": "感兴趣。"}


def fixed(text, fixes):
    for wrong, right in fixes.items():
        assert wrong in text
        text = text.replace(wrong, right)
    return text


def text_in(flat_xml):
    """All the text, with that of comments, notes, boxes and headers."""
    root = etree.fromstring(flat_xml)
    assert root.find(".//{*}changed-region") is None
    return "\n".join("".join(one.itertext()) for one in root.iter("{*}p", "{*}h"))


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def essay(tmp_path, saved_by_libreoffice):
    path = tmp_path / "essay.docx"
    path.write_bytes(saved_by_libreoffice)
    return path


def test_accepting_gives_the_correction_and_rejecting_the_original(libreoffice, essay, corrector):
    document = WordDocument.read(essay)
    at, chinese = document.text.index, document.text.index("我")
    edits = [
        edit for edit in document.correct(corrector).edits if not 0 <= edit.start - chinese < 28
    ]
    edits += [
        Edit(at("很取"), at("很取") + 1, "行"),
        Edit(at("书馆"), at("书馆") + 1, ""),
        Edit(at("兴。") + 1, at("兴。") + 1, "趣"),
    ]
    document.save(essay, sorted(edits, key=lambda edit: edit.start))
    was_accepted, was_rejected = libreoffice.resolve(document.data)
    accepted, rejected = libreoffice.resolve(essay.read_bytes())
    assert "verry" in text_in(rejected)
    assert text_in(rejected) == text_in(was_rejected)
    assert text_in(accepted) == fixed(text_in(was_accepted), FIXES | CHINESE)
    assert WordDocument.read(essay).text == fixed(document.text, FIXES | CHINESE)
    root, original = etree.fromstring(accepted), etree.fromstring(was_accepted)
    for tag in ("annotation", "annotation-end", "note", "table-cell", "bookmark-start"):
        assert len(root.findall(f".//{{*}}{tag}")) == len(original.findall(f".//{{*}}{tag}")) > 0
    assert "".join(text for a in root.iter("{*}a") for text in a.itertext()) == "the government"
    assert {"rec", "goes"} <= {span.text for span in root.iter("{*}span")}


def test_every_way_to_save_gives_the_same_changes(command, essay, saved_by_libreoffice):
    new = essay.with_name("new.docx")
    assert command("correct", essay, "--output", new, "--lang", "en") == (0, "", "")
    assert essay.read_bytes() == saved_by_libreoffice
    arguments = [sys.executable, "-m", "emendo", "correct", "--lang", "en"]
    piped = subprocess.run(arguments, input=saved_by_libreoffice, capture_output=True, check=True)
    assert command("correct", essay, "--in-place", "--lang", "en") == (0, "", "")
    before = parts(saved_by_libreoffice)
    for data in (new.read_bytes(), piped.stdout, essay.read_bytes()):
        expected = fixed(WordDocument.from_bytes(saved_by_libreoffice).text, FIXES)
        assert WordDocument.from_bytes(data).text == expected
        changed = {name for name, content in parts(data).items() if content != before[name]}
        assert changed == {"word/document.xml", "word/footnotes.xml", "word/header1.xml"}
        assert list(parts(data)) == list(before)
    assert command("check", essay, "--lang", "en") == (0, "", "")


def test_check_and_the_printed_formats(command, essay):
    def run(*arguments):
        return command(*arguments, essay, "--lang", "en")

    status, out, _ = run("check")
    assert (status, out.count("\n")) == (1, len(FIXES))
    assert out.startswith(f"{essay}:1:5: ")
    assert f"{essay}:2:6: " in out
    found = json.loads(run("correct", "--format", "json").out)
    assert found["corrected"] == fixed(found["source"], FIXES)
    assert all(found["source"][e["start"] : e["end"]] == e["original"] for e in found["edits"])
    assert run("correct", "--format", "text") == (0, found["corrected"], "")
    assert "\n+The beginning of the story\n" in run("correct", "--format", "diff").out


def test_only_accepted_edits_become_changes(command, essay):
    before = WordDocument.read(essay).text
    assert command("correct", essay, "--interactive", "--in-place", stdin="n\ny\nq\n").status == 0
    assert WordDocument.read(essay).text == before.replace("recieved", "received")


def test_misuse_is_refused(command, essay, saved_by_libreoffice):
    command("correct", essay, "--interactive").assert_refused("--output")
    command("correct", essay, "--lines", "--in-place").assert_refused(essay, "--lines")
    command("correct", essay, "-o", essay.with_suffix(".txt")).assert_refused(".docx")
    command("correct", "-o", essay, stdin="Fine.").assert_refused("cannot be a Word")
    assert [path.read_bytes() for path in essay.parent.iterdir()] == [saved_by_libreoffice]
