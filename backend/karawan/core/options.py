"""Campaign settings: the choices that admins make on a page, kept in the database.

A feature declares its own in `options.py`, as a subclass of `Options` whose fields all have a
default, a title and a description. The settings page is drawn from those.
"""

from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict
from sqlalchemy.orm import Session

from karawan.core.models import StoredOptions


class Options(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: ClassVar[str]
    heading: ClassVar[str]

    @classmethod
    def load(cls, session: Session) -> Self:
        stored = session.get(StoredOptions, cls.name)
        return cls.model_validate(stored.values if stored else {})

    def save(self, session: Session) -> None:
        session.merge(StoredOptions(name=self.name, values=self.model_dump(mode="json")))
