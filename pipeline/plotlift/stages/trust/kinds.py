"""Pictures with axes that are no line, scatter or bar chart."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import greatest, least
from plotlift.arrays.ranks import median
from plotlift.model.axes import Panel
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.trust.drawing import Drawing, Drawn
from plotlift.stages.trust.findings import CERTAIN, Finding, called
from plotlift.stages.trust.ink import size_of

FILLING = "cells", "slices", "area"  # kinds that are fields of colour when they are read right
FLAT = 12  # levels within which two colours are one
FIELD_COLOURS = 6  # a chart's ground and bars have fewer flat colours than a heat map or a photo
FIELD_PAPER = 0.2  # of the plot area: a chart leaves more of it bare
SAMPLES = 50  # along each side of the plot area
VIVID = 60  # levels of chroma; bands are paler
GRADED, RARE = 0.2, 0.003  # of the plot area: all its wide, vivid parts, and one of their colours
FILLED = 0.8  # of a line's length, with colour all the way beneath it and none above
SHADE = 15  # levels from the paper


def refusal(drawings: Sequence[Drawing]) -> str:
    """Why this is no chart; nothing if it may be one."""
    if not drawings:
        return "no pair of axes was found"
    if any(drawn.series.kind == "cells" or drawn.panel.centre for drawing in drawings for drawn in drawing.series):
        return ""
    if all(_is_diagram(drawing.scene.panel) for drawing in drawings):
        return "no axis with numbers along it was found"
    are_fields = [_is_field(drawing) for drawing in drawings]
    # Beside a map, a panel with no series is a paler map.
    fields = sum(
        is_field or (any(are_fields) and not each.series) for is_field, each in zip(are_fields, drawings, strict=True)
    )
    has_legend = any(drawing.scene.entries for drawing in drawings)
    if fields == len(drawings) or (2 * fields >= len(drawings) and not has_legend):
        return "the plot area is a field of colours, as in a heat map, a map or a photo"
    return ""


def _is_diagram(panel: Panel) -> bool:
    """Whether all that it has for axes is one row or column of labels, and those are words."""
    labels = [tick.text for axis in (panel.across, panel.up) for tick in axis.ticks]
    is_lone = not ((panel.across.ticks or panel.across.scale) and panel.up.ticks)
    return is_lone and 2 * sum(value_of(label) is None for label in labels) > len(labels)


def _is_field(drawing: Drawing) -> bool:
    if any(drawn.series.kind in FILLING or drawn.is_exact and drawn.bars for drawn in drawing.series):
        return False
    ink = drawing.ink
    page = drawing.scene.picture.pixels[0, 0].astype(int)
    part = ink.pixels[ink.slices(drawing.area)]
    samples = part[:: len(part) // SAMPLES + 1, :: part.shape[1] // SAMPLES + 1].astype(int)
    if (greatest(np.abs(samples - page)) < 2 * FLAT).mean() < FIELD_PAPER:
        shares = _shares(samples.reshape(-1, 3), 16) / samples[..., 0].size
        if shares[0] < FIELD_PAPER and shares[:FIELD_COLOURS].sum() < 0.7:
            return True
    return _is_graded(samples, drawing)


def _is_graded(samples: NDArray[np.int_], drawing: Drawing) -> bool:
    """Whether wide parts show many strong colours, with nothing to say that they are bars or bands."""
    panel = drawing.scene.panel
    if drawing.scene.entries or panel.across.is_category or panel.up.is_category:
        return False
    inner = samples[:-1, :-1]
    steps = greatest(np.maximum(np.abs(inner - samples[1:, :-1]), np.abs(inner - samples[:-1, 1:])))
    wide = inner[(steps < 2 * FLAT) & (greatest(inner) - least(inner) > VIVID)]
    return len(wide) > GRADED * steps.size and bool((_shares(wide, 6) > RARE * steps.size).sum() > FIELD_COLOURS)


def _shares(colours: NDArray[np.int_], levels: int) -> NDArray[np.int_]:
    """How many there are of each colour, to within so many levels; the commonest first."""
    return np.sort(np.unique(colours // levels @ np.array([1 << 16, 1 << 8, 1]), return_counts=True)[1])[::-1]


def other_kinds(drawing: Drawing) -> Iterator[Finding]:
    if _is_field(drawing):
        yield Finding(
            CERTAIN, 1, "the plot area is a field of colours, as in a heat map, which is not read", drawing.area
        )
    for drawn in drawing.series:
        if drawn.is_exact and len(drawing.series) == 1 or drawn.series.kind == "area":
            continue
        is_edge = drawn.is_line and drawn.series.spread != "band" or drawn.series.style.dash and not drawn.series.spread
        if is_edge and _filled_share(drawn, drawing) >= FILLED:
            text = f"{called(drawn.series)} is the edge of a filled area, which may be stacked"
            yield Finding(CERTAIN, 1, text, drawn.box, drawn.series)


def _filled_share(drawn: Drawn, drawing: Drawing) -> float:
    ink, unit = drawing.ink, drawing.scene.text_height
    points = drawn.probes[0][:: len(drawn.probes[0]) // 40 + 1]
    points = points[points[:, 1] < drawing.area.bottom - 2 * unit]
    if len(points) < 3:
        return 0.0
    gap = drawn.series.style.width / 2 + 0.7 * unit
    first = median(ink.tints_near(points + (0, gap), 0.2 * unit), axis=1)
    above = median(ink.tints_near(points - (0, gap), 0.2 * unit), axis=1)
    edges = points[(size_of(first) > SHADE) & (size_of(first - above) > SHADE)]
    if not len(edges):
        return 0.0
    depths = np.linspace(edges[:, 1] + gap, drawing.area.bottom - 0.5 * unit, 6)[1:]
    beneath = np.column_stack([np.tile(edges[:, 0], len(depths)), depths.ravel()])
    below = median(ink.tints_near(beneath, 0.2 * unit), axis=1)
    return np.count_nonzero((size_of(below) > SHADE).reshape(depths.shape).all(axis=0)) / len(points)
