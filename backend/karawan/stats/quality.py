"""What deserves a second look: unusual recordings, and the reasons for rejections."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from karawan.errors import N_
from karawan.releases.labels import Labels
from karawan.reporting.charts import Bars, Heatmap, Point, Scatter, Series
from karawan.reporting.exhibits import Exhibit
from karawan.reporting.tables import Cell, Table
from karawan.stats import sources
from karawan.stats.history import Rejections
from karawan.stats.measures import outliers
from karawan.stats.sources import Source
from karawan.stats.summary import Counts
from karawan.verification.reasons import REASONS

_KINDS = {
    "long": N_("Very long"),
    "short": N_("Very short"),
    "fast": N_("Very fast"),
    "slow": N_("Very slow"),
}


@dataclass(frozen=True)
class Unusual:
    outlier: outliers.Outlier
    text: str

    @property
    def label(self) -> str:
        return _KINDS[self.outlier.kind]


def unusual(
    session: Session, source: Source, found: Sequence[outliers.Outlier], scope: Collection[str] | None
) -> list[Unusual]:
    """Return the outliers of the countries in `scope`, worst first, that are still in the source."""
    texts = sources.texts(session, source, (each.recording_id for each in found), scope)
    listed = [Unusual(each, texts[each.recording_id]) for each in found if each.recording_id in texts]
    return sorted(listed, key=lambda each: (-each.outlier.score, each.outlier.recording_id))


def outlier_counts(counts: Counts, labels: Labels) -> Exhibit:
    _ = labels.gettext
    title, countries = _("Outliers by country"), labels.named(counts)
    series = [
        Series(_(name), [counts[code].get(kind, 0) for code in countries]) for kind, name in _KINDS.items()
    ]
    rows = list(zip(countries.values(), *(each.values for each in series), strict=True))
    note = _(
        "Recordings whose length or speaking rate is far from what is usual in their country. "
        "A country is judged once it has %(least)s recordings.",
        least=outliers.MIN_CLIPS,
    )
    table = Table(title, [_("Country"), *(each.name for each in series)], rows)
    chart = Bars(title, list(countries.values()), series, _("Recordings"), stacked=True, decimals=0)
    return Exhibit("outlier-counts", table, chart, note)


def worst_outliers(listed: Sequence[Unusual], labels: Labels) -> Exhibit:
    _ = labels.gettext
    title, length, rate = _("The most unusual recordings"), _("Length (s)"), _("Words per second")
    rows: list[list[Cell]] = []
    points = []
    for each in listed:
        it, label = each.outlier, _(each.label)
        rows.append(
            [labels.dialect(it.country), label, it.seconds, it.words_per_second, each.text, it.recording_id]
        )
        points.append(Point(it.seconds, it.words_per_second, group=label))
    header = [_("Country"), _("Why it stands out"), length, rate, _("Text"), "id"]
    chart = Scatter(
        title, sorted(points, key=lambda point: point.group), length, rate, log_x=True, log_y=True
    )
    note = _("Up to %(kept)s of each kind from each of your countries.", kept=outliers.KEPT)
    return Exhibit("outliers", Table(title, header, rows, decimals=2), chart, note)


def rejections(judged: Mapping[str, Rejections], labels: Labels) -> list[Exhibit]:
    countries = {name: judged[code] for code, name in labels.named(judged).items()}
    return [
        _rejection_rates(countries, labels),
        _reasons({name: each for name, each in countries.items() if each.rejected}, labels),
    ]


def _rejection_rates(countries: Mapping[str, Rejections], labels: Labels) -> Exhibit:
    _ = labels.gettext
    title = _("Rejections by country")
    percents = [100 * each.rejected / (each.accepted + each.rejected) for each in countries.values()]
    rows: list[list[Cell]] = [
        [name, each.accepted, each.rejected, percent]
        for (name, each), percent in zip(countries.items(), percents, strict=True)
    ]
    return Exhibit(
        "rejection-rates",
        Table(title, [_("Country"), _("Accepted"), _("Rejected"), _("Percent rejected")], rows),
        Bars(title, list(countries), [Series(title, percents)], _("Percent rejected")),
        _("Of all the recordings that have been accepted or rejected."),
    )


def _reasons(countries: Mapping[str, Rejections], labels: Labels) -> Exhibit:
    _ = labels.gettext
    title = _("Reasons for rejection")
    rows: list[list[Cell]] = []
    cells = []
    for reason, name in REASONS.items() if countries else ():
        rows.append([_(name), *(each.reasons.get(reason, 0) for each in countries.values())])
        cells.append(
            [100 * each.reasons.get(reason, 0) / each.rejected or None for each in countries.values()]
        )
    note = _(
        "The chart gives percentages of each country's rejected recordings, and the table counts them. "
        "A recording may have several reasons."
    )
    chart = Heatmap(title, [str(row[0]) for row in rows], list(countries), cells, decimals=0)
    return Exhibit("rejection-reasons", Table(title, [_("Reason"), *countries], rows), chart, note)
