"""Coverage in words and tables, for a team's weekly meeting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from babel.lists import format_list

from karawan.accounts.models import Gender
from karawan.errors import N_
from karawan.reporting.tables import Table
from karawan.verification.coverage import Coverage, Line

_GENDERS = {Gender.FEMALE: N_("Female"), Gender.MALE: N_("Male"), Gender.OTHER: N_("Other gender")}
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
        _, coverage, steps = self.gettext, self.coverage, []
        if dialects := _furthest_behind(coverage.dialects):
            steps.append(_("Recruit speakers of these dialects: %(names)s.", names=self._names(dialects)))
        if narrow := [
            d for d in coverage.dialects if (d.largest_percent or 0) > coverage.largest_share_percent
        ]:
            steps.append(
                _(
                    "Find more voices where one speaker has over %(percent)s%% of the speech: %(names)s.",
                    percent=coverage.largest_share_percent,
                    names=self._names(narrow),
                )
            )
        if genders := _furthest_behind(coverage.genders):
            women = genders[0].subject is Gender.FEMALE
            steps.append(_("Recruit more women.") if women else _("Recruit more men."))
        if domains := _furthest_behind(coverage.domains):
            steps.append(_("Add and record prompts in these domains: %(names)s.", names=self._names(domains)))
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

    def _names(self, lines: Sequence[Line]) -> str:
        return format_list([self.name(line) for line in lines], locale=self.language)


def _furthest_behind(lines: Sequence[Line]) -> list[Line]:
    behind = [line for line in lines if line.missing]
    return sorted(behind, key=lambda line: line.minutes / (line.minutes + line.missing))[:_GAPS]
