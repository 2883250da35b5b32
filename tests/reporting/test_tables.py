import csv
import io
import re

from hypothesis import given
from hypothesis import strategies as st

from karawan.reporting import tables

texts = st.text(st.sampled_from("ab مرح=+-@\\{}$&#^_%~|*`<>[]\"',\t\n"), min_size=1)


def holding(text):
    return tables.Table("Title", ["Text", "Rate"], [[text, -1.25]])


@given(texts)
def test_no_cell_of_a_csv_is_a_formula_and_no_text_is_lost(text):
    _header, (cell, rate) = csv.reader(io.StringIO(tables.to_csv(holding(text)), newline=""))
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert (cell, rate) in [(text, "-1.25"), (f"'{text}", "-1.25")]


@given(texts)
def test_latex_holds_no_command_of_the_users(text):
    harmless = r"\\[&%$#_{}]|\\text(backslash|asciitilde|asciicircum|less|greater|bar)\{\}|\{[][*]\}"
    assert not set(re.sub(harmless, "", tables.latex_text(text))) & set("\\{}$&#^_%~\n")


@given(texts)
def test_text_stays_in_its_markdown_cell(text):
    row = tables.to_markdown(holding(text)).splitlines()[2]
    assert re.sub(r"\\.", "", row).count("|") == 3
