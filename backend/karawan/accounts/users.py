"""Creating and finding users."""

from collections.abc import Iterable

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from karawan.accounts.models import Role, User
from karawan.arabic import forms
from karawan.core.database import take_turn
from karawan.errors import Conflict, Invalid, NotFound

MAX_NAME_LENGTH = 60


def find(session: Session, name: str) -> User | None:
    return session.scalar(select(User).where(func.lower(User.name) == func.lower(forms.display(name))))


def get(session: Session, name: str) -> User:
    user = find(session, name)
    if user is None:
        raise NotFound("There is no user called %(name)s.", name=name)
    return user


def create(session: Session, name: str, role: Role, countries: Iterable[str] = ()) -> User:
    user = User(name=forms.display(name), role=role, countries=sorted(set(countries)))
    if not 0 < len(user.name) <= MAX_NAME_LENGTH:
        raise Invalid("A name has from 1 to %(limit)s characters.", limit=MAX_NAME_LENGTH)
    if role in (Role.REVIEWER, Role.LEAD) and not user.countries:
        raise Invalid("A reviewer or a lead needs a country, given by its dialect.")
    take_turn(session, "user names")
    if find(session, name):
        raise Conflict("The name %(name)s is taken.", name=user.name)
    session.add(user)
    session.flush()
    return user


def first_admin(session: Session) -> User | None:
    """Return the admin who should get the set-up link, or None once an admin has signed in."""
    take_turn(session, "user names")
    admins = session.scalars(select(User).where(User.role == Role.ADMIN).order_by(User.id)).all()
    if any(admin.signed_in_at for admin in admins):
        return None
    return admins[0] if admins else create(session, "admin", Role.ADMIN)
