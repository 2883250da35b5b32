import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from xml.etree import ElementTree

import pytest

from karawan.errors import NotFound
from karawan.reporting import drawing, svg
from karawan.reporting.charts import Bars, Heatmap, Lines, Point, Scatter, Series
from karawan.reporting.exhibits import Exhibit
from karawan.reporting.tables import Table

AWKWARD = ["مصر", '</svg><script>"$x^$\x00']
CHARTS = [
    Bars("Bars", AWKWARD, [Series("a", [1, None], [(0.5, 2), None]), Series("_b", [0, 3])]),
    Bars("Stacked", AWKWARD, [Series(str(n), [1, n]) for n in range(10)], stacked=True),
    Heatmap(AWKWARD[1], AWKWARD, AWKWARD, [[1, None], [0.25, 1]]),
    Lines("Lines", [date(2026, 1, 1), date(2026, 2, 1)], [Series(name, [1, 2]) for name in AWKWARD]),
    Scatter(
        "Scatter", [Point(39, 80, AWKWARD[1], "a"), Point(1500, 33, "مصر", "b"), Point(0, 1)], log_x=True
    ),
    Bars("Empty", [], []),
    Heatmap("Empty", [], [], []),
    Lines("Empty", [], []),
    Scatter("Empty", [], log_x=True),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("chart", CHARTS, ids=lambda chart: type(chart).__name__)
def test_a_chart_holds_only_what_the_content_security_policy_allows(chart):
    elements = list(ElementTree.fromstring(chart.svg(rtl=True)).iter())
    tags = {element.tag.rpartition("}")[2] for element in elements}
    assert tags <= {"svg", "defs", "g", "path", "use", "clipPath", "rect", "pattern"}
    assert not any("style" in element.attrib for element in elements)
    assert drawing.INK not in chart.svg(rtl=True)


def glyphs(label):
    """Return the outlines that a label is drawn with, from left to right."""
    return re.findall(r'href="#(DejaVuSans-\w+)"', Heatmap("", [label], [], [[]]).svg())


def test_arabic_letters_are_joined_and_run_from_the_right():
    # Unicode's presentation forms: a final ra, a medial sad, an initial mim.
    assert glyphs("مصر") == glyphs("\ufeae") + glyphs("\ufebc") + glyphs("\ufee3")
    assert len(glyphs("مصر")) == 3


def test_stacked_bars_start_where_the_last_one_ended():
    chart = Bars("", ["x"], [Series("a", [2]), Series("b", [None]), Series("c", [3])], stacked=True)
    bars = drawing.draw(chart, False).axes[0].patches
    assert [(bar.get_x(), bar.get_width()) for bar in bars] == [(0, 2), (2, 0), (2, 3)]


def test_labels_of_close_points_do_not_cover_each_other():
    points = [Point(0, 0), Point(100, 100), Point(50, 50, "whisper-small"), Point(51, 50, "whisper-medium")]
    one, other = drawing.draw(Scatter("", points), False).axes[0].texts
    assert not one.get_window_extent().overlaps(other.get_window_extent())


def test_threads_draw_what_one_thread_draws():
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda chart: svg.render(chart, True), CHARTS[:5]))
    assert together == [chart.svg(rtl=True) for chart in CHARTS[:5]]


def test_a_changed_value_is_drawn_afresh():
    assert len({Bars("", ["x"], [Series("a", [value])]).svg() for value in (1, 2, 1)}) == 2


def test_describing_a_chart_does_not_load_matplotlib():
    script = "import sys, karawan.reporting.exhibits; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_an_exhibit_without_a_chart_has_no_svg():
    exhibit = Exhibit("hours", Table("Hours", ["Country"], [["Egypt"]]))
    assert exhibit.extensions == ["csv", "tex"]
    with pytest.raises(NotFound):
        exhibit.written("svg")
