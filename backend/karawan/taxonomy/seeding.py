"""Loading the taxonomy that a campaign starts with."""

import tomllib
from importlib.resources import files

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from karawan.taxonomy.models import Dialect, DialectGroup, Domain, Region


def seed(session: Session) -> None:
    """Fill a new campaign. After that the rows are its admins', and one they removed stays removed."""
    if session.scalar(select(Region.code).limit(1)):
        return
    rows = tomllib.loads((files(__package__) / "seed.toml").read_text(encoding="utf-8"))
    for model in (Region, DialectGroup, Dialect, Domain):
        session.execute(insert(model), rows[model.__tablename__])
