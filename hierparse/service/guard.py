"""Keeps other sites' pages from using a service that runs on the user's own computer."""

import re
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
ANY = "*"

_PORT = re.compile(r":\d*$")


class Guard:
    """A page can reach 127.0.0.1 under its own site's name, so the Host header must be ours."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], origins: Collection[str]) -> None:
        self._app, self._origins = app, origins
        self._hosts = {_PORT.sub("", host.lower()) for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope), scope["path"])
        answer = PlainTextResponse(f"{refusal}\n", 403) if refusal else self._app
        await answer(scope, receive, send)

    def _refusal(self, headers: Headers, path: str) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not {ANY, _PORT.sub("", host)} & self._hosts:
            return "the service does not answer to this host name; --allow-host adds one"
        # An image or a script from another site's page has no Origin, but browsers say whose it is.
        site = headers.get("sec-fetch-site")
        is_own = site in ("same-origin", "none") if site else origin is None
        is_own |= origin is not None and origin.lower().partition("://")[2] == host
        is_link_to_page = path == "/" and headers.get("sec-fetch-mode") == "navigate"
        if is_own or is_link_to_page or origin in self._origins or ANY in self._origins:
            return None
        return "the service does not answer other sites' pages; --allow-origin adds one"
