"""In a row of entries a small swatch passes for a letter. It is found by being the twin of one that is known."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from plotlift.model.geometry import Box
from plotlift.stages.legend.detections import Sighting, line_from
from plotlift.stages.legend.groups import LIKELY
from plotlift.stages.legend.network import Sight
from plotlift.stages.legend.page import Page, Patch

# In text heights.
LARGEST = 1.5
SAME_SIZE = 0.1
SAME_GAP = 0.45
SPACE = 0.4  # before a swatch; an o within a word has less
ROW_REACH = 70.0

RIM = 0.9  # share of a swatch's outline that is inked
TWIN = 0.6  # the chance of an entry so found


def with_twins(page: Page, sight: Sight, known: Sequence[Sighting], unit: float) -> list[Sighting]:
    found, rows = list(known), list[float]()
    for model in sorted(known, key=lambda each: -each.chance):
        sample, middle = model.sample, model.sample.centre[1]
        is_small = model.way > 0 and max(sample.width, sample.height) < LARGEST * unit
        if not is_small or model.chance < LIKELY / 2 or any(abs(middle - row) < unit / 2 for row in rows):
            continue
        band = Box(sample.left - ROW_REACH * unit, middle - unit, sample.right + ROW_REACH * unit, middle + unit)
        patch = page.patch(band, model.text_box, unit)
        if not _is_block(patch, sample):
            continue
        rows.append(middle)
        twins = [box for box in _blocks_like(patch, sample) if not sample.contains(box.centre)]
        for box in twins:
            start = _next_ink(patch, box)
            line = line_from(sight, start + 0.4 * unit, model.lines[0].centre[1], 1, [*twins, sample], unit)
            if line and abs(start - box.right - (_next_ink(patch, sample) - sample.right)) < SAME_GAP * unit:
                lines = (replace(line, left=start),)
                same = [each for each in found if each.sample.grown(1).contains(box.centre)]
                found = [each for each in found if each not in same]
                twin = same[0] if same and same[0].searched else Sighting(box, lines, 1, TWIN, fitted=True)
                found.append(replace(twin, chance=max([TWIN, *(each.chance for each in same)])))
    return found


def _next_ink(patch: Patch, sample: Box) -> float:
    after = replace(sample, left=sample.right + 1, right=patch.box.right)
    return next((left for left, _ in patch.column_runs(after, 2 * patch.threshold(after))), after.right)


def _blocks_like(patch: Patch, model: Box) -> Iterator[Box]:
    slack, threshold = SAME_SIZE * patch.unit + 1, patch.threshold(model)
    blots = patch.column_runs(replace(model, left=patch.left, right=patch.box.right), threshold)
    for (_, before), (left, right) in pairwise([(0, -patch.unit), *blots]):
        if abs(right - left - model.width) <= slack and left - before >= SPACE * patch.unit:
            box = patch.ink_box(replace(patch.box, left=left, right=right), threshold)
            if box and max(abs(box.top - model.top), abs(box.bottom - model.bottom)) <= slack and _is_block(patch, box):
                yield box


def _is_block(patch: Patch, box: Box) -> bool:
    strength = patch.strength[patch.slices(box)]
    if min(strength.shape) < 4:
        return False
    ink = strength > 0.45 * strength.max()
    return all(side.any(axis=0)[1:-1].mean() >= RIM for side in (ink[:2], ink[-2:], ink.T[:2], ink.T[-2:]))
