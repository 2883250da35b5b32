"""Users' names and speakers' aliases. They share one space, so that nobody can pass for someone else."""

import secrets

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from karawan.accounts.models import Speaker, User
from karawan.arabic import forms
from karawan.core.database import take_turn
from karawan.errors import Conflict, Invalid

MAX_LENGTH = 60

_BIRDS = ("كروان", "بلبل", "هدهد", "يمام", "نورس", "حسون", "سنونو", "شحرور", "عندليب", "قمري", "دوري", "حجل")
# An Arabic keyboard types its own digits, and an alias must sign in from any keyboard.
_LATIN_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "0123456789" * 2)


def tidied(typed: str) -> str:
    return forms.display(typed).translate(_LATIN_DIGITS)


def new_alias() -> str:
    """Return a bird and a number."""
    return f"{secrets.choice(_BIRDS)} {1000 + secrets.randbelow(9000)}"


def free_alias(session: Session) -> str:
    alias = new_alias()
    while not _reserve(session, alias, None):
        alias += str(secrets.randbelow(10))
    return alias


def claim(session: Session, typed: str, owner: User | None = None) -> str:
    """Return a name that nobody but `owner` has, and that nobody can take before this transaction ends."""
    name = tidied(typed)
    if not 0 < len(name) <= MAX_LENGTH:
        raise Invalid("A name has from 1 to %(limit)s characters.", limit=MAX_LENGTH)
    if not _reserve(session, name, owner):
        raise Conflict("The name %(name)s is taken.", name=name)
    return name


def _reserve(session: Session, name: str, owner: User | None) -> bool:
    take_turn(session, f"name {name.casefold()}")
    users = exists().where(func.lower(User.name) == func.lower(name))
    speakers = exists().where(func.lower(Speaker.alias) == func.lower(name))
    if owner:
        users = users.where(User.id != owner.id)
        speakers = speakers.where(Speaker.user_id.is_distinct_from(owner.id))
    return not session.scalar(select(users | speakers))
