"""Creating and finding users."""

from collections.abc import Iterable

from sqlalchemy import func, select
from sqlalchemy.orm import Session, contains_eager

from karawan.accounts import names
from karawan.accounts.models import Role, Speaker, User
from karawan.accounts.paging import Page, newest_first
from karawan.core.database import take_turn
from karawan.errors import Invalid, NotFound

ADMINS = select(User).where(User.role == Role.ADMIN, User.disabled_at.is_(None))


def find(session: Session, name: str) -> User | None:
    return session.scalar(select(User).where(func.lower(User.name) == func.lower(names.tidied(name))))


def get(session: Session, name: str) -> User:
    user = find(session, name)
    if user is None:
        raise NotFound("There is no user called %(name)s.", name=name)
    return user


def with_id(session: Session, user_id: int) -> User:
    user = session.get(User, user_id)
    if user is None:
        raise NotFound("There is no such person.")
    return user


def search(
    session: Session,
    words: str = "",
    *,
    role: Role | None = None,
    country: str = "",
    start: int | None = None,
) -> Page[User]:
    """Find people by part of their name or alias."""
    query = select(User).outerjoin(User.speaker).options(contains_eager(User.speaker).lazyload("*"))
    if words := names.tidied(words):
        query = query.where(
            User.name.icontains(words, autoescape=True) | Speaker.alias.icontains(words, autoescape=True)
        )
    if role:
        query = query.where(User.role == role)
    if country:
        query = query.where(User.countries.contains([country]))
    return newest_first(session, query, User.id, start)


def create(session: Session, name: str, role: Role, countries: Iterable[str] = ()) -> User:
    user = User(name=names.claim(session, name), role=role, countries=countries_for(role, countries))
    session.add(user)
    session.flush()
    return user


def countries_for(role: Role, countries: Iterable[str]) -> list[str]:
    codes = sorted(set(countries))
    if role in (Role.REVIEWER, Role.LEAD) and not codes:
        raise Invalid("A reviewer or a lead needs a country, given by its dialect.")
    return codes


def first_admin(session: Session) -> User | None:
    """Return the admin who should get the set-up link, or None once an admin has signed in."""
    take_turn(session, "admins")
    admins = session.scalars(ADMINS.order_by(User.id)).all()
    if any(admin.signed_in_at for admin in admins):
        return None
    return admins[0] if admins else create(session, "admin", Role.ADMIN)
