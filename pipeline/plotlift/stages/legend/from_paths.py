"""The sample that stands before a line of text, from a vector file's paths."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.outlines import box_of, cut, meets
from plotlift.model.picture import Path, Picture
from plotlift.model.text import Word
from plotlift.stages.legend.lines import on_one_row
from plotlift.stages.legend.page import Page
from plotlift.stages.legend.samples import HALF_TALLEST, LONGEST, WIDEST_GAP, Sample

# In text heights.
LEVEL = 0.55  # between the middles of a sample and its text
CONCENTRIC = 0.35  # between the middles of a sample's parts
PART_GAP = 3.0  # between its dashes, or its two markers
PAST_END = 2.0  # by which other ink may come nearer to the text than its sample
WRAP_PITCH = 2.2

NEAR_IN_ORDER = 40  # paths between a sample's parts; data that lie under a legend were drawn before
IN_ONE_RUN = 2  # paths from one dash or marker of a sample to the next
TALLEST_STRIP = 5.0  # of a narrow swatch in a stack of them
MAX_MARKER = 40  # pixels across
MIN_BAR = 7  # pixels thick
MAX_PIECES = 400  # of one path that may hold a sample
PICTURED = 0.08  # share of the picture in embedded pictures from which a legend may be among them


def has_drawn_samples(picture: Picture) -> bool:
    rows, columns = picture.pixels.shape[:2]
    return bool(picture.paths) and sum(box.area for box in picture.images) < PICTURED * rows * columns


def drawn_samples(page: Page, lines: Sequence[Word], texts: Sequence[Box]) -> dict[Word, Sample | None]:
    parts = _parts(page)
    samples = {line: _sample(parts, line.box, line.height, texts) for line in lines}
    bare = sorted((line for line in lines if not samples[line]), key=lambda line: line.box.top)
    for i, upper in enumerate(bare):
        lower = next((line for line in bare[i + 1 : i + 20] if _is_under(upper, line)), None)
        if lower and not samples[upper]:  # a sample may stand midway between the two lines of an entry
            samples[upper] = samples[lower] = _sample(parts, upper.box.union(lower.box), upper.height, texts)
    return samples


def _is_under(upper: Word, lower: Word) -> bool:
    unit = upper.height
    return (
        abs(lower.box.left - upper.box.left) < LEVEL * unit and unit < lower.box.top - upper.box.top < WRAP_PITCH * unit
    )


def _parts(page: Page) -> np.ndarray:
    """A row for each piece that shows: its box, and its place in the drawing order."""
    rows = []
    for order, path in enumerate(page.picture.paths):
        if _shows(path) and len(path.pieces) <= MAX_PIECES:
            for box in [path.box] if _is_one_part(path) else map(box_of, path.pieces):
                if path.clip is None or meets(box, path.clip):
                    box = page.flip(cut(box, path.clip or box))
                    across, down = (max(path.width - side, 1.0) / 2 for side in (box.width, box.height))
                    rows.append((box.left - across, box.top - down, box.right + across, box.bottom + down, order))
    return _without_bars(np.reshape(rows, (-1, 5)))


def _without_bars(parts: np.ndarray) -> np.ndarray:
    """Bars with their values printed after them start level and are as thick, but differ in length."""
    kinds = [(round(left), round(bottom - top)) for left, top, _, bottom, _ in parts.tolist()]
    lengths = defaultdict(set)
    for kind, length in zip(kinds, (parts[:, 2] - parts[:, 0]).tolist(), strict=True):
        lengths[kind].add(round(length / 2))
    return np.asarray(parts[[kind[1] < MIN_BAR or len(lengths[kind]) < 3 for kind in kinds]])


def _drawn_with(last: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """The parts that lie on the last one or were drawn in one run with it. A tick beside the legend is neither."""
    orders = np.unique(parts[:, 4])
    runs = np.split(orders, np.flatnonzero(np.diff(orders) > IN_ONE_RUN) + 1)
    run = parts[np.isin(parts[:, 4], next(run for run in runs if last[4] in run))]
    return np.asarray(parts[(parts[:, 0] <= run[:, 2].max()) & (parts[:, 2] >= run[:, 0].min())])


def _is_one_part(path: Path) -> bool:
    return len(path.pieces) == 1 or max(path.box.width, path.box.height) < MAX_MARKER


def _shows(path: Path) -> bool:
    return bool(path.texture) or any(colour and min(colour) < 252 for colour in (path.fill, path.stroke))


def _sample(parts: np.ndarray, text: Box, unit: float, texts: Sequence[Box]) -> Sample | None:
    limit = max((box.right for box in texts if box.right < text.left and on_one_row(box, text)), default=-np.inf)
    left, top, right, bottom, _ = parts.T
    tallest = np.where(np.abs((right - left) / unit - 0.7) < 0.3, TALLEST_STRIP, 2 * HALF_TALLEST) * unit + 2
    fits = (right - left < (LONGEST + 2) * unit) & (bottom - top < tallest)
    before = (right < text.left + 0.4 * unit) & (
        left > max(limit - 0.2 * unit, text.left - (LONGEST + WIDEST_GAP) * unit)
    )
    own = parts[fits & before & (np.abs((top + bottom) / 2 - text.centre[1]) < LEVEL * unit)]
    near = own[own[:, 2] > text.left - WIDEST_GAP * unit]
    if not len(near):
        return None
    near = near[near[:, 2] > near[:, 2].max() - PAST_END * unit]  # error bars beside a legend may be drawn after it
    last = near[near[:, 4].argmax()]
    level = np.abs(own[:, 1] + own[:, 3] - last[1] - last[3]) / 2 < CONCENTRIC * unit
    own = own[level & (np.abs(own[:, 4] - last[4]) < NEAR_IN_ORDER)]
    own = _drawn_with(last, own)
    own = own[np.argsort(-own[:, 2])]
    gaps = np.minimum.accumulate(own[:-1, 0]) - own[1:, 2]
    own = own[: 1 + int(np.argmax(np.append(gaps > PART_GAP * unit, True)))]
    box = Box(*own[:, :2].min(axis=0).tolist(), *own[:, 2:4].max(axis=0).tolist())
    long = box.width > (LONGEST + 2) * unit
    return Sample(box, long, not long) if box.width > 0.2 * unit else None
