"""The truth of a drawn chart: the referee's values, and where every mark and word lies in the picture."""

from typing import Any

import numpy as np

from training.generator import marks
from training.generator.spec import Axis, Box, Chart, Drawing, Floats, Look, Mark, Panel, Series, Word
from training.generator.wording import written

Json = dict[str, Any]
AS_BOXES = {"bars", "boxes", "cells", "shade"}
AS_SEGMENTS = {"error_bars", "medians", "means"}


def _text(text: str | None) -> str | None:
    return text and written(text)


def _listed(axis: Axis, values: Floats) -> list:
    if axis.scale == "category":
        return [written(axis.ticks[round(value)][1]) for value in values]
    if axis.scale == "date":
        return [None if np.isnan(day) else str(np.datetime64(round(day * 86400), "s")) for day in values]
    return [None if np.isnan(value) else float(f"{value:.7g}") for value in values]


def _axis(axis: Axis) -> Json:
    ends = None if axis.scale == "category" else _listed(axis, np.array(axis.range))
    return {"label": _text(axis.label), "scale": axis.scale, "range": ends}


def _geometry(drawn: list[Mark], area: list[float], scale: float) -> Json:
    left, top, right, bottom = area
    found: Json = {}
    for mark in drawn:
        for part in mark.parts if mark.key else []:
            points = ((left, bottom) + part * (right - left, top - bottom)).round(2)
            if mark.key in AS_BOXES:
                points = np.r_[points.min(axis=0), points.max(axis=0)]
            elif mark.key in AS_SEGMENTS:
                points = points.ravel()
            found.setdefault(mark.key, []).extend(points.tolist() if mark.shape == "markers" else [points.tolist()])
        if mark.key == "line":
            found["width"] = round(mark.style.width * scale, 2)
        if mark.key == "markers":
            found["marker_size"] = round(mark.style.size * scale, 2)
    return found


def _style(series: Series) -> Json:
    """What tells it from other series. Where its bars, boxes or markers differ, `fills` has each one's look."""
    found: Json = {}
    if mark := series.mark("line", "error_bars"):
        found |= {"colour": mark.style.colour, "dash": mark.style.dash}
    if mark := series.mark("bars", "boxes", "area", "markers"):
        is_markers = mark.shape == "markers"
        found |= {"marker": mark.style.marker} if is_markers else {"hatch": mark.style.hatch}
        found |= {"edge": mark.style.colour, "fill": mark.style.fill}
        alike = (each for each in series.marks if each.key == mark.key)
        fills = [f"{m.style.fill} {m.style.colour}" for m in alike for _ in (m.parts[0] if is_markers else m.parts)]
        found |= {"fills": fills} if len(set(fills)) > 1 else {}
    return found


def _values(panel: Panel, series: Series) -> Json:
    x, y = series.x, series.y
    if series.kind == "line" and not series.columns and panel.x.shown:  # only what the frame shows
        gap = [[np.nan, np.nan]]
        x, y = np.vstack([row for part in marks.inside(marks.rows(x, y)) for row in (part, gap)][:-1]).T
    values = panel.y.value(y) - (0 if series.base is None else panel.y.value(series.base))
    found = {"x": _listed(panel.x, panel.x.value(x)), "y": _listed(panel.y, values)}
    for name, places in series.columns.items():
        axis = panel.x if name[0] == "x" else panel.y
        found[name] = _listed(axis, axis.value(places))
    return {"name": _text(series.name), "kind": series.kind, **found, **series.facts}


def _tags(panels: list[Panel], look: Look) -> set[str]:
    tags = {"multi-panel"} if len(panels) > 1 else set()
    for panel in panels:
        keys = {mark.key for series in panel.all_series for mark in series.marks}
        facts = {
            "band": "band" in keys, "error-bars": "error_bars" in keys, "monochrome": look.grey,
            "dashed": any(mark.style.dash for series in panel.series for mark in series.marks),
            "annotation": panel.annotations, "twin-y": panel.second, f"{panel.x.scale}-x": panel.x.scale != "linear",
            "log-y": panel.y.scale == "log", "legend-outside": panel.legend and panel.legend.side != "inside",
            "no-legend": not any(each.legend for each in panels), "rotated-ticks": panel.across.angle,
            "compound": panel.letter,
        }  # fmt: skip
        tags |= panel.tags | {tag for tag, holds in facts.items() if holds}
    return tags


def _owner(word: Word, panel: Panel, number: int) -> Json:
    """By the truth's numbers, in which a second y axis is a panel of its own."""
    if word.series is not None:
        second = word.series >= len(panel.series)
        return {"panel": number + second, "series": word.series - second * len(panel.series)}
    if panel.rows and word.axis == "up":
        return {"panel": number, "series": [series.name for series in panel.series].index(word.text)}
    if word.axis:
        side = {"across": "bottom", "up": "left", "second": "right"}.get(word.axis)
        name = word.axis if side is None else "x" if (side == "bottom") != ("horizontal" in panel.tags) else "y"
        return {"panel": number + (side == "right"), "axis": name, "side": side}
    return {"panel": number}


def truth(charts: list[Chart], drawing: Drawing, size: tuple[int, int]) -> Json:
    """For the drawing rescaled to `size` pixels."""
    look, factor = charts[0].look, np.divide(size, drawing.pixels.shape[1::-1])
    wholes, scale = [panel for chart in charts for panel in chart.panels], drawing.scale * factor.mean()

    def resized(box: Box | None) -> list[float] | None:
        return box and (np.tile(factor, 2) * box).round(2).tolist()

    panels, numbers = [], []
    for index, whole in enumerate(wholes):
        numbers.append(len(panels))
        area = resized(drawing.areas[index])
        title = whole.title or ", ".join(strip.text for strip in whole.strips) or None
        lender = next((k for k, each in enumerate(wholes) if "shared-legend" in each.tags), index)
        for panel in filter(None, (whole, whole.second)):
            found = []
            for series in panel.series:
                sample = resized(drawing.samples.get((lender, series.name)))
                found.append(
                    _values(panel, series)
                    | {"drawn": _geometry(series.marks, area, scale) | {"sample": sample, "style": _style(series)}}
                )
            if panel.keys:
                found[0]["drawn"]["samples"] = [resized(drawing.samples[lender, key.name]) for key in panel.keys]
            panels.append({
                "title": _text(title), "letter": whole.letter, "area": area,
                "box": (np.array(area) / (size * 2)).round(6).tolist(),
                "x": _axis(panel.x), "y": _axis(panel.y), "series": found,
                "annotations": [{"kind": kind, **_geometry(drawn, area, scale)} for kind, drawn in panel.annotations],
            })  # fmt: skip
    words = [
        {"text": written(word.text), "box": resized(word.box), "angle": float(word.angle), "role": word.role,
         "owner": _owner(word, wholes[word.panel], numbers[word.panel])}
        for word in drawing.words
    ]  # fmt: skip
    return {
        "truth": "vector", "set": "generated", "look": look.name, "tags": sorted(_tags(wholes, look)),
        "size": list(size), "text_height": round(drawing.text_height * factor[1], 2), "panels": panels, "words": words,
    }  # fmt: skip
