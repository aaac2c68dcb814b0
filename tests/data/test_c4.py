import bz2
import gzip
import hashlib
import json
import shutil

import numpy as np
import pytest
from tfrecord.writer import TFRecordWriter

from emendo.data.c4 import runs, sieve


def md5(text):
    return hashlib.md5(text.encode()).hexdigest()


def write_records(path, texts):
    writer = TFRecordWriter(str(path))
    for text in texts:
        writer.write({"url": (b"text", "byte"), "text": (text.encode(), "byte"), "n": (1, "int")})
    writer.close()


def write_json(path, texts):
    rows = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    path.write_bytes(gzip.compress(rows.encode()))


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("cramped", [False, True])
def test_the_dataset_is_rebuilt(command, dataset, monkeypatch, jobs, cramped):
    if cramped:  # many runs and spans, and a sieve that passes much
        monkeypatch.setattr("emendo.formats.archives._BLOCK", 2000)
        monkeypatch.setattr(runs, "RUN_BYTES", 3000)
        monkeypatch.setattr(runs, "SPAN_BYTES", 5000)
        monkeypatch.setattr(sieve, "MOST_BYTES", 64)
    targets, pairs = dataset.folder / "targets.tsv", dataset.folder / "pairs.tsv"
    found = command("data", "c4-targets", dataset.edits, dataset.c4, targets, "--jobs", jobs)
    assert found == (0, "", "emendo: 400 sentences found, 1 missing from C4\n")
    assert targets.read_bytes() == dataset.targets
    made = command("data", "c4-pairs", "--jobs", jobs, targets, dataset.edits, pairs)
    assert made.status == 0
    assert "400 pairs written, 1 sentences missing from the targets, 0 rows" in made.err
    assert pairs.read_bytes() == dataset.pairs
    assert not list(dataset.folder.glob("*.unfinished"))


def test_tensorflow_records_give_the_same(command, dataset, tmp_path):
    folder = tmp_path / "tensorflow_datasets/c4/en/2.2.1"
    folder.mkdir(parents=True)
    for number, texts in enumerate(dataset.documents):
        write_records(folder / f"c4-train.tfrecord-{number:05}-of-00006", texts)
    (folder / "c4-validation.tfrecord-00000-of-00001").write_bytes(b"never read")
    command("data", "c4-targets", dataset.edits, tmp_path / "tensorflow_datasets", tmp_path / "t")
    assert (tmp_path / "t").read_bytes() == dataset.targets


@pytest.mark.parametrize(("ending", "write"), [("", write_records), (".json.gz", write_json)])
def test_each_edition_reads_its_own_files(command, tmp_path, ending, write):
    texts = {"de": "Grüße!", "es": "¿Qué?", "ro": "Țara mea.", "ru": "Привет."}
    (c4 := tmp_path / "c4").mkdir()
    for lang, text in texts.items():
        write(c4 / f"c4-{lang}.tfrecord-00000-of-00002{ending}", [text])
    for other in ("de-validation", "ru-Latn"):
        write(c4 / f"c4-{other}.tfrecord-00000-of-00001{ending}", texts.values())
    rows = bz2.compress("".join(f"{md5(text)}\t0\t0\tx\n" for text in texts.values()).encode())
    for lang, text in texts.items():
        (tmp_path / f"{lang}.tsv.bz2").write_bytes(rows)
        done = command("data", "c4-targets", tmp_path / f"{lang}.tsv.bz2", c4, tmp_path / "t")
        assert (tmp_path / "t").read_bytes().decode() == f"{md5(text)}\t{text}\n"
        assert "only 1 of 2 files" in done.err
    (unnamed := tmp_path / "edits.bz2").write_bytes(rows)
    command("data", "c4-targets", unnamed, c4, tmp_path / "t").assert_refused("--lang")
    command("data", "c4-targets", unnamed, c4, tmp_path / "t", "--lang", "es")
    assert "Qué" in (tmp_path / "t").read_text("utf-8")


def test_odd_lines_of_c4_are_kept_as_they_are(command, tmp_path):
    lines = ["a\ttab", "a CR\r", " spaces "]
    write_json(tmp_path / "c4-train.json.gz", ["half a pair: \ud83c", "\n".join(lines)])
    (edits := tmp_path / "edits").write_text("".join(f"{md5(x)}\t0\t1\tA\n" for x in lines))
    command("data", "c4-targets", edits, tmp_path, tmp_path / "t")
    assert (tmp_path / "t").read_bytes().decode() == "".join(
        sorted(f"{md5(line)}\t{line}\n" for line in lines)
    )
    done = command("data", "c4-pairs", tmp_path / "t", edits, tmp_path / "p")
    assert (tmp_path / "p").read_text() == "Aspaces \t spaces \n"
    assert "2 the sentence holds a tab or a CR" in done.err


@pytest.fixture
def apply(command, tmp_path):
    def run(clean, *shards, saved=str.encode):
        (tmp_path / "targets").write_bytes(saved(f"{md5(clean)}\t{clean}\n"))
        for number, rows in enumerate(shards):
            (tmp_path / f"edits-{number}").write_bytes(saved(rows.replace("#", md5(clean))))
        done = command("data", "c4-pairs", tmp_path / "targets", tmp_path, tmp_path / "out")
        assert done.status == 0
        return [(tmp_path / name).read_bytes().decode() for name in ("out", "out.rejects")]

    return run


