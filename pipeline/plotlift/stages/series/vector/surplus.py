"""Traces that are no data, as the other traces of their plot show."""

from collections import defaultdict
from functools import reduce
from itertools import pairwise

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.outlines import box_of, is_ring, within
from plotlift.model.scene import Scene
from plotlift.stages.series.diagonal import is_diagonal
from plotlift.stages.series.vector.parts import TOUCH
from plotlift.stages.series.vector.rectangles import FLUSH
from plotlift.stages.series.vector.traces import Trace

SMALL = 0.2  # of the extent of the plot's other series
SQUARE = 0.1  # the slope, or its inverse, up to which a stretch is level or upright
RULED = 0.8  # share of a bracket's length that is level or upright
MIN_DRAWN = 0.4  # share of its width that a line with gaps covers
FULL = 0.95  # of the plot area's height
MIN_CLOUD = 5  # points
MIN_MARKER = 0.25  # text heights; a lone shape that is smaller is a speck
MIN_BAR_AREA = 0.01  # share of the plot area that the bars beside lines or points cover
OUTSIDE = 0.1  # text heights
MIN_NESTED = 2  # rings that lie within the next larger one
MAX_STRAYS = 2  # markers
SIGNS = "", "star", "asterisk"  # shapes that mark significance


def set_surplus_aside(traces: list[Trace], scene: Scene) -> None:
    """Spares the best match of each legend entry, and so comes after the naming."""
    for trace in traces:
        trace.is_aside = trace.is_aside or _is_shading(trace, scene.panel.box)
    series = [trace for trace in traces if not trace.is_aside]
    boxes = {trace: box_of(trace.points) for trace in series}
    main = [trace for trace in series if trace.kind != "bars" and len(trace.points) > MAX_STRAYS]
    extent = reduce(Box.union, boxes.values(), Box(*scene.panel.box.centre, *scene.panel.box.centre))
    has_groups = any(trace.kind in ("bars", "boxes") for trace in series)
    has_bars = any(trace.kind == "bars" for trace in series)
    has_cloud = any(len(trace.markers) >= MIN_CLOUD for trace in series)
    has_slight_bars = bool(main) and _bar_area(series, scene.panel.box) < MIN_BAR_AREA * scene.panel.box.area
    for trace in series if len(series) > 1 else ():
        if trace.name and not trace.shares_entry or trace.role:
            continue
        if trace.kind == "line":
            is_surplus = (
                _is_piece(boxes[trace], extent) or _is_drawing(trace, has_groups) or has_cloud and is_ring(trace.points)
            )
            is_surplus |= _is_guide(trace, scene)
        elif trace.kind == "points":
            is_surplus = has_bars and _is_sign(trace) or bool(main) and _is_stray(trace, scene)
        else:
            is_surplus = trace.kind == "bars" and (
                has_slight_bars or _is_seam(trace, series) or _is_ground(trace, scene)
            )
        trace.is_aside = is_surplus or _is_outside(trace, scene)
    for trace in _contours(traces):
        trace.is_aside = True


def _contours(traces: list[Trace]) -> list[Trace]:
    """Nameless lines of one width, of which some are rings within rings: the landscape behind other series."""
    by_width: dict[float, list[Trace]] = defaultdict(list)
    for trace in traces:
        if trace.kind == "line" and trace.look.pen and not (trace.name or trace.spread):
            by_width[trace.look.pen.width].append(trace)
    for lines in by_width.values():
        rings = sorted((box_of(line.points) for line in lines if is_ring(line.points)), key=lambda box: box.area)
        is_nested = sum(within(inner, outer) for inner, outer in pairwise(rings)) >= MIN_NESTED
        if is_nested and any(not (trace.is_aside or trace in lines) for trace in traces):
            return lines
    return []


def _is_shading(trace: Trace, area: Box) -> bool:
    """A legend may name a shaded stretch of time, which is still no series."""
    patch = trace.look.patch
    return trace.kind == "area" and patch is not None and patch.is_rectangle and patch.box.height > FULL * area.height


