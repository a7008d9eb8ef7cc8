"""Radar charts: the names of their spokes and series, and their scale, however their shapes were found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import dist

import cv2
import numpy as np

from plotlift.marks.shapes import on_circle
from plotlift.model.axes import Axis, Panel, Scale, Tick
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Point
from plotlift.model.picture import Pixels
from plotlift.model.series import Plot, Series
from plotlift.model.text import Text, Word
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.series.labels.texts import to_labels
from plotlift.stages.series.unframed.samples import Sample, pair_up

# In text heights.
MIN_SIZE = 3.0
NAME_REACH = 4.0  # from a spoke's end
LABEL_SHIFT = 1.6  # from a ring to the middle of its number
IN_ROW = 0.5  # by which a number may stray from its place in the row

SPOKES = range(3, 41)
FIRST_SPOKES = 0, 90  # degrees clockwise from the top
ON_RING = 1.2  # pixels
MAX_NUMBERS = 24  # more are values written on the series
SAME_COLOUR = 60  # levels between a line and its sample
FORM = 20  # levels, as which a wholly other marker or dash counts
INKED_SHARES = {"dashed": 0.7, "dash-dot": 0.7, "dotted": 0.4}


@dataclass(frozen=True, slots=True)
class Radar:
    centre: Point
    spokes: tuple[float, ...]  # degrees clockwise from the top
    rings: tuple[float, ...]  # radii, increasing
    series: tuple[Series, ...] = ()


def read_radar(radar: Radar, pixels: Pixels, text: Text, samples: Sequence[Sample]) -> Plot | None:
    """None where most spokes have no name."""
    unit, box = text.height, Box.around([radar.centre]).grown(radar.rings[-1])
    samples = legend_of(radar, samples, unit)
    gaps = [[_unlikeness(each, sample, pixels) for sample in samples] for each in radar.series]
    keyed = {i: samples[k] for i, k in pair_up(np.reshape(gaps, (len(gaps), -1)), SAME_COLOUR).items()}
    series = tuple(replace(each, name=keyed[i].name) if i in keyed else each for i, each in enumerate(radar.series))
    used = [own for sample in keyed.values() for own in (sample.box, sample.name_box)]
    words = [word for word in text.words if not any(own.shared_area(word.box) for own in used)]
    near = [word for word in words if dist(word.box.centre, radar.centre) < radar.rings[-1] + LABEL_SHIFT * unit]
    up = _radial_axis([word for word in near if _value(word) is not None], radar, unit)
    used += [tick.box for tick in up.ticks if tick.box]
    spokes = name_spokes([word for word in words if not any(map(word.box.shared_area, used))], radar, unit)
    if 2 * sum(bool(tick.text) for tick in spokes) < len(spokes):
        return None
    across = Axis(Scale.counting([tick.pixel for tick in spokes]), spokes)
    boxes = (*used, *(word.box for word in near), *(tick.box for tick in spokes if tick.box))
    doubts = [Doubt("a spoke has no name", box)] * (not all(tick.text for tick in spokes))
    if up.scale and len(up.ticks) < 3 and abs(up.scale.to_pixel(0)) > 2 * ON_RING:
        doubts.append(Doubt("the scale along the spokes rests on only two numbers", box))
    if len({each.name for each in series}) < len(series):
        doubts.append(Doubt("the series could not be told apart by a legend", box))
    return Plot(Panel(box, across, up, text_boxes=boxes, centre=radar.centre), series, doubts=tuple(doubts))


def legend_of(radar: Radar, samples: Sequence[Sample], unit: float) -> list[Sample]:
    """The nearest samples first. What stands before a spoke's name is the chart itself."""
    gaps = {sample: dist(sample.box.centre, radar.centre) - radar.rings[-1] for sample in samples}
    return sorted((sample for sample in samples if gaps[sample] > unit), key=lambda sample: gaps[sample])


def _unlikeness(series: Series, sample: Sample, pixels: Pixels) -> float:
    """A thin sample is paler than its colour, and so is a translucent one; that counts for less than another hue."""
    own, other = (255 - np.array(colour, float) for colour in (series.style.colour, sample.stroke))
    along = own * (own @ other) / max(own @ own, 1)
    size = (round(sample.box.height) + 2,) * 2
    shown, *corners = (
        cv2.getRectSubPix(pixels, size, (x - 0.5, y - 0.5)).astype(float)
        for x, y in (sample.box.centre, *((mark.x, mark.y) for mark in series.marks))
    )
    marker = min(np.abs(corner - shown).mean() for corner in corners) / 255
    dashes = abs(INKED_SHARES.get(series.style.dash, 1) - sample.inked)
    return float(np.linalg.norm(other - along) + np.linalg.norm(own - along) / 5 + FORM * (dashes + marker))


def name_spokes(words: Sequence[Word], radar: Radar, unit: float) -> tuple[Tick, ...]:
    labels = to_labels([word for word in words if dist(word.box.centre, radar.centre) > radar.rings[-1] - unit])
    ends = [on_circle(radar.centre, angle, radar.rings[-1] + unit) for angle in radar.spokes]
    gaps = np.reshape([[label.box.distance_to(end) for label in labels] for end in ends], (len(ends), -1)) / unit
    named = {i: labels[k] for i, k in pair_up(gaps + [label.is_number for label in labels], NAME_REACH).items()}
    return tuple(
        Tick(angle, named[i].text, None, named[i].box) if i in named else Tick(angle, "", None)
        for i, angle in enumerate(radar.spokes)
    )


def _value(word: Word) -> float | None:
    """A line that crosses a number leaves specks at its ends."""
    return value_of(word.text.rstrip("._'"))


def _radial_axis(numbers: Sequence[Word], radar: Radar, unit: float) -> Axis:
    """The numbers stand in a row, all equally far from their rings. The scale that most of them fit is taken."""
    values = np.array([_value(word) for word in numbers], float)
    places = np.reshape([word.box.centre for word in numbers], (-1, 2)) - radar.centre
    rings = np.array([0, *radar.rings])
    best: tuple[float, list[Tick]] = (0, [])
    for low, high in combinations(np.argsort(values)[:MAX_NUMBERS], 2):
        way = (places[high] - places[low]) / max(dist(places[high], places[low]), 1)
        along, aside = places @ way, np.abs((places - places[high]) @ (way[1], -way[0]))
        for shift in (rings - along[high])[np.abs(rings - along[high]) < LABEL_SHIFT * unit]:
            radii = rings[np.abs((along + shift)[:, None] - rings).argmin(axis=1)]
            if radii[high] <= radii[low] or values[high] == values[low]:
                continue
            misses = np.abs(
                radii - radii[low] - (values - values[low]) * (radii[high] - radii[low]) / (values[high] - values[low])
            )
            fits = (misses < ON_RING) & (np.abs(along + shift - radii) < IN_ROW * unit) & (aside < unit)
            if (score := len(set(values[fits])) - abs(shift) / (2 * LABEL_SHIFT * unit)) > max(best[0], 1):
                best = (
                    score,
                    [
                        Tick(float(radii[i]), numbers[i].text, float(values[i]), numbers[i].box)
                        for i in np.flatnonzero(fits).tolist()
                    ],
                )
    if not best[1]:
        return Axis()
    ticks = sorted({tick.pixel: tick for tick in best[1]}.values(), key=lambda tick: tick.pixel)
    ends = ticks[0].pixel, ticks[-1].pixel
    line = np.polyfit([tick.pixel for tick in ticks], np.array([tick.value for tick in ticks], float), 1)
    return Axis(Scale("linear", ends, tuple(np.polyval(line, ends).tolist())), tuple(ticks))
