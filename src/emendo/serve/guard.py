"""What every request passes through: the checks on its caller and size, and safe headers."""

import asyncio
import logging
import traceback

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from emendo.serve.access import Access
from emendo.serve.replies import refusal

MAX_BYTES = 1_000_000
# Most clients read no reply until they have sent everything, so some excess is read and dropped.
_DROPPED_BYTES = 32 * MAX_BYTES
_BODY_SECONDS = 30
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
_SWAGGER_POLICY = _POLICY.replace("'self'", "'self' 'unsafe-inline'", 1)
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, path, started = Request(scope, receive), scope["path"], False
        unread: list[Message] = []

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        async def send_safely(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, headers = True, MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["Content-Security-Policy"] = _SWAGGER_POLICY if path == "/docs" else _POLICY
            await send(message)

        try:
            self._access.check_host(request.headers)
            if path.startswith(("/api/", "/v2/")):
                self._access.check_origin(request.headers)
            unread.append({"type": "http.request", "body": await _read(request)})
            if path.startswith("/api/"):  # LanguageTool's route finds the key among its parameters
                self._access.check_key(request.headers)
            return await self._app(scope, receive_again, send_safely)
        except ClientDisconnect:
            return None
        except HTTPException as error:
            reply = refusal(path, error.status_code, error.detail)
        except Exception as error:  # its message might quote the text, so only its place is logged
            place = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger("uvicorn.error").error("%s at\n%s", type(error).__name__, place)
            reply = refusal(path, 500, f"a fault in Emendo ({type(error).__name__}): see its log")
        return None if started else await reply(scope, receive, send_safely)


async def _read(request: Request) -> bytes:
    too_large = HTTPException(413, f"a request may have {MAX_BYTES:,} bytes: send it in parts")
    promised = int(request.headers.get("content-length", 0))
    if promised > (MAX_BYTES if "expect" in request.headers else _DROPPED_BYTES):
        raise too_large
    parts, size = [], 0
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for part in request.stream():
                size += len(part)
                if size <= MAX_BYTES:
                    parts.append(part)
                elif size > _DROPPED_BYTES:
                    break
    except TimeoutError:
        if max(size, promised) <= MAX_BYTES:
            raise HTTPException(408, f"the request took over {_BODY_SECONDS} s to send") from None
    if max(size, promised) > MAX_BYTES:
        raise too_large
    return b"".join(parts)
