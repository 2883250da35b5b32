"""Which reports stand on which page."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from karawan.errors import N_, NotFound
from karawan.evaluation.reports import accuracy, comparison, cost, errors
from karawan.evaluation.reports.grids import Report
from karawan.evaluation.reports.view import View


@dataclass(frozen=True)
class Page:
    name: str
    title: str
    build: Callable[[View], Iterator[Report]]
    # The fields of `Choices` that it obeys.
    choices: tuple[str, ...] = ()
    needs_release: bool = False

    def reports(self, view: View) -> list[Report]:
        return list(self.build(view)) if view.entries else []


PAGES = (
    Page("overview", N_("Overview"), accuracy.ranking),
    Page("countries", N_("Countries"), accuracy.countries, needs_release=True),
    Page("groups", N_("Groups"), accuracy.groups, ("subset",)),
    Page("comparison", N_("Compare two"), comparison.comparison, ("model", "other", "subset")),
    Page("errors", N_("Errors"), errors.errors, ("model", "dialect")),
    Page("efficiency", N_("Size and speed"), cost.cost),
    Page("trend", N_("Across releases"), accuracy.trend, needs_release=True),
)


def listed(view: View) -> list[Page]:
    return [page for page in PAGES if view.is_release or not page.needs_release]


def get(view: View, name: str) -> Page:
    for page in listed(view):
        if page.name == name:
            return page
    raise NotFound("There is no such page.")
