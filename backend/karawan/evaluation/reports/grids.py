"""Models against groups of recordings, which is the shape of most reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from karawan.evaluation.models import Evaluation
from karawan.releases.labels import Labels
from karawan.reporting.charts import Bars, Chart, Heatmap, Series
from karawan.reporting.exhibits import Exhibit
from karawan.reporting.tables import WRITERS, Cell, Table
from karawan.scoring.estimates import Estimate
from karawan.scoring.figures import FEW_SPEAKERS, Figure

MARKS = {"best": "*", "worst": "†", "": ""}

_MAX_BARS = 36
_MAX_SERIES = 6


@dataclass(frozen=True)
class Column:
    code: str
    name: str
    # Neighbours that share a heading, such as a region, stand under it together.
    heading: str = ""
    # A mean or a pooled rate, which charts leave out beside its parts.
    is_total: bool = False
    # Where each column is a release, the revision that was scored.
    revision: int | None = None


@dataclass(frozen=True)
class Row:
    evaluation: Evaluation
    name: str
    figures: Sequence[Figure | None]


@dataclass(frozen=True)
class Grid:
    columns: Sequence[Column]
    rows: Sequence[Row]

    @property
    def headings(self) -> list[tuple[str, int]]:
        """Each heading, with how many columns it spans."""
        return [(heading, len(list(run))) for heading, run in groupby(each.heading for each in self.columns)]

    def speakers(self, column: int) -> int | None:
        """Models differ here only where a withdrawal came between them, and then this is the fewest."""
        return min((figure.speakers for figure in self._figures(column) if figure.speakers), default=None)

    def has_few_speakers(self, column: int) -> bool:
        return (self.speakers(column) or FEW_SPEAKERS) < FEW_SPEAKERS

    def mark(self, column: int, rate: str, estimate: Estimate) -> str:
        """Say whether this `wer` or `cer` is its column's best or worst."""
        least, most = self._extremes[column, rate]
        return "" if least == most else {least: "best", most: "worst"}.get(estimate.value, "")

    @cached_property
    def _extremes(self) -> Mapping[tuple[int, str], tuple[float, float]]:
        return {
            (column, rate): (min(values), max(values))
            for column in range(len(self.columns))
            for rate in ("wer", "cer")
            if (values := [getattr(figure, rate).value for figure in self._figures(column)])
        }

    def _figures(self, column: int) -> list[Figure]:
        return [figure for row in self.rows if (figure := row.figures[column])]


@dataclass(frozen=True)
class Report(Exhibit):
    """`table` is for programs, with a figure in each cell. `printed` is the same laid out for people."""

    printed: Table | None = None
    grid: Grid | None = None

    @property
    def extensions(self) -> list[str]:
        return [*WRITERS, "svg"] if self.chart else list(WRITERS)

    def table_for(self, extension: str) -> Table:
        return self.printed if self.printed and extension in ("md", "tex") else self.table


def with_margin(estimate: Estimate) -> str:
    return f"{estimate.value:.1f}" + ("" if estimate.margin is None else f" ±{estimate.margin:.1f}")


def report(name: str, title: str, grid: Grid, labels: Labels, note: str = "") -> Report:
    chart = _chart(title, grid, labels) if grid.rows else None
    return Report(name, _long(title, grid), chart, note, _wide(title, grid, labels), grid)


def _long(title: str, grid: Grid) -> Table:
    header = ["model", "uploaded", "release_revision", "group", "name"]
    header += ["wer", "wer_margin", "cer", "cer_margin", "clips", "speakers", "wer_mark", "cer_mark"]
    rows: list[list[Cell]] = [
        [
            *(row.evaluation.model, row.evaluation.uploaded),
            row.evaluation.release_revision if column.revision is None else column.revision,
            *(column.code, column.name),
            *figure.as_dict().values(),
            *(grid.mark(n, "wer", figure.wer), grid.mark(n, "cer", figure.cer)),
        ]
        for row in grid.rows
        for n, (column, figure) in enumerate(zip(grid.columns, row.figures, strict=True))
        if figure
    ]
    return Table(title, header, rows)


def _wide(title: str, grid: Grid, labels: Labels) -> Table:
    _ = labels.gettext

    def cell(column: int, figure: Figure | None) -> str | None:
        if figure is None:
            return None
        return " / ".join(
            with_margin(estimate) + MARKS[grid.mark(column, rate, estimate)]
            for rate, estimate in [("wer", figure.wer), ("cer", figure.cer)]
        )

    def speakers(column: int) -> Cell:
        count = grid.speakers(column)
        return _("%(count)s (few)", count=count) if grid.has_few_speakers(column) else str(count or "–")

    header = [_("WER / CER (* best, † worst)")]
    header += [f"{each.heading}: {each.name}" if each.heading else each.name for each in grid.columns]
    rows: list[list[Cell]] = [
        [row.name, *(cell(*each) for each in enumerate(row.figures))] for row in grid.rows
    ]
    return Table(title, header, [*rows, [_("Speakers"), *map(speakers, range(len(grid.columns)))]])


def _chart(title: str, grid: Grid, labels: Labels) -> Chart:
    """Draw bars with their intervals while those can be told apart, and a heatmap after that."""
    drawn = [n for n, column in enumerate(grid.columns) if not column.is_total] or [0]
    groups, models = [grid.columns[n].name for n in drawn], [row.name for row in grid.rows]
    cells = [[row.figures[n] for n in drawn] for row in grid.rows]
    axis = labels.gettext("WER (%%)")
    if len(groups) == 1:
        return Bars(title, models, [_series(groups[0], [row[0] for row in cells])], f"{groups[0]}: {axis}")
    if len(models) <= _MAX_SERIES and len(models) * len(groups) <= _MAX_BARS:
        return Bars(title, groups, list(map(_series, models, cells)), axis)
    return Heatmap(title, models, groups, [_series("", row).values for row in cells])


def _series(name: str, figures: Sequence[Figure | None]) -> Series:
    values = [figure.wer.value if figure else None for figure in figures]
    return Series(name, values, [figure.wer.interval if figure else None for figure in figures])
