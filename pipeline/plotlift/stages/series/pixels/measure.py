"""Makes a series of each draft: its marks in the picture, with their spread and their uncertainty."""

import numpy as np

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.series import Evidence, Mark, Series, Spread, Style
from plotlift.stages.series.pixels.draft import Draft
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.spread import Extent
from plotlift.stages.series.pixels.traits import dash_name, line_width, marker_name, marker_size
from plotlift.stages.series.prompted.marks import HIDDEN_SIGMA, LINE_SIGMA, POINT_SIGMA

UNSURE_SHARE = 0.15  # of a series' markers


def measure(plot: PlotInk, draft: Draft, extent: Extent) -> Series:
    width = 0.0 if draft.line is None else line_width(draft.line)
    zoom = plot.ink.scale
    style = Style(
        plot.ink.colour_in_picture(draft.colour),
        marker="" if draft.marker is None else marker_name(draft.marker),
        dash="" if draft.line is None else dash_name(draft.line),
        width=width / zoom,
        size=0.0 if draft.marker is None else marker_size(draft.marker) / zoom,
    )
    marks = _marks(plot, extent, LINE_SIGMA if draft.marker is None else POINT_SIGMA)
    doubts = []
    if draft.unsure > max(1, UNSURE_SHARE * len(marks)):
        place = Box.around((mark.x, mark.y) for mark in marks)
        doubts.append(Doubt(f"{draft.unsure} markers could as well belong to another series", place))
    spread: Spread = "" if np.isnan(extent.edges).all() else "band"
    return Series(
        "line" if draft.marker is None else "points", marks, style, draft.look.name, spread, doubts=tuple(doubts)
    )


def is_band_outline(series: Series, others: list[Series], reach: float) -> bool:
    """Whether a line without a name only runs along the edge of another's band."""
    if series.name or series.kind != "line":
        return False
    x, y = np.array([(mark.x, mark.y) for mark in series.marks]).T
    for other in others:
        if other.spread == "band" and other.style.width > series.style.width:
            at, *edges = np.array([(mark.x, mark.top, mark.bottom) for mark in other.marks], float).T
            if np.any([np.abs(y - np.interp(x, at, edge)) < reach for edge in edges], axis=0).mean() > 0.5:
                return True
    return False


def _marks(plot: PlotInk, extent: Extent, sigma: float) -> tuple[Mark, ...]:
    ink, trail = plot.ink, extent.trail
    ends = extent.edges / ink.zoom[1] + ink.origin[1]
    sigmas = np.where(trail.hidden, HIDDEN_SIGMA, sigma) / min(ink.scale, 1)
    evidence: list[Evidence] = ["hidden" if is_hidden else "seen" for is_hidden in trail.hidden.tolist()]
    x, y = ink.to_picture(trail.points).T.tolist()
    rows = zip(x, y, sigmas.tolist(), evidence, trail.segment.tolist(), strict=True)
    spreads = zip(np.where(np.isnan(ends), np.array(None), ends).tolist(), extent.inferred.tolist(), strict=True)
    return tuple(
        Mark(*place, top, bottom, spread_hidden=is_inferred)
        for place, ((top, bottom), is_inferred) in zip(rows, spreads, strict=True)
    )
