import language_tool_python
import pytest

TEXT = "We recieved it."
KEY = {"Authorization": "Bearer sesame"}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("LOCALHOST:8081", 200),
        ("[::1]:8081", 200),
        ("127.0.0.1", 200),
        ("other.test", 403),
        ("localhost.other.test", 403),
        ("192.0.2.1", 403),
    ],
)
def test_the_host_is_checked(server, host, status):
    assert server.request("GET", "/", headers={"Host": host}).status_code == status
    assert server.check({"Host": host}, text=TEXT).status_code == status


@pytest.mark.parametrize("origin", ["https://other.test", "http://127.0.0.1:1", "null"])
def test_a_foreign_page_is_refused(server, origin):
    for ask in (server.check, server.correct):
        reply = ask({"Origin": origin}, text=TEXT)
        assert reply.status_code == 403
        assert "--allow-origin" in reply.text
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_a_foreign_page_cannot_embed_a_check(server):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}
    assert server.check(headers, text=TEXT).status_code == 403
    assert server.request("GET", "/", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "origin", ["chrome-extension://abcdef", "moz-extension://12ab-34cd", "app://obsidian.md"]
)
def test_add_ons_can_read_results_and_refusals(server, origin):
    asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
    replies = [
        server.request("OPTIONS", "/v2/check", headers=asking),
        server.check({"Origin": origin}, text=TEXT),
        server.check({"Origin": origin}),
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 400]
    assert {reply.headers["Access-Control-Allow-Origin"] for reply in replies} == {origin}


def test_named_hosts_and_origins_are_let_in(locked_server):
    headers = {"Host": "notes.test:443", "Origin": "https://app.test", **KEY}
    reply = locked_server.correct(headers, text=TEXT)
    assert reply.json()["corrected"] == "We received it."
    assert reply.headers["Access-Control-Allow-Origin"] == "https://app.test"
    assert locked_server.correct({**KEY, "Host": "192.0.2.1"}, text=TEXT).status_code == 200
    assert locked_server.correct({**KEY, "Host": "other.test"}, text=TEXT).status_code == 403


def test_the_key_is_needed_to_check_text(locked_server):
    for ask in (locked_server.check, locked_server.correct):
        missing, wrong = ask(text=TEXT), ask({"Authorization": "Bearer sésame"}, text=TEXT)
        assert (missing.status_code, wrong.status_code) == (401, 401)
        assert "missing" in missing.text
        assert "wrong" in wrong.text
        assert ask(KEY, text=TEXT).status_code == 200
    assert locked_server.check(text=TEXT, username="any", apiKey="sesame").status_code == 200
    assert locked_server.request("GET", "/health").status_code == 200
    url = locked_server.url.replace("//", "//any:sesame@")
    with language_tool_python.LanguageTool("en-US", remote_server=url) as tool:
        assert tool.correct(TEXT) == "We received it."
