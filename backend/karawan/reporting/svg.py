"""A drawn chart as SVG that a page under a strict content security policy can hold."""

import io
import threading
from typing import Any
from xml.etree import ElementTree

import matplotlib.style

from karawan.reporting import drawing
from karawan.reporting.charts import Chart

_STYLE: dict[str, Any] = {
    # Matplotlib ships this font, and it has Arabic. So every machine draws the same letters.
    "font.family": "DejaVu Sans",
    "font.size": drawing.FONT_SIZE,
    "text.parse_math": False,
    "svg.fonttype": "path",
    # With a fixed salt, the same chart is the same bytes.
    "svg.hashsalt": "karawan",
    "savefig.transparent": True,
    "axes.axisbelow": True,
    "grid.alpha": 0.15,
    "legend.frameon": False,
    "legend.handlelength": 1.4,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
    "hatch.color": "white",
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 0),
    **dict.fromkeys(["xtick.major.pad", "ytick.major.pad"], 6),
    **{f"axes.spines.{side}": False for side in ("top", "bottom", "left", "right")},
    **dict.fromkeys(
        ["text.color", "axes.labelcolor", "xtick.color", "ytick.color", "grid.color"], drawing.INK
    ),
}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"

# Matplotlib's settings and font objects belong to the whole process.
_one_at_a_time = threading.Lock()


def render(chart: Chart, rtl: bool) -> str:
    file = io.StringIO()
    with _one_at_a_time, matplotlib.style.context(_STYLE, after_reset=True):
        drawing.draw(chart, rtl).savefig(file, format="svg", metadata=_NO_METADATA)
    root = ElementTree.fromstring(file.getvalue().replace(drawing.INK, "currentColor"))
    _restyle(root)
    size = {side: root.attrib[side].removesuffix("pt") for side in ("width", "height")}
    label = "".join(filter(str.isprintable, chart.title))
    root.attrib |= size | {"xmlns": _SVG, "xmlns:xlink": _XLINK, "role": "img", "aria-label": label}
    return ElementTree.tostring(root, encoding="unicode")


def _restyle(element: ElementTree.Element) -> None:
    """Turn inline styles, which the policy forbids, into attributes that mean the same."""
    element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
    element.text = element.tail = None
    if target := element.attrib.pop(f"{{{_XLINK}}}href", None):
        element.set("xlink:href", target)
    for declaration in filter(None, element.attrib.pop("style", "").split(";")):
        name, value = declaration.split(":")
        element.set(name.strip(), value.strip())
    # Groups are numbered alike in every chart, and a page with two charts would repeat their ids.
    if element.tag == "g":
        element.attrib.pop("id", None)
    if outline := element.get("d"):
        element.set("d", " ".join(outline.split()))
    for child in list(element):
        if child.tag == f"{{{_SVG}}}style":
            element.remove(child)
        else:
            _restyle(child)
