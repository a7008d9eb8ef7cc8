"""Whether each axis agrees with its ticks, and reaches its series."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from plotlift.model.axes import Axis, Panel, Scale
from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.model.series import Plot
from plotlift.model.text import Text, Word
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.series.printed import is_forest
from plotlift.stages.trust.findings import CERTAIN, Finding, called, hunches

OFF_SCALE = 0.01  # of the plot area's side, between a tick and the place of its value
LONE_TICK = 3.0  # times as far may one tick be off, when others fit
AT_FRAME = 1.5  # pixels
FAINT = 10  # levels between a tinted plot area and the paper
OFF_CATEGORY = 0.5  # steps between categories
BETWEEN = 0.45  # the same; a tenth of the marks lie further off if the axis is really a scale
BESIDE = 2.0  # text heights from the plot area, within which tick labels end


def doubtful_scales(plot: Plot, text: Text, spare: Sequence[Word]) -> Iterator[Finding]:
    panel, box = plot.panel, plot.panel.box
    if any(series.kind == "slices" for series in plot.series):
        return
    up = "second y axis" if panel.second else "y axis"
    for name, axis, side, index in (("x axis", panel.across, box.width, 0), (up, panel.up, box.height, 1)):
        if axis.scale is None:
            yield Finding(CERTAIN, 1, f"the {name} could not be read", box)
        elif axis.ticks and not panel.centre:
            places = np.array([(mark.x, mark.y)[index] for series in plot.series for mark in series.marks])
            if axis.is_category:
                yield from _categories(name, axis, places, plot, is_forest(plot, text.height))
                yield from hunches(_hard_to_read(name, axis, text))
            else:
                yield from _off_scale(name, axis, axis.scale, side, box)
                yield from _reach(name, axis, places, box)
                yield from _other_numbers(name, axis.scale, index, panel, spare)
                yield from _weak_scale(name, axis, axis.scale.sigma / side, box)


def _off_scale(name: str, axis: Axis, scale: Scale, side: float, area: Box) -> Iterator[Finding]:
    ticks = [tick for tick in axis.ticks if tick.agrees and tick.value is not None]
    # A 0 at the start of a log axis is off its scale, and is read as printed.
    overruled = [tick for tick in axis.ticks if not (tick.agrees or scale.kind == "log" and tick.value == 0)]
    if overruled:
        text = f'the {name} disagrees with its label "{overruled[0].text}"'
        yield Finding("overruled labels", len(overruled) / len(axis.ticks), text, overruled[0].box or area)
    if not ticks:
        return
    with np.errstate(all="ignore"):
        misses = np.abs(scale.to_pixel([tick.value or 0.0 for tick in ticks]) - [tick.pixel for tick in ticks])
    misses = np.fmin(misses / side, 1)
    if misses.min() >= OFF_SCALE:
        yield Finding(CERTAIN, 1, f"the scale of the {name} is shifted from its ticks", area)
    elif misses.max() >= LONE_TICK * OFF_SCALE:
        worst = ticks[int(misses.argmax())]
        yield Finding(CERTAIN, 1, f'the tick "{worst.text}" does not fit the {name}', worst.box or area)
    else:
        yield Finding("tick residual", misses.max(), f"the ticks of the {name} are slightly uneven", area)


def _reach(name: str, axis: Axis, places: np.ndarray, area: Box) -> Iterator[Finding]:
    pixels = [tick.pixel for tick in axis.ticks if tick.agrees]
    if len(pixels) > 1 and len(places):
        whole = max(places.max(), *pixels) - min(places.min(), *pixels)
        beyond = whole / max(np.ptp(pixels), 1) - 1
        yield Finding("beyond ticks", beyond, f"the series run beyond the ticks that were read on the {name}", area)


def _weak_scale(name: str, axis: Axis, error: float, area: Box) -> Iterator[Finding]:
    yield Finding("scale error", error, f"the ticks of the {name} fit its scale only loosely", area)
    if sum(tick.agrees for tick in axis.ticks) == 2:
        yield Finding("two labels", 1, f"the {name} rests on two labels", area)


def _other_numbers(name: str, scale: Scale, index: int, panel: Panel, spare: Sequence[Word]) -> Iterator[Finding]:
    """A number where the axis's labels stand that was not taken for one, as when a scale is borrowed wrongly."""
    box = panel.box
    for word in () if scale.kind == "date" or panel.second else spare:
        value, at = value_of(word.text), word.box.centre[index]
        gap = box.left - word.box.right if index else word.box.top - box.bottom
        low, high = (box.top, box.bottom) if index else (box.left, box.right)
        if any(label.shared_area(word.box) for label in panel.text_boxes):
            continue  # a part of a label that was read again, whole
        if value is not None and 0 < gap < BESIDE * word.height and low - word.height < at < high + word.height:
            with np.errstate(all="ignore"):
                if not abs(scale.to_pixel(value) - at) < word.height:
                    yield Finding(
                        CERTAIN,
                        1,
                        f'the number "{word.text}" stands by the {name} but does not fit it',
                        word.box,
                    )


def _categories(name: str, axis: Axis, places: np.ndarray, plot: Plot, has_headings: bool) -> Iterator[Finding]:
    pixels = np.array([tick.pixel for tick in axis.ticks])
    texts = [tick.text for tick in axis.ticks]
    if len(set(texts)) < len(texts):
        yield Finding(CERTAIN, 1, f"two categories on the {name} have the same label", plot.panel.box)
    if len(pixels) == 1 and any(series.kind != "bars" for series in plot.series):
        yield Finding(CERTAIN, 1, f'"{texts[0]}" is the only label that was read on the {name}', plot.panel.box)
    if len(pixels) > 1 and len(places) and not has_headings:
        step = np.median(np.diff(pixels))
        gaps = np.abs(places[:, None] - pixels).min(axis=1) / step
        if gaps.max() >= OFF_CATEGORY or np.count_nonzero(gaps > BETWEEN) > max(len(gaps) / 20, 2):
            yield Finding(CERTAIN, 1, f"marks lie where no category was read on the {name}", plot.panel.box)
        yield Finding(
            "uneven categories",
            np.abs(np.diff(pixels) / step - 1).max(),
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
            yield Finding(
                "faint category",
                1 - worst.confidence,
                f'the category "{worst.text}" on the {name} may be misread',
                worst.box,
            )


def cut_bars(plot: Plot, pixels: Pixels) -> Iterator[Finding]:
    """A bar that ends with its axis may be longer, unless the axis ends at the whole. R's bars outgrow their axis."""
    box = plot.panel.box
    for series in plot.series:
        axis, edge = (plot.panel.across, box.right) if series.sideways else (plot.panel.up, box.top)
        if series.kind != "bars" or axis.scale is None:
            continue
        cut = [(m.x, m.y) for m in series.marks if abs((m.x if series.sideways else m.y) - edge) < AT_FRAME]
        corner = Box.around([(edge, box.bottom) if series.sideways else (box.left, edge)]).grown(2 * AT_FRAME)
        is_end = any(abs(tick.pixel - edge) < 2 * AT_FRAME for tick in axis.ticks) or _is_drawn(pixels[corner.slices])
        if cut and is_end and not np.isclose(axis.scale.to_value(edge), (1, 100), rtol=0.02).any():
            yield Finding(
                CERTAIN,
                1,
                f"a bar of {called(series)} reaches the frame, and may be cut off",
                Box.around(cut).grown(series.style.size / 2),
                series,
            )


def _is_drawn(patch: Pixels) -> bool:
    return not patch.size or bool(np.ptp(patch, axis=(0, 1)).max() > FAINT)
