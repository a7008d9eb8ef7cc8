import numpy as np
import pytest

from pdfs import only_picture, strokes_of
from plotlift.errors import LimitError
from plotlift.model.hints import Hints
from plotlift.stages.load.svg.shapes import parse_path
from plotlift.stages.run import read_figure
from plotlift.stages.text import open_engine

RED = (255, 0, 0)
LINE = '<path id="a" class="b" d="M60 150L140 90L220 120" fill="none" {}/>'
RED_LINE = LINE.format('stroke="red"')


def svg(body, css="", root=""):
    """Axes of 200 by 150 pixels, with the body after them."""
    axes = '<rect x="40" y="20" width="200" height="150" fill="none" stroke="gray"/>'
    for i in range(5):
        x, y = 40 + 50 * i, 170 - 37.5 * i
        axes += f'<path d="M{x} 170v4M40 {y}h-4" stroke="gray"/><text x="{x}" y="186" text-anchor="middle">{i}</text>'
        axes += f'<text x="33" y="{y}" dy=".35em" text-anchor="end">{10 * i}</text>'
    start = f'<svg width="300" height="200" font-size="10" font-family="No Such Font" fill="gray" {root}>'
    return f"{start}<style>{css}</style><g>{axes}</g>{body}</svg>"


def loaded(*parts, **more):
    return only_picture(svg(*parts, **more).encode())


def in_file(picture, points):
    frame = next(path.box for path in picture.paths if path.stroke)
    return (np.asarray(points) - (frame.left, frame.top)) * 200 / frame.width + (40, 20)


SAME_LINE = {
    "variable": (LINE.format('stroke="var(--c)"'), ":root{--d:red;--c:var(--none, var(--d))}"),
    "oklch": (LINE.format('stroke="oklch(62.8% 0.2577 29.23)"'), ""),
    "mixed colour": (LINE.format('stroke="color-mix(in srgb, red 100%, blue)"'), ""),
    "currentcolor": (LINE.format('stroke="currentcolor" color="red"'), ""),
    "selector": (LINE.format(""), "svg > path:nth-of-type(1):not(.c){stroke:#f00}"),
    "important": (LINE.format('style="stroke:blue"'), ".b{stroke:red !important} #a{stroke:green}"),
    "layer": (LINE.format(""), "@layer x{#a{stroke:blue}} path.b{stroke:red}"),
    "nesting": (LINE.format(""), "svg{ > .b{stroke:red} }"),
    "media": (RED_LINE, "@media print,(prefers-color-scheme:dark){.b{stroke:blue}}"),
    "transform": (f'<g id="g" transform="translate(0 9)">{RED_LINE}</g>', "#g{transform:translateY(calc(1em - 10px))}"),
    "origin": (
        f'<g transform="rotate(180 140 120)">{RED_LINE}</g>',
        ".b{transform-box:fill-box;transform-origin:center;scale:-1}",
    ),
    "use": (
        f'<defs>{LINE.format("")}</defs><g transform="translate(-5)"><use xlink:href="#a" x="5" stroke="red"/></g>',
        "",
    ),
    "viewBox": (f'<svg width="300" height="400" y="-100" viewBox="0 0 300 200">{RED_LINE}</svg>', ""),
    "shadow": (RED_LINE, ".b{filter:drop-shadow(1px 1px 2px gray)}"),
}


@pytest.mark.parametrize("case", SAME_LINE)
def test_a_line_is_drawn_as_a_browser_draws_it(case):
    (piece,) = strokes_of(picture := loaded(*SAME_LINE[case]), RED)
    assert in_file(picture, piece) == pytest.approx(np.array([(60, 150), (140, 90), (220, 120)]), abs=0.01)
    assert not picture.doubts


@pytest.mark.parametrize(
    "attribute", ['opacity="0"', 'visibility="hidden"', 'style="display:none"', 'mask="url(#m)"', 'clip-path="url(#c)"']
)
def test_a_line_that_is_not_shown_is_left_out(attribute):
    corner = '<circle r="30" fill="white"/>'
    body = f'<mask id="m">{corner}</mask><clipPath id="c">{corner}</clipPath><g {attribute}>{RED_LINE}</g>'
    assert not strokes_of(loaded(body), RED)


