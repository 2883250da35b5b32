"""The limit on a request's size. A route that takes a file raises it with `max_body_size`."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from karawan.web import failures

MAX_BODY_BYTES = 1_000_000


class BodyLimit:
    """Starlette's limit, whose refusal in plain text passes by every handler, and so is replaced here."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = RequestBodyLimitMiddleware(app, MAX_BODY_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = False

        async def send_unless_refused(message: Message) -> None:
            nonlocal refused
            if message.get("status") == 413:
                refused = Headers(scope=message)["content-type"].startswith("text/plain")
            if not refused:
                await send(message)

        await self.app(scope, receive, send_unless_refused)
        if refused:
            await failures.refused_request(Request(scope), HTTPException(413))(scope, receive, send)
