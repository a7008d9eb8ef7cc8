"""Which boxes make a series, and which legend entry names it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.model.scene import Scene
from plotlift.stages.series.bars.canvas import to_tones
from plotlift.stages.series.bars.fills import CHROMA_WEIGHT, distances, fill_of, inside
from plotlift.stages.series.bars.sorting import ORDER_WEIGHT, OTHER_FILL, PLACE_WEIGHT

SLIM = 0.2  # height over width of a sample that is a line


def sort_boxes(scene: Scene, boxes: Sequence[Box], sideways: bool) -> list[tuple[str, list[int]]]:
    """Each series' name and its boxes, which are in their order along the axis."""
    pixels, axis = scene.picture.pixels, scene.panel.up if sideways else scene.panel.across
    entries = [(entry.name, entry.sample) for entry in scene.entries if entry.sample]
    looks = np.array([_look(pixels, box) for box in boxes])
    places = np.array([box.centre[sideways] for box in boxes])
    ticks = [tick.pixel for tick in axis.ticks] if axis.is_category or len(entries) < 2 else []
    groups = _groups(places, ticks, len(entries))
    is_stacked = np.diff(places).min(initial=np.inf) < 2  # their places then say nothing
    size = max(map(len, groups))
    is_keyed_by_tick = any(name == tick.text for name, _ in entries for tick in axis.ticks)
    if size == 1 and (len(entries) < 2 or is_keyed_by_tick):
        is_named = len(entries) == 1 and not _is_other_line(pixels, entries[0][1], looks)
        return [(entries[0][0] if is_named else "", list(range(len(boxes))))]
    swatches = [_look(pixels, sample) for _, sample in entries]
    if len(entries) > size or is_stacked and len(entries) == size:  # no group shows every series in its place
        members = _members(groups, distances(looks, swatches), len(entries), in_order=False)
        return _named(members, [name for name, _ in entries])
    full = np.array([group for group in groups if len(group) == size])
    typical = np.median(looks[full], axis=0)
    if len(entries) < 2 and np.ptp(typical, axis=0).max() < OTHER_FILL / 3:
        return [("", list(range(len(boxes))))]
    members = _members(groups, distances(looks, typical), size, in_order=True)
    names = [""] * size
    if entries:
        order = np.abs(np.subtract.outer(np.arange(size), np.arange(len(entries))))
        for place, entry in zip(
            *linear_sum_assignment(distances(typical, swatches) + ORDER_WEIGHT * order), strict=True
        ):
            names[place] = entries[entry][0]
    return _named(members, names)


def _is_other_line(pixels: Pixels, sample: Box, looks: NDArray[np.float64]) -> bool:
    """Whether a sample is a line in a hue that no box's outline has: it names a level across the plot."""
    apart = np.linalg.norm(looks[:, -2:] - _look(pixels, sample)[-2:], axis=1)
    return sample.height < SLIM * sample.width and bool(apart.min() > OTHER_FILL)


def _look(pixels: Pixels, box: Box) -> NDArray[np.float64]:
    """The fill, and the hue of the outline: hollow boxes differ only in that."""
    tones = to_tones(pixels[box.grown(1).slices]).reshape(-1, 3)
    darkest = tones[tones[:, 0] <= np.percentile(tones[:, 0], 15)].mean(0)
    return np.r_[fill_of(pixels, inside(box, 0.22)), CHROMA_WEIGHT * darkest[1:]]


def _groups(places: NDArray[np.float64], ticks: Sequence[float], expected: int) -> list[NDArray[np.intp]]:
    """The boxes of each category. With none, those that stand close, if a legend has several entries."""
    if ticks:
        apart = np.diff(np.abs(places[:, None] - ticks).argmin(1)) > 0
    else:
        steps = np.diff(places)
        apart = (steps > 1.2 * steps.min(initial=np.inf) + 1) | (expected < 2)
    return np.split(np.arange(len(places)), np.flatnonzero(apart) + 1)


def _members(
    groups: Sequence[NDArray[np.intp]], costs: NDArray[np.float64], count: int, in_order: bool
) -> list[list[int]]:
    """Each box goes to a series of its own within its group, by its look and its place."""
    members: list[list[int]] = [[] for _ in range(count)]
    for group in groups:
        moved = np.abs(np.subtract.outer(np.arange(len(group)), np.arange(count)))
        weight = np.inf if in_order and len(group) == count else PLACE_WEIGHT / count
        boxes, places = linear_sum_assignment(costs[group] + np.where(moved, weight, 0))
        for box, place in zip(group[boxes].tolist(), places, strict=True):
            members[place].append(box)
    return members


def _named(members: Sequence[list[int]], names: Sequence[str]) -> list[tuple[str, list[int]]]:
    return [(name, own) for name, own in zip(names, members, strict=True) if own]
