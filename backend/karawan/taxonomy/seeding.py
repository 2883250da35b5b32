"""Loading the taxonomy that a campaign starts with."""

import tomllib
from importlib.resources import files

from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.taxonomy.models import Dialect, DialectGroup, Domain, Region


def seed(session: Session) -> None:
    """Add the rows that are missing. Rows that an admin has changed stay as they are."""
    rows = tomllib.loads((files(__package__) / "seed.toml").read_text(encoding="utf-8"))
    for model in (Region, DialectGroup, Dialect, Domain):
        session.execute(insert(model).on_conflict_do_nothing(), rows[model.__tablename__])