@pytest.mark.parametrize(
    ("rows", "faulty"),
    [
        ("#\t2\t7\ttea\n", "A tea is near."),
        ("#\t0\t2\n#\t8\t11\t", "café near."),
        ("#\t16\t16\t!\n#\t16\t16\t?\n", "A café is near.!?"),
        ("#\t8\t11\tare \n#\t0\t1\tThe\n", "The café are near."),
        ("#\t8\t11\tare\n", "A café arenear."),
    ],
)
@pytest.mark.parametrize(
    "saved", [str.encode, lambda t: t.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_edits_count_bytes(apply, rows, faulty, saved):
    assert apply("A café is near.", rows, saved=saved) == [f"{faulty}\tA café is near.\n", ""]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("4\t6\tx", "offsets out of range"),
        ("-1\t2\tx", "offsets out of range"),
        ("3\t2\tx", "offsets out of range"),
        ("2\t4\tx", "offset inside a character"),
        ("4\t5", "offset inside a character"),
        ("0\t2\tx", "overlaps another edit"),
        ("two\t3\tx", "not md5, start, end and replacement"),
        ("1\t2\tx\ty", "not md5, start, end and replacement"),
    ],
)
def test_a_rejected_row_leaves_no_half_made_pair(apply, row, reason):
    pairs, rejects = apply("café", f"#\t0\t1\tC\n#\t{row}\n", "#\t0\t1\tk\n")
    assert (pairs, rejects) == ("kafé\tcafé\n", f"edits-0\t{reason}\t{md5('café')}\t{row}\n")


def test_a_line_without_a_hash_is_rejected_alone(apply):
    pairs, rejects = apply("ab", "md5\tstart\n\n#\t0\t1\n")
    assert (pairs, rejects.split("\t")[2:]) == ("b\tab\n", ["md5", "start\n"])


def test_bad_use(command, dataset, tmp_path):
    shard, out = next(dataset.edits.iterdir()), tmp_path / "out"
    (wide := tmp_path / "wide").write_text(shard.read_text("utf-8"), "utf-16")
    (old := tmp_path / "old").write_bytes(shard.read_bytes().replace(b"\n", b"\r"))
    (empty := tmp_path / "empty").touch()
    for name in ("en", "realnewslike"):
        shutil.copytree(dataset.c4, tmp_path / "all" / name)
    for arguments, mention in [
        (["c4-targets", tmp_path / "none", dataset.c4, out], "none: No such file"),
        (["c4-targets", shard, dataset.edits, out], "no C4 here"),
        (["c4-targets", shard, tmp_path / "all", out], "name one copy"),
        (["c4-targets", shard, dataset.c4, shard], "also an input"),
        (["c4-targets", wide, dataset.c4, out], "wide:1: expected an MD5 hash"),
        (["c4-targets", old, dataset.c4, out], "CR alone"),
        (["c4-targets", empty, dataset.c4, out], "no edits"),
        (["c4-pairs", shard, shard, out], "the target sentences come first"),
        ([], "JOB"),
    ]:
        command("data", *arguments).assert_refused(mention)
    assert not out.exists()


@pytest.mark.parametrize("damage", ["half", "last byte", "nothing", "flipped", "page"])
@pytest.mark.parametrize("records", [False, True])
def test_a_damaged_file_is_named_and_a_rerun_reads_only_that(command, dataset, damage, records):
    bad, out = dataset.files[1], dataset.folder / "out"
    if records:
        bad.unlink()
        write_records(bad := dataset.c4 / "c4-train.tfrecord-00001-of-00006", dataset.documents[1])
    whole = bad.read_bytes()
    flipped = whole[:300] + bytes([whole[300] ^ 1]) + whole[301:]
    cuts = {"half": whole[: len(whole) // 2], "last byte": whole[:-1], "nothing": b""}
    bad.write_bytes((cuts | {"flipped": flipped, "page": b"<html>Not found</html>"})[damage])
    arguments = ["data", "c4-targets", dataset.edits, dataset.c4, out, "--jobs", 2]
    command(*arguments).assert_refused(bad, "cut off" if damage in cuts else "damaged", "carry on")
    assert not out.exists()
    bad.write_bytes(whole)
    assert "had read 8 files" in command(*arguments).err  # three shards, and five files of C4
    assert out.read_bytes() == dataset.targets


def test_work_done_for_other_edits_is_not_reused(command, dataset):
    shard, out = dataset.edits / "edits.tsv-00002-of-00003", dataset.folder / "out"
    rows, whole = shard.read_bytes(), dataset.files[0].read_bytes()
    shard.write_bytes(b"")
    dataset.files[0].write_bytes(whole[:50])
    assert command("data", "c4-targets", dataset.edits, dataset.c4, out).status == 2
    shard.write_bytes(rows)
    dataset.files[0].write_bytes(whole)
    command("data", "c4-targets", dataset.edits, dataset.c4, out)
    assert out.read_bytes() == dataset.targets


def test_the_sieve_passes_all_that_is_wanted_and_little_else(tmp_path):
    data = np.random.default_rng(0).bytes(16 * 40_000)
    digests = [data[at : at + 16] for at in range(0, len(data), 16)]
    runs.write_part(tmp_path / "part", [[digest.hex().encode() for digest in digests[:20_000]]])
    sieve.write_sieve(tmp_path / "sieve", runs.Catalogue([tmp_path / "part"]))
    passing = sieve.Sieve(tmp_path / "sieve").passing(digests)
    assert passing[:20_000] == list(range(20_000))
    assert len(passing) < 20_200
