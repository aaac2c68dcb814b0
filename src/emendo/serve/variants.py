"""Translate between LanguageTool's language codes, such as `en-GB`, and the corrector's."""

from collections.abc import Iterable, Sequence
from typing import Any

from emendo.errors import InputError
from emendo.languages.scripts import guess_language

# A language's first variant is its default. One model serves them all.
_NAMES = {
    "en-US": "English (US)",
    "en-GB": "English (GB)",
    "en-AU": "English (Australian)",
    "en-CA": "English (Canadian)",
    "en-NZ": "English (New Zealand)",
    "en-ZA": "English (South African)",
    "en": "English",
    "zh-CN": "Chinese",
    "zh-TW": "Chinese (Taiwan)",
    "zh-HK": "Chinese (Hong Kong)",
}
_SAMPLE = 2_000  # characters


def listed(languages: Sequence[str]) -> list[dict[str, str]]:
    return [
        {"name": name, "code": _base(code), "longCode": code}
        for code, name in sorted(_NAMES.items(), key=lambda pair: pair[1])
        if _base(code) in languages
    ]


def corrector_language(code: str, languages: Sequence[str]) -> str:
    if not code:
        raise InputError("'language' is missing: give auto or a code such as en-US")
    if _base(code) not in ("auto", *languages):
        codes = ", ".join(variant["longCode"] for variant in listed(languages))
        raise InputError(f"no model is loaded for the language '{code}': try auto, {codes}")
    return _base(code)


def describe(
    text: str, code: str, preferred: Iterable[str], languages: Sequence[str]
) -> dict[str, Any]:
    """The `language` of a reply. It is detected by script, and its confidence is that share."""
    sample = text[:_SAMPLE]
    lang = guess_language([sample])
    lang = lang if lang in languages else languages[0]
    parts = [guess_language([sample[at : at + 100]]) for at in range(0, len(sample), 100)]
    detected = _variant(lang, [code, *preferred])
    used = detected if _base(code) == "auto" else _variant(_base(code), [code])
    confidence = round(parts.count(lang) / max(len(parts), 1), 2)
    return {**used, "detectedLanguage": {**detected, "confidence": confidence, "source": "script"}}


def _variant(lang: str, wanted: Iterable[str]) -> dict[str, str]:
    own = {code.lower(): code for code in _NAMES if _base(code) == lang}
    codes = (*(code.lower().replace("_", "-") for code in wanted), *own)
    code = next((own[code] for code in codes if code in own), lang)
    return {"name": _NAMES.get(code, code), "code": code}


def _base(code: str) -> str:
    return code.strip().lower().replace("_", "-").partition("-")[0]
