"""The sample that stands before one line of text."""

from dataclasses import dataclass

from plotlift.legend.page import Page, Patch
from plotlift.model.geometry import Box, Colour

# All in text heights.
WIDEST_GAP = 3.6  # between sample and text: a lone marker sits in the middle of a line's room
DASH_GAP = 1.0  # within a sample
LONGEST = 7.0
HALF_BAND = 0.45  # a sample crosses this band around the middle of its text
HALF_TALLEST = 1.45
SMALLEST = 0.22

STRONG_RULE = 90  # levels; an upright line this strong is a frame or an axis, and not a grid line
OVER_GRID = 0.55  # of the strongest ink: a second threshold, which drops dashed grid lines


@dataclass(frozen=True, slots=True)
class Sample:
    box: Box
    colour: Colour
    long: bool  # it runs on to the left: a curve touches it, or it is one
    tall: bool  # it runs on up or down

    @property
    def clear(self) -> bool:
        return not (self.long or self.tall)


def surroundings(page: Page, text: Box, unit: float) -> Patch:
    middle = text.centre[1]
    box = Box(text.left - 12 * unit, middle - 2.8 * unit, text.left + 9 * unit, middle + 2.8 * unit)
    return page.patch(box, text, unit)


def find_sample(patch: Patch, text: Box, limit: float) -> Sample | None:
    """The ink next to `text` on its left, as far as the column `limit`."""
    unit, middle = patch.unit, text.centre[1]
    band = Box(max(limit, patch.left), middle - HALF_BAND * unit, text.left - 1, middle + HALF_BAND * unit)
    near = Box(max(band.left, text.left - WIDEST_GAP * unit), band.top, band.right, band.bottom)
    if band.width < 1:
        return None
    usual = patch.threshold(near)
    strict = OVER_GRID * patch.marks[patch.slices(near)].max(initial=0)
    found = _chain(patch, band, usual)
    if found and not found.clear and strict > usual:
        again = _chain(patch, band, strict)
        return again if again and again.clear else found
    return found


def sample_within(patch: Patch, room: Box, middle: float, threshold: float) -> Box | None:
    """The ink in `room` that hangs together with what crosses the height `middle`."""
    reach = HALF_BAND * patch.unit
    crossing = [run for run in patch.row_runs(room, threshold) if run[0] < middle + reach and run[1] > middle - reach]
    if not crossing:
        return None
    rows = Box(room.left, crossing[0][0], room.right, crossing[-1][1])
    box = patch.ink_box(rows, threshold)
    return box if box and max(box.width, box.height) >= max(SMALLEST * patch.unit, 2) else None


def _chain(patch: Patch, band: Box, threshold: float) -> Sample | None:
    unit, middle = patch.unit, band.centre[1]
    blots = [run for run in patch.column_runs(band, threshold) if not _is_halo(patch, band, run)]
    if not blots or band.right - blots[-1][1] > WIDEST_GAP * unit or _ruled(patch, band, blots[-1][1], band.right):
        return None
    left, right = blots[-1]
    for start, end in reversed(blots[:-1]):
        if left - end > DASH_GAP * unit or _ruled(patch, band, end, left):
            break
        left = start
    box = sample_within(patch, Box(left, patch.box.top, right, patch.box.bottom), middle, threshold)
    if box is None:
        return None
    tall = max(middle - box.top, box.bottom - middle) > HALF_TALLEST * unit
    colour = patch.ink_colour(Box(left, band.top, right, band.bottom))
    return Sample(box, colour, box.width > LONGEST * unit, tall)


def _is_halo(patch: Patch, band: Box, run: tuple[int, int]) -> bool:
    """Whether this is the faint fringe of the text at either end of the band."""
    at_end = run[1] >= band.right - 1 or run[0] <= band.left + 1
    return at_end and run[1] - run[0] <= max(0.2 * patch.unit, 2)


def _ruled(patch: Patch, band: Box, left: float, right: float) -> bool:
    return bool(patch.uprights[patch.slices(Box(left, band.top, right, band.bottom))].max(initial=0) > STRONG_RULE)
