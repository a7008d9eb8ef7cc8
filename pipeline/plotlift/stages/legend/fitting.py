"""A sighted sample checked against the ink: its exact box, and whether it is a sample at all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.arrays.ranks import median
from plotlift.model.geometry import Box
from plotlift.stages.legend.blocks import FRAME_REACH
from plotlift.stages.legend.detections import Sighting
from plotlift.stages.legend.groups import ALIGNED, CLOSE_PITCH, LIKELY
from plotlift.stages.legend.page import SURE_INK, Page, Patch
from plotlift.stages.legend.samples import sample_within

# In text heights.
SLACK = 0.3  # by which a sample may reach beyond the box that the network gives it
SURROUND = 6.0  # in which a grid line shows itself as one
OFF_MIDDLE = 0.45
OFF_LEVEL = 0.7  # between the middles of a sample and its name
RUN_ON = 1.5  # ink that goes on so far past a sample's end is a curve or a bar
ON_AXIS = 0.5

LIKE_WIDTH = 0.7  # of the next sample's
PART_OF_MORE = 0.4  # of its chance is left to such a sample


def fitted(page: Page, found: Sighting, unit: float) -> Sighting | None:
    """None where there is no ink, or none level with the name."""
    rows = (found.lines[0].centre[1], found.text_box.centre[1])
    if min(abs(found.sample.centre[1] - row) for row in rows) > OFF_LEVEL * unit + 1:
        return None
    if found.fitted:
        return found
    box, text = found.sample, found.text_box
    room = box.grown(SLACK * unit)
    if found.way > 0:
        room = replace(room, right=min(room.right, (box.right + text.left) / 2 - 0.5))
    else:
        room = replace(room, left=max(room.left, (box.left + text.right) / 2 + 0.5))
    patch = page.patch(box.grown(SURROUND * unit), text, unit)
    inked = sample_within(patch, room, box.centre[1], patch.threshold(box))
    if inked is None or abs(inked.centre[1] - box.centre[1]) > OFF_MIDDLE * unit:
        return found if found.searched else None
    runs_on = not found.searched and _runs_on(patch, inked, found.way)
    return replace(found, sample=inked, chance=found.chance * (PART_OF_MORE if runs_on else 1), fitted=True)


def with_skipped(page: Page, known: Sequence[Sighting], texts: Sequence[Box], unit: float) -> list[Sighting]:
    """A line between two entries of a column is one too if it has a like sample. Touching swatches need this."""
    sure, added = [found for found in known if found.chance >= LIKELY and found.way > 0], []
    for text in texts:
        y = text.centre[1]
        column = [f for f in sure if abs(f.text_box.left - text.left) < ALIGNED * unit]
        near = [f for f in column if abs(f.text_box.centre[1] - y) < CLOSE_PITCH * unit]
        if len({f.text_box.top < y for f in near}) < 2 or any(f.text_box.top < y < f.text_box.bottom for f in column):
            continue
        half = min(abs(f.text_box.centre[1] - y) for f in near) / 2
        room = replace(near[0].sample, top=y - half, bottom=y + half)
        patch = page.patch(room.grown(SURROUND * unit), text, unit)
        inked = sample_within(patch, room.grown(-1), y, patch.threshold(near[0].sample))
        if inked and inked.width > LIKE_WIDTH * room.width and abs(inked.centre[1] - y) < OFF_MIDDLE * unit:
            added.append(
                Sighting(inked.grown(1), (replace(text, top=y - unit / 2, bottom=y + unit / 2),), 1, LIKELY, True)
            )
    return [_parted(found, [*sure, *added]) for found in (*known, *added)]


def _parted(found: Sighting, others: Sequence[Sighting]) -> Sighting:
    """Samples that overlap meet midway between their names."""
    y, box = found.text_box.centre[1], found.sample
    for other in others:
        there = other.text_box.centre[1]
        if (
            abs(there - y) > found.lines[0].height
            and box.shared_area(other.sample)
            and box.top < (y + there) / 2 < box.bottom
        ):
            box = replace(box, bottom=(y + there) / 2) if there > y else replace(box, top=(y + there) / 2)
    return replace(found, sample=box)


def _runs_on(patch: Patch, sample: Box, way: int) -> bool:
    reach = RUN_ON * patch.unit
    left = sample.left - reach if way > 0 else sample.right
    beyond = patch.strength[patch.slices(replace(sample, left=left, right=left + reach))].max(axis=0, initial=0)
    own = patch.strength[patch.slices(sample)].max(axis=0, initial=0)
    return bool(beyond.size and own.size and beyond.min() > 0.7 * median(own))


def beyond_frame(page: Page, box: Box, start: float, unit: float) -> Box | None:
    """What lies past a frame's side that cuts through `box`, right of `start`. A grid line runs on further."""
    patch = page.patch(box.grown(FRAME_REACH * unit), box, unit)
    rows, columns = patch.slices(replace(box, left=start, right=box.right - unit))
    upright = patch.uprights[:, columns] > SURE_INK
    if not upright[rows].size:
        return None
    sides = np.flatnonzero(upright[rows].all(axis=0) & ~upright[0] & ~upright[-1])
    return replace(box.grown(unit), left=patch.left + columns.start + int(sides[-1]) - 2) if len(sides) else None


def is_on_axis(found: Sighting, areas: Sequence[Box], unit: float) -> bool:
    """Whether a sample that only the network saw is a tick mark, a tick label's minus sign, or a bar."""
    sample = found.sample
    beside = [area for area in areas if area.top - 2 < sample.centre[1] < area.bottom + 2 and not found.searched]
    if sample.width < 1.2 * unit and sample.height < unit / 2:
        return any(
            sample.left - 2 < area.left < sample.right + 2 or -unit < sample.left - area.right < 1.5 * unit
            for area in beside
        )
    return sample.height > unit / 2 and any(abs(sample.left - area.left) < ON_AXIS * unit for area in beside)
