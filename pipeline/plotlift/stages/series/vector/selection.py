"""Which parts belong to a plot area, and which to each sample of its legends."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Box
from plotlift.model.legend import Legend
from plotlift.model.outlines import (
    Points,
    alike,
    area_of,
    box_of,
    cut,
    is_rectangle,
    meets,
    name_outline,
    within,
)
from plotlift.model.picture import Path, Picture
from plotlift.model.scene import Scene
from plotlift.stages.series.vector.dots import dots_to_lines
from plotlift.stages.series.vector.furniture import sides
from plotlift.stages.series.vector.outlined import fills_to_strokes
from plotlift.stages.series.vector.parts import TOUCH, Marker, Part, Parts, Patch, Stroke
from plotlift.stages.series.vector.sorting import MIN_ASPECT, sort_paths
from plotlift.stages.series.vector.strokes import clipped, is_rule

MARGIN = 0.6  # text heights by which marks may stand outside the plot area that the axes suggest
REACH = 3.0  # text heights; paths this far outside may be parts of what lies inside
SAMPLE_SLACK = 0.3  # text heights
DASH_SLACK = 2.0  # text heights
FRAME_SLACK = 3.5  # text heights between a legend's frame and the box that was found for it
FIRST_SAMPLE = 12  # paths from a backdrop to its first sample
MAX_CLIP = 1.5  # plot areas; a larger clip is that of the whole figure
FULL_STOP = 0.25  # text heights
MAX_LETTER = 2.0  # text heights
MAX_DASH = 0.4  # text heights across
FIRST_PIECES = 8  # of a path; they show what it is
MIN_INSIDE = 0.5  # share of a stroke's vertices


def data_window(scene: Scene) -> Box:
    """The plot area with a margin, or out to the clip of its paths where the axes stop short of that."""
    area = scene.panel.box
    near = area.grown(MARGIN * scene.text_height)
    clips = {path.clip for _, path in paths_at(scene, area) if path.clip and within(area, path.clip, 2)}
    page = Box(0, 0, *scene.picture.pixels.shape[1::-1])
    close = [clip for clip in clips if clip.area < MAX_CLIP * area.area and clip.shared_area(page) < 0.9 * page.area]
    return near.union(min(close, key=lambda clip: clip.area)) if close else near


def parts_in_plot(scene: Scene, near: Box) -> Parts:
    """`near` is the `data_window`."""
    unit, area = scene.text_height, scene.panel.box
    text = [*(word.box for word in scene.words), *(legend.box for legend in scene.legends), *scene.panel.text_boxes]
    paths = [*paths_at(scene, near.grown(REACH * unit)), *_false_letters(scene, area, text)]
    parts = sort_paths([each for each in paths if not _is_foreign(each[1], scene)], unit)
    dots_to_lines(parts, unit)
    fills_to_strokes(parts, unit)
    for legend in scene.legends:
        if meets(legend.box, near, REACH * unit):
            parts = _kept(parts, _outside_legend(scene, legend))
    parts.markers = [m for m in parts.markers if m.clip.grown(TOUCH).contains((m.x, m.y))]
    parts.patches = [
        replace(p, box=cut(p.box, p.clip)) for p in parts.patches if meets(cut(p.box, p.clip), area, TOUCH)
    ]
    shown = (clipped(stroke, stroke.clip) for stroke in parts.strokes if meets(stroke.box, near))
    parts.strokes = [stroke for stroke in shown if stroke and _lies_in(stroke, near)]
    return parts


def parts_in_samples(scene: Scene, legend: Legend) -> list[Parts]:
    """One for each entry."""
    unit = scene.text_height
    frame = _backdrop(scene, legend)
    first = frame[0] if frame else -1
    paths = [(order, path) for order, path in paths_at(scene, legend.box.grown(unit)) if order > first]
    paths += _false_letters(scene, legend.box, [entry.text_box for entry in legend.entries])
    parts = sort_paths(paths, unit)
    dots_to_lines(parts, unit)
    fills_to_strokes(parts, unit)
    return [_kept(parts, _inside(entry.sample, unit)) if entry.sample else Parts() for entry in legend.entries]


def _inside(sample: Box, unit: float) -> Callable[[Part], bool]:
    """A sample's box is that of its ink, and so may be shorter than a dashed line."""
    row = sample.grown(SAMPLE_SLACK * unit)

    def holds(part: Part) -> bool:
        box = part.box
        if isinstance(part, Stroke) and part.is_level:
            return sample.top <= box.top <= sample.bottom and within(box, sample, DASH_SLACK * unit)
        return row.contains(box.centre) and within(
            box, sample, (1 if isinstance(part, Marker) else SAMPLE_SLACK) * unit
        )

    return holds


def paths_at(scene: Scene, box: Box) -> list[tuple[int, Path]]:
    paths = scene.picture.paths
    meeting = (_edges(scene.picture) <= (box.right, box.bottom, -box.left, -box.top)).all(axis=(1, 2))
    return [(order, paths[order]) for order in np.flatnonzero(meeting).tolist()]


