"""Campaign settings: the choices that admins make on a page, kept in the database.

A feature declares its own in `options.py`, as a subclass of `Options` whose fields all have a
default, a title and a description. The settings page is drawn from those.
"""

from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from karawan.core.models import StoredOptions

_STORED = select(StoredOptions.values).where(StoredOptions.name == bindparam("name"))


class Options(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: ClassVar[str]
    heading: ClassVar[str]

    @classmethod
    def load(cls, session: Session) -> Self:
        return cls.model_validate(session.scalar(_STORED, {"name": cls.name}) or {})

    def save(self, session: Session) -> None:
        session.merge(StoredOptions(name=self.name, values=self.model_dump(mode="json")))
