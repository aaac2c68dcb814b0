"""LanguageTool's API, through two of its clients and as the editors call it."""

import http.client
import json
import subprocess
import sys

import language_tool_python
import pytest
from pylanguagetool import api

MIXED = "🎉🎉 We recieved it.\n\n他问：“𠮷先生来吗？”\n\nHowever the weather changes quickly. 👍"
TWO_ERRORS = "We recieved it. She go to school every day."


def marked(text, reply):
    """Each match as a client in Java or JavaScript would cut it out, and its first cure."""
    units = text.encode("utf-16-le")
    return [
        (
            units[2 * match["offset"] :][: 2 * match["length"]].decode("utf-16-le"),
            match["replacements"][0]["value"] if match["replacements"] else None,
        )
        for match in reply["matches"]
    ]


@pytest.mark.parametrize("language", ["en-US", "en-GB", "auto"])
def test_language_tool_python(server, corrector, language):
    with language_tool_python.LanguageTool(language, remote_server=server.url) as tool:
        spelling, comma = tool.check(MIXED)
        assert (spelling.offset, spelling.error_length, spelling.category) == (6, 8, "TYPOS")
        assert (spelling.matched_text, comma.matched_text) == ("recieved", "However")
        assert comma.get_line_and_column(MIXED) == (5, 1)
        assert comma.sentence.startswith("However the weather")
        expected = MIXED.replace("recieved", "received").replace("However", "However,")
        assert tool.correct(MIXED) == expected == corrector.correct(MIXED).corrected
        tool.disable_spellchecking()
        assert [match.replacements for match in tool.check(MIXED)] == [["However,"]]


def test_pylanguagetool(server):
    url = f"{server.url}/v2/"
    reply = api.check(MIXED, url, "auto", preferred_variants="de-DE,en-GB")
    assert reply["matches"][0]["offset"] == 8
    assert marked(MIXED, reply) == [("recieved", "received"), ("However", "However,")]
    assert reply["language"]["code"] == "en-GB"
    assert {"name": "English (US)", "code": "en", "longCode": "en-US"} in api.get_languages(url)


def test_pylanguagetools_command(server):
    program = "from pylanguagetool.cli import main; main()"
    command = [sys.executable, "-Xutf8", "-c", program, "--api-url", f"{server.url}/v2/"]
    done = subprocess.run(command, input=MIXED, capture_output=True, encoding="utf-8")
    assert "We received it." in done.stdout
    assert "However, the weather" in done.stdout
    assert "(Emendo " in done.stdout


def test_annotated_data_counts_markup_and_never_overwrites_it(server):
    nodes = [
        {"markup": "<p title='🎉'>", "interpretAs": "\n\n"},
        {"text": "🎉 We "},
        {"markup": "<b>"},
        {"text": "recieved"},
        {"markup": "</b>"},
        {"text": " it. It is beauti"},
        {"markup": "<i>"},
        {"text": "full. We "},
        {"markup": "\\got", "interpretAs": "recieved"},
        {"text": " it. "},
        {"markup": "<em>"},
        {"text": "However"},
        {"markup": "</em>"},
        {"text": " the weather changes quickly."},
    ]
    whole = "".join(node.get("text") or node["markup"] for node in nodes)
    assert marked(whole, server.check(data=json.dumps({"annotation": nodes})).json()) == [
        ("recieved", "received"),
        ("beauti<i>full", None),
        ("However", "However,"),
    ]


def test_the_browser_add_ons_requests(server):
    def ask(mode):
        body = {
            "data": json.dumps({"text": TWO_ERRORS, "metaData": {}}),
            "language": "auto",
            "level": "picky",
            "mode": mode,
            "preferredVariants": "pt-BR,en-US",
            "disabledRules": "WHITESPACE_RULE",
        }
        reply = server.request("POST", "/v2/check?c=1&instanceId=1:2&v=8", data=body).json()
        return marked(TWO_ERRORS, reply)

    assert ask("allButTextLevelOnly") == [("recieved", "received"), ("go", "goes")]
    assert ask("textLevelOnly") == []


def test_libreoffice_may_send_its_text_unescaped(server):
    text = "Tom & Ann paid 50%de for the café. She go to school every day."
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("POST", "/v2/check", f"text={text}&language=en-US".encode())
    assert marked(text, json.load(connection.getresponse()))[-1] == ("go", "goes")
    connection.close()


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"disabledRules": "OTHER, EMENDO_VERB_SVA"}, ["recieved"]),
        ({"disabledCategories": "TYPOS"}, ["go"]),
        ({"enabledOnly": "true", "enabledCategories": "TYPOS"}, ["recieved"]),
        ({"enabledOnly": "yes", "enabledRules": "EMENDO_VERB_SVA"}, ["go"]),
        (
            {"enabledOnly": "false", "language": "en_gb", "preferredVariants": "x"},
            ["recieved", "go"],
        ),
    ],
)
def test_rules_and_categories_can_be_switched(server, parameters, expected):
    reply = server.check(text=TWO_ERRORS, **parameters).json()
    assert [word for word, _ in marked(TWO_ERRORS, reply)] == expected


@pytest.mark.parametrize("before", ["", "\ufeff", "\r\n\r\n", "Yes.\r\n", "我很好。\n\n", "  "])
def test_offsets_count_all_that_was_sent(server, before):
    query = {"text": before + TWO_ERRORS, "language": "en"}
    reply = server.request("GET", "/v2/check", params=query).json()
    assert marked(query["text"], reply) == [("recieved", "received"), ("go", "goes")]
    assert reply["sentenceRanges"][-1] == [len(before) + 16, len(query["text"])]


@pytest.mark.parametrize(
    "parameters", [{"text": ""}, {"text": " \n"}, {"data": '{"annotation": [{"markup": "<p>"}]}'}]
)
def test_nothing_to_check(server, parameters):
    assert server.check(**parameters).json()["matches"] == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("text=Hi", "'language' is missing"),
        ("text=Hi&language=de-DE", "'de-DE': try auto, en"),
        ("text=Hi&language=zh-CN", "no model is loaded"),
        ("language=en", "either 'text' or 'data'"),
        ("language=en&text=a&data={}", "either 'text' or 'data'"),
        ("language=en&data={", "not JSON"),
        ("language=en&data=[]", "must be an object"),
        ('language=en&data={"text":1}', "needs a string"),
        ('language=en&data={"annotation":{}}', "must be a list"),
        ('language=en&data={"annotation":[{"text":""},{"text":"a","markup":"b"}]}', "part 2"),
        ("language=en&text=caf%E9", "not in UTF-8"),
        ("language=en&text=a&enabledOnly=true", "'enabledOnly' needs"),
        ('{"language": "en", "text": "Hi"}', "x-www-form-urlencoded"),
    ],
)
def test_bad_input_gets_400_with_its_cause(server, body, cause):
    reply = server.request("POST", "/v2/check", data=body)
    assert (reply.status_code, reply.text[:7]) == (400, "Error: ")
    assert cause in reply.text


def test_the_small_routes(server):
    assert server.request("GET", "/v2/healthcheck").text == "OK"
    assert server.request("GET", "/v2/maxtextlength").text == "100000"
    assert server.request("OPTIONS", "/v2/check").status_code == 204
    assert server.request("GET", "/v2/words").status_code == 404
    assert {entry["code"] for entry in server.request("GET", "/v2/languages").json()} == {"en"}
