"""Looking dialects up."""

from collections.abc import Collection, Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from karawan.errors import Invalid
from karawan.taxonomy.models import Dialect, DialectGroup, Region


def listed(session: Session, countries: Collection[str] | None = None) -> Sequence[Dialect]:
    """Return the dialects of `countries`, or of all, with each country ahead of its sub-dialects."""
    query = select(Dialect).order_by(Dialect.code)
    if countries is not None:
        query = query.where(Dialect.country_code.in_(countries))
    return session.scalars(query).all()


def get(session: Session, code: str) -> Dialect:
    """Find a dialect by its code, in any letter case."""
    dialect = session.scalar(select(Dialect).where(func.lower(Dialect.code) == code.strip().lower()))
    if dialect is None:
        codes = ", ".join(each.code for each in listed(session))
        raise Invalid("There is no dialect %(code)s. The codes are: %(codes)s.", code=code, codes=codes)
    return dialect


def countries(session: Session) -> list[Dialect]:
    return [dialect for dialect in listed(session) if dialect.is_country]


def regions(session: Session) -> Sequence[Region]:
    return session.scalars(select(Region).order_by(Region.position)).all()


def groups(session: Session, dialect: Dialect) -> Sequence[DialectGroup]:
    """Return the groups of a dialect's country."""
    query = select(DialectGroup).where(DialectGroup.code.startswith(f"{dialect.country_code}-"))
    return session.scalars(query.order_by(DialectGroup.code)).all()
