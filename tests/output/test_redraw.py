import re
from xml.etree import ElementTree

import pytest

from plotlift.model.axes import Axis
from plotlift.model.series import Style
from plotlift.output.report.redraw import redraw
from readings import category_axis, plot_of, record_of, series_at


def drawing(*plots):
    return ElementTree.fromstring(redraw(record_of(*plots).reading))


def texts(svg):
    return {text.text: text for text in svg.iterfind(".//{*}text")}


def test_a_line_passes_the_ticks_of_its_values():
    svg = drawing(plot_of(series_at((200, 350), (400, 50), kind="line", style=Style((200, 0, 0)))))
    x1, y1, x2, y2 = map(float, re.findall(r"[\d.]+", svg.find(".//{*}path[@stroke='#c80000']").get("d")))
    ticks = texts(svg)
    assert (x1, x2) == (float(ticks["1"].get("x")), float(ticks["3"].get("x")))
    assert y1 - y2 == pytest.approx(float(ticks["0"].get("y")) - float(ticks["30"].get("y")))


def test_text_stays_text():
    bars = series_at((100, 200), kind="bars", name="<script>&\x00")
    assert {"<script>& ", "</svg>"} <= set(texts(drawing(plot_of(bars, across=category_axis(["</svg>", "b"])))))


def test_an_unread_axis_says_so():
    assert "height (scale not read)" in texts(drawing(plot_of(series_at((100, 200)), up=Axis(label="height"))))
