import pytest

from emendo.serve import variants

BOTH = ("en", "zh")


def test_each_listed_code_reaches_its_model():
    listed = {entry["longCode"]: entry["code"] for entry in variants.listed(BOTH)}
    assert {"en-US", "en-GB", "zh-CN", "zh-TW"} <= set(listed)
    assert {code: variants.corrector_language(code, BOTH) for code in listed} == listed
    assert variants.corrector_language("zh-Hant-TW", BOTH) == "zh"


@pytest.mark.parametrize(
    ("text", "code", "preferred", "used", "detected"),
    [
        ("我用 PyTorch 写程序。", "auto", [], "zh-CN", "zh-CN"),
        ("我們很好。", "auto", ["en-GB", "zh-TW"], "zh-TW", "zh-TW"),
        ("我很好。", "en-GB", [], "en-GB", "zh-CN"),
        ("I am well.", "en-IE", [], "en-US", "en-US"),
        ("", "auto", [], "en-US", "en-US"),
    ],
)
def test_the_language_of_a_reply(text, code, preferred, used, detected):
    language = variants.describe(text, code, preferred, BOTH)
    assert (language["code"], language["detectedLanguage"]["code"]) == (used, detected)
