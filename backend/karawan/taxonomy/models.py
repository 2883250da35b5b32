from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from karawan.core.database import Base


class Variety(StrEnum):
    DIALECT = "dialect"
    MSA = "msa"
    CLASSICAL = "classical"


class Named:
    """A row that people see by its name, in either language."""

    code: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    name_en: Mapped[str]
    name_ar: Mapped[str]

    def name_in(self, language: str) -> str:
        return self.name_ar if language == "ar" else self.name_en


class Region(Named, Base):
    __tablename__ = "region"

    position: Mapped[int]


class DialectGroup(Named, Base):
    """Sub-dialects that reports also show together."""

    __tablename__ = "dialect_group"


class Dialect(Named, Base):
    """A country, whose `country_code` is its own code, or a sub-dialect of one."""

    __tablename__ = "dialect"

    country_code: Mapped[str] = mapped_column(ForeignKey("dialect.code"))
    region_code: Mapped[str] = mapped_column(ForeignKey("region.code"))
    group_code: Mapped[str | None] = mapped_column(ForeignKey("dialect_group.code"))

    @property
    def is_country(self) -> bool:
        return self.code == self.country_code


class Domain(Named, Base):
    __tablename__ = "domain"

    position: Mapped[int]
    definition: Mapped[str]
