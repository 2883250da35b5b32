"""Coverage in words and tables, for a team's weekly meeting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil

from karawan.accounts.models import Gender
from karawan.errors import N_
from karawan.reporting.tables import Table
from karawan.verification.coverage import Coverage, Line

_GENDERS = {Gender.FEMALE: N_("Female"), Gender.MALE: N_("Male"), Gender.OTHER: N_("Other gender")}
_RECRUIT = {
    Gender.FEMALE: N_("Recruit women. Minutes still needed: %(minutes)s."),
    Gender.MALE: N_("Recruit men. Minutes still needed: %(minutes)s."),
}
# A meeting can act on this many gaps of each kind.
_GAPS = 3


@dataclass(frozen=True)
class Briefing:
    coverage: Coverage
    language: str
    gettext: Callable[..., str]

    def name(self, line: Line) -> str:
        if line.subject is None:
            return self.gettext("Not given")
        if isinstance(line.subject, Gender):
            return self.gettext(_GENDERS[line.subject])
        return line.subject.name_in(self.language)

    def sections(self) -> dict[str, list[Line]]:
        return {
            self.gettext("Dialect"): self.coverage.dialects,
            self.gettext("Gender"): self.coverage.genders,
            self.gettext("Domain"): self.coverage.domains,
        }

    def next_steps(self) -> list[str]:
        """Say what to recruit or record, starting with what is furthest from its target."""
        _, coverage = self.gettext, self.coverage
        steps = [
            _(
                "Recruit speakers of this dialect: %(name)s. Minutes still needed: %(minutes)s.",
                name=self.name(line),
                minutes=ceil(line.missing),
            )
            for line in _furthest_behind(coverage.dialects)
        ]
        steps += [
            _(
                "Add more voices to this dialect: %(name)s. One speaker has %(percent)s%% of its speech.",
                name=self.name(line),
                percent=round(line.largest_percent),
            )
            for line in coverage.dialects
            if line.largest_percent and line.largest_percent > coverage.largest_share_percent
        ]
        steps += [
            _(_RECRUIT[line.subject], minutes=ceil(line.missing))
            for line in _furthest_behind(coverage.genders)[:1]
            if isinstance(line.subject, Gender)
        ]
        steps += [
            _(
                "Record prompts of this domain: %(name)s. Minutes still needed: %(minutes)s.",
                name=self.name(line),
                minutes=ceil(line.missing),
            )
            for line in _furthest_behind(coverage.domains)
        ]
        return steps

    def table(self) -> Table:
        _ = self.gettext
        header = [_("Breakdown"), _("Name"), _("Accepted minutes"), _("Target"), _("Minutes still needed")]
        rows = [
            [
                heading,
                self.name(line),
                line.minutes,
                line.target,
                line.missing,
                line.speakers,
                line.largest_percent,
            ]
            for heading, lines in ({_("Country"): [self.coverage.country]} | self.sections()).items()
            for line in lines
        ]
        return Table(_("Coverage"), [*header, _("Speakers"), _("Largest speaker's share (%%)")], rows)


def _furthest_behind(lines: Sequence[Line]) -> list[Line]:
    behind = [line for line in lines if line.missing]
    return sorted(behind, key=lambda line: line.minutes / (line.minutes + line.missing))[:_GAPS]
