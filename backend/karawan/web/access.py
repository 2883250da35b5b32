"""Who may call a route. Each handler takes one of the types at the end of this file, and so says it.

    def approve(visit: Lead, batch_id: int) -> Response: ...

The visit's transaction commits before the answer is sent, so no success is reported for lost work.
"""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic_core import to_json
from sqlalchemy.orm import Session

from karawan.accounts import tokens
from karawan.accounts.models import Role, TokenKind, User
from karawan.core.context import Context
from karawan.errors import Forbidden, NotSignedIn
from karawan.web import cookies, languages, replies

SESSION_COOKIE = "karawan_session"

Caller = TypeVar("Caller", bound=User | None, covariant=True)


@dataclass(frozen=True)
class Visit(Generic[Caller]):
    request: Request
    context: Context
    session: Session
    user: Caller

    @property
    def language(self) -> str:
        return languages.language_of(self.request)

    def gettext(self, message: str, **values: object) -> str:
        return languages.translations(self.language).gettext(message) % values

    def page(self, template: str, /, **values: Any) -> Response:
        return replies.page(self.request, template, **values)

    def redirect(self, path: str, notice: str = "") -> Response:
        return replies.redirect(self.request, path, notice)

    def committed(self, answer: object) -> Response:
        """Commit, and answer in JSON. It spares the busiest routes a trip to a thread for each of those."""
        response = Response(to_json(answer), media_type="application/json")
        self.session.commit()
        return response

    def sign_in(self, user: User, path: str = "/") -> Response:
        """Make this browser `user`'s, in place of whoever had it, and send it to `path`."""
        tokens.revoke(self.session, cookies.get(self.request, SESSION_COOKIE))
        response = self.redirect(path)
        secret = tokens.start_session(self.session, user, self.request.headers.get("user-agent", ""))
        cookies.put(self.request, response, SESSION_COOKIE, secret, tokens.LIFETIMES[TokenKind.SESSION])
        return response


@dataclass(frozen=True)
class Gate:
    """Admits users of `role` and above, or everyone where it is None."""

    role: Role | None

    async def __call__(self, request: Request) -> AsyncIterator[Visit[User | None]]:
        context: Context = request.app.state.context
        # Without this bound, requests that wait for a connection take every thread, and those that
        # hold a connection can never finish.
        async with request.app.state.visits:
            session = context.sessions()
            try:
                yield Visit(request, context, session, await run_in_threadpool(self._admit, request, session))
                if session.in_transaction():
                    await run_in_threadpool(session.commit)
            except BaseException:
                await run_in_threadpool(session.close)
                raise
            session.close()

    def _admit(self, request: Request, session: Session) -> User | None:
        user, with_speaker = None, self.role in (None, Role.VOLUNTEER)
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            user = tokens.holder(session, bearer.strip(), TokenKind.API, with_speaker=with_speaker)
        elif cookie := cookies.get(request, SESSION_COOKIE):
            user = tokens.holder(session, cookie, TokenKind.SESSION, with_speaker=with_speaker)
        request.state.user = user
        if self.role is not None:
            if user is None:
                raise NotSignedIn("Sign in to continue.")
            if not user.is_at_least(self.role):
                raise Forbidden("Your role does not allow this.")
        return user


Anyone = Annotated[Visit[User | None], Depends(Gate(None), scope="function")]
Volunteer = Annotated[Visit[User], Depends(Gate(Role.VOLUNTEER), scope="function")]
Reviewer = Annotated[Visit[User], Depends(Gate(Role.REVIEWER), scope="function")]
Lead = Annotated[Visit[User], Depends(Gate(Role.LEAD), scope="function")]
Admin = Annotated[Visit[User], Depends(Gate(Role.ADMIN), scope="function")]
