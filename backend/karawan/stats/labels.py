"""The words on tables and charts, in one language."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.taxonomy.models import Dialect, DialectGroup, Domain, Region


@dataclass(frozen=True)
class Labels:
    language: str
    translate: Callable[[str], str]
    # By code. Dialects stand region by region, which puts neighbours side by side in a heatmap.
    dialects: Mapping[str, Dialect]
    groups: Mapping[str, str]
    domains: Mapping[str, str]

    @classmethod
    def load(cls, session: Session, language: str = "en", translate: Callable[[str], str] = str) -> Self:
        dialects = session.scalars(select(Dialect).join(Region).order_by(Region.position, Dialect.code))
        domains = session.scalars(select(Domain).order_by(Domain.position))
        return cls(
            language,
            translate,
            {dialect.code: dialect for dialect in dialects},
            {group.code: group.name_in(language) for group in session.scalars(select(DialectGroup))},
            {domain.code: domain.name_in(language) for domain in domains},
        )

    def gettext(self, message: str, **values: object) -> str:
        return self.translate(message) % values

    def dialect(self, code: str) -> str:
        return self.dialects[code].name_in(self.language)

    def country_of(self, code: str) -> str:
        return self.dialect(self.dialects[code].country_code)

    def named(self, codes: Collection[str]) -> dict[str, str]:
        """Return the names of the dialects among `codes`, by code and in order."""
        return {code: self.dialect(code) for code in self.dialects if code in codes}
