"""Each kind of chart, drawn on a Matplotlib figure. Sizes are in points, which a page shows as pixels."""

import math
import textwrap
from collections.abc import Sequence
from datetime import date
from functools import singledispatch
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps, ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from karawan.reporting.charts import Bars, Chart, Heatmap, Lines, Point, Scatter

# Stands for the page's text colour, which `svg` puts in its place.
INK = "#010203"
_GREY = "#999999"
# Okabe and Ito's palette. Hatching, dashes and shapes tell series apart once it runs out.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", _GREY)
_HATCHES = (None, "////", "....")
_DASHES = ("solid", "dashed", "dotted")
_SHAPES = "osD^vPX"

# Narrow enough that a phone shrinks the letters only a little.
WIDTH = 420
FONT_SIZE = 14
_SMALL = 12
_LINE = 1.3 * FONT_SIZE
_LABEL_LETTERS = 20
# The mean width of a letter, for guessing what will fit.
_LETTER = 0.6 * FONT_SIZE


@singledispatch
def draw(chart: Chart, rtl: bool) -> Figure:
    raise NotImplementedError(type(chart))


@draw.register
def _bars(chart: Bars, rtl: bool) -> Figure:
    names = [_wrapped(name) for name in chart.categories]
    abreast = 1 if chart.stacked else max(len(chart.series), 1)
    pitch = max(15 * abreast + 10, _LINE + 8, _tallest(names))
    figure, axes = _canvas(WIDTH, pitch * len(names) + 60)
    thickness = min(0.7, (pitch - 10) / pitch) / abreast
    rows, ends = np.arange(len(names)), np.zeros(len(names))
    drawn: list[Any] = []
    for n, series in enumerate(chart.series):
        values = _floats(series.values)
        y = rows if chart.stacked else rows + (n - (abreast - 1) / 2) * thickness
        colour, hatch = COLOURS[n % len(COLOURS)], _HATCHES[n // len(COLOURS) % len(_HATCHES)]
        colour = _GREY if series.muted else colour
        drawn.append(axes.barh(y, np.nan_to_num(values), thickness, left=ends, color=colour, hatch=hatch))
        if chart.stacked:
            ends = ends + np.nan_to_num(values)
            continue
        tips = values.copy()
        for row, interval in enumerate(series.intervals):
            if interval:
                axes.plot(interval, [y[row]] * 2, color=INK, linewidth=1, marker="|", markersize=6)
                tips[row] = interval[1]
        _write_values(axes, values, tips, y, chart.decimals, rtl)
    # Shares all add up to the same figure, which says nothing.
    if chart.stacked and not (len(ends) > 1 and np.allclose(ends[ends > 0], ends.max())):
        _write_values(axes, np.where(ends > 0, ends, np.nan), ends, rows, chart.decimals, rtl)
    axes.use_sticky_edges = False
    axes.set_xlim(min(axes.dataLim.x0, 0) if len(names) else 0, max(axes.dataLim.x1, 0) * 1.25 or 1)
    axes.set_ylim(max(len(names), 1) - 0.5, -0.5)
    axes.set_yticks(rows, names)
    axes.set_xlabel(_plain(chart.axis))
    axes.grid(axis="x")
    _number_ticks(axes.xaxis, whole=chart.decimals == 0)
    if rtl:
        _mirror(axes)
    _legend(figure, drawn, [series.name for series in chart.series], rtl)
    return figure


def _write_values(
    axes: Axes, values: NDArray[Any], tips: NDArray[Any], y: NDArray[Any], decimals: int, rtl: bool
) -> None:
    for value, tip, row in zip(values, tips, y, strict=True):
        if not math.isnan(value):
            axes.annotate(
                f"{value:,.{decimals}f}",
                (max(tip, 0), row),
                (-4 if rtl else 4, 0),
                textcoords="offset points",
                ha="right" if rtl else "left",
                va="center_baseline",
                size=_SMALL,
                in_layout=False,
            )


@draw.register
def _heatmap(chart: Heatmap, rtl: bool) -> Figure:
    rows = [_wrapped(name) for name in chart.rows]
    columns = [textwrap.shorten(_plain(name), 30, placeholder="…") for name in chart.columns]
    values = _floats(chart.values).reshape(len(rows), len(columns))
    present = values[~np.isnan(values)]
    shade = Normalize(present.min(), present.max()) if present.size else Normalize(0, 1)
    longest = max(map(len, columns), default=0)
    margin = 20 + _LETTER * max((len(line) for row in rows for line in row.splitlines()), default=0)
    # The last slanted heading leans out past its column.
    width = max(WIDTH, margin + 40 * len(columns) + 0.5 * _LETTER * len(columns[-1] if columns else ""))
    slanted = _LETTER * longest * len(columns) > width - margin
    heading = 0.75 * _LETTER * longest + 20 if slanted else 30
    figure, axes = _canvas(width, max(28, _tallest(rows) + 4) * len(rows) + heading)
    palette = colormaps["YlGnBu"]
    if present.size:
        axes.pcolormesh(np.ma.masked_invalid(values), cmap=palette, norm=shade)
    for (row, column), value in np.ndenumerate(values):
        missing = math.isnan(value)
        axes.text(
            column + 0.5,
            row + 0.5,
            "–" if missing else f"{value:,.{chart.decimals}f}",
            color=INK if missing else "white" if shade(value) > 0.58 else "black",
            ha="center",
            va="center_baseline",
            size=_SMALL,
            in_layout=False,
        )
    axes.set(xlim=(0, len(columns) or 1), ylim=(len(rows) or 1, 0))
    axes.xaxis.tick_top()
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns)
    for label in axes.get_xticklabels() if slanted else ():
        label.set(rotation=-50 if rtl else 50, ha="right" if rtl else "left", rotation_mode="anchor")
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    if rtl:
        _mirror(axes)
    return figure


