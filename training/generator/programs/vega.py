"""Draw charts with Vega-Lite."""

import json
from pathlib import Path

from training.generator import lettering, wording
from training.generator.programs import pages
from training.generator.spec import Axis, Chart, Look, Panel, Style

SYMBOLS = {"o": "circle", "s": "square", "^": "triangle-up", "v": "triangle-down", "D": "diamond", "<": "triangle-left",
           ">": "triangle-right", "+": "M-1,0H1M0,-1V1", "x": "M-1,-1L1,1M-1,1L1,-1", "|": "M0,-1V1"}  # fmt: skip
UNIT = {"type": "quantitative", "scale": {"domain": [0, 1], "nice": False}}


def _paint(style: Style) -> dict:
    return {
        "stroke": style.colour if style.width else "transparent", "strokeWidth": style.width, "opacity": style.opacity,
        "fill": style.fill or "transparent", "strokeDash": [length * style.width for length in style.dash] or [1, 0],
        "shape": SYMBOLS[style.marker], "size": style.size**2,
    }  # fmt: skip


def _axis(axis: Axis, look: Look, ruled: bool, framed: bool) -> dict | None:
    if not axis.shown:
        return None
    places, texts = axis.places.round(6).tolist(), [wording.typed(text) for text in axis.texts]
    found = {
        "values": places, "labelExpr": f"{json.dumps(texts)}[indexof({places}, datum.value)]", "labelOverlap": False,
        "title": axis.label and wording.typed(axis.label), "titleFontSize": look.label_size, "grid": ruled,
        "gridColor": look.grid_style.colour, "gridDash": _paint(look.grid_style)["strokeDash"], "domain": framed,
        "gridWidth": look.grid_style.width, "labelFlush": False, "labelLimit": 400, "translate": 0, "tickRound": False,
    }  # fmt: skip
    return found | ({"labelAngle": -axis.angle} if axis.angle else {})


def _legend(look: Look, panel: Panel) -> dict:
    """A layer with no marks, whose scales make the legend."""
    wanted, names = panel.legend, [wording.typed(series.name) for series in panel.entries]
    paints = []
    for series in panel.entries:
        shape, style = list(series.sample.items())[-1]
        whole = {"lines": {"shape": "stroke", "size": 250}, "polygons": {"shape": "square", "size": 100}}
        paints.append(_paint(style) | whole.get(shape, {}))
    legend = {"title": wanted.heading, "columns": wanted.columns, "labelFontSize": look.legend_size, "labelLimit": 400}
    legend |= {"orient": wanted.side, "symbolOpacity": paints[0]["opacity"]}
    if wanted.side == "right":
        legend["offset"] = 12 + lettering.overhang(look, panel)[2]
    encoding = {
        channel: {"field": "name", "type": "nominal", "legend": legend,
                  "scale": {"type": "ordinal", "domain": names, "range": [paint[channel] for paint in paints]}}
        for channel in ("fill", "stroke", "shape", "size", "strokeWidth")
    }  # fmt: skip
    dashes = f"{[paint['strokeDash'] for paint in paints]}[datum.index]"
    legend["symbolDash"] = {"expr": dashes}
    return {"data": {"values": []}, "mark": "point", "encoding": encoding}


def _specification(chart: Chart) -> dict:
    (panel,), look = chart.panels, chart.look
    frame, grid = panel.frame(look), panel.grid(look)
    place = {
        "x": {"field": "x", **UNIT, "axis": _axis(panel.across, look, "x" in grid, "b" in frame)},
        "y": {"field": "y", **UNIT, "axis": _axis(panel.up, look, "y" in grid, "l" in frame)},
    }
    layers = []
    for mark in panel.marks():
        rows = [{"x": x, "y": y, "part": k} for k, part in enumerate(mark.parts) for x, y in part.tolist()]
        paint, encoding = _paint(mark.style), place
        if mark.shape != "markers":
            del paint["shape"], paint["size"]
            paint |= {"interpolate": "linear-closed" if mark.shape == "polygons" else "linear", "order": False}
            encoding = place | {"detail": {"field": "part"}}
        kind = "point" if mark.shape == "markers" else "line"
        layers.append(
            {"data": {"values": rows}, "mark": {"type": kind, "strokeJoin": "round", **paint}, "encoding": encoding}
        )
    for label in panel.labels:
        text = {
            "type": "text", "text": wording.typed(label.text), "fontSize": label.size,
            "x": label.at[0] * panel.size[0], "y": (1 - label.at[1]) * panel.size[1], "color": label.colour or look.ink,
            "align": ("left", "center", "right")[int(2 * label.anchor[0])], "fontWeight": 700 if label.bold else 400,
            "baseline": ("bottom", "middle", "top")[int(2 * label.anchor[1])],
        }  # fmt: skip
        layers.append({"data": {"values": [{}]}, "mark": text})
    view = {"fill": pages.marked_ground(look, panel), "stroke": None}
    return {
        "width": panel.size[0], "height": panel.size[1], "padding": 20, "title": wording.typed(panel.title or ""),
        "layer": layers + ([_legend(look, panel)] if panel.legend else []), "view": view, "config": {"font": look.font},
    }  # fmt: skip


def write(charts: list[Chart], folder: Path) -> None:
    import vl_convert

    for number, chart in enumerate(charts):
        pdf = vl_convert.vegalite_to_pdf(json.dumps(_specification(chart), default=float))
        (folder / f"{number}.pdf").write_bytes(pdf)
