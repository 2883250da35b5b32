"""What every request passes through: the cross-site check, and the headers that confine a page."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from karawan.errors import Forbidden
from karawan.web import assets, failures

_HEADERS = {
    # `blob:` lets a speaker hear a take before it is sent.
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self' blob:; "
        "connect-src 'self'; worker-src 'self'; manifest-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "permissions-policy": "microphone=(self), camera=(), geolocation=()",
    # Sign-in and invitation links carry their secret in the path.
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}


class Protection:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if scope["scheme"] == "https":
                    headers["strict-transport-security"] = "max-age=31536000"
                lasting = scope["path"].startswith(assets.prefix()) and message["status"] < 400
                headers.setdefault("cache-control", "max-age=31536000, immutable" if lasting else "no-store")
            await send(message)

        answer = self.app
        if scope["method"] not in ("GET", "HEAD", "OPTIONS") and _is_cross_site(Headers(scope=scope)):
            answer = failures.user_error(Request(scope), Forbidden("Another site may not send this form."))
        await answer(scope, receive, send_protected)


def _is_cross_site(headers: Headers) -> bool:
    """A browser always sends one of these two headers, and a page on another site cannot forge either."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    if origin := headers.get("origin"):
        return origin.partition("://")[2] != headers.get("host")
    return False
