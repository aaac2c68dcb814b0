import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
import requests
from playwright.sync_api import expect, sync_playwright

# Chromium can reach nothing but this machine.
CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
]


class Server:
    """`emendo serve` in a process of its own, on a free port."""

    def __init__(self, process):
        self.process = process
        for line in process.stderr:
            if address := re.match(r"Emendo is at (http://\S+:(\d+)) ", line):
                self.url, self.port = address[1], int(address[2])
                return
            print(line, file=sys.stderr)
        pytest.fail("the server did not start")

    def request(self, method, path, **options):
        return requests.request(method, self.url + path, timeout=120, **options)

    def check(self, headers=None, **parameters):
        data = {"language": "en-US", **parameters}
        return self.request("POST", "/v2/check", data=data, headers=headers)

    def correct(self, headers=None, **fields):
        return self.request("POST", "/api/correct", json=fields, headers=headers)


@pytest.fixture(scope="session")
def serving(corrector):
    @contextmanager
    def start(*arguments, **variables):
        command = [sys.executable, "-m", "emendo", "serve", "--port", "0", *arguments]
        env = {**os.environ, "EMENDO_API_KEY": "", **variables}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(command, env=env, **pipes) as process:
            try:
                yield Server(process)
            finally:
                process.kill()

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", ",".join(["127.0.0.1", os.environ.get("no_proxy", "")]))
        yield start


@pytest.fixture(scope="session")
def server(serving):
    with serving("--model", "en") as running:
        yield running


@pytest.fixture(scope="session")
def locked_server(serving):
    allowed = ["--allow-host", "Notes.test", "--allow-origin", "https://app.test/"]
    with serving("--model", "en", *allowed, EMENDO_API_KEY="sesame") as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or pytest.fail("install Chromium: see `make setup`")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM)


@pytest.fixture
def open_page(browser, server):
    """Open a page, and fail the test if it raises, alerts or asks for anything from elsewhere."""
    contexts, faults = [], []

    def opened(url=server.url, **options):
        def note_foreign(request):
            if not request.url.startswith(("http://127.0.0.1:", "data:")):
                faults.append(request.url)

        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("request", note_foreign)
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults
