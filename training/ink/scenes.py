"""A random piece of a chart, with its targets."""

import io
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

from plotlift.stages.series.pixels import channels
from training import styles
from training.ink import furniture
from training.ink.canvas import SIDE, Canvas
from training.styles import BLACK, WHITE, Floats, Pen, log_uniform

CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


@dataclass(frozen=True)
class Example:
    pixels: NDArray[np.uint8]
    maps: NDArray[np.uint8]
    line_owner: NDArray[np.uint8]
    marker_owner: NDArray[np.uint8]
    traits: NDArray[np.float32]


def _wave(rng: Generator, x: Floats, height: float) -> Floats:
    y = rng.normal(0, height / 90) * (x - SIDE / 2)
    kind = rng.random()
    if kind < 0.25:
        return np.asarray(y + height * 2 * np.tanh((x - rng.uniform(0, SIDE)) / log_uniform(rng, 6, 80)) * rng.normal())
    if kind < 0.33:  # a loss curve's plunge
        fall = (x - rng.uniform(0.1, 0.7) * SIDE) / log_uniform(rng, 1.5, 25) * rng.choice([1, 1, -1])
        return np.asarray(y / 3 - height * np.exp(np.minimum(-fall, 4)) * rng.choice([1, -1]))
    if kind < 0.4:
        return np.asarray(y + height * rng.uniform(0.3, 1.5) * np.sin(x / log_uniform(rng, 0.8, 9) + rng.uniform(0, 7)))
    if kind < 0.45:  # a spectrum's needles
        places, widths = rng.uniform(0, SIDE, (4, 1)), rng.uniform(0.6, 3, (4, 1))
        return np.asarray(y / 4 - height * rng.exponential(1.5, 4) @ np.exp(-(((x - places) / widths) ** 2)))
    if kind < 0.52:
        return np.asarray(y - height * 3 * np.exp(-(((x - rng.uniform(0, SIDE)) / log_uniform(rng, 2, 25)) ** 2)))
    return np.asarray(y + height * rng.random() * np.sin(x / log_uniform(rng, 8, 90) + rng.uniform(0, 7)))


def _curves(rng: Generator, count: int, step: float, jitter: float) -> list[Floats]:
    """Curves that follow one trend more or less closely, as compared methods do."""
    x = np.arange(-rng.uniform(0, step) - step, SIDE + 2 * step, step)
    trend, apart = SIDE * rng.uniform(0.3, 0.7) + _wave(rng, x, 28), log_uniform(rng, 3.5, 50)
    if rng.random() < 0.15:
        trend += (x - SIDE / 2) * rng.uniform(-4, 4)
        apart *= 1.8
    if rng.random() < 0.15:  # all share their ups and downs
        trend += rng.normal(0, jitter, len(x))
        jitter *= 0.25
    dodge = rng.uniform(2, 7) if rng.random() < 0.12 else 0
    start, stop = (rng.uniform(0, 0.5) * SIDE if rng.random() < 0.3 else -1e3 for _ in range(2))
    fan = np.clip((x - max(start, 0)) / SIDE * 1.6, 0, 1) if rng.random() < 0.25 else 1
    curves = []
    for index in range(count):
        noise = rng.standard_t(5, len(x)) * jitter * rng.uniform(0.4, 1)
        y = trend + fan * (rng.normal(0, apart) + _wave(rng, x, apart * 0.5)) + noise
        if rng.random() < 0.05:
            y = np.full(len(x), rng.uniform(0, SIDE)) + x * rng.choice([0, 0, 0.01])
        kept = (x >= start) & (x <= SIDE - stop)
        curves.append(np.column_stack([x + dodge * index, np.clip(y, -300, 400)])[kept if kept.sum() > 1 else ...])
    return curves


def _cloud(rng: Generator) -> Floats:
    count, spread = int(log_uniform(rng, 3, 130)), rng.uniform(18, 65)
    shear = np.array([[1, rng.normal(0, 0.6)], [0, log_uniform(rng, 0.1, 1)]])
    points = rng.uniform(0.2, 0.8, 2) * SIDE + rng.normal(0, spread, (count, 2)) @ shear
    if rng.random() < 0.15:  # one variable takes few values
        axis, step = rng.integers(2), rng.uniform(8, 45)
        points[:, axis] = np.round(points[:, axis] / step) * step + rng.uniform(0, step)
    return np.asarray(points)


def _draw_band(rng: Generator, canvas: Canvas, curve: Floats, pen: Pen, unit: float, opacity: float) -> None:
    half = unit * log_uniform(rng, 0.12, 3) * (1 + 0.5 * np.sin(curve[:, 0] / 40 + rng.uniform(0, 7)))
    ragged, lopsided = rng.choice([0, 0.15, 0.3]), rng.choice([0, 0.5])
    above, below = (
        np.outer(0.6 * pen.width + half * np.exp(rng.normal(rng.normal(0, lopsided), ragged, len(half))), (0, 1))
        for _ in range(2)
    )
    outline = np.vstack([curve - above, (curve + below)[::-1]])
    canvas.fill(outline, pen.colour if rng.random() < 0.9 else WHITE * 0.4, opacity, "band")
    if rng.random() < 0.5:
        canvas.stroke(outline, Pen(pen.colour, rng.uniform(0.7, 1.5), opacity=opacity))