def _is_guide(line: Trace, scene: Scene) -> bool:
    pen = line.look.pen
    return (
        pen is not None
        and bool(pen.dash or pen.paint.is_grey)
        and not line.spread
        and is_diagonal(line.points, scene.panel)
    )


def _is_piece(box: Box, extent: Box) -> bool:
    """A series that ends early still starts with the others."""
    return box.width < SMALL * extent.width and box.height < SMALL * extent.height and box.left > extent.left + 1


def _is_drawing(line: Trace, has_groups: bool) -> bool:
    """Grey brackets and frames, and bits of them that follow each other like the stretches of a line."""
    if line.spread == "band" or not line.look.paint.is_grey:
        return False
    steps = np.delete(np.diff(line.points, axis=0), [at - 1 for at in line.breaks], axis=0)
    sizes = np.abs(steps)
    is_ruled = (
        sizes.max(axis=1)[sizes.min(axis=1) <= SQUARE * sizes.max(axis=1)].sum() > RULED * np.hypot(*steps.T).sum()
    )
    turns_back = min(steps[:, 0].clip(0).sum(), -steps[:, 0].clip(None, 0).sum()) > SMALL * sizes[:, 0].sum()
    is_scattered = bool(line.breaks) and sizes[:, 0].sum() < MIN_DRAWN * np.ptp(line.points[:, 0])
    is_solid = line.look.pen is not None and not line.look.pen.dash
    return bool(is_ruled and (has_groups or turns_back) or is_scattered and is_solid)


def _is_sign(trace: Trace) -> bool:
    marker = trace.look.marker
    is_loose = not (trace.look.pen or trace.spread)
    return is_loose and marker is not None and marker.shape in SIGNS and marker.paint.is_grey


def _is_stray(trace: Trace, scene: Scene) -> bool:
    """A speck, or a sign in a line of text."""
    marker, unit = trace.look.marker, scene.text_height
    if marker is None or len(trace.points) > MAX_STRAYS or trace.look.pen:
        return False
    in_text = marker.shape in ("plus", "cross") and any(
        word.box.distance_to((marker.x, marker.y)) < unit and word.box.top < marker.y < word.box.bottom
        for word in scene.words
    )
    return in_text or marker.size < MIN_MARKER * unit or not marker.shape


def _bar_area(series: list[Trace], area: Box) -> float:
    """From the largest bar of each series. Bars of no width count as large."""
    bars = [trace for trace in series if trace.kind == "bars"]
    return sum(len(each.points) * each.look.patch.box.area if each.look.patch else area.area for each in bars)


def _is_ground(bars: Trace, scene: Scene) -> bool:
    """A grey rectangle or two, with a remark on it."""
    patch = bars.look.patch
    if not patch or len(bars.points) > MAX_STRAYS or not patch.paint.is_grey:
        return False
    words = (word for word in scene.words if " " in word.text and within(word.box, patch.box, TOUCH))
    return any(word.box.width > patch.box.width / 2 for word in words)


def _is_seam(bars: Trace, series: list[Trace]) -> bool:
    """Bars of no length on the ends of others: what is left where a publisher's tool cut their outlines apart."""
    along, patch = int(not bars.sideways), bars.look.patch
    others = [trace.points[:, 1 - along] for trace in series if trace.kind == "bars" and trace is not bars]
    if not (patch and others) or (patch.box.width, patch.box.height)[along] > FLUSH:
        return False
    return bool(np.abs(bars.points[:, 1 - along, None] - np.concatenate(others)).min(axis=1).max() < FLUSH)


def _is_outside(trace: Trace, scene: Scene) -> bool:
    near = scene.panel.box.grown(OUTSIDE * scene.text_height)
    if trace.kind == "bars" and trace.look.patch:
        return not trace.look.patch.box.shared_area(scene.panel.box) and not within(trace.look.patch.box, near)
    return not any(near.contains(point) for point in trace.points.tolist())
