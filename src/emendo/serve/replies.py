"""Write replies and refusals in the form that each API's clients expect."""

from starlette.responses import JSONResponse, PlainTextResponse, Response

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def json_reply(text: str) -> Response:
    """Half of a surrogate pair, which JSON may hold and UTF-8 may not, goes back as its escape."""
    return Response(text.encode(errors="backslashreplace"), media_type="application/json")


def refusal(path: str, status: int, cause: str) -> Response:
    cause = cause.encode(errors="backslashreplace").decode()[:400]
    if path.startswith("/v2/"):
        return PlainTextResponse(f"Error: {cause}", status, _HEADERS.get(status))
    return JSONResponse({"error": cause}, status, _HEADERS.get(status))