def _draw_error_bars(rng: Generator, canvas: Canvas, points: Floats, pen: Pen, size: float, cap: float) -> None:
    ways = [[(0, 1), (0, -1)]] * 7 + [[(0, -1)], [(0, 1)], [(0, 1), (0, -1), (1, 0), (-1, 0)], [(1, 0), (-1, 0)]]
    directions, usual = np.array(ways[rng.integers(len(ways))]), size * log_uniform(rng, 0.55, 3.5 + 22 / size)
    lopsided = rng.random() < 0.15
    for point in points:
        reach = usual * np.exp(rng.normal(0, 0.4))
        if reach > size * (0.2 if cap > 0.65 * size else 0.55) and np.abs(point - SIDE / 2).max() < SIDE:
            for direction in directions:
                canvas.error_bar(point, point + direction * reach * (1 + lopsided * rng.random()), pen, cap)


def _draw_series(rng: Generator, canvas: Canvas, unit: float, palette: Floats) -> tuple[list[furniture.Look], Floats]:
    kind = rng.choice(["lines", "marked", "points", "cloud"], p=[0.35, 0.34, 0.14, 0.17])
    width = float(np.clip(unit * log_uniform(rng, 0.075, 0.34), 0.7, 6.5))
    size = float(np.clip(max(unit * log_uniform(rng, 0.33, 1.6), width * 2), 3, 24))
    if kind != "marked" and rng.random() < 0.1:
        width = unit * rng.uniform(0.3, 0.6)  # a trend line as thick as a marker
    if kind == "lines":
        step = float(rng.choice([0.5, 1.5, 2, 3, 3, 4.5, 7, 12, 25, 45]))
        jitter = step**0.3 * log_uniform(rng, 0.5, 13) if step > 5 or rng.random() < 0.42 else 0
    elif rng.random() < 0.15:
        step = size * rng.uniform(0.2, 0.9)
        jitter = step * log_uniform(rng, 0.03, 1.5)
    else:
        step = max(size * 0.15, log_uniform(rng, 2, 70) if rng.random() < 0.5 else rng.uniform(18, 60))
        jitter = step * log_uniform(rng, 0.015, 0.7)
    curves = [_cloud(rng) for _ in palette] if kind == "cloud" else _curves(rng, len(palette), step, jitter)
    dash_odds, hollow_odds = (
        rng.choice([0, 0.5, 0.7] if kind == "lines" else [0, 0, 0, 0.6]),
        rng.choice([0, 0, 0.5, 0.5, 1]),
    )
    round_only, black_lines, steps, fitted, raw = rng.random(5) < (0.15, 0.08, 0.08, 0.45, 0.06)
    band = rng.uniform(0.06, 0.45) if kind in ("lines", "marked") and rng.random() < 0.2 else 0
    whiskers = kind != "cloud" and step > max(3.5, size * 0.7) and rng.random() < 0.42
    cap, black_whiskers = size * log_uniform(rng, 0.28, 1.5) * (rng.random() < 0.65), rng.random() < 0.3
    looks: list[furniture.Look] = []
    finish, countable = rng.random(2), kind == "cloud" or step > 0.33 * size
    for colour, curve in zip(palette, curves, strict=True):
        pen = styles.pen(
            rng,
            BLACK if black_lines and countable else colour,
            width * rng.uniform(0.85, 1.2),
            rng.random() < dash_odds,
        )
        bare = kind == "lines" or (kind == "marked" and rng.random() < 0.1)
        looks.append((pen, None if bare else styles.marker(rng, colour, size, hollow_odds, round_only, finish)))
        if band:
            _draw_band(rng, canvas, curve, pen, unit, band)
    markers_last = rng.random() < 0.3
    for (pen, marker), curve in zip(looks, curves, strict=True):
        assert pen is not None
        if whiskers:
            whisker = Pen(
                BLACK if black_whiskers else pen.colour, float(np.clip(width * rng.uniform(0.5, 1.25), 0.7, 4))
            )
            _draw_error_bars(rng, canvas, curve, whisker, size, cap)
        if kind == "lines" and raw and step < 5:
            canvas.stroke(curve + rng.normal(0, unit * 0.6, curve.shape) * (0, 1), Pen(pen.colour, width, opacity=0.2))
        if kind == "lines" and steps and step > 2:
            canvas.line(np.column_stack([np.repeat(curve[:, 0], 2)[1:], np.repeat(curve[:, 1], 2)[:-1]]), pen)
        elif kind in ("lines", "marked") or (kind == "points" and not countable):
            canvas.line(curve, pen)
        elif fitted and kind == "points" and len(curve) > 3:
            x = np.linspace(curve[0, 0], curve[-1, 0], 40)
            fit = np.polynomial.Polynomial.fit(*curve.T, 2)
            canvas.line(np.column_stack([x, np.clip(fit(x), -900, 900)]), pen)
        elif fitted:
            x = np.array([-10.0, SIDE + 10])
            slope = np.polyfit(*curve.T, 1) if len(curve) > 2 else (0, 50)
            canvas.line(np.column_stack([x, np.clip(np.polyval(slope, x), -900, 900)]), pen)
        if marker and not markers_last:
            canvas.markers(curve, marker, countable)
    for (_, marker), curve in zip(looks, curves, strict=True):
        if marker and markers_last:
            canvas.markers(curve, marker, countable)
    shown = looks if kind in ("lines", "marked") else [(None, marker) for _, marker in looks]
    return shown, np.vstack(curves)


