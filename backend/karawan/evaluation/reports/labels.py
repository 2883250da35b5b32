"""The names that reports use, in one language."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.accounts.models import AgeGroup, Gender
from karawan.errors import N_
from karawan.evaluation.groups import GAP
from karawan.evaluation.models import Evaluation
from karawan.releases.models import Subset
from karawan.taxonomy.models import Dialect, DialectGroup, Domain, Region

_SUBSETS: dict[str, str] = {
    Subset.DIALECTAL: N_("Dialectal speech"),
    Subset.ACCENTED: N_("Accented speech"),
    Subset.NOISE: N_("Noisy speech"),
    GAP: N_("Dialectal minus accented"),
    "": N_("All recordings"),
}
_GENDERS = {Gender.FEMALE: N_("Female"), Gender.MALE: N_("Male"), Gender.OTHER: N_("Other gender")}
_CONDITIONS = {"clean": N_("Clean speech"), "noise": N_("Noisy speech")}
_AGES = dict(zip(AgeGroup, ("<20", "20–29", "30–39", "40–49", "50–59", "60+"), strict=True))


@dataclass(frozen=True)
class Labels:
    translate: Callable[[str], str]
    # Each field's values with their names, in the order in which they are shown.
    fields: dict[str, dict[str, str]]
    # The name of each country's region.
    regions: dict[str, str]

    @classmethod
    def load(cls, session: Session, language: str = "en", translate: Callable[[str], str] = str) -> Self:
        def named(rows: Iterable[Dialect | DialectGroup | Domain | Region]) -> dict[str, str]:
            return {row.code: row.name_in(language) for row in rows}

        regions = named(session.scalars(select(Region).order_by(Region.position)))
        dialects = session.scalars(select(Dialect).join(Region).order_by(Region.position, Dialect.code)).all()
        finer = named(dialects) | named(session.scalars(select(DialectGroup)))
        fields = {
            "region": regions,
            "country": named(dialects),
            "dialect": dict(sorted(finer.items())),
            "domain": named(session.scalars(select(Domain).order_by(Domain.position))),
            "gender": {str(code): translate(name) for code, name in _GENDERS.items()},
            "age_group": {str(code): name for code, name in _AGES.items()},
            "condition": {code: translate(name) for code, name in _CONDITIONS.items()},
        }
        return cls(translate, fields, {each.code: regions[each.region_code] for each in dialects})

    def gettext(self, message: str, **values: object) -> str:
        return self.translate(message) % values

    def subset(self, code: str) -> str:
        return self.translate(_SUBSETS[code])

    def values(self, field: str, codes: Iterable[str]) -> dict[str, str]:
        """Name and order a field's values. One that the campaign does not know keeps its code."""
        present = set(codes)
        known = {code: name for code, name in self.fields.get(field, {}).items() if code in present}
        return known | {code: code for code in sorted(present - known.keys())}

    def model(self, evaluation: Evaluation, name: str | None = None) -> str:
        name = name or evaluation.model
        return self.gettext("%(model)s (uploaded)", model=name) if evaluation.uploaded else name

    def models(self, evaluations: Iterable[Evaluation]) -> dict[int, str]:
        """Name models briefly, by evaluation id: without their owner or folder, where that is enough."""
        evaluations = list(evaluations)
        short = {each.model: _short(each.model) for each in evaluations}
        times = Counter(short.values())
        return {
            each.id: self.model(each, short[each.model] if times[short[each.model]] == 1 else None)
            for each in evaluations
        }


def _short(model: str) -> str:
    source, mark, options = model.partition("?")
    return source.rpartition("/")[2] + mark + options
