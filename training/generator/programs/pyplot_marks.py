"""Matplotlib's artists for the marks and for their legend samples."""

from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.offsetbox import DrawingArea
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform, Transform

from training.generator import marks
from training.generator.spec import Floats, Look, Mark, Series, Style

COMPOUND = {"⊞": "s+", "⊠": "sx", "⊕": "o+", "⊗": "ox", "⊙": "o.", "✳": "+x", "✦": [(4, 1)], "✶": [(6, 1)]}


def line_properties(style: Style) -> dict:
    dashes = (0, style.dash) if style.dash else "-"
    return {"color": style.colour, "linewidth": style.width, "linestyle": dashes, "alpha": style.opacity}


def artist(mark: Mark, transform: Transform) -> Artist:
    style = mark.style
    if mark.shape == "lines":
        points = np.vstack([row for part in mark.parts for row in (part, [[np.nan, np.nan]])][:-1])
        cap = "projecting" if mark.key == "line" else "butt"
        return Line2D(*points.T, **line_properties(style), solid_capstyle=cap, transform=transform)
    paint = {
        "facecolor": to_rgba(style.fill, style.opacity) if style.fill else "none", "linewidth": style.width,
        "edgecolor": to_rgba(style.colour, style.opacity), "hatch": style.hatch or None,
    }  # fmt: skip
    if mark.shape == "polygons":
        outlines = [Path(np.vstack([part, part[:1]]), closed=True) for part in mark.parts]
        return PathPatch(Path.make_compound_path(*outlines), transform=transform, **paint)
    parts = map(MarkerStyle, COMPOUND.get(style.marker, style.marker))
    symbol = Path.make_compound_path(*(part.get_path().transformed(part.get_transform()) for part in parts))
    # Two sizes: with a single one, Agg stamps each marker at a whole pixel.
    return PathCollection(
        [symbol], [style.size**2] * 2, offsets=mark.parts[0],
        offset_transform=transform, transform=IdentityTransform(), **paint,
    )  # fmt: skip


class Sample:
    """A legend handler that draws one series' sample, and then knows its box."""

    def __init__(self, series: Series, look: Look) -> None:
        self.series, self.look = series, look

    def _marks(self, width: float, height: float) -> list[Mark]:
        """In points."""
        styles, look, x, y = self.series.sample, self.look, width / 2, height / 2
        if "polygons" in styles:
            return [marks.rectangles(0, 0, width, height, styles["polygons"], None)]
        found = []
        if look.spread_in_samples and (band := self.series.mark("band")):
            beyond = 4 if look.sample_length < 1.5 else 1  # square keys touch, as in ggplot2
            found.append(marks.rectangles(0, -beyond, width, height + beyond, band.style, None))
        if look.spread_in_samples and (stems := self.series.mark("error_bars")):
            found.append(marks.segments(x, -1.5, x, height + 1.5, stems.style))
            if self.series.mark(None):
                ends = np.array([-1.5, height + 1.5])
                found.append(marks.segments(x - 2.5, ends, x + 2.5, ends, stems.style))
        if "lines" in styles:
            found.append(marks.segments(0, y, width, y, styles["lines"]))
        if symbol := styles.get("markers"):
            spots = look.sample_markers if width > 3.2 * symbol.size else (0.5,)
            found.append(marks.markers(np.multiply(spots, width), y, replace(symbol, size=min(symbol.size, 12))))
        return found

    def legend_artist(self, legend: Legend, handle: object, size: float, area: DrawingArea) -> Artist:
        self.area, self.marks = area, self._marks(area.width, area.height)
        for mark in self.marks:
            area.add_artist(drawn := artist(mark, area.get_transform()))
        return drawn

    def corners(self) -> Floats:
        """The lower left and the upper right, in matplotlib's pixels. Only once it is drawn."""
        points = []
        for mark in self.marks:
            reach = (mark.style.width + mark.style.size * (mark.shape == "markers")) / 2
            for part in mark.parts:
                sideways = np.ptp(part, axis=0)[::-1] > 0 if mark.shape == "lines" else 1
                points += [*(part - reach * sideways), *(part + reach * sideways)]
        return self.area.get_transform().transform([np.min(points, axis=0), np.max(points, axis=0)])
