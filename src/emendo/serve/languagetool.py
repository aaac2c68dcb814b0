"""LanguageTool's HTTP API."""

import asyncio
import json
import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from emendo.errors import InputError
from emendo.serve import matches, variants
from emendo.serve.access import Access
from emendo.serve.annotated import Annotated, Node
from emendo.serve.api import VERSION
from emendo.serve.guard import MAX_BYTES
from emendo.serve.matches import Rule
from emendo.serve.queues import LONG_TEXT, Queues
from emendo.serve.replies import json_reply

_SOFTWARE = {
    "name": "Emendo",
    "version": VERSION,
    "buildDate": "",
    "apiVersion": 1,
    "premium": False,
    "status": "",
}
_FORM = "application/x-www-form-urlencoded"
# LibreOffice 7.4 gives no user agent and escapes nothing, so its `&`, `+` and `%` are just text.
_UNESCAPED = re.compile(r"text=(.*)&(language=[\w-]+(?:&username=[^&]*&apiKey=[^&]*)?)", re.DOTALL)
_FIELDS = {
    "text": {"type": "string", "default": "She go to school every day."},
    "language": {"type": "string", "default": "auto"},
}
_SCHEMA = {"type": "object", "properties": _FIELDS, "required": ["language"]}
_DOCUMENTED = {"requestBody": {"content": {_FORM: {"schema": _SCHEMA}}}}


def routes(queues: Queues, access: Access) -> APIRouter:
    router = APIRouter(prefix="/v2", tags=["LanguageTool"])

    @router.post("/check", openapi_extra=_DOCUMENTED)
    @router.get("/check", include_in_schema=False)
    async def check(request: Request) -> Response:
        """Check `text` or annotated `data`. Offsets are UTF-16 code units."""
        parameters = await _parameters(request)
        access.check_key(request.headers, parameters.get("apiKey", ""))
        document, is_wanted = _document(parameters), _chosen_rules(parameters)
        code, preferred = parameters.get("language", ""), _list(parameters, "preferredVariants")
        lang = variants.corrector_language(code, queues.languages)
        # The browser add-on asks twice, and the second time only for errors across sentences.
        text = "" if parameters.get("mode") == "textLevelOnly" else document.text
        correction = await queues.correct(text, {"lang": lang})

        def reply() -> Response:
            edits = [edit for edit in correction.edits if is_wanted(Rule.of(edit))]
            fields = {
                "software": _SOFTWARE,
                "warnings": {"incompleteResults": False},
                "language": variants.describe(document.text, code, preferred, queues.languages),
                **matches.describe(document, edits),
            }
            return json_reply(json.dumps(fields, ensure_ascii=False))

        return await asyncio.to_thread(reply) if len(document.text) > LONG_TEXT else reply()

    @router.get("/languages")
    async def languages() -> list[dict[str, str]]:
        return variants.listed(queues.languages)

    @router.get("/healthcheck", response_class=PlainTextResponse)
    async def healthcheck() -> str:
        return "OK"

    @router.get("/maxtextlength", response_class=PlainTextResponse)
    async def max_text_length() -> str:
        """The characters that fit a request in any script: Chinese takes nine bytes in a form."""
        return str(MAX_BYTES // 10)

    @router.get("/info")
    async def info() -> dict[str, Any]:
        return {"software": _SOFTWARE}

    @router.options("/check", include_in_schema=False)
    async def options() -> Response:
        return Response(status_code=204, headers={"Allow": "GET, POST, OPTIONS"})

    return router


async def _parameters(request: Request) -> dict[str, str]:
    """From the query string and the body together, as the browser add-on sends them."""
    body, kind = await request.body(), request.headers.get("content-type", "").lower()
    if kind.startswith("multipart/") or body.startswith(b"{"):
        raise InputError(f"send the parameters as {_FORM}")
    try:
        form, text = body.decode(), {}
        raw = "user-agent" not in request.headers and _UNESCAPED.fullmatch(form)
        if raw and " " in raw[1]:
            form, text = raw[2], {"text": raw[1]}
        form = f"{request.scope['query_string'].decode()}&{form}"
        return dict(parse_qsl(form, keep_blank_values=True, errors="strict"), **text)
    except UnicodeError as error:
        raise InputError("the parameters are not in UTF-8") from error


def _document(parameters: Mapping[str, str]) -> Annotated:
    if ("text" in parameters) == ("data" in parameters):
        raise InputError("give either 'text' or 'data', and not both")
    if "text" in parameters:
        return Annotated([Node(parameters["text"])])
    return Annotated.from_json(parameters["data"])


def _list(parameters: Mapping[str, str], name: str) -> list[str]:
    return [item.strip() for item in parameters.get(name, "").split(",") if item.strip()]


def _chosen_rules(parameters: Mapping[str, str]) -> Callable[[Rule], bool]:
    """A rule that is named overrides its category. Unknown names are ignored."""
    on, on_categories, off, off_categories = (
        set(_list(parameters, name))
        for name in ("enabledRules", "enabledCategories", "disabledRules", "disabledCategories")
    )
    only = parameters.get("enabledOnly", "").lower() in ("true", "yes")
    if only and not on and not on_categories:
        raise InputError("'enabledOnly' needs 'enabledRules' or 'enabledCategories'")

    def is_wanted(rule: Rule) -> bool:
        if rule.id in off or rule.id in on:
            return rule.id not in off
        return rule.category not in off_categories and (not only or rule.category in on_categories)

    return is_wanted
