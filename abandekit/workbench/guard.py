"""Keeping other users and other web pages out of the local server.

Every address of the workbench begins with a random key, such as `http://127.0.0.1:20417/KEY/`. The key is not
kept in a cookie, because a browser would also send a cookie to servers on this machine's other ports.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from abandekit.support import limits

# A request can contain several copies of a game, and JSON is longer than AGN.
_LARGEST_MESSAGE = limits.Limit(8 * limits.GAME.most, "8 MiB for a request")
# In base64, a file grows by a third.
_LARGEST_UPLOAD = limits.Limit(86 * limits.MIB, "64 MiB for a file that is added on the page")
_UPLOADS = ("api/add", "api/read_photos", "api/add_photos")
_WRONG_KEY = (
    "This address is out of date, because the address changes with each start of abandekit serve. "
    "Open the address that the command printed"
)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """Middleware that refuses a request with a wrong key, host or origin, or with too large a body."""

    def __init__(self, app: ASGIApp, port: int, key: str) -> None:
        self.app = app
        self.hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}
        self.key = key

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        """Return the HTTP status and the reason for refusing a request, or None if the request is allowed."""
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if host not in self.hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "the workbench accepts requests only from the workbench page"
        key, _, rest = scope["path"].removeprefix("/").partition("/")
        if not secrets.compare_digest(key.encode(errors="replace"), self.key.encode()):
            return 403, _WRONG_KEY
        if "transfer-encoding" in headers:
            return 411, "a request must state its length"
        limit = _LARGEST_UPLOAD if rest in _UPLOADS else _LARGEST_MESSAGE
        if int(headers.get("content-length", "0")) > limit.most:
            return 413, str(limit.refusal())
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        if refusal := self._refusal(scope):
            status, reason = refusal
            # A POST comes from the page's script, which expects JSON. Other refusals are shown to a person.
            is_call = scope["method"] == "POST"
            response = (
                JSONResponse({"error": reason}, status) if is_call else PlainTextResponse(reason, status)
            )
            await response(scope, receive, send_with_headers)
        else:
            await self.app(scope, receive, send_with_headers)
