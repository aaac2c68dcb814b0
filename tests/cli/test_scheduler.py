"""`corrupt` and `correct --lines` on a Dask cluster of separate processes, on loopback."""

import pytest

from emendo.cli import remote


@pytest.fixture(scope="module")
def far(dask_cluster):
    return ["--scheduler", dask_cluster.scheduler_address]


@pytest.mark.parametrize("options", [[], ["--noise", "mix"], ["--tag", "DET"]])
def test_corrupt_gives_the_local_output(command, far, options):
    lines = "".join(f"The children walked to room {n}.\n\n\n\n\n" for n in range(350))
    near = command("corrupt", *options, "--jobs", 1, stdin=lines)
    assert sum(len(set(row.split("\t"))) == 2 for row in near.out.splitlines()) > 50
    assert command("corrupt", *options, *far, stdin=lines)[:2] == near[:2]
    assert command("corrupt", *options, "--jobs", 2, stdin=lines)[:2] == near[:2]


def test_correct_gives_the_local_output(command, far, monkeypatch, tmp_path):
    monkeypatch.setattr(remote, "_CHUNK", 2)
    (keep := tmp_path / "keep").write_text("recieve\n")
    lines = "She go to school.\r\n\r\nI recieve letters.\nThey is here.\nIt is a aple."
    options = ["--lines", "--model", "en", "--keep", keep]
    done = command("correct", *options, *far, stdin=lines)
    assert done.out.startswith("She goes to school.\r\n\r\nI recieve letters.\n")
    assert done[:2] == command("correct", *options, stdin=lines)[:2]
    assert command("check", *options, *far, stdin=lines) == command("check", *options, stdin=lines)


def test_what_cannot_run_there_is_refused(command, far, tmp_path):
    command("correct", *far, stdin="Hi.").assert_refused("--lines")
    model = ["--model", tmp_path / "none"]
    command("correct", "--lines", *model, *far, stdin="Hi.").assert_refused(tmp_path / "none")
