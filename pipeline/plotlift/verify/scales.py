"""Whether each axis agrees with its ticks, and reaches its series."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from plotlift.model.axes import Axis, Scale
from plotlift.model.geometry import Box
from plotlift.model.series import Plot
from plotlift.model.text import Text
from plotlift.verify.findings import Finding, called

OFF_SCALE = 0.01  # of the plot area's side, between a tick and the place of its value
LABEL_SLACK = 0.25  # text heights: a tick that is not drawn is only where its label is
SURE_CATEGORY = 0.85  # the recogniser's confidence
LONE_TICK = 2.0  # times as far may one tick be off, when others fit
AT_FRAME = 1.5  # pixels
OVERRULED = 0.3  # share of the labels
LEAST_REACH = 0.4  # of the series' extent, spanned by ticks


def doubtful_scales(plot: Plot, text: Text) -> Iterator[Finding]:
    panel, box, unit = plot.panel, plot.panel.box, text.height
    up = "second y axis" if panel.second else "y axis"
    for name, axis, side, index in (("x axis", panel.across, box.width, 0), (up, panel.up, box.height, 1)):
        if axis.scale is None:
            yield Finding(1, f"the {name} could not be read", box)
        elif axis.ticks:
            places = np.array([(mark.x, mark.y)[index] for series in plot.series for mark in series.marks])
            if axis.is_category:
                yield from _categories(name, axis, places, plot)
                yield from _hard_to_read(name, axis, text)
            else:
                yield from _off_scale(name, axis, axis.scale, max(OFF_SCALE * side, LABEL_SLACK * unit), box)
                yield from _reach(name, axis, places, box)


def _off_scale(name: str, axis: Axis, scale: Scale, tolerance: float, area: Box) -> Iterator[Finding]:
    ticks = [tick for tick in axis.ticks if tick.agrees and tick.value is not None]
    overruled = [tick for tick in axis.ticks if not tick.agrees]
    if overruled:
        text = f'the {name} disagrees with its label "{overruled[0].text}"'
        yield Finding(len(overruled) / len(axis.ticks) / OVERRULED, text, overruled[0].box or area)
    if not ticks:
        return
    with np.errstate(all="ignore"):
        misses = np.abs(scale.to_pixel([tick.value or 0.0 for tick in ticks]) - [tick.pixel for tick in ticks])
    misses = np.nan_to_num(misses, nan=np.inf) / tolerance
    if misses.min() >= 1:
        yield Finding(misses.min(), f"the scale of the {name} is shifted from its ticks", area)
    else:
        worst = ticks[int(misses.argmax())]
        yield Finding(misses.max() / LONE_TICK, f'the tick "{worst.text}" does not fit the {name}', worst.box or area)


def _reach(name: str, axis: Axis, places: np.ndarray, area: Box) -> Iterator[Finding]:
    pixels = [tick.pixel for tick in axis.ticks if tick.agrees]
    if len(pixels) > 1 and len(places):
        whole = max(places.max(), *pixels) - min(places.min(), *pixels)
        weight = LEAST_REACH * whole / max(np.ptp(pixels), 1)
        yield Finding(weight, f"the series run far beyond the ticks that were read on the {name}", area)


def _categories(name: str, axis: Axis, places: np.ndarray, plot: Plot) -> Iterator[Finding]:
    pixels = np.array([tick.pixel for tick in axis.ticks])
    texts = [tick.text for tick in axis.ticks]
    if len(set(texts)) < len(texts):
        yield Finding(1, f"two categories on the {name} have the same label", plot.panel.box)
    if len(pixels) > 1 and len(places):
        step = np.median(np.diff(pixels))
        gaps = np.abs(places[:, None] - pixels).min(axis=1) / step
        yield Finding(gaps.max() / 0.5, f"marks lie where no category was read on the {name}", plot.panel.box)
        yield Finding(
            np.abs(np.diff(pixels) / step - 1).max() / 0.4,
            f"the categories on the {name} are unevenly spaced",
            plot.panel.box,
        )


def _hard_to_read(name: str, axis: Axis, text: Text) -> Iterator[Finding]:
    boxes = [tick.box for tick in axis.ticks if tick.box]
    if boxes:
        row = reduce(Box.union, boxes)
        worst = min(
            (word for word in text.words if row.contains(word.box.centre)), key=lambda w: w.confidence, default=None
        )
        if worst:
            weight = (1 - worst.confidence) / (1 - SURE_CATEGORY)
            yield Finding(weight, f'the category "{worst.text}" on the {name} may be misread', worst.box)


def cut_bars(plot: Plot) -> Iterator[Finding]:
    """A bar that reaches the frame may be longer than the axis, unless the axis ends at the whole."""
    box = plot.panel.box
    for series in plot.series:
        axis, edge = (plot.panel.across, box.right) if series.sideways else (plot.panel.up, box.top)
        if series.kind != "bars" or axis.scale is None:
            continue
        cut = [(m.x, m.y) for m in series.marks if abs((m.x if series.sideways else m.y) - edge) < AT_FRAME]
        if cut and not np.isclose(axis.scale.to_value(edge), (1, 100), rtol=0.02).any():
            yield Finding(
                1,
                f"a bar of {called(series)} reaches the frame, and may be cut off",
                Box.around(cut).grown(series.style.size / 2),
                series,
            )