@lru_cache(maxsize=1)
def _edges(picture: Picture) -> NDArray[np.float64]:
    """Of each path's box and of its clip, with right and bottom negated."""
    boxes = (box for path in picture.paths for box in (path.box, path.clip or path.box))
    return np.reshape([(box.left, box.top, -box.right, -box.bottom) for box in boxes], (-1, 2, 4))


def _false_letters(scene: Scene, area: Box, text: list[Box]) -> list[tuple[int, Path]]:
    """Lines and markers that the loader took for lettering. They come last, since their order is not known."""
    unit, picture = scene.text_height, scene.picture
    found = []
    for order, path in enumerate(picture.lettering, len(picture.paths)):
        box = path.box
        if area.contains(box.centre) and not any(within(box, word, unit / 2) for word in text):
            is_speck = max(box.width, box.height) < FULL_STOP * unit
            if not is_speck and all(_is_mark(piece, unit) for piece in path.pieces[:FIRST_PIECES]):
                found.append((order, path))
    return found


def _is_mark(outline: Points, unit: float) -> bool:
    """Longer than a letter, as slim as a dash, or of a marker's shape."""
    box = box_of(outline)
    short, long = sorted(cv2.minAreaRect(outline.astype(np.float32))[1])
    is_dash = short < min(MAX_DASH * unit, MIN_ASPECT * long)
    return long > MAX_LETTER * unit or is_dash or is_rectangle(outline, box) or bool(name_outline(outline, box)[0])


def _is_foreign(path: Path, scene: Scene) -> bool:
    """Whether it belongs to an inset, a colour bar or a neighbouring plot."""
    area, clip = scene.panel.box, path.clip
    if clip and not meets(clip, area, -TOUCH):
        return True
    if clip and alike(clip, area, scene.text_height):
        return False
    shown = cut(path.box, clip) if clip else path.box
    return any(within(shown, box, 1) for box in (*scene.insets, *(bar.box for bar in scene.colour_bars)))


def _backdrop(scene: Scene, legend: Legend) -> tuple[int, Box] | None:
    """The fill behind a legend: whatever lies on it is the legend's, and whatever lies under it is data."""
    unit, paths = scene.text_height, scene.picture.paths
    samples = [entry.sample for entry in legend.entries if entry.sample]
    rows = _rows_box(legend)
    for order, path in paths_at(scene, rows):
        is_solid = len(path.pieces) == 1 and area_of(path.pieces[0]) > path.box.area / 2  # else a frame's outline
        if path.fill and _frames(path.box, legend, scene) and is_solid:
            drawn_on = paths[order + 1 : order + FIRST_SAMPLE]
            if any(within(each.box, box, unit) and meets(each.box, box) for each in drawn_on for box in samples):
                return order, path.box
    return None


def _rows_box(legend: Legend) -> Box:
    return reduce(Box.union, (entry.text_box.union(entry.sample or entry.text_box) for entry in legend.entries))


def _frames(box: Box, legend: Legend, scene: Scene) -> bool:
    slack = FRAME_SLACK * scene.text_height
    fits = within(_rows_box(legend), box, SAMPLE_SLACK * scene.text_height) and within(box, legend.box, slack)
    return fits and box.shared_area(scene.panel.box) < 0.9 * scene.panel.box.area


def _outside_legend(scene: Scene, legend: Legend) -> Callable[[Part], bool]:
    unit, backdrop = scene.text_height, _backdrop(scene, legend)
    samples = [(entry.sample, _inside(entry.sample, unit)) for entry in legend.entries if entry.sample]
    reach, frames = legend.box.grown(FRAME_SLACK * unit), [legend.box, *([backdrop[1]] if backdrop else [])]

    def is_data(part: Part) -> bool:
        if not within(part.box, reach):
            return True
        if not isinstance(part, Marker) and _is_closed(part) and _frames(part.box, legend, scene):
            return False
        if isinstance(part, Stroke) and is_rule(part) and any(_is_side(part.box, box, unit) for box in frames):
            return False
        if backdrop and part.order >= backdrop[0]:
            return not within(part.box, backdrop[1], 1)
        row = [box for box, holds in samples if holds(part)]
        # gnuplot draws its samples twice, the first time under the backdrop.
        slack = TOUCH / 3 if isinstance(part, Marker) else 1
        return not row or bool(backdrop) and abs(row[0].centre[1] - part.box.centre[1]) > slack

    return is_data


def _is_side(rule: Box, frame: Box, unit: float) -> bool:
    """A frame may be drawn side by side."""
    return any(alike(rule, side, SAMPLE_SLACK * unit) for side in sides(frame))


def _is_closed(part: Stroke | Patch) -> bool:
    return isinstance(part, Patch) or abs(part.points[0] - part.points[-1]).max() < 1


def _kept(parts: Parts, keep: Callable[[Part], bool]) -> Parts:
    return Parts(
        [each for each in parts.strokes if keep(each)],
        [each for each in parts.markers if keep(each)],
        [each for each in parts.patches if keep(each)],
    )


def _lies_in(stroke: Stroke, box: Box) -> bool:
    if within(stroke.box, box):
        return True
    inside = clipped(stroke, box)
    return inside is not None and inside.length >= MIN_INSIDE * stroke.length
