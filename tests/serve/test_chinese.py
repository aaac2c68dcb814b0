"""Chinese corrections through LanguageTool's clients, the JSON API and the page."""

import language_tool_python
import pytest
from playwright.sync_api import expect
from pylanguagetool import api

WRONG, RIGHT = "我明天去银很取钱。", "我明天去银行取钱。"


@pytest.fixture(scope="module")
def server(serving):
    with serving() as running:
        yield running


@pytest.mark.parametrize("language", ["zh-CN", "zh-TW", "auto"])
def test_language_tool_python(server, language):
    with language_tool_python.LanguageTool(language, remote_server=server.url) as tool:
        assert tool.correct(f"🎉🎉{WRONG}") == f"🎉🎉{RIGHT}"


@pytest.mark.parametrize("language", ["zh-CN", "auto"])
def test_pylanguagetool(server, language):
    reply = api.check(f"🎉{WRONG}", f"{server.url}/v2/", language)
    (match,) = reply["matches"]
    start = match["offset"] - 2
    cure = match["replacements"][0]["value"]
    assert WRONG[:start] + cure + WRONG[start + match["length"] :] == RIGHT
    assert reply["language"]["code"] == "zh-CN"


def test_a_missing_character_has_something_to_underline(server):
    with language_tool_python.LanguageTool("zh-CN", remote_server=server.url) as tool:
        (match,) = tool.check("他是一很好的人。")
        assert match.error_length > 0
        assert tool.correct("他是一很好的人。") == "他是一个很好的人。"


def test_each_match_names_its_own_sentence(server):
    (match,) = server.check(text=f"今天天气很好。{WRONG}", language="zh-CN").json()["matches"]
    assert match["sentence"] == WRONG


def test_auto_decides_for_each_sentence(server):
    reply = server.correct(text=f"{WRONG}\n\nWe recieved it.").json()
    assert reply["corrected"] == f"{RIGHT}\n\nWe received it."
    assert server.request("GET", "/health").json()["languages"] == ["en", "zh"]


def test_the_page_with_an_input_method(open_page, server):
    page = open_page(server.url)
    page.fill("#text", "🎉")
    method = page.context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "wo", "selectionStart": 2, "selectionEnd": 2})
    method.send("Input.insertText", {"text": WRONG})
    expect(page.locator("mark")).to_contain_text(["很"])
    page.keyboard.press("F8")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_have_value(f"🎉{RIGHT}")
