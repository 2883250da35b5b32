"""The words on tables and charts, in one language."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from karawan.accounts.models import AgeGroup, Gender
from karawan.errors import N_
from karawan.releases.models import Subset
from karawan.taxonomy.models import Dialect, DialectGroup, Domain, Region

SUBSETS = {
    Subset.DIALECTAL: N_("Dialectal speech"),
    Subset.ACCENTED: N_("Accented Standard and Classical speech"),
    Subset.NOISE: N_("The noise set"),
}
_GENDERS = {Gender.FEMALE: N_("Female"), Gender.MALE: N_("Male"), Gender.OTHER: N_("Other gender")}
_AGES = dict(zip(AgeGroup, ("<20", "20–29", "30–39", "40–49", "50–59", "60+"), strict=True))


@dataclass(frozen=True)
class Labels:
    language: str
    translate: Callable[[str], str]
    # By code. Dialects stand region by region, which puts neighbours side by side in a heatmap.
    dialects: Mapping[str, Dialect]
    groups: Mapping[str, str]
    domains: Mapping[str, str]
    regions: Mapping[str, str]

    @classmethod
    def load(cls, session: Session, language: str = "en", translate: Callable[[str], str] = str) -> Self:
        def names(query: Select[Any]) -> dict[str, str]:
            return {row.code: row.name_in(language) for row in session.scalars(query)}

        dialects = session.scalars(select(Dialect).join(Region).order_by(Region.position, Dialect.code))
        return cls(
            language,
            translate,
            {dialect.code: dialect for dialect in dialects},
            names(select(DialectGroup)),
            names(select(Domain).order_by(Domain.position)),
            names(select(Region).order_by(Region.position)),
        )

    @property
    def genders(self) -> dict[str, str]:
        return {gender.value: self.translate(name) for gender, name in _GENDERS.items()}

    @property
    def ages(self) -> dict[str, str]:
        # In Arabic text, a bare "20–29" would be turned round.
        mark = "\u200e" if self.language == "ar" else ""
        return {age.value: f"{mark}{years}{mark}" for age, years in _AGES.items()}

    def gettext(self, message: str, **values: object) -> str:
        return self.translate(message) % values

    def dialect(self, code: str) -> str:
        return self.dialects[code].name_in(self.language)

    def country_of(self, code: str) -> str:
        return self.dialect(self.dialects[code].country_code)

    def region_of(self, code: str) -> str:
        return self.regions[self.dialects[code].region_code]

    def named(self, codes: Collection[str]) -> dict[str, str]:
        """Return the names of the dialects among `codes`, by code and in order."""
        return {code: self.dialect(code) for code in self.dialects if code in codes}
