"""Refusing requests that another site could have caused, and ones that are too large."""

import ipaddress
import socket
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES = 2_000_000

_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
    ),
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class Guards:
    def __init__(self, app: ASGIApp, host: str) -> None:
        self.app = app
        self.everywhere = host in ("0.0.0.0", "::")
        self.names = {"localhost", "127.0.0.1", "::1", host.lower()} | (
            {socket.gethostname().lower()} if self.everywhere else set()
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if refusal := self._refusal(Headers(scope=scope), scope["path"]):
            return await JSONResponse({"error": refusal[1]}, refusal[0])(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        return await self.app(scope, receive, send_with_headers)

    def _refusal(self, headers: Any, path: str) -> tuple[int, str] | None:
        host = headers.get("host", "")
        if not self._is_ours(host):
            return 403, "this app does not answer to that host name"
        from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and path != "/"
        if headers.get("origin", f"http://{host}") != f"http://{host}" or from_elsewhere:
            return 403, "this app does not take requests from other sites"
        if "transfer-encoding" in headers:
            return 411, "a request must state its length"
        if int(headers.get("content-length", 0)) > MAX_UPLOAD_BYTES:
            return 413, f"that is larger than the limit of {MAX_UPLOAD_BYTES / 1e6:g} MB"
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but can't be a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return "@" not in host and (name in self.names or (self.everywhere and bool(ipaddress.ip_address(name))))
        except ValueError:
            return False
