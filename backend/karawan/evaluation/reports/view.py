"""What a report is made from: a target's results, and what its reader chose."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy.orm import Session

from karawan.errors import NotFound
from karawan.evaluation import leaderboard
from karawan.evaluation.difficulty import BANDS
from karawan.evaluation.groups import Group
from karawan.evaluation.leaderboard import Entry
from karawan.evaluation.models import Evaluation
from karawan.evaluation.reports import naming
from karawan.evaluation.reports.grids import Column, Grid, Row
from karawan.evaluation.targets import ReleaseSplit, Target
from karawan.releases.labels import Labels
from karawan.releases.models import Subset


@dataclass(frozen=True)
class Choices:
    """Left empty, they mean the best model, the second best, the headline's subset and all dialects."""

    model: str = ""
    other: str = ""
    subset: str = ""
    dialect: str = ""


@dataclass(frozen=True)
class View:
    session: Session
    target: Target
    labels: Labels
    choices: Choices

    @cached_property
    def entries(self) -> list[Entry]:
        return leaderboard.entries(self.session, self.target)

    @cached_property
    def names(self) -> dict[int, str]:
        return naming.models(self.labels, (entry.evaluation for entry in self.entries))

    @cached_property
    def groups(self) -> set[Group]:
        return {group for entry in self.entries for group in entry.figures}

    @property
    def is_release(self) -> bool:
        return isinstance(self.target, ReleaseSplit)

    @property
    def subsets(self) -> dict[str, str]:
        return {subset: self.subset_name(subset) for subset in (*Subset, "") if Group(subset) in self.groups}

    @property
    def subset(self) -> str:
        return self.choices.subset if self.choices.subset in self.subsets else next(iter(self.subsets))

    @property
    def entry(self) -> Entry:
        return self._find(self.choices.model) if self.choices.model else self.entries[0]

    @property
    def other(self) -> Entry | None:
        rest = (entry for entry in self.entries if entry is not self.entry)
        return self._find(self.choices.other) if self.choices.other else next(rest, None)

    def name(self, entry: Entry) -> str:
        return self.names[entry.evaluation.id]

    def label(self, entry: Entry) -> str:
        """Return the name that stands beside a model's published figures."""
        return naming.with_revision(self.labels, self.name(entry), entry.evaluation)

    def full_name(self, evaluation: Evaluation) -> str:
        return naming.model(self.labels, evaluation)

    def subset_name(self, subset: str) -> str:
        return naming.subset(self.labels, subset)

    def values(self, field: str, codes: Iterable[str]) -> dict[str, str]:
        """An outside set's values are its own words, whatever its fields are called."""
        return naming.values(self.labels, field if self.is_release or field in BANDS else "", codes)

    def columns(self, subset: str, field: str) -> dict[Group, Column]:
        codes = (group.value for group in self.groups if group[:2] == (subset, field) and group.value)
        return {
            Group(subset, field, code): Column(code, name) for code, name in self.values(field, codes).items()
        }

    def grid(self, columns: Mapping[Group, Column]) -> Grid:
        rows = [
            Row(entry.evaluation, self.label(entry), [entry.figures.get(group) for group in columns])
            for entry in self.entries
        ]
        return Grid(list(columns.values()), [row for row in rows if any(row.figures)])

    def _find(self, wanted: str) -> Entry:
        """Find a model by its evaluation's id, its full name or its short one."""
        for entry in self.entries:
            if wanted in (str(entry.evaluation.id), self.full_name(entry.evaluation), self.name(entry)):
                return entry
        raise NotFound("%(model)s has no results here.", model=wanted)