def test_a_dash_that_shows_only_the_start_of_a_line_ends_it():
    picture = loaded(LINE.format('stroke="red" stroke-dasharray="50 900"'))
    (piece,) = strokes_of(picture, RED)
    assert in_file(picture, piece[-1]) == pytest.approx((100, 120), abs=1)


def test_a_marker_stands_on_each_vertex():
    marker = (
        '<marker id="m" refX="2" refY="2" markerWidth="4" markerHeight="4"><circle cx="2" cy="2" r="2" fill="red"/>'
    )
    picture = loaded(marker + "</marker>" + LINE.format('stroke="blue" style="marker:url(#m)"'))
    centres = [path.box.centre for path in picture.paths if path.fill == RED]
    assert in_file(picture, centres) == pytest.approx(np.array([(60, 150), (140, 90), (220, 120)]), abs=0.01)


@pytest.mark.parametrize(("flags", "middle"), [("01", 10 - 10j), ("00", 10 + 10j)])
def test_an_arc_goes_the_way_of_its_flags(flags, middle):
    assert [points[-1] for _, points in parse_path(f"M0 0a5 5 0 {flags}20 0")] == pytest.approx([0, middle, 20])


@pytest.mark.parametrize(
    ("body", "css", "named"),
    [
        ("", ".b{filter:invert(1)}", "a filter"),
        ("", ".b{clip-path:circle(20%)}", "clip"),
        ("", ".b{animation:grow 1s forwards}", "animation"),
        ("", "@import url(other.css);", "@import"),
        ("", ".b{transform:rotateX(20deg)}", "rotatex"),
        ('<image href="other.png" width="9" height="9"/>', "", "another file"),
        ('<foreignObject width="9" height="9"><canvas/></foreignObject>', "", "canvas"),
    ],
)
def test_what_cannot_be_drawn_is_named(body, css, named):
    (doubt,) = loaded(RED_LINE + body, css).doubts
    assert named in doubt.text


@pytest.mark.parametrize(("css", "status"), [("", "ok"), (".b{filter:blur(9px)}", "review")])
def test_a_figure_with_something_undrawn_is_not_ok(css, status):
    assert read_figure(loaded(RED_LINE, css), Hints(), open_engine()).status == status


@pytest.mark.parametrize(
    "label",
    [
        '<text x="140" y="50" text-anchor="middle">Δη 日本 10<tspan dy="-4" font-size="70%">−3</tspan></text>',
        '<foreignObject x="90" y="40" width="100" height="14"><p style="text-align:center">Δη&nbsp;日本 10<sup>−3</sup>'
        "</p></foreignObject>",
    ],
)
@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "Shift_JIS"])
def test_text_is_read_whatever_fonts_are_installed(label, encoding):
    picture = only_picture(f'<?xml version="1.0" encoding="{encoding}"?>{svg(label)}'.encode(encoding))
    assert picture.words[-1].text == "Δη 日本 10^-3"
    assert in_file(picture, picture.words[-1].box.centre) == pytest.approx((140, 46), abs=1.5)


def test_the_root_has_its_background():
    assert tuple(loaded(RED_LINE, root='style="background:#123"').pixels[2, 2]) == (17, 34, 51)


def test_a_link_to_itself_is_refused():
    with pytest.raises(LimitError, match="nested"):
        loaded('<g id="g"><use href="#g"/></g>')


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('R (k<tspan font-family="Symbol">W</tspan>)', "R (kΩ)"),
        ("<tspan font-family=\"'Symbol'\">\uf06d</tspan>m", "μm"),
        ('<tspan font-style="italic">per</tspan> well', "per well"),
        ('<tspan rotate="0 0 0">Time</tspan>', "Time"),
    ],
    ids=["gnuplot", "office", "plotly", "inkscape"],
)
def test_text_as_programs_write_it(content, text):
    picture = loaded(f'<text x="100" y="50">{content}</text>')
    assert (picture.words[-1].text, picture.doubts) == (text, ())