@draw.register
def _lines(chart: Lines, rtl: bool) -> Figure:
    figure, axes = _canvas(WIDTH, 270)
    x: list[Any] = [_plain(each) if isinstance(each, str) else each for each in chart.x]
    drawn: list[Artist] = []
    for n, (series, shape) in enumerate(zip(chart.series, cycle(_SHAPES))):
        drawn += axes.plot(
            x,
            _floats(series.values),
            color=COLOURS[n % len(COLOURS)],
            linestyle=_DASHES[n // len(COLOURS) % len(_DASHES)],
            marker=shape,
            markersize=5,
            markevery=max(len(x) // 8, 1),
        )
    if x and isinstance(x[0], date):
        first, last = min(x), max(x)
        days = sorted({first, first + (last - first) / 2, last})
        # ISO dates need no translation.
        axes.set_xticks(days, [f"{day:%Y-%m-%d}" for day in days])
    axes.set_ylim(bottom=min(axes.dataLim.y0, 0))
    axes.set(xlabel=_plain(chart.x_axis), ylabel=_plain(chart.y_axis))
    axes.grid(axis="y")
    _number_ticks(axes.yaxis)
    _legend(figure, drawn, [series.name for series in chart.series], rtl)
    return figure


@draw.register
def _scatter(chart: Scatter, rtl: bool) -> Figure:
    figure, axes = _canvas(WIDTH, 340)
    points = [p for p in chart.points if (p.x > 0 or not chart.log_x) and (p.y > 0 or not chart.log_y)]
    groups = list(dict.fromkeys(point.group for point in points))
    drawn: list[Artist] = []
    for group, colour, shape in zip(groups, cycle(COLOURS), cycle(_SHAPES)):
        x, y = zip(*((point.x, point.y) for point in points if point.group == group), strict=True)
        drawn += axes.plot(x, y, linestyle="none", color=colour, marker=shape, markersize=7)
    axes.set(xlabel=_plain(chart.x_axis), ylabel=_plain(chart.y_axis))
    axes.margins(0.12)
    axes.grid()
    for axis, set_scale, log in (
        (axes.xaxis, axes.set_xscale, chart.log_x),
        (axes.yaxis, axes.set_yscale, chart.log_y),
    ):
        if log and points:
            set_scale("log")
            low, high = axis.get_view_interval()
            if high / low > 5:
                axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high / low < 200 else (1,)))
            else:
                axis.set_major_locator(ticker.MaxNLocator(5))
            axis.set_minor_locator(ticker.NullLocator())
            axis.set_major_formatter("{x:,.10g}")
        else:
            _number_ticks(axis)
    _legend(figure, drawn, groups, rtl)
    _label_points(figure, axes, points)
    return figure


def _label_points(figure: Figure, axes: Axes, points: Sequence[Point]) -> None:
    """Put each label on the side of its point where it covers least, and stays inside the chart."""
    figure.draw_without_rendering()
    centres = [axes.transData.transform((point.x, point.y)) for point in points]
    taken = [Bbox.from_bounds(x - 4, y - 4, 8, 8) for x, y in centres]

    def shared(one: Bbox, other: Bbox) -> float:
        both = Bbox.intersection(one, other)
        return both.width * both.height if both else 0

    def cost(box: Bbox) -> int:
        outside = box.width * box.height - shared(box, axes.bbox)
        return round(2 * outside + sum(shared(box, other) for other in taken))

    for point, (x, y) in zip(points, centres, strict=True):
        if point.label:
            label = axes.annotate(
                _plain(point.label), (point.x, point.y), (0, 0), textcoords="offset points", size=_SMALL
            )
            label.set(in_layout=False, verticalalignment="bottom")
            width, height = label.get_window_extent().size
            places = [
                Bbox.from_bounds(x + dx, y + dy, width, height)
                for dy in (-height / 2, 5, -height - 5)
                for dx in (7, -width - 7, -width / 2)
            ]
            taken.append(min(places, key=cost))
            label.set_position((taken[-1].x0 - x, taken[-1].y0 - y))


def _canvas(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width / 72, height / 72), dpi=72, layout="constrained")
    return figure, figure.add_subplot()


def _legend(figure: Figure, drawn: Sequence[Artist], names: Sequence[str], rtl: bool) -> None:
    """Name the series above the chart, which grows to make room. A lone series needs no name."""
    if len(names) < 2:
        return
    names = [_wrapped(name, 40) for name in names]
    columns = min(len(names), max(int(figure.bbox.width / (_LETTER * max(map(len, names)) + 40)), 1))
    legend = figure.legend(drawn, names, loc="outside upper center", ncols=columns, markerfirst=not rtl)
    figure.set_figheight(figure.get_figheight() + legend.get_window_extent().height / 72)


def _mirror(axes: Axes) -> None:
    axes.invert_xaxis()
    axes.yaxis.tick_right()


def _number_ticks(axis: Axis, whole: bool = False) -> None:
    axis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10], integer=whole))
    axis.set_major_formatter("{x:,.10g}")


def _floats(values: Sequence[Any]) -> NDArray[np.float64]:
    """Turn None into NaN, which Matplotlib leaves undrawn."""
    return np.array(values, dtype=float)


def _plain(text: str) -> str:
    """Drop control characters and direction marks, which would be drawn as boxes."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _wrapped(text: str, letters: int = _LABEL_LETTERS) -> str:
    return textwrap.fill(_plain(text), letters, max_lines=3, placeholder="…")


def _tallest(labels: Sequence[str]) -> float:
    return _LINE * max((label.count("\n") + 1 for label in labels), default=1)
