"""Secrets that stand for a user: one-time links, browser sessions and API tokens.

Only a hash is stored, so a copy of the database signs nobody in.
"""

import hashlib
import secrets
from collections.abc import Collection, Sequence
from datetime import timedelta

from sqlalchemy import and_, bindparam, case, delete, func, select, update
from sqlalchemy.orm import Session, joinedload

from karawan.accounts import audit, names
from karawan.accounts.models import Role, Token, TokenKind, User
from karawan.core.database import now
from karawan.errors import N_, Conflict, Invalid, NotFound

LIFETIMES = {
    TokenKind.SESSION: timedelta(days=365),
    TokenKind.KEPT: timedelta(days=365),
    TokenKind.API: timedelta(days=365),
    TokenKind.LINK: timedelta(days=3),
    TokenKind.DEVICE: timedelta(minutes=10),
    TokenKind.JOINING: timedelta(minutes=10),
}
# Volunteers come back after weeks, and most have no password to come back with.
IDLE_LIMIT = timedelta(days=180)
LEADS_IDLE_LIMIT = timedelta(days=30)
MAX_API_TOKENS = 20

BROWSERS = (TokenKind.SESSION, TokenKind.KEPT)
LINKS = (TokenKind.LINK, TokenKind.DEVICE)

# Each is tried in order, because most browsers also claim to be the ones after them.
_BROWSER_MARKS = {"Edg": "Edge", "Samsung": "Samsung Internet", "Firefox": "Firefox", "FxiOS": "Firefox"}
_BROWSER_MARKS |= {"Chrome": "Chrome", "CriOS": "Chrome", "Safari": "Safari"}
_SYSTEMS = ("Android", "iPhone", "iPad", "Windows", "Mac", "Linux")

_idle_limit = case((User.role.in_([Role.LEAD, Role.ADMIN]), LEADS_IDLE_LIMIT), else_=IDLE_LIMIT)
_IS_LIVE = and_(
    Token.user_id == User.id,
    User.disabled_at.is_(None),
    Token.expires_at > func.now(),
    (Token.kind == TokenKind.API) | (Token.used_at > func.now() - _idle_limit),
)
# Built once, since every request runs one.
_HOLDER = select(User, Token.used_at).where(
    _IS_LIVE, Token.hash == bindparam("hash"), Token.kind == bindparam("kind")
)
_HOLDER_WITH_SPEAKER = _HOLDER.options(joinedload(User.speaker))


def new_secret() -> str:
    # Hexadecimal, because chat apps read a link's underscores and hyphens as formatting or its end.
    return secrets.token_hex(16)


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(session: Session, user: User, kind: TokenKind, *, label: str = "", secret: str = "") -> str:
    """Return the new token's secret, which cannot be read again."""
    secret, expires_at = secret or new_secret(), now() + LIFETIMES[kind]
    session.add(Token(hash=hashed(secret), kind=kind, user_id=user.id, label=label, expires_at=expires_at))
    return secret


def sign_in_link(session: Session, user: User, base_url: str, kind: TokenKind = TokenKind.LINK) -> str:
    return f"{base_url.rstrip('/')}/sign-in/{issue(session, user, kind)}"


def start_session(session: Session, user: User, user_agent: str) -> str:
    user.signed_in_at = now()
    session.execute(delete(Token).where(Token.user_id == user.id, Token.expires_at < func.now()))
    return issue(session, user, TokenKind.SESSION, label=device_name(user_agent))


def new_api_token(session: Session, user: User, label: str) -> str:
    label = names.tidied(label)
    if not 0 < len(label) <= names.MAX_LENGTH:
        raise Invalid("A name has from 1 to %(limit)s characters.", limit=names.MAX_LENGTH)
    if len(listed(session, user, [TokenKind.API])) >= MAX_API_TOKENS:
        raise Conflict("You can have %(limit)s API tokens. Revoke one first.", limit=MAX_API_TOKENS)
    if user.is_at_least(Role.REVIEWER):
        audit.record(session, user, N_("Made an API token"))
    return issue(session, user, TokenKind.API, label=label)


def device_name(user_agent: str) -> str:
    """Return just enough of a browser's description for its owner to know it in a list."""
    browser = next((name for mark, name in _BROWSER_MARKS.items() if mark in user_agent), None)
    system = next((name for name in _SYSTEMS if name in user_agent), None)
    return " · ".join(filter(None, [browser, system]))


def holder(session: Session, secret: str, kind: TokenKind, *, with_speaker: bool = False) -> User | None:
    query = _HOLDER_WITH_SPEAKER if with_speaker else _HOLDER
    found = session.execute(query, {"hash": hashed(secret), "kind": kind}).first()
    if found is None:
        return None
    user, used_at = found
    # Once an hour and without waiting, so that a browser's requests neither write nor queue.
    if now() - used_at > timedelta(hours=1):
        free = select(Token.hash).where(Token.hash == hashed(secret)).with_for_update(skip_locked=True)
        session.execute(update(Token).where(Token.hash.in_(free)).values(used_at=func.now()))
    return user


def holders(session: Session, candidates: Collection[str], kind: TokenKind) -> dict[str, User]:
    """Return those of these secrets that still work, in their order, each with its holder."""
    query = select(Token.hash, User).where(
        _IS_LIVE, Token.kind == kind, Token.hash.in_([hashed(each) for each in candidates])
    )
    by_hash = dict(session.execute(query).all())
    return {each: by_hash[hashed(each)] for each in candidates if hashed(each) in by_hash}


def find_link(session: Session, secret: str) -> tuple[User, TokenKind]:
    for kind in LINKS:
        if user := holder(session, secret, kind):
            return user, kind
    raise _spent_link()


def redeem_link(session: Session, secret: str) -> User:
    """Use a one-time link up. Of two people who race for it, one wins.

    A link that was made for someone removes their password, which they may have forgotten or leaked.
    """
    user, kind = find_link(session, secret)
    if not revoke(session, secret):
        raise _spent_link()
    if kind is TokenKind.LINK:
        user.password_hash = None
    return user


def listed(session: Session, user: User, kinds: Collection[TokenKind]) -> Sequence[Token]:
    query = select(Token).where(_IS_LIVE, User.id == user.id, Token.kind.in_(kinds))
    return session.scalars(query.order_by(Token.used_at.desc())).all()


def revoke(session: Session, secret: str) -> bool:
    return session.scalar(delete(Token).where(Token.hash == hashed(secret)).returning(Token.hash)) is not None


def revoke_own(session: Session, user: User, token_hash: str) -> None:
    session.execute(delete(Token).where(Token.user_id == user.id, Token.hash == token_hash))


def revoke_all(
    session: Session, user: User, kinds: Collection[TokenKind] = tuple(TokenKind), *, sparing: str = ""
) -> None:
    session.execute(
        delete(Token).where(Token.user_id == user.id, Token.kind.in_(kinds), Token.hash != hashed(sparing))
    )


def sign_out_elsewhere(session: Session, user: User, this_session: str) -> None:
    """End every way into this account by a browser but one. API tokens are revoked one by one."""
    revoke_all(session, user, set(TokenKind) - {TokenKind.API}, sparing=this_session)


def _spent_link() -> NotFound:
    return NotFound("This link has been used or has expired. Ask your team's lead for a new one.")
