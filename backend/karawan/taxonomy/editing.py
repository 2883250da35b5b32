"""Adding, changing and removing countries and sub-dialects. A code, once given, never changes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import exists, func, select, update
from sqlalchemy.orm import Session

from karawan.arabic import forms
from karawan.core.database import Base, take_turn
from karawan.errors import Conflict, Invalid
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Dialect, DialectGroup, Named, Region

MAX_NAME_LENGTH = 60

Row = TypeVar("Row", Dialect, DialectGroup, Region)


@dataclass(frozen=True)
class Names:
    english: str
    arabic: str

    def columns(self) -> dict[str, str]:
        tidied = {"name_en": forms.display(self.english), "name_ar": forms.display(self.arabic)}
        if not all(0 < len(name) <= MAX_NAME_LENGTH for name in tidied.values()):
            raise Invalid("A name has from 1 to %(limit)s characters.", limit=MAX_NAME_LENGTH)
        return tidied

    def slug(self) -> str:
        """Return the English name as part of a code: Ta'izzi becomes `taizzi`."""
        words = re.findall(r"[a-z0-9]+", re.sub("['’]", "", self.english.lower()))
        if not words:
            raise Invalid("Write the English name in Latin letters.")
        return "-".join(words)


def add_country(session: Session, code: str, names: Names, region_code: str) -> Dialect:
    code = code.strip().upper()
    if not re.fullmatch("[A-Z]{2}", code):
        raise Invalid("A country's code is two Latin letters, such as IQ.")
    region = _chosen(dialects.regions(session), region_code)
    return _add(session, Dialect(code=code, country_code=code, region_code=region, **names.columns()))


def add_sub_dialect(session: Session, country: Dialect, names: Names) -> Dialect:
    code = f"{country.country_code}-{names.slug()}"
    place = {"country_code": country.country_code, "region_code": country.region_code}
    return _add(session, Dialect(code=code, **place, **names.columns()))


def add_group(session: Session, country: Dialect, names: Names) -> DialectGroup:
    return _add(session, DialectGroup(code=f"{country.country_code}-{names.slug()}", **names.columns()))


def add_region(session: Session, names: Names) -> Region:
    last = session.scalar(select(func.max(Region.position))) or 0
    return _add(session, Region(code=names.slug(), position=last + 1, **names.columns()))


def change(session: Session, dialect: Dialect, names: Names, *, region_code: str, group_code: str) -> None:
    """Rename a dialect, and move it: a country to a region with its sub-dialects, or one to a group."""
    session.execute(update(Dialect).where(Dialect.code == dialect.code).values(names.columns()))
    if dialect.is_country:
        region = _chosen(dialects.regions(session), region_code)
        session.execute(
            update(Dialect).where(Dialect.country_code == dialect.code).values(region_code=region)
        )
    else:
        dialect.group_code = _chosen(dialects.groups(session, dialect), group_code) if group_code else None


def remove(session: Session, dialect: Dialect) -> None:
    """Delete a dialect that nothing refers to, in any feature's tables."""
    session.refresh(dialect, with_for_update=True)
    uses = [exists().where(Dialect.country_code == dialect.code, Dialect.code != dialect.code)]
    uses += [
        exists().where(key.parent == dialect.code)
        for table in Base.metadata.tables.values()
        for key in table.foreign_keys
        if table is not Dialect.__table__ and key.column.table is Dialect.__table__
    ]
    if any(session.execute(select(*uses)).one()):
        raise Conflict("This dialect is in use, so it cannot be removed.")
    session.delete(dialect)


def _chosen(rows: Iterable[Named], code: str) -> str:
    if code not in (row.code for row in rows):
        raise Invalid("Choose one of the options in the list.")
    return code


def _add(session: Session, row: Row) -> Row:
    take_turn(session, "taxonomy")
    # Reports set dialects, groups and regions side by side, so no two may share a code.
    if any(session.get(model, row.code) for model in (Dialect, DialectGroup, Region)):
        raise Conflict("The code %(code)s is taken.", code=row.code)
    session.add(row)
    session.flush()
    return row
