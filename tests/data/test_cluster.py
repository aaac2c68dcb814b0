"""Jobs on a Dask cluster of separate processes, on loopback."""

import os
import socket
import threading
import time

import psutil
import pytest
from distributed import Client, LocalCluster

from emendo import jobs
from emendo.errors import EmendoError


@pytest.fixture(scope="module")
def cluster(dask_cluster):
    with Client(dask_cluster, set_as_default=False) as client:
        yield client


def test_a_job_that_loses_a_worker_gives_the_local_output(command, dataset, cluster, tmp_path):
    """The first worker to open one of C4's files is held there, and killed."""
    held = tmp_path / "held"

    def hold_first_reader():
        from emendo.formats import c4

        def read_lines(path, read=c4.read_lines):
            try:
                held.symlink_to(str(os.getpid()))
            except FileExistsError:
                return read(path)
            return time.sleep(60)

        c4.read_lines = read_lines

    def kill():
        deadline = time.monotonic() + 50
        while not held.is_symlink() and time.monotonic() < deadline:
            time.sleep(0.02)
        psutil.Process(int(held.readlink().name)).kill()

    before = set(cluster.run(os.getpid).values())
    cluster.run(hold_first_reader)
    (killer := threading.Thread(target=kill)).start()
    inputs = ["data", "c4-targets", dataset.edits, dataset.c4]
    done = command(*inputs, tmp_path / "far", "--scheduler", cluster.scheduler.address)
    killer.join()
    assert done.status == 0
    assert int(held.readlink().name) in before - set(cluster.run(os.getpid).values())
    command(*inputs, tmp_path / "near")
    assert (tmp_path / "far").read_bytes() == (tmp_path / "near").read_bytes() == dataset.targets


def test_the_other_jobs_give_the_local_output(command, dataset, cluster, tmp_path):
    far = ["--scheduler", cluster.scheduler.address]
    (targets := tmp_path / "targets").write_bytes(dataset.targets)
    assert command("data", "c4-pairs", targets, dataset.edits, tmp_path / "p", *far).status == 0
    assert (tmp_path / "p").read_bytes() == dataset.pairs
    (held := tmp_path / "held").write_text("He go to room 7.\n")
    rows = "".join(f"He go to room {n % 2000}.\tHe goes to room {n % 2000}.\n" for n in range(2500))
    for job in [
        ["tokenize"],
        ["stats", "--sample", 0],
        ["clean", "--lang", "any", "--held-out", held],
    ]:
        near = command("data", *job, "--jobs", 1, stdin=rows)
        assert near.status == 0
        assert command("data", *job, *far, stdin=rows)[:2] == near[:2]
    command("data", "stats", *far, stdin="a " * 5001 + "\tb\n").assert_refused("<stdin>:1")


def test_a_scheduler_that_is_not_there_is_named(command, monkeypatch):
    monkeypatch.setattr(jobs, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        command("data", "tokenize", "--scheduler", address, stdin="Hi.").assert_refused(address)


def test_a_scheduler_that_is_lost_is_named(monkeypatch):
    monkeypatch.setattr(jobs, "_CONNECT_SECONDS", 1)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **options) as cluster:
        results = jobs.Runner(scheduler=cluster.scheduler_address).map(abs, range(100))
        assert next(results) == 0
    with pytest.raises(EmendoError, match="was lost"):
        list(results)
