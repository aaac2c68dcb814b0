import io
import os
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from emendo.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keep the user's cache out of it, unless they name one to save time."""
    os.environ.setdefault("EMENDO_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def corrector():
    from emendo import Corrector

    return Corrector.load("en")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def assert_refused(self, *mentions):
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        assert all(str(mention) in self.err for mention in mentions), self.err


@pytest.fixture
def command(capsys, monkeypatch):
    """Run `emendo` in this process."""

    def run(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        capsys.readouterr()
        return Outcome(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def dask_cluster(tmp_path_factory):
    """Two worker processes on loopback."""
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        processes=True,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=tmp_path_factory.mktemp("dask"),
    ) as cluster:
        yield cluster
