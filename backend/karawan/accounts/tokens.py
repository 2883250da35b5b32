"""Secrets that stand for a user: one-time links, browser sessions and API tokens.

Only a hash is stored, so a copy of the database signs nobody in.
"""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from karawan.accounts.models import Token, TokenKind, User
from karawan.core.database import now
from karawan.errors import NotFound

LIFETIMES = {
    TokenKind.LINK: timedelta(days=7),
    # Volunteers come back after weeks, and most have no password to come back with.
    TokenKind.SESSION: timedelta(days=180),
    TokenKind.API: timedelta(days=365),
}


def new_secret() -> str:
    # Hexadecimal, because chat apps read a link's underscores and hyphens as formatting or its end.
    return secrets.token_hex(16)


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(session: Session, user: User, kind: TokenKind) -> str:
    secret = new_secret()
    session.add(Token(hash=hashed(secret), kind=kind, user_id=user.id, expires_at=now() + LIFETIMES[kind]))
    return secret


def sign_in_link(session: Session, user: User, base_url: str) -> str:
    return f"{base_url.rstrip('/')}/sign-in/{issue(session, user, TokenKind.LINK)}"


def holder(session: Session, secret: str, kind: TokenKind) -> User | None:
    return session.scalar(
        select(User)
        .join(Token)
        .where(Token.hash == hashed(secret), Token.kind == kind, Token.expires_at > func.now())
        .where(User.disabled_at.is_(None))
    )


def link_holder(session: Session, secret: str) -> User:
    user = holder(session, secret, TokenKind.LINK)
    if user is None:
        raise _spent_link()
    return user


def redeem_link(session: Session, secret: str) -> User:
    """Use a one-time link up. Of two people who race for it, one wins."""
    user = link_holder(session, secret)
    if not revoke(session, secret):
        raise _spent_link()
    return user


def start_session(session: Session, user: User) -> str:
    user.signed_in_at = now()
    return issue(session, user, TokenKind.SESSION)


def revoke(session: Session, secret: str) -> bool:
    return session.scalar(delete(Token).where(Token.hash == hashed(secret)).returning(Token.hash)) is not None


def _spent_link() -> NotFound:
    return NotFound("This link has been used or has expired. Ask your team's lead for a new one.")
