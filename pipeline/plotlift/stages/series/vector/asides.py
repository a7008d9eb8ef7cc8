"""Lines that mark something rather than measure it. They become annotations, unless something names them."""

import numpy as np

from plotlift.model.axes import Panel
from plotlift.model.outlines import box_of
from plotlift.model.scene import Scene
from plotlift.model.series import Annotation
from plotlift.stages.series.vector.furniture import SPANS
from plotlift.stages.series.vector.parts import LEVEL, TOUCH, Stroke
from plotlift.stages.series.vector.rectangles import is_bracket
from plotlift.stages.series.vector.traces import Trace

MIN_LINE = 0.3  # of the plot's width: a shorter straight line points at something
MIN_CURVE = 2.0  # text heights: a shorter curve is a flourish
MAX_POLYGON = 9  # vertices of a closed line that only frames something
MIN_LOOP = 0.15  # of the plot area; a smaller closed line rings some points, a larger one is a cycle of data
PALE = 200  # the grey level of a ground on which a white line only blanks something out


def set_aside(traces: list[Trace], scene: Scene) -> None:
    panel = scene.panel
    has_groups = any(trace.kind in ("bars", "boxes") for trace in traces)
    for trace in traces:
        trace.is_aside = trace.is_aside or _marks_only(trace, panel, scene.text_height) or _is_blank(trace, scene)
        trace.is_bracket = trace.is_aside and (len(trace.points) > 3 or has_groups) and _is_short(trace, scene)
    _flat_series(traces, panel)


def _is_blank(trace: Trace, scene: Scene) -> bool:
    is_white = trace.look.paint.is_white and not (trace.look.patch and trace.look.patch.texture)
    return is_white and bool(scene.picture.pixels[scene.panel.box.slices][::16, ::16].mean() > PALE)


def _marks_only(trace: Trace, panel: Panel, unit: float) -> bool:
    """Whether a line is a rule, a pointer, a bracket or a box."""
    if trace.kind != "line" or trace.spread or trace.role or trace.look.pen is None:
        return False
    stroke = Stroke(trace.points, trace.look.pen, trace.order, panel.box)
    box = stroke.box
    if stroke.is_level or box.width < unit / 2 or max(box.width, box.height) < MIN_CURVE * unit:
        return True
    if len(trace.points) == 2 * (len(trace.breaks) + 1) and trace.breaks:
        return True
    count = len(trace.points)
    is_closed = count > 3 and np.abs(trace.points[0] - trace.points[-1]).max() < 1
    is_ring = is_closed and (count <= MAX_POLYGON or box.area < MIN_LOOP * panel.box.area)
    is_squared = count <= 5 and np.abs(np.diff(trace.points, axis=0)).min(axis=1).max() < LEVEL or is_bracket(stroke)
    is_pointer = count <= 3 and stroke.is_straight and box.width < MIN_LINE * panel.box.width
    return bool(is_ring or is_squared or is_pointer)


def _is_short(trace: Trace, scene: Scene) -> bool:
    box, area = box_of(trace.points), scene.panel.box
    return box.width < SPANS * area.width and box.height < SPANS * area.height and trace.look.paint.is_grey


def _flat_series(traces: list[Trace], panel: Panel) -> None:
    """A level line is data if it is solid and coloured, and runs as far as other lines, not from frame to frame."""
    others = [trace for trace in traces if not trace.is_aside]
    boxes = [box_of(trace.points) for trace in others if trace.look.pen or trace.kind != "points"]
    for trace in traces:
        pen = trace.look.pen
        if trace.is_aside and pen and not (pen.dash or pen.paint.is_grey or trace.breaks):
            box = box_of(trace.points)
            is_level = box.height < TOUCH and MIN_LINE * panel.box.width < box.width < panel.box.width - 1
            as_far = any(abs(box.left - each.left) + abs(box.right - each.right) < 1 for each in boxes)
            trace.is_aside = not (is_level and (as_far or not others))


def annotation_of(trace: Trace, unit: float) -> Annotation | None:
    patch, box = trace.look.patch, box_of(trace.points)
    if patch:
        return Annotation("region", "", (patch.box.left, patch.box.top), (patch.box.right, patch.box.bottom))
    if trace.markers or max(box.width, box.height) < MIN_CURVE * unit:
        return None
    (x, y), (x_end, y_end) = trace.points[[0, -1]].tolist()
    if len(trace.points) > 3 and (x, y) == (x_end, y_end):
        return Annotation("region", "", (box.left, box.top), (box.right, box.bottom))
    return Annotation("bracket" if len(trace.points) == 4 and box.area > unit else "line", "", (x, y), (x_end, y_end))
