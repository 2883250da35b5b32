"""Charts as plain descriptions. Their words are already in the reader's language.

    Bars("Hours by country", ["Egypt", "Yemen"], [Series("Hours", [6.5, 12.1])], axis="Hours").svg()

A missing value is None, and is left undrawn. `exhibits.Exhibit` puts a chart beside its numbers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

Interval = tuple[float, float]


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float | None]
    # The low and high end around each value, for bars that stand side by side.
    intervals: Sequence[Interval | None] = ()
    # Grey bars, for what is unknown or left over.
    muted: bool = False


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    label: str = ""
    # Points of one group share a colour, a shape and an entry in the legend.
    group: str = ""


@dataclass(frozen=True, eq=False)
class Chart:
    # Read out by screen readers, but not drawn: a page or a paper gives the chart its own caption.
    title: str

    def svg(self, rtl: bool = False) -> str:
        """Return SVG that serves both inside a page and as a file. `rtl` mirrors bars and heatmaps.

        Letters are outlines, so no font is needed to show them. The ink is `currentColor` on no
        background, so the chart follows the page into dark mode.
        """
        return _drawn(self, rtl)

    @property
    def is_wide(self) -> bool:
        """Say whether a phone should scroll the chart, because shrinking would make it unreadable."""
        return False

    # Descriptions hold lists, and yet they are the keys of the cache of drawings.
    def __hash__(self) -> int:
        return hash(repr(self))

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other)


@dataclass(frozen=True, eq=False)
class Bars(Chart):
    """Bars lie flat, so that long names stay level. Each series has one value for each category."""

    categories: Sequence[str]
    series: Sequence[Series]
    axis: str = ""
    stacked: bool = False
    decimals: int = 1


@dataclass(frozen=True, eq=False)
class Heatmap(Chart):
    """Each cell shows its value, and is darker the larger that is."""

    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float | None]]
    decimals: int = 1

    @property
    def is_wide(self) -> bool:
        return len(self.columns) > 8


@dataclass(frozen=True, eq=False)
class Lines(Chart):
    """Each series has one value for each of `x`."""

    x: Sequence[float] | Sequence[date] | Sequence[str]
    series: Sequence[Series]
    x_axis: str = ""
    y_axis: str = ""


@dataclass(frozen=True, eq=False)
class Scatter(Chart):
    points: Sequence[Point]
    x_axis: str = ""
    y_axis: str = ""
    log_x: bool = False
    log_y: bool = False


@lru_cache(maxsize=128)
def _drawn(chart: Chart, rtl: bool) -> str:
    # Matplotlib takes half a second to import, which only a page with a chart should pay.
    from karawan.reporting import svg

    return svg.render(chart, rtl)
