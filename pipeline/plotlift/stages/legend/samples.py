"""The sample that stands before one line of text."""

from dataclasses import dataclass, replace
from functools import reduce

from plotlift.arrays.components import components
from plotlift.arrays.runs import runs
from plotlift.model.geometry import Box
from plotlift.stages.legend.page import FAINTEST_INK, Page, Patch

# All in text heights.
WIDEST_GAP = 3.6  # between sample and text: a lone marker sits in the middle of a line's room
DASH_GAP = 1.0  # within a sample
LONGEST = 7.0
HALF_BAND = 0.45  # a sample crosses this band around the middle of its text
HALF_TALLEST = 1.6
SMALLEST = 0.25
FRINGE = 0.5  # ink that hangs on a sample but reaches no further than this is still its own

SLIVER = 0.28  # of its height; narrower ink is a piece of an upright line
STRONG_RULE = 90  # levels; an upright line this strong is a frame or an axis, and not a grid line
OVER_GRID = 0.55  # of the strongest ink: a second threshold, which drops dashed grid lines


@dataclass(frozen=True, slots=True)
class Sample:
    box: Box
    long: bool  # it runs on to the left: a curve touches it, or it is one
    free: bool  # it is of a sample's size, and nothing hangs on it


def surroundings(page: Page, text: Box, unit: float) -> Patch:
    middle = text.centre[1]
    box = Box(text.left - 12 * unit, middle - 2.8 * unit, text.left + 9 * unit, middle + 2.8 * unit)
    return page.patch(box, text, unit)


def find_sample(patch: Patch, text: Box, limit: float) -> Sample | None:
    """The ink next to `text` on its left, as far as the column `limit`."""
    unit, middle = patch.unit, text.centre[1]
    band = Box(max(limit, patch.left), middle - HALF_BAND * unit, text.left - 1, middle + HALF_BAND * unit)
    near = Box(max(band.left, text.left - WIDEST_GAP * unit), band.top, band.right, band.bottom)
    if band.width < 1 or _is_bare(patch, band, near):
        return None
    usual = patch.threshold(near)
    strict = OVER_GRID * patch.marks[patch.slices(near)].max(initial=0)
    found = _chain(patch, band, usual)
    if found and not found.free and strict > usual:
        again = _chain(patch, band, strict)
        return again if again and again.free else found
    return found


def _is_bare(patch: Patch, band: Box, near: Box) -> bool:
    """Whether the `near` part of a band holds no ink but the text's fringe. This spares the lifting of grid lines."""
    part = patch.part(replace(near, left=near.left - 2))
    return all(
        _is_halo(patch, band, run) for run in runs(part.strength.max(axis=0, initial=0) > FAINTEST_INK, part.left)
    )


def sample_within(patch: Patch, room: Box, middle: float, threshold: float) -> Box | None:
    """The ink in `room` that hangs together with what crosses the height `middle`."""
    reach = HALF_BAND * patch.unit
    rows, columns = patch.slices(room)
    ink = patch.marks[rows, columns]
    if not ink.size:
        return None
    # What is left of a grid line is both thin and faint.
    inked = ((ink > threshold).sum(axis=1) > 2) | (ink.max(axis=1) > max(OVER_GRID * ink.max(), threshold))
    crossing = [
        run for run in runs(inked, patch.top + rows.start) if run[0] < middle + reach and run[1] > middle - reach
    ]
    if not crossing:
        return None
    box = patch.ink_box(Box(room.left, crossing[0][0], room.right, crossing[-1][1]), threshold)
    return box if box and max(box.width, box.height) >= max(SMALLEST * patch.unit, 2) else None


def reach_of(patch: Patch, box: Box, threshold: float, right: float) -> Box:
    """The box around all ink that hangs on the ink in `box`, left of the column `right`."""
    margin = 2 * HALF_TALLEST * patch.unit
    rows, columns = patch.slices(Box(box.left - margin, box.top - margin, right, box.bottom + margin))
    labels, stats, _ = components(patch.marks[rows, columns] > threshold)
    left, top = patch.left + columns.start, patch.top + rows.start
    blots = stats[list(set(labels[box.slices_from(left, top)].ravel().tolist()) - {0})].tolist()
    return (
        reduce(Box.union, (Box(x, y, x + w, y + h) for x, y, w, h, _ in blots)).moved(float(left), float(top))
        if blots
        else box
    )


def _chain(patch: Patch, band: Box, threshold: float) -> Sample | None:
    """From the text leftward, blots as long as they are close enough to be dashes of one line."""
    unit, middle = patch.unit, band.centre[1]
    blots = [run for run in patch.column_runs(band, threshold) if not _is_halo(patch, band, run)]
    if not blots or band.right - blots[-1][1] > WIDEST_GAP * unit or _ruled(patch, band, blots[-1][1], band.right):
        return None
    left, right = blots[-1]
    reach = reach_of(patch, Box(left, band.top, right, band.bottom), threshold, band.right)
    free = _fits(reach, left, middle, unit)
    for start, end in reversed(blots[:-1]):
        if left - end > DASH_GAP * unit or right - left > LONGEST * unit or _ruled(patch, band, end, left):
            break
        more = reach_of(patch, Box(start, band.top, end, band.bottom), threshold, band.right)
        if free and not _fits(more, start, middle, unit):
            break
        left, reach = start, reach.union(more)
    room = reach if free else Box(left, patch.box.top, right, patch.box.bottom)
    box = sample_within(patch, room, middle, threshold)
    if box is None or box.width < SLIVER * box.height:
        return None
    long = box.width > LONGEST * unit
    return Sample(box, long, free and not long)


def _fits(reach: Box, left: float, middle: float, unit: float) -> bool:
    """Whether a blot stays near where it crosses the text's middle, and is about level with that."""
    up, down = middle - reach.top, reach.bottom - middle
    return left - reach.left <= FRINGE * unit and max(up, down) <= HALF_TALLEST * unit and abs(up - down) <= 1.4 * unit


def _is_halo(patch: Patch, band: Box, run: tuple[int, int]) -> bool:
    """Whether this is the faint fringe of the text at either end of the band."""
    at_end = run[1] >= band.right - 1 or run[0] <= band.left + 1
    return at_end and run[1] - run[0] <= max(0.2 * patch.unit, 2)


def _ruled(patch: Patch, band: Box, left: float, right: float) -> bool:
    between = patch.uprights[patch.slices(Box(left + 1, band.top, right - 1, band.bottom))]
    return bool(between.max(initial=0) > STRONG_RULE)