def _draw_axes(rng: Generator, canvas: Canvas, unit: float, points: Floats) -> None:
    """Often right through a data point, as where the axis' limits are those of the data."""
    for axis in np.flatnonzero(rng.random(2) < 0.3).tolist():
        outward = int(rng.choice([-1, 1]))
        place = SIDE * (0.5 + outward * rng.uniform(0.2, 0.45))
        if len(points) and rng.random() < 0.65:
            place = points[np.abs(points[:, axis] - place).argmin(), axis]
        furniture.draw_axis(rng, canvas, unit, axis, place, outward)


def _degraded(rng: Generator, canvas: Canvas) -> NDArray[np.uint8]:
    image = Image.fromarray(canvas.rgba).convert("RGB")
    if canvas.zoom > 1:
        filters = [Image.Resampling.LANCZOS] * 3 + [Image.Resampling.BICUBIC, Image.Resampling.BOX]
        image = image.resize((SIDE, SIDE), filters[rng.integers(len(filters))])
    pixels = np.asarray(image)
    if rng.random() < 0.25:
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.4, 0.95))
    if rng.random() < 0.1:  # print and scanning spread the ink
        pixels = cv2.addWeighted(pixels, 1 - (spread := rng.uniform(0.4, 1)), cv2.erode(pixels, CROSS), spread, 0)
        pixels = cv2.GaussianBlur(pixels, (0, 0), 0.5)
    if rng.random() < 0.05:
        pixels = np.clip(pixels + rng.normal(0, rng.uniform(2, 9), (SIDE, SIDE, 1)), 0, 255).astype(np.uint8)
    if rng.random() < 0.55:
        packed = io.BytesIO()
        Image.fromarray(pixels).save(
            packed, "JPEG", quality=int(rng.integers(55, 96)), subsampling=int(rng.choice([0, 2, 2]))
        )
        pixels = np.asarray(Image.open(packed))
    return pixels


def draw_example(rng: Generator) -> Example:
    unit = log_uniform(rng, 7, 19)  # the text height
    tone = rng.random()
    paper = (
        WHITE
        if tone < 0.8
        else np.clip(rng.uniform(0.75 if tone > 0.96 else 0.89, 0.97) + rng.normal(0, 0.015, 3), 0, 1)
    )
    canvas = Canvas(paper, int(rng.choice([1, 1, 2])))
    if rng.random() < 0.04:
        left = rng.uniform(-20, SIDE)
        canvas.fill(
            furniture.rectangle(left, -5, left + rng.uniform(20, 120), SIDE + 5),
            rng.choice([BLACK, rng.random(3)]),
            0.15,
        )
    if rng.random() < 0.5:
        furniture.draw_grid(rng, canvas, unit)
    palette = styles.colours(rng, int(rng.choice([1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 7])))
    axes_first = rng.random() < 0.35
    if axes_first:
        _draw_axes(rng, canvas, unit, np.empty((0, 2)))
    if has_bars := rng.random() < 0.05:
        furniture.draw_bars(rng, canvas, unit)
    looks, points = (
        ([], np.empty((0, 2))) if has_bars and rng.random() < 0.7 else _draw_series(rng, canvas, unit, palette)
    )
    if rng.random() < 0.08:
        rule = np.roll([(-5, place := rng.uniform(0, SIDE)), (SIDE + 5, place)], rng.integers(2), axis=1)
        canvas.line(rule, styles.pen(rng, palette[0], rng.uniform(1.2, 2.5), rng.random() < 0.7))
    if not axes_first:
        _draw_axes(rng, canvas, unit, points)
    if rng.random() < 0.3:
        furniture.draw_notes(rng, canvas, unit, palette)
    if looks and rng.random() < 0.22:
        furniture.draw_legend(rng, canvas, unit, looks)
    maps = np.stack([canvas.maps[name] for name in channels.MAPS])
    return Example(_degraded(rng, canvas), maps, canvas.line_owner, canvas.marker_owner, np.array(canvas.traits))
