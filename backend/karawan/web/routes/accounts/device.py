"""A browser that several people share.

One person is signed in at a time. When they make way for another, someone with a password is signed
out. Someone without one would be locked out, so the browser keeps a token that lets them back in.
"""

from fastapi import Response

from karawan.accounts import passwords, tokens
from karawan.accounts.models import Role, TokenKind, User
from karawan.errors import Conflict, NotFound
from karawan.web import cookies
from karawan.web.access import SESSION_COOKIE, Visit

KEPT_COOKIE = "karawan_kept"
# So many tokens fit in a cookie with room to spare.
MAX_KEPT = 60


def session_secret(visit: Visit[User | None]) -> str:
    return cookies.get(visit.request, SESSION_COOKIE)


def count_password_try(visit: Visit[User | None], name: str) -> None:
    client = visit.request.client
    passwords.count_try(visit.context, name, client.host if client else "")


def kept(visit: Visit[User | None]) -> dict[str, User]:
    """Return the people who wait in this browser, by their tokens."""
    cookie = cookies.get(visit.request, KEPT_COOKIE)
    return tokens.holders(visit.session, cookie.split(".")[:MAX_KEPT], TokenKind.KEPT) if cookie else {}


def hand_over(visit: Visit[User | None], user: User, path: str = "/") -> Response:
    """Sign `user` in, without locking out whoever had the browser."""
    waiting = kept(visit)
    for secret in [secret for secret, person in waiting.items() if person is user]:
        tokens.revoke(visit.session, secret)
        del waiting[secret]
    leaving = [] if visit.user is user else _leave(visit, keep=True)
    return _remember(visit, visit.sign_in(user, path), [*waiting, *leaving])


def resume(visit: Visit[User | None], user_id: int) -> Response:
    user = next((each for each in (visit.user, *kept(visit).values()) if each and each.id == user_id), None)
    if user is None:
        raise NotFound("This device no longer remembers that person.")
    return hand_over(visit, user, "/record" if user.role is Role.VOLUNTEER else "/")


def sign_out(visit: Visit[User | None], *, keep: bool) -> Response:
    secrets = [*kept(visit), *_leave(visit, keep=keep)]
    tokens.revoke(visit.session, session_secret(visit))
    response = visit.redirect("/sign-in")
    cookies.drop(visit.request, response, SESSION_COOKIE)
    return _remember(visit, response, secrets)


def _leave(visit: Visit[User | None], *, keep: bool) -> list[str]:
    """Return the token, if any, that the browser should keep for the person who is leaving it."""
    if visit.user is None:
        return []
    # The next person may find this one's join form with the Back button.
    tokens.revoke_all(visit.session, visit.user, [TokenKind.JOINING])
    if not keep or visit.user.password_hash:
        return []
    label = tokens.device_name(visit.request.headers.get("user-agent", ""))
    return [tokens.issue(visit.session, visit.user, TokenKind.KEPT, label=label)]


def _remember(visit: Visit[User | None], response: Response, secrets: list[str]) -> Response:
    if len(secrets) > MAX_KEPT:
        raise Conflict("This device remembers too many people. Some must set a password first.")
    if secrets:
        lifetime = tokens.LIFETIMES[TokenKind.KEPT]
        cookies.put(visit.request, response, KEPT_COOKIE, ".".join(secrets), lifetime)
    else:
        cookies.drop(visit.request, response, KEPT_COOKIE)
    return response
