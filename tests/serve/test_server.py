"""The process: how it refuses to start, bears a load, and stops."""

import http.client
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import psutil
import pytest


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--host", "0.0.0.0"], "EMENDO_API_KEY"),
        (["--port", "70000"], "--port"),
        (["--queue", "0"], "--queue"),
        (["--allow-host", "https://notes.test"], "not a host name"),
        (["--allow-origin", "*"], "not an origin"),
        (["--port", "0", "--model", "nothing"], "nothing"),
    ],
)
def test_bad_use_is_refused(command, monkeypatch, arguments, cause):
    monkeypatch.delenv("EMENDO_API_KEY", raising=False)
    command("serve", *arguments).assert_refused(cause)


def test_a_busy_port_is_named(command, server):
    command("serve", "--port", server.port).assert_refused(server.port, "in use")


def test_a_missing_extra_names_its_command(command, monkeypatch):
    monkeypatch.delitem(sys.modules, "emendo.serve.server", raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    command("serve").assert_refused("pip install '.[serve]'")


def test_a_full_queue_gets_503_and_sigterm_finishes_what_is_in_hand(serving):
    book = "".join(f"We recieved {n} letters from the old town last week.\n\n" for n in range(400))
    with serving("--model", "en", "--queue", "1", "--threads", "1") as server:
        process = psutil.Process(server.process.pid)
        with ThreadPoolExecutor() as clients:
            replies = []
            for count in (1, 2):  # one runs and one waits
                replies.append(clients.submit(server.correct, text=book))
                while server.request("GET", "/health").json()["requests"] < count:
                    assert not replies[0].done()
                    time.sleep(0.01)
            refused = server.check(text=book)
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
            assert "the queue is full" in refused.text
            assert server.request("GET", "/v2/check?language=en&text=My+secret.").ok
            assert server.request("GET", "/v2/check?text=My+secret.").status_code == 400
            assert not replies[0].done()  # the short text did not wait for the long ones
            assert process.children(recursive=True) == []
            server.process.terminate()
            for reply in replies:
                assert reply.result().json()["corrected"].count("We received") == 400
        assert server.process.communicate(timeout=60) == ("", "")  # no text was logged
        assert server.process.returncode == 0


def test_memory_is_flat_over_ten_thousand_requests(server):
    """The texts differ only in a path, which spares the model. The benchmark varies the prose."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port)

    def memory_after(numbers):
        for number in numbers:
            form = {"language": "en", "text": f"We recieved /{number}/{'x' * 1000} today."}
            connection.request("POST", "/v2/check", urlencode(form).encode())
            assert b'"value": "received"' in connection.getresponse().read()
        return psutil.Process(server.process.pid).memory_info().rss

    settled = memory_after(range(1_000))
    assert memory_after(range(1_000, 10_000)) - settled < 4e6  # keeping each text would take 9 MB
    connection.close()
