"""Where each country stands, and how it got there."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from karawan.releases.labels import Labels
from karawan.reporting.charts import Bars, Lines, Series
from karawan.reporting.exhibits import Exhibit
from karawan.reporting.tables import Cell, Table
from karawan.stats.history import Progress
from karawan.stats.summary import Composition, Totals


@dataclass(frozen=True)
class Place:
    country: str
    # Countries with equal hours share a rank.
    rank: int
    totals: Totals
    percent: float


def ranking(made_of: Composition) -> list[Place]:
    countries = sorted(made_of.countries.items(), key=lambda each: (-each[1].hours, each[0]))
    hours = [totals.hours for _code, totals in countries]
    return [
        Place(code, hours.index(totals.hours) + 1, totals, 100 * totals.hours / (made_of.totals.hours or 1))
        for code, totals in countries
    ]


def hours_chart(title: str, hours: Mapping[str, float], labels: Labels) -> Bars:
    """In a campaign's first days every bar would read 0.00, so it is drawn in minutes."""
    _ = labels.gettext
    unit, scale = (_("Minutes"), 60) if max(hours.values(), default=0) < 0.1 else (_("Hours"), 1)
    series = Series(unit, [scale * each for each in hours.values()])
    return Bars(title, list(hours), [series], unit, decimals=2)


def countries(made_of: Composition, labels: Labels) -> Exhibit:
    _ = labels.gettext
    title = _("Hours by country")
    places = {labels.dialect(place.country): place for place in ranking(made_of)}
    header = [_("Country"), _("Speakers"), _("Recordings"), _("Hours"), _("Percent")]
    rows: list[list[Cell]] = [
        [name, place.totals.speakers, place.totals.recordings, place.totals.hours, place.percent]
        for name, place in places.items()
    ]
    chart = hours_chart(title, {name: place.totals.hours for name, place in places.items()}, labels)
    return Exhibit("countries", Table(title, header, rows, decimals=2), chart)


def progress(made: Progress, labels: Labels, *, by_release: bool) -> Exhibit:
    _ = labels.gettext
    title, step = (
        (_("Hours in each release"), _("Version")) if by_release else (_("Hours over time"), _("Date"))
    )
    series = [Series(name, made.hours[code]) for code, name in labels.named(made.hours).items()]
    header = [step, _("All countries"), *(each.name for each in series)]
    steps = zip(made.steps, *(made.hours[code] for code in labels.named(made.hours)), strict=True)
    rows: list[list[Cell]] = [[name, sum(hours), *hours] for name, *hours in steps]
    x = made.steps if by_release else [date.fromisoformat(day) for day in made.steps]
    return Exhibit(
        "progress", Table(title, header, rows, decimals=2), Lines(title, x, series, y_axis=_("Hours"))
    )
