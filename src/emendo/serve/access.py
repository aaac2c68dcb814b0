"""Decide who may use the server: by the name they call it, the page they call from, and the key."""

import base64
import hmac
import re
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from emendo.errors import InputError

ADD_ONS = r"(?:chrome|moz|safari-web)-extension://[\w-]+|app://obsidian\.md"
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d*)?")
_ORIGIN = re.compile(r"[a-z][\w+.-]*://" + _HOST.pattern)


class Access:
    def __init__(self, hosts: Iterable[str], origins: Iterable[str], key: str) -> None:
        self._hosts = {"localhost"}
        for host in hosts:
            if not (name := host if _is_address(host) else _name_in(host)):
                raise InputError(f"“{host}” is not a host name, such as notes.example.org")
            self._hosts.add(name)
        self.origins = [origin.lower().rstrip("/") for origin in origins]
        for origin in self.origins:
            if not _ORIGIN.fullmatch(origin):
                raise InputError(f"{origin} is not an origin, such as https://notes.example.org")
        self.key = key.strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError("the API key must be printable ASCII, to fit in a header")

    def check_host(self, headers: Headers) -> None:
        """A foreign site can point its own name at this machine, but never a bare address."""
        name = _name_in(headers.get("host", ""))
        if name not in self._hosts and not (_is_address(name) and (self.key or is_loopback(name))):
            raise HTTPException(403, f"the host “{name}” is not allowed: see --allow-host")

    def check_origin(self, headers: Headers) -> None:
        origin = headers.get("origin", "").lower()
        if not origin:
            # An image or a frame names no origin, and its time would show what is in the cache.
            foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
            if foreign and headers.get("sec-fetch-mode") != "cors":
                raise HTTPException(403, "another site may not embed this server's results")
            return
        with suppress(ValueError):
            if urlsplit(origin).netloc == headers["host"].lower():
                return
        if origin not in self.origins and not re.fullmatch(ADD_ONS, origin):
            raise HTTPException(403, f"the origin {origin} is not allowed: see --allow-origin")

    def check_key(self, headers: Headers, parameter: str = "") -> None:
        """The key is a bearer token, the password of basic authentication, or a parameter."""
        if not self.key:
            return
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "basic":
            with suppress(ValueError):
                token = base64.b64decode(token).decode().partition(":")[2]
        offered = [key.strip().encode() for key in (token, parameter) if key]
        if not any(hmac.compare_digest(key, self.key.encode()) for key in offered):
            raise HTTPException(401, f"the API key is {'wrong' if offered else 'missing'}")


def is_loopback(address: str) -> bool:
    return ip_address(address).is_loopback


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _name_in(host: str) -> str:
    """`Example.org:80` gives `example.org`, and `[::1]:80` gives `::1`."""
    match = _HOST.fullmatch(host.lower())
    return (match[1] or match[2]).rstrip(".") if match else ""
