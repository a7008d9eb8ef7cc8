"""The bars of a plot: one direction, one baseline and, nearly always, one width."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import minimum_filter1d, uniform_filter1d

from plotlift.arrays.ranks import median, percentile
from plotlift.model.axes import Panel
from plotlift.stages.series.bars.canvas import FAINTEST, MARGIN, OUTLINE, Area, Canvas
from plotlift.stages.series.bars.rectangles import Rectangle, find_rectangles
from plotlift.stages.series.bars.signs import has_footings, outlined_area, standing_area

WIDTHS_TRIED = 16
OTHER_WIDTH = 1.5  # the least ratio between the widths of two layouts
WIDTH_SLACK = 0.14  # of the width
OUTLINE_SLACK = 0.22  # text heights; a dark bar looks wider by its outline
SHORTEST_PLOT = 0.08  # of the plot area: the least length of its longest bar
EXPLAINED = 0.6  # the least area of the bars, as a share of all strong ink in the plot
STANDING = EXPLAINED / 2  # of that ink; with less on a baseline, no bars there could explain enough
CLEAN = 0.5  # the least share of bars that are beyond doubt
COVER, SLIM_COVER = 0.12, 0.25  # the least share of the baseline under bars, and under bars as thin as a thick line
MOST_BLEMISHES = 0.5, 0.3  # summed shares: of the worthiest layout and, among categories, of the next
CLEAR = 0.12  # share of ink around the bars, below which their other blemishes count for less
ASTRIDE = 0.4  # the weight of the share of bars that face another across the baseline, as in an age pyramid
FLOATING = 0.7  # the trust in a baseline that is neither zero nor the frame


@dataclass(frozen=True, slots=True)
class Standing:
    """A rectangle with the canvas that it stands on."""

    canvas: Canvas
    shape: Rectangle

    @property
    def centre(self) -> float:
        return self.canvas.side + (self.shape.left + self.shape.right) / 2


def find_layout(area: Area, panel: Panel) -> list[Standing]:
    """Empty where the plot area holds no bars."""
    best: list[Standing] = []
    most = 0.0
    for view in _directions(area, panel):
        for baseline, trust in _baselines(view, panel):
            canvases = [canvas for step in (1, -1) if (canvas := view.canvas(baseline, step)).has_room]
            is_category = (panel.up if view.sideways else panel.across).is_category
            if not _is_worth_a_search(canvases, view, is_category):
                continue
            limits = MOST_BLEMISHES if is_category else MOST_BLEMISHES[:1]
            for limit, bars in zip(limits, _layouts(canvases), strict=False):
                worth = trust * sum(bar.shape.worth for bar in bars)
                if worth > most and _convincing(bars, view, panel, limit):
                    best, most = bars, worth
    return sorted(best, key=lambda bar: bar.centre)


def _directions(area: Area, panel: Panel) -> Iterator[Area]:
    if panel.across.is_category or not panel.up.is_category:
        yield area
    if panel.up.is_category or not panel.across.is_category:
        yield area.turned()


def _baselines(area: Area, panel: Panel) -> Iterator[tuple[float, float]]:
    """Each with its trust. Zero where the axis shows it; else the frame, 1 on a log axis, or where the ink begins."""
    box, scale = panel.box, (panel.across if area.sideways else panel.up).scale
    low, high = (box.left, box.right) if area.sideways else (box.top, box.bottom)
    edge = low if area.sideways else high
    if scale and scale.kind in ("linear", "log"):
        natural = float(scale.to_pixel(1.0 if scale.kind == "log" else 0.0))
        if low - MARGIN <= natural <= high + MARGIN:
            yield natural, 1.0
            if abs(natural - edge) <= (MARGIN if scale.kind == "log" else (high - low) / 2):
                return
    yield edge, 1.0
    canvas = area.canvas(edge, 1 if area.sideways else -1)
    thick = int(area.unit) | 1
    inked = minimum_filter1d(np.count_nonzero(canvas.ink[canvas.foot :], axis=1), thick)
    start = int((inked > 0.4 * inked.max()).argmax()) - thick // 2 if inked.size else 0
    if start > 2:
        yield canvas.along(canvas.foot + start), FLOATING


def _is_worth_a_search(canvases: Sequence[Canvas], area: Area, is_category: bool) -> bool:
    """An axis of numbers seldom has bars on it, so there they must show a fill or an outline as well as sides."""
    if not any(has_footings(canvas, SHORTEST_PLOT * len(area.tones)) for canvas in canvases):
        return False
    return is_category or sum(standing_area(each) + outlined_area(each) for each in canvases) >= STANDING * area.drawn


def _layouts(canvases: Sequence[Canvas]) -> Iterator[list[Standing]]:
    """The best bars of each of a few unlike widths, since a group of thin bars may pass for one broad bar."""
    found = [(canvas, find_rectangles(canvas)) for canvas in canvases]
    votes: Counter[int] = Counter()
    for shape in (shape for _, own in found for shape in own):
        votes[shape.width] += round(shape.worth)
    rows = {}
    for width, _ in votes.most_common(WIDTHS_TRIED):
        slack = max(WIDTH_SLACK * width, min(OUTLINE_SLACK * canvases[0].unit + 1, 0.3 * width), 1)
        rows[width] = [(canvas, *_best_row(own, width, slack)) for canvas, own in found]
    given: list[int] = []
    for width in sorted(rows, key=lambda width: -sum(worth for _, worth, _ in rows[width])):
        if all(max(width / other, other / width) > OTHER_WIDTH for other in given):
            given.append(width)
            yield _without_gaps([Standing(canvas, shape) for canvas, _, row in rows[width] for shape in row])


def _best_row(shapes: Sequence[Rectangle], width: int, slack: float) -> tuple[float, list[Rectangle]]:
    """The worthiest rectangles of about this width that do not overlap."""
    least, most = width - slack, width + slack
    fitting = sorted(
        (shape for shape in shapes if least <= shape.right - shape.left <= most), key=lambda shape: shape.right
    )
    rights = [shape.right for shape in fitting]
    totals, befores = [0.0], []
    for i, shape in enumerate(fitting):
        befores.append(bisect_right(rights, shape.left + 1, hi=i))
        fit = 1 - 0.3 * ((shape.width - width) / slack) ** 2
        totals.append(max(totals[-1], totals[befores[-1]] + fit * shape.worth))
    row, i = [], len(fitting)
    while i:
        if totals[i] == totals[i - 1]:
            i -= 1
        else:
            row.append(fitting[i - 1])
            i = befores[i - 1]
    return totals[-1], row[::-1]


def _without_gaps(bars: list[Standing]) -> list[Standing]:
    """Paper between two bars, closed by a grid line or the frame, is no hollow bar."""

    def is_open(bar: Standing) -> bool:
        end = bar.shape.height
        return bar.shape.hollow and bool(
            bar.canvas.ruled[max(end - 2, 0) : end + 1].any() or end >= bar.canvas.reach - 2
        )

    bars = [bar for bar in bars if not (bar.shape.hollow and _has_faint_end(bar))]
    has_hollow = any(bar.shape.hollow and bar.shape.cornered and not is_open(bar) for bar in bars)
    return [bar for bar in bars if has_hollow or not is_open(bar)]


def _has_faint_end(bar: Standing) -> bool:
    shape, strength = bar.shape, bar.canvas.strength
    end = median(strength[max(shape.height - 3, 0) : shape.height, shape.left : shape.right].max(axis=0))
    sides = [median(strength[: shape.height, max(x - 2, 0) : x + 2].max(axis=1)) for x in (shape.left, shape.right)]
    return bool(end < 0.4 * min(sides))


def _convincing(bars: Sequence[Standing], area: Area, panel: Panel, most_blemishes: float) -> bool:
    """Whether these are bars, and not slices of a band, a peak or a grid."""
    categories = panel.up if area.sideways else panel.across
    span, breadth = area.ink.shape
    sizable = [bar for bar in bars if bar.shape.height > max(area.unit, 0.03 * span, bar.canvas.foot + 3)]
    clean = [bar.shape for bar in sizable if _is_clean(bar)]
    fewest = 1 if categories.is_category and len(categories.ticks) <= 3 else 2
    if len(clean) < max(fewest, CLEAN * len(sizable)) or max(shape.height for shape in clean) < SHORTEST_PLOT * span:
        return False
    slim = median([shape.width for shape in clean]) < 0.5 * area.unit
    if sum(bar.shape.width for bar in (sizable if slim else bars)) < (SLIM_COVER if slim else COVER) * breadth:
        return False
    if sum(bar.shape.width * bar.shape.height for bar in bars) < EXPLAINED * area.drawn:
        return False
    return _blemishes(sizable, clean, bars) < most_blemishes


def _blemishes(sizable: Sequence[Standing], clean: Sequence[Rectangle], bars: Sequence[Standing]) -> float:
    """Slices of other shapes have faint sides and ink around them, and often stand on both sides of the baseline."""
    area = sum(bar.shape.width * bar.shape.height for bar in sizable)
    unclean = 1 - sum(shape.width * shape.height for shape in clean) / area
    faint = 1 - sum(bar.shape.width * bar.shape.height * bar.shape.sided for bar in sizable) / area
    astride = 2 * float(np.sum(np.diff(sorted(bar.centre for bar in bars)) < bars[0].shape.width / 2)) / len(bars)
    around = np.concatenate([_surroundings(canvas, bars) for canvas in {bar.canvas for bar in bars}])
    clutter = float(around.sum() / max(len(around), 1))
    return clutter + (unclean + faint + ASTRIDE * astride) * min(clutter / CLEAR, 1)


def _surroundings(canvas: Canvas, bars: Sequence[Standing]) -> NDArray[np.bool_]:
    """Whether there is ink, a few pixels outside the outline of the bars on this canvas."""
    inside = np.zeros(canvas.ink.shape, np.uint8)
    for shape in (bar.shape for bar in bars if bar.canvas is canvas):
        inside[: shape.height, shape.left : shape.right] = 1
    ring = cv2.dilate(inside, np.ones((9, 9), np.uint8)) > cv2.dilate(inside, np.ones((5, 5), np.uint8))
    ring[canvas.ruled] = ring[: canvas.foot + 2] = False
    ring[:, canvas.skyline >= canvas.reach - canvas.foot - MARGIN] = False  # the frame, and upright grid lines
    return np.asarray(canvas.ink[ring])


def _is_clean(bar: Standing) -> bool:
    """Whether the rectangle is filled or outlined all the way, and has nothing but an error bar on its end."""
    shape, canvas = bar.shape, bar.canvas
    if shape.mixed or not shape.cornered:
        return False
    rows = slice(canvas.foot, shape.height - 1)
    cover = canvas.ink[rows, shape.left : shape.right].mean(axis=1)
    filled = percentile(uniform_filter1d(cover, 5), 5) > 0.6 * cover.mean() > 0.2
    solid_foot = median(cover[: int(canvas.unit)]) > 0.85
    outlined = _side_cover(bar, rows, OUTLINE).min() > 0.97
    above = slice(shape.height + 2, min(shape.height + 2 + int(canvas.unit), canvas.reach - 2))
    beyond = canvas.ink[above, shape.left : shape.right][~canvas.ruled[above]]
    if not beyond.size:
        return bool(solid_foot and shape.sided > 0.7 and (filled or outlined))
    if not (filled or solid_foot) and _side_cover(bar, above, FAINTEST).min() > 0.4:
        return False  # a cell of a grid
    return bool((filled or outlined) and beyond.mean(axis=1).min() < 0.45)


def _side_cover(bar: Standing, rows: slice, least: int) -> NDArray[np.float64]:
    """For each side, the share of these rows in which it has ink of the `least` strength."""
    sides = (bar.canvas.strength[rows, max(x - 2, 0) : x + 2] for x in (bar.shape.left, bar.shape.right))
    return np.array([(side.max(axis=1) > least).mean() for side in sides])
