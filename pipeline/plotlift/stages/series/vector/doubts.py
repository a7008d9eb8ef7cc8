"""What a reading of paths leaves unexplained."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import reduce

import numpy as np

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.outlines import box_of, within
from plotlift.model.scene import Scene
from plotlift.stages.series.vector.furniture import spans
from plotlift.stages.series.vector.naming import Key
from plotlift.stages.series.vector.parts import SAME_HUE, Paint, Patch, Pen, Stroke
from plotlift.stages.series.vector.traces import BASE, Trace

MANY = 3  # shapes of one kind that are no series: a pattern, and so probably data
MANY_STROKES = 5
LARGE = 0.03  # of the plot area
PICTURED = 0.05  # of the plot area, covered by an embedded picture
OVERHANG = 1.5  # text heights by which a series may leave the plot area


def doubt_names(series: list[Trace], keys: list[Key]) -> None:
    """Adds to the series' own doubts."""
    keys = _meant_for_panel(keys)
    rivals = Counter((trace.name, trace.kind) for trace in series if trace.name)
    named_kinds = {trace.kind for trace in series if trace.name}
    for trace in series:
        if not trace.name and keys and (trace.kind in named_kinds or not named_kinds):
            trace.doubts.append(Doubt("a series matches no legend entry", box_of(trace.points)))
        elif rivals[trace.name, trace.kind] > 1 and trace.shares_entry:
            trace.doubts.append(Doubt(f'more than one series has the colour of "{trace.name}"', box_of(trace.points)))


def _meant_for_panel(keys: list[Key]) -> list[Key]:
    """A shared legend that names nothing here speaks only for the other panels."""
    used = {key.legend for key in keys if key.used}
    return [key for key in keys if key.legend in used or len(key.legend.plot_areas) == 1]


def unmatched_entries(keys: list[Key], series: list[Trace], drawn: list[Paint]) -> Iterator[Doubt]:
    """`drawn` holds the paints of bands, regions and error bars, which an entry may stand for instead."""
    unnamed = any(not trace.name for trace in series)
    keys = _meant_for_panel(keys)
    for key in keys:
        look = key.look
        if key.used or len(key.legend.plot_areas) > 1 and not unnamed:
            continue
        if not (look and not look.marker and any(look.paint.hue_distance(paint) < SAME_HUE for paint in drawn)):
            yield Doubt(f'no series was found for the legend entry "{key.entry.name}"', key.entry.text_box)


def unexplained(
    scene: Scene, window: Box, series: list[Trace], asides: list[Trace], blobs: list[Patch]
) -> Iterator[Doubt]:
    area = scene.panel.box
    if boxes := [box for box in scene.picture.images if box.shared_area(area) > PICTURED * area.area]:
        yield Doubt("part of the plot is an embedded picture, which was not read", boxes[0])
    seen = (trace.points[~trace.hidden] for trace in series)
    if any(len(points) and not within(box_of(points), window, OVERHANG * scene.text_height) for points in seen):
        yield Doubt("a series runs outside the plot area that was found", area)
    if sum(trace.kind == "area" and np.isnan(trace.ends[:, BASE]).all() for trace in series) > 1:
        yield Doubt("areas cover each other, and may be the layers of a stack", area)
    blobs = [blob for blob in blobs if not (blob.is_rectangle and blob.box.width > 0.9 * area.width)]
    patches = [*blobs, *(trace.look.patch for trace in asides if trace.look.patch)]
    shapes = [p.box for p in patches if p.box.width < 0.9 * area.width and p.box.height < 0.9 * area.height]
    if len(shapes) >= MANY or any(blob.box.area > LARGE * area.area for blob in blobs):
        yield Doubt("filled shapes that are no bars or bands were not read", _around(shapes or [blobs[0].box]))
    for strokes in _by_pen(asides, area):
        if len(strokes) >= max(MANY_STROKES, len(scene.words) + 1):
            yield Doubt("short strokes that belong to no series were not read", _around(strokes))


def _by_pen(asides: list[Trace], area: Box) -> list[list[Box]]:
    groups: dict[Pen, list[Box]] = defaultdict(list)
    for trace in asides:
        if trace.look.pen and not spans(stroke := Stroke(trace.points, trace.look.pen, trace.order, area), area):
            groups[stroke.pen] += [stroke.box] * (len(trace.breaks) + 1)
    return list(groups.values())


def _around(boxes: list[Box]) -> Box:
    return reduce(Box.union, boxes)
