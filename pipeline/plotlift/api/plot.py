"""A figure's table, drawn with Matplotlib."""

from math import ceil, sqrt
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

PANEL_SIZE = 5.0, 3.6  # inches
GROUP_WIDTH = 0.8  # of the bars or boxes at one place, as a share of the step to the next
MAX_LEGEND = 12  # names; more would hide the data
MAX_LEVEL_TEXT = 40  # characters of category names that fit side by side
MARKERS = {"square": "s", "diamond": "D", "triangle": "^", "star": "*", "plus": "+", "cross": "x"}
DASHES = {"solid": "-", "dashed": "--", "dotted": ":", "dash-dot": "-."}


def draw(table: pd.DataFrame, series: pd.DataFrame) -> Figure:
    panels = table.groupby("panel")
    columns = ceil(sqrt(len(panels)))
    rows = ceil(len(panels) / columns)
    figure = plt.figure(figsize=(PANEL_SIZE[0] * columns, PANEL_SIZE[1] * rows), layout="constrained")
    for place, (panel, points) in enumerate(panels, 1):
        _draw_panel(figure.add_subplot(rows, columns, place), points, series[series.panel == panel].set_index("series"))
    return figure


def _draw_panel(axes: Axes, points: pd.DataFrame, styles: pd.DataFrame) -> None:
    first, kinds = points.iloc[0], set(points.kind)
    axes.set_title(_literal(first.panel_title))
    if kinds == {"slices"}:
        axes.pie(points.y.fillna(0), labels=[_literal(text) for text in points.x_text])
        return
    axes.set(xlabel=_literal(first.x_label), ylabel=_literal(first.y_label))
    points = points.assign(at=_places(axes, points, styles.x_scale.iloc[0]))
    if kinds == {"cells"}:
        _draw_cells(axes, points)
        return
    if styles.y_scale.iloc[0] == "log":
        axes.set_yscale("log")
    points = _stacked(_side_by_side(points))
    named = []
    for number, rows in points.groupby("series"):
        artist = _draw_series(axes, rows, styles.loc[number])
        named += [(artist, _literal(name))] if (name := rows.series_name.iloc[0]) else []
    if 0 < len(named) <= MAX_LEGEND:
        axes.legend(*zip(*named, strict=True), fontsize="small")


def _literal(text: str) -> str:
    """Matplotlib takes what stands between two dollar signs for TeX."""
    return text.replace("$", r"\$")


def _places(axes: Axes, points: pd.DataFrame, scale: str) -> Any:
    """Each row's x as a number, with the axis set up to show it."""
    if scale == "date":
        axes.xaxis_date()
        axes.tick_params("x", labelrotation=30)
        return axes.convert_xunits(pd.to_datetime(points.x_text, format="ISO8601", errors="coerce").to_numpy())
    if scale == "category" or (points.x.isna().all() and points.x_text.any()):
        places, names = pd.factorize(points.x_text)
        slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if sum(map(len, names)) > MAX_LEVEL_TEXT else {}
        axes.set_xticks(range(len(names)), map(_literal, names), **slant)
        return places.astype(float)
    if scale == "log":
        axes.set_xscale("log")
    return points.x


def _side_by_side(points: pd.DataFrame) -> pd.DataFrame:
    """Bars and boxes get a `breadth`, and those that share a place move apart."""
    wide = points[points.kind.isin(["bars", "boxes"])]
    steps = np.diff(np.unique(wide["at"].dropna()))
    groups = wide.groupby("at").series
    count = groups.transform("size")
    breadth = GROUP_WIDTH * (steps.min() if steps.size else 1) / count
    shift = (groups.cumcount() - (count - 1) / 2) * breadth
    bins = points.get("width", points.x * np.nan)
    shift = shift.reindex(points.index).where(bins.isna()).fillna(0)
    return points.assign(at=points["at"] + shift, breadth=bins.fillna(breadth))


def _stacked(points: pd.DataFrame) -> pd.DataFrame:
    """An area's y is its own thickness, so each gets the sum of those before it as its `base`."""
    base, below = pd.Series(0.0, points.index), list[pd.DataFrame]()
    for _, layer in points[points.kind == "area"].groupby("series"):
        base[layer.index] = sum(np.interp(layer["at"], each["at"], each.y, 0, 0) for each in below)
        below.append(layer.sort_values("at"))
    return points.assign(base=base)


def _draw_series(axes: Axes, rows: pd.DataFrame, style: pd.Series) -> Any:
    x, y, colour = rows["at"], rows.y, style.colour
    if style.spread == "band":
        axes.fill_between(x, rows.y_low, rows.y_high, color=colour, alpha=0.2, linewidth=0)
    else:
        ink = "0.2" if style.kind in ("bars", "boxes") else colour
        for lines, at, low, high in (
            (axes.vlines, x, rows.y_low, rows.y_high),
            (axes.hlines, y, rows.x_low, rows.x_high),
        ):
            if (drawn := low.notna() | high.notna()).any():
                middle = y if at is x else x
                lines(at[drawn], low.fillna(middle)[drawn], high.fillna(middle)[drawn], ink, linewidth=1)
    match style.kind:
        case "bars":
            return axes.bar(x, y, rows.breadth, color=colour, edgecolor="0.2", linewidth=0.5)
        case "boxes":
            axes.hlines(y, x - rows.breadth / 2, x + rows.breadth / 2, "black", zorder=4)
            heights = rows.y_q3 - rows.y_q1
            return axes.bar(x, heights, rows.breadth, rows.y_q1, color=colour, edgecolor="0.2", zorder=3)
        case "area":
            return axes.fill_between(x, rows.base, rows.base + y, color=colour)
    return _draw_curve(axes, rows, style)


def _draw_curve(axes: Axes, rows: pd.DataFrame, style: pd.Series) -> Artist:
    is_line = style.kind == "line"
    shape = next((MARKERS[word] for word in style.marker.split() if word in MARKERS), "o")
    look = {
        "color": style.colour,
        "marker": shape if style.marker or not is_line else "",
        "markersize": 4,
        "fillstyle": "none" if "hollow" in style.marker else "full",
        "linestyle": DASHES.get(style.dash, "-" if is_line else ""),
    }
    return [axes.plot(part["at"], part.y, **look)[0] for _, part in rows.groupby("segment")][0]


def _draw_cells(axes: Axes, points: pd.DataFrame) -> None:
    grid = points.pivot_table("y", "series", "at", dropna=False)
    names = points.groupby("series").series_name.first()
    mesh = axes.pcolormesh(grid.columns, range(len(grid)), grid, shading="nearest")
    axes.set_yticks(range(len(grid)), map(_literal, names))
    axes.invert_yaxis()
    axes.figure.colorbar(mesh, ax=axes)
