"""Axes as a labeller states them, and their snapping to the page's ticks, labels and frames."""

import re
import unicodedata
from dataclasses import dataclass, field, replace

import numpy as np

from training.corpus.page import Page, Rect

SNAP = 6  # pixels from a rough position to the tick or frame that it means
TICK = 22  # pixels: the longest tick mark, and the farthest that one lies from the frame
ELSEWHERE = 60  # pixels added to the distance of a word that is not outside the axis
SUFFIXES = {"": 1, "%": 1, "k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}


@dataclass
class Axis:
    scale: str  # linear, log, date (values are days from 1970) or category (values are texts)
    values: list
    pixels: list = field(default_factory=list)  # None where a tick is still to be found
    label: str | None = None
    times: float = 1.0  # the values over their printed labels
    broken: bool = False
    span: tuple[float, float] | None = None  # of the plot area that it was placed on

    def _knots(self) -> tuple[np.ndarray, np.ndarray]:
        values = np.array(self.values, float)
        return np.array(self.pixels, float), np.log10(values) if self.scale == "log" else values

    def value(self, pixels: np.ndarray) -> np.ndarray:
        values = _through(pixels, *self._knots())
        return 10**values if self.scale == "log" else values

    def pixel(self, values: list) -> np.ndarray:
        if self.scale == "category":
            return np.array([self.pixels[self.values.index(str(value))] for value in values], float)
        numbers = np.array([_days(v) if isinstance(v, str) else v for v in values], float)
        with np.errstate(all="ignore"):
            return _through(np.log10(numbers) if self.scale == "log" else numbers, *self._knots()[::-1])


def _through(at: np.ndarray, knots: np.ndarray, targets: np.ndarray) -> np.ndarray:
    order = np.argsort(knots)
    x, y, at = knots[order], targets[order], np.asarray(at, float)
    i = x[1:-1].searchsorted(at)
    return y[i] + (at - x[i]) * (y[i + 1] - y[i]) / (x[i + 1] - x[i])


def _days(date: str) -> float:
    return float(np.datetime64(date, "s").astype(float) / 86400)


def _stated(scale: str, ticks: tuple, **more: object) -> Axis:
    places = ticks[0] if isinstance(ticks[0], dict) else dict.fromkeys(ticks)
    if len(places) < 2:
        raise ValueError("an axis needs two ticks")
    return Axis(scale, [_days(v) if isinstance(v, str) else v for v in places], list(places.values()), **more)


def lin(*ticks: float | dict, **more: object) -> Axis:
    """Printed tick values, or {value: rough pixel}."""
    return _stated("linear", ticks, **more)


def log(*ticks: float | dict, **more: object) -> Axis:
    return _stated("log", ticks, **more)


def date(*ticks: str | dict, **more: object) -> Axis:
    return _stated("date", ticks, **more)


def cats(names: str | list, at: list | None = None, label: str | None = None) -> Axis:
    """Names as "a|b|c", left to right or top down. `at` has the first and the last one's pixel, or each one's."""
    texts = split(names)
    places = np.linspace(*at, len(texts)).tolist() if at and len(at) == 2 else list(at or [None] * len(texts))
    if len(places) != len(texts):
        raise ValueError(f"{len(places)} places for {len(texts)} categories")
    return Axis("category", texts, places, label)


def split(names: str | list) -> list[str]:
    return names.split("|") if isinstance(names, str) else [str(name) for name in names]


def number_of(text: str) -> float | None:
    text = re.sub(r",(?=\d{3})|[\s$]", "", text).replace("−", "-").replace("–", "-").replace(",", ".")
    if power := re.fullmatch(r"(?:(-?[\d.]+)[×x·])?(10|2)\^\{?(-?\d+\.?\d*)\}?", text):
        return (number_of(power[1] or "1") or 0) * int(power[2]) ** min(float(power[3]), 300)
    plain = re.fullmatch(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)([%kKMB]?)", text)
    return float(plain[1]) * SUFFIXES[plain[2]] if plain else None


def labels_beside(page: Page, box: Rect, k: int, far: bool = False) -> list[tuple[float, str, float]]:
    """Words along the axis that runs across (k = 0) or up (1): distance from it, text, place. Nearest first."""
    side = box[2] if far else box[3 if k == 0 else 0]
    found = []
    for text, b, angle in page.words + page.parts:
        place = (b[k] + b[k + 2]) / 2
        if k == 0 and 10 < angle % 90 < 80:
            end = b[2] - SNAP if 0 < angle < 90 else b[0] + SNAP  # a slanted label may end at its tick
            ticks = [at for at, _ in _tick_marks(page, box, k, far)]
            place = place if any(abs(at - place) < SNAP / 2 for at in ticks) else end
        if box[k] - TICK <= place <= box[k + 2] + TICK:
            gap = b[1 - k] - side if far or k == 0 else side - b[2]
            found.append((gap if gap > -1 else ELSEWHERE - gap, text, place))
    return sorted(found)


def snap_box(page: Page, box: Rect) -> Rect:
    """Move each side to the nearest frame line, or else to the end of an axis line."""
    snapped = list(box)
    for i, side in enumerate(box):
        k = i % 2
        own, other = box[k + 2] - box[k], box[3 - k] - box[1 - k]
        lines = [at for at, a, b, _ in page.edges[k] if min(b, box[3 - k]) - max(a, box[1 - k]) > other / 2]
        along = [e for e in page.edges[1 - k] if e[2] - e[1] > own / 2 and box[1 - k] - TICK < e[0] < box[3 - k] + TICK]
        for places in (lines, [end for edge in along for end in edge[1:3]]):
            if near := [at for at in places if abs(at - side) <= 1.5 * SNAP]:
                snapped[i] = min(near, key=lambda at: abs(at - side))
                break
    return tuple(snapped)


def _tick_marks(page: Page, box: Rect, k: int, far: bool) -> list[tuple[float, float]]:
    """Each tick mark's place and length. Grid lines and frames count as the shortest."""
    side, low, high = box[2] if far else box[3 if k == 0 else 0], box[1 - k], box[3 - k]
    marks = []
    for at, a, b, shape in page.edges[k]:
        if shape.colour and box[k] - SNAP <= at <= box[k + 2] + SNAP:
            if b - a < TICK and a - SNAP < side < b + SNAP and shape.kind != "rect":
                marks.append((at, round(b - a)))
            elif min(b, high) - max(a, low) > 0.9 * (high - low):
                marks.append((at, 0))
    return marks


def place(axis: Axis, page: Page, box: Rect, k: int, far: bool = False) -> Axis:
    """The axis with every tick at its exact pixel. One that was placed on another panel is carried over."""
    span = box[k], box[k + 2]
    if axis.span:
        same = np.allclose(axis.span, span, atol=SNAP)
        moved = axis.pixels if same else _through(axis.pixels, np.array(axis.span), np.array(span)).tolist()
        return replace(axis, pixels=moved, span=span, label=None)
    words = labels_beside(page, box, k, far)
    if axis.scale == "category":
        return replace(axis, pixels=_category_places(axis, words, span), span=span)
    marks, pixels = _tick_marks(page, box, k, far), []
    for value, rough in zip(axis.values, axis.pixels, strict=True):
        reach = SNAP if rough is not None else 2 * SNAP  # a label may sit beside its tick
        if rough is None:
            same = (w for w in words if (n := number_of(w[1])) is not None and np.isclose(n, value, atol=0))
            if not (word := next(same, None)):
                raise ValueError(f"no label {value} beside this axis; give {{value: rough pixel}}")
            rough = word[2]
        near = [(-length, abs(at - rough), at) for at, length in marks if abs(at - rough) <= SNAP]
        near = near or [(0, abs(at - rough), at) for at, length in marks if length and abs(at - rough) <= reach]
        pixels.append(min(near)[2] if near else rough)
    if len(set(pixels)) < len(pixels):
        raise ValueError(f"two ticks of {axis.values} lie at one place: {pixels}")
    placed = replace(axis, pixels=pixels, values=[value * axis.times for value in axis.values], span=span)
    if len(pixels) > 2 and not axis.broken:
        at, values = placed._knots()
        if np.abs(np.polyval(np.polyfit(values, at, 1), values) - at).max() > SNAP / 2:
            raise ValueError(f"ticks {axis.values} at {np.round(at)} fit no {axis.scale} scale; is it broken=True?")
    return placed


def _category_places(axis: Axis, words: list, span: tuple[float, float]) -> list[float]:
    if None not in axis.pixels:
        return axis.pixels
    plain = lambda text: re.sub(r"[\s^_]", "", unicodedata.normalize("NFKC", text)).replace("−", "-")  # noqa: E731
    found = [next((w[2] for w in words if plain(w[1]) == plain(text)), None) for text in axis.values]
    if None not in found and (np.diff(found) > 0).all():
        return found
    return (span[0] + (np.arange(len(found)) + 0.5) * (span[1] - span[0]) / len(found)).tolist()
