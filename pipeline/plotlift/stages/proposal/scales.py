"""A stated axis, set against our own and against the tick labels that were recognised."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isclose

import numpy as np
from numpy.typing import NDArray

from plotlift.model.axes import Axis, Scale, ScaleKind, Tick
from plotlift.model.geometry import Box
from plotlift.model.proposal import StatedAxis
from plotlift.model.text import Text, Word
from plotlift.stages.axes.dates import parse_date
from plotlift.stages.axes.numbers import multiplier, readings, value_of
from plotlift.stages.proposal.wording import caption, has_other_digits, is_printed, pieces_of

Floats = NDArray[np.floating]

SAME_TICK = 0.02  # of the axis: how far a stated tick may lie from the real one
ON_SCALE = 0.008  # of the axis: how far a placed tick may lie from the fitted scale
LEAST_PIXELS = 2.0  # either of those, on a short axis
MAJORITY = 0.6  # of the stated ticks
LEAST_SIGMA = 0.3  # pixels
MARK_DEPTH = 0.4  # text heights on each side of the axis line in which a tick mark is looked for
MARK_CONTRAST = 25  # grey levels


@dataclass(frozen=True, slots=True, eq=False)
class Side:
    """Where an axis lies. Index 0 runs across the picture, and 1 down it."""

    index: int
    area: Box
    edge: float  # the place of its line
    grey: NDArray[np.uint8]
    text: Text

    @property
    def length(self) -> float:
        return (self.area.width, self.area.height)[self.index]

    def slack(self, share: float) -> float:
        return max(share * self.length, LEAST_PIXELS)

    def labels_at(self, pixel: float) -> list[Word]:
        """Outside the plot area and level with a tick, however far away: a neighbour may carry a shared axis."""

        def is_level(box: Box) -> bool:
            low, high = (box.top, box.bottom) if self.index else (box.left, box.right)
            return low - self.text.height < pixel < high + self.text.height and not self.area.contains(box.centre)

        words = (word for word in pieces_of(self.text.words) if is_level(word.box))
        return sorted(words, key=lambda word: abs(word.box.centre[1 - self.index] - self.edge))

    def mark_near(self, pixel: float) -> float | None:
        """The middle of the tick mark there, inside the axis line or outside."""
        reach, depth = round(self.slack(SAME_TICK)) + 1, max(round(MARK_DEPTH * self.text.height), 3)
        start, edge = max(int(pixel) - reach, 0), int(self.edge)
        lane = (self.grey if self.index else self.grey.T)[start : max(int(pixel) + reach + 1, 0)]
        strips = lane[:, max(edge - depth, 0) : max(edge - 1, 0)], lane[:, edge + 2 : edge + depth + 1]
        profiles = [np.abs((mean := strip.mean(axis=1)) - np.median(mean)) for strip in strips if strip.size]
        profile = max(profiles, key=np.max, default=np.zeros(1))
        near = np.flatnonzero(profile >= profile.max() / 2)
        if profile.max() < MARK_CONTRAST or np.ptp(near) >= len(near):  # none, or several
            return None
        return start + 0.5 + float(np.average(near, weights=profile[near]))


@dataclass(frozen=True, slots=True)
class Gauge:
    axis: Axis
    placing: Scale | None  # from the stated points' units to pixels; None where they are pixels
    doubt: str = ""


def gauge(stated: StatedAxis, pixels: Sequence[float], own: Axis, side: Side) -> Gauge:
    """`pixels` are those of the stated ticks, in the straightened picture."""
    own = replace(own, label=caption(stated.label, own.label, side.text.words))
    ticks = {pixel: Tick(pixel, tick.text, tick.value) for pixel, tick in zip(pixels, stated.ticks, strict=True)}
    ordered = [ticks[pixel] for pixel in sorted(ticks)]
    if not ordered:
        return Gauge(own, None, "has no numbers in the proposal" if own.scale else "")
    if stated.scale in ("linear", "log"):
        return _numeric(stated.scale, ordered, own, side)
    step = float(np.diff(sorted(ticks)).min(initial=side.length))
    placed = [
        replace(tick, pixel=_own_place(tick.pixel, own, min(side.slack(SAME_TICK), step / 3))) for tick in ordered
    ]
    counts = [tick.value or 0.0 for tick in placed]
    placing = _through(placed, counts if len(set(counts)) == len(counts) else range(len(counts)), step)
    if stated.scale == "date" and all(days := [parse_date(tick.text) for tick in ordered]):
        dated = [replace(tick, value=day[0].value) for tick, day in zip(ordered, days, strict=True)]
        return replace(_numeric("date", dated, own, side), placing=placing)
    named = [replace(tick, value=value_of(tick.text)) for tick in placed]
    if _agrees(named, own, side, share=1.0):
        return Gauge(own, placing)
    unseen = [tick.text for tick in named if not _is_category_printed(tick, own, side)]
    axis = replace(own, scale=_through(named, range(len(named)), step), ticks=tuple(named))
    return Gauge(axis, placing, f'has no label like the proposed "{unseen[0]}"' if unseen else "")


def _through(ticks: list[Tick], values: Sequence[float], step: float) -> Scale:
    pixels = [tick.pixel for tick in ticks]
    return Scale("category", (*pixels, pixels[-1] + step), (*map(float, values), values[-1] + _last_step(values)))


def _last_step(values: Sequence[float]) -> float:
    return values[-1] - values[-2] if len(values) > 1 else 1.0


def _own_place(pixel: float, own: Axis, reach: float) -> float:
    return min(
        (t.pixel for t in own.ticks if abs(t.pixel - pixel) < reach), key=lambda p: abs(p - pixel), default=pixel
    )


def _is_category_printed(tick: Tick, own: Axis, side: Side) -> bool:
    words = side.labels_at(tick.pixel)
    words += [Word(each.text, side.area, 0) for each in own.ticks if each.pixel == tick.pixel]
    if tick.value is not None:
        return _label_of(tick, words) is not None
    return is_printed(tick.text, [word for word in words if not has_other_digits(tick.text, word)])


def _label_of(tick: Tick, words: list[Word]) -> Word | None:
    printed = value_of(tick.text)
    wanted = [value for value in (tick.value, printed) if value is not None]
    for word in words:
        values = [each.value for each in (*readings(word.text, word.alternatives), *parse_date(word.text))]
        if any(isclose(value, each, rel_tol=1e-6) for value in values for each in wanted):
            return word
    return None


def _agrees(ticks: list[Tick], own: Axis, side: Side, share: float = MAJORITY) -> bool:
    if own.scale is None or own.is_category or any(tick.value is None for tick in ticks):
        return False
    with np.errstate(all="ignore"):
        misses = np.abs(own.scale.to_pixel([tick.value or 0.0 for tick in ticks]) - [tick.pixel for tick in ticks])
    return bool((misses < side.slack(SAME_TICK)).sum() >= max(share * len(ticks), 2))


def _numeric(kind: ScaleKind, ticks: list[Tick], own: Axis, side: Side) -> Gauge:
    ticks = [tick for tick in ticks if kind != "log" or (tick.value or 0) > 0]
    is_seconded = _agrees(ticks, own, side) and own.scale is not None and (own.scale.kind == kind or len(ticks) > 2)
    if is_seconded and sum(tick.agrees for tick in own.ticks) > MAJORITY * len(ticks):
        return Gauge(replace(own, ticks=tuple(tick for tick in own.ticks if tick.agrees)), own.scale)
    labels = [_label_of(tick, side.labels_at(tick.pixel)) for tick in ticks]
    ticks = [_placed(tick, label, own, side) for tick, label in zip(ticks, labels, strict=True)]
    fitted = _fitted(kind, ticks, side)
    if fitted is None:
        return Gauge(own, own.scale, "has too few ticks in the proposal")
    scale, ticks = fitted
    printed = [tick for tick in ticks if tick.agrees and tick.box]
    doubt = ""
    if not all(tick.agrees for tick in ticks):
        doubt = "has a proposed tick that does not fit the others"
    elif not is_seconded and (len(printed) < 2 or not _is_factor_printed(printed, side.text)):
        doubt = "is as proposed, but its labels do not confirm it"
    return Gauge(replace(own, scale=scale, ticks=tuple(ticks)), scale, doubt)


def _placed(tick: Tick, label: Word | None, own: Axis, side: Side) -> Tick:
    mark = side.mark_near(tick.pixel)
    pixel = _own_place(tick.pixel, own, side.slack(SAME_TICK)) if mark is None else mark
    return replace(tick, pixel=pixel, box=label.box if label else None)


def _fitted(kind: ScaleKind, ticks: list[Tick], side: Side) -> tuple[Scale, list[Tick]] | None:
    """By repeated medians, so that one wrong tick does not move the scale."""
    pixels, values = np.reshape([(tick.pixel, tick.value) for tick in ticks], (-1, 2)).astype(float).T
    values = np.log10(values) if kind == "log" else values
    if len(set(values)) < 2:
        return None
    with np.errstate(all="ignore"):
        slopes = np.ma.masked_invalid((pixels - pixels[:, None]) / (values - values[:, None]))
    offsets = pixels - np.ma.median(np.ma.median(slopes, axis=1)) * values
    misses = np.abs(offsets - np.median(offsets))
    fits = misses <= max(side.slack(ON_SCALE), np.sort(misses)[1])
    if np.ptp(values[fits]) == 0 or np.ptp(pixels[fits]) < LEAST_PIXELS:
        return None
    line = np.polynomial.Polynomial.fit(values[fits], pixels[fits], 1)
    ends = sorted((values[fits].min(), values[fits].max()), key=line)
    sigma = max(float(np.std(line(values[fits]) - pixels[fits])), LEAST_SIGMA)
    knots = tuple(float(10**end if kind == "log" else end) for end in ends)
    checked = [replace(tick, agrees=bool(fit)) for tick, fit in zip(ticks, fits, strict=True)]
    return Scale(kind, tuple(float(line(end)) for end in ends), knots, sigma), sorted(checked, key=lambda t: t.pixel)


def _is_factor_printed(ticks: list[Tick], text: Text) -> bool:
    """Values that differ from their labels need a note such as "1e6" somewhere."""
    notes = [(1.0, 0.0), *filter(None, (multiplier(word.text) for word in pieces_of(text.words)))]
    pairs = [(printed, tick.value or 0.0) for tick in ticks if (printed := value_of(tick.text)) is not None]
    return any(all(isclose(a * factor + offset, b, rel_tol=1e-6) for a, b in pairs) for factor, offset in notes)
