"""The bars of a plot: one direction, one baseline and, nearly always, one width."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
from scipy.ndimage import minimum_filter1d

from plotlift.model.axes import Axis, Panel
from plotlift.series.bars.canvas import MARGIN, Area, Canvas
from plotlift.series.bars.rectangles import Rectangle, find_rectangles

WIDTHS_TRIED = 16
WIDTH_SLACK = 0.14  # of the width
OUTLINE_SLACK = 0.22  # text heights; a dark bar looks wider by its outline
SHORTEST_PLOT = 0.1  # of the plot area: the least length of its longest bar
EXPLAINED = 0.55  # the least share of solid ink on the baseline that must be in bars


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
    layouts = [
        _one_width([area.canvas(sideways, baseline, step) for step in (1, -1)])
        for sideways in _directions(panel)
        for baseline in _baselines(area, panel.across if sideways else panel.up, sideways)
    ]
    convincing = [bars for bars in layouts if _convincing(bars, panel)]
    best = max(convincing, key=lambda bars: sum(_worth(bar.shape) for bar in bars), default=[])
    return sorted(best, key=lambda bar: bar.centre)


def _directions(panel: Panel) -> tuple[bool, ...]:
    if panel.across.is_category != panel.up.is_category:
        return (panel.up.is_category,)
    return False, True


def _baselines(area: Area, axis: Axis, sideways: bool) -> Iterator[float]:
    """Zero where the axis shows it; else the frame, the value 1 of a log axis, or the row where ink begins."""
    low, high = (area.box.left, area.box.right) if sideways else (area.box.top, area.box.bottom)
    edge = low if sideways else high
    scale = axis.scale
    if scale and scale.kind in ("linear", "log"):
        natural = float(scale.to_pixel(1.0 if scale.kind == "log" else 0.0))
        if low - MARGIN <= natural <= high + MARGIN:
            yield natural
            if abs(natural - edge) <= MARGIN or (scale.kind == "linear" and abs(natural - edge) < (high - low) / 2):
                return
    yield edge
    canvas = area.canvas(sideways, edge, 1 if sideways else -1)
    inked = minimum_filter1d(canvas.ink[canvas.foot :].sum(axis=1), int(area.unit) | 1)
    start = int((inked > 0.4 * inked.max()).argmax()) - int(area.unit) // 2 if inked.size else 0
    if start > 2:
        yield canvas.along(canvas.foot + start)


def _one_width(canvases: Sequence[Canvas]) -> list[Standing]:
    found = [(canvas, find_rectangles(canvas)) for canvas in canvases]
    best: list[Standing] = []
    most = 0.0
    votes: Counter[int] = Counter()
    for shape in (shape for _, own in found for shape in own):
        votes[shape.width] += round(_worth(shape))
    for width, _ in votes.most_common(WIDTHS_TRIED):
        slack = max(WIDTH_SLACK * width, min(OUTLINE_SLACK * canvases[0].unit + 1, 0.3 * width), 1)
        rows = [(canvas, *_best_row(own, width, slack)) for canvas, own in found]
        total = sum(worth for _, worth, _ in rows)
        if total > most:
            most, best = total, [Standing(canvas, shape) for canvas, _, row in rows for shape in row]
    return _without_gaps(best)


def _worth(shape: Rectangle) -> float:
    doubt = (0.4 if shape.mixed else 1.0) * (1.0 if shape.cornered else 0.7) * (0.6 if shape.hollow else 1.0)
    return float((shape.width - 1.5) ** 1.1 * shape.height**0.6 * (0.2 + shape.sided) * doubt)


def _best_row(shapes: Sequence[Rectangle], width: int, slack: float) -> tuple[float, list[Rectangle]]:
    """The worthiest rectangles of about this width that do not overlap."""
    fitting = sorted((shape for shape in shapes if abs(shape.width - width) <= slack), key=lambda shape: shape.right)
    rights = [shape.right for shape in fitting]
    totals, befores = [0.0], []
    for i, shape in enumerate(fitting):
        befores.append(bisect_right(rights, shape.left + (width > 6), hi=i))
        fit = 1 - 0.3 * ((shape.width - width) / slack) ** 2
        totals.append(max(totals[-1], totals[befores[-1]] + fit * _worth(shape)))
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

    has_hollow = any(bar.shape.hollow and bar.shape.cornered and not is_open(bar) for bar in bars)
    return [bar for bar in bars if has_hollow or not is_open(bar)]


def _convincing(bars: Sequence[Standing], panel: Panel) -> bool:
    """Whether these are bars, and not slices of a band, a peak or a grid."""
    if not bars:
        return False
    canvas = bars[0].canvas
    categories = panel.up if canvas.sideways else panel.across
    span = panel.box.width if canvas.sideways else panel.box.height
    sizable = [bar.shape for bar in bars if bar.shape.height > max(canvas.unit, 0.03 * span)]
    if not sizable or max(shape.height for shape in sizable) < SHORTEST_PLOT * span:
        return False
    if len(sizable) < (1 if categories.is_category and len(categories.ticks) <= 3 else 2):
        return False
    if np.mean([shape.cornered for shape in sizable]) < 0.4:
        return False
    slim = median(shape.width for shape in sizable) < 0.5 * canvas.unit
    return (len(sizable) >= 5 or not slim) and _explained(bars) >= EXPLAINED


def _explained(bars: Sequence[Standing]) -> float:
    """The share of the ink that stands solid on the baseline which lies in these bars."""
    inside = total = 0.0
    for canvas in {bar.canvas for bar in bars}:
        total += minimum_filter1d(canvas.skyline, 3)[2 * MARGIN : -2 * MARGIN].sum()
        inside += sum(bar.shape.width * bar.shape.height for bar in bars if bar.canvas is canvas)
    return inside / max(total, 1)
