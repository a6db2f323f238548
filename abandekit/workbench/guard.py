"""Only this machine's user, on this server's own page, gets through to the workbench."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from abandekit.support import limits

# A game is several times as long in the page's JSON as in a file.
_LARGEST_MESSAGE = limits.Limit(8 * limits.GAME.most, "8 MiB for a request")
# In base64, a file grows by a third.
_LARGEST_UPLOAD = limits.Limit(86 * limits.MIB, "64 MiB for a file that is added on the page")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """Lets through only requests with the key. It begins every address, as a cookie would reach other ports."""

    def __init__(self, app: ASGIApp, port: int, key: str) -> None:
        self.app = app
        self.hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}
        self.key = key

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if host not in self.hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "the workbench answers only its own page"
        key, _, rest = scope["path"].removeprefix("/").partition("/")
        if not secrets.compare_digest(key.encode(errors="replace"), self.key.encode()):
            return (
                403,
                "This address is out of date. Open the one that abandekit serve printed; it changes with each start",
            )
        if "transfer-encoding" in headers:
            return 411, "a request must state its length"
        limit = _LARGEST_UPLOAD if rest == "api/add" else _LARGEST_MESSAGE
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
            # Only the page's own calls are posted; anything else is read by a person.
            is_call = scope["method"] == "POST"
            response = (
                JSONResponse({"error": reason}, status) if is_call else PlainTextResponse(reason, status)
            )
            await response(scope, receive, send_with_headers)
        else:
            await self.app(scope, receive, send_with_headers)
