"""Steps with marks along them: the line is the series, and the marks are not its points."""

import numpy as np

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.stages.series.survival import gaps_to, is_staircase, starts_whole
from plotlift.stages.series.vector.parts import TOUCH, Marker, Parts, Stroke

MAX_TICK = 1.5  # text heights


def censor_ticks_to_markers(parts: Parts, unit: float) -> None:
    """Short upright strokes on a staircase, which would else be taken for its error bars."""
    ticks = [stroke for stroke in parts.strokes if stroke.is_upright and TOUCH < stroke.box.height < MAX_TICK * unit]
    curves = (
        [stroke for stroke in parts.strokes if len(stroke.points) > 4 and is_staircase(stroke.points)] if ticks else []
    )
    if not curves:
        return
    places = np.array([(tick.box.left, y) for tick in ticks for y in (tick.box.bottom, tick.box.centre[1])])
    gaps = np.min([gaps_to(places, curve.points) - curve.pen.width / 2 for curve in curves], axis=0).reshape(-1, 2)
    on = {tick: places[2 * i + gaps[i].argmin()].tolist() for i, tick in enumerate(ticks) if gaps[i].min() < TOUCH}
    parts.remove(on)
    for tick, (x, y) in on.items():
        box = Box(x, y, x, y).grown(unit / 4)
        parts.markers.append(Marker(x, y, box, "dash", None, tick.pen.paint, tick.order, tick.clip, tick.points))


def is_survival_curve(stroke: Stroke, markers: list[Marker], panel: Panel) -> bool:
    if not markers or not is_staircase(stroke.points):
        return False
    return starts_whole(stroke.points, panel) or all(marker.shape in ("plus", "dash") for marker in markers)


def is_eventless_arm(level: Stroke, arms: list[Stroke], markers: list[Marker]) -> bool:
    """A level line that starts where the other arms do, and ends in a censor mark."""
    first, last = level.points[[0, -1]]
    starts_along = any(np.abs(first - arm.points[0]).max() < TOUCH for arm in arms)
    return starts_along and any(np.abs(last - (marker.x, marker.y)).max() < marker.size / 2 for marker in markers)
