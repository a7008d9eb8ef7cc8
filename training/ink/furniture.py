"""What a chart holds besides its curves: grid, frame, bars, legend, notes."""

import numpy as np
from numpy.random import Generator

from training import styles
from training.ink.canvas import SIDE, Canvas
from training.ink.lettering import lettering
from training.styles import BLACK, WHITE, Floats, Marker, Pen, log_uniform

Look = tuple[Pen | None, Marker | None]

FAR = SIDE + 40.0  # well outside the canvas


def rectangle(left: float, top: float, right: float, bottom: float) -> Floats:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])


def draw_grid(rng: Generator, canvas: Canvas, unit: float) -> None:
    on_grey = canvas.paper.mean() < 0.95 and rng.random() < 0.7
    shade = 1.0 if on_grey else rng.uniform(0.62, 0.94) if rng.random() < 0.88 else rng.uniform(0, 0.6)
    width = rng.uniform(0.5, 1.0) if shade < 0.62 else rng.uniform(0.6, max(1.2, unit / 7))
    pen = styles.pen(rng, WHITE * shade, width, rng.random() < 0.3)
    for axis in (1, 0)[: rng.choice([1, 2, 2])]:
        step = unit * rng.uniform(2.2, 8)
        places = np.arange(-rng.uniform(0, step), SIDE, step)
        if rng.random() < 0.15:
            places = (places[::2, None] + 2 * step * np.log10(np.arange(1, 10))).ravel()
        for place in places:
            canvas.stroke(np.roll([(place, -5), (place, FAR)], axis, axis=1), pen)


def draw_axis(rng: Generator, canvas: Canvas, unit: float, axis: int, place: float, outward: int) -> None:
    """A spine with ticks and labels, at `place` along x (axis 0) or y (axis 1)."""

    def turned(points: list[tuple[float, float]]) -> Floats:
        return np.roll(points, axis, axis=1)

    if rng.random() < 0.6:
        outside = place + outward * FAR
        edge = place + 2.5 * outward  # a marker cut in half by the axis still counts
        canvas.fill(turned([(edge, -5), (edge, FAR), (outside, FAR), (outside, -5)]), WHITE)
        canvas.stroke(turned([(place + 1.5 * outward, -5), (place + 1.5 * outward, FAR)]), Pen(WHITE, 3))
    pen = Pen(WHITE * (0 if rng.random() < 0.7 else rng.uniform(0, 0.8)), log_uniform(rng, 0.7, max(1.2, unit / 4.5)))
    canvas.stroke(turned([(place, -5), (place, FAR)]), pen)
    length, step = unit * rng.uniform(0.25, 0.8), unit * rng.uniform(2.5, 8)
    inner, outer = [(0, 1), (0, 1), (1, 0), (0.6, 0.6), (0, 0)][rng.integers(5)]
    minor = rng.choice([1, 1, 2, 5])
    for index, along in enumerate(np.arange(-rng.uniform(0, step), FAR, step / minor)):
        reach = outward * length * (0.55 if index % minor else 1)
        canvas.stroke(turned([(place - inner * reach, along), (place + outer * reach, along)]), pen)
        if index % minor == 0:
            ink = lettering(rng, unit)[:, : int(step * 0.8)]
            size = ink.shape[::-1]
            start = place + outward * (length + 3) - (size[axis] if outward < 0 else 0)
            x, y = turned([(start, along - size[1 - axis] / 2)])[0]
            canvas.write(ink, x, y, BLACK)


def draw_bars(rng: Generator, canvas: Canvas, unit: float) -> None:
    count, width, axis = rng.integers(1, 4), unit * rng.uniform(0.9, 4), int(rng.random() < 0.15)
    faces = [WHITE if rng.random() < 0.15 else colour for colour in styles.colours(rng, count)]
    outline, whisker = Pen(BLACK, rng.uniform(0.7, 2)), Pen(BLACK, rng.uniform(0.7, 2))
    outlined, spread, both_ways = rng.random(3) < (0.6, 0.6, 0.5)
    base, left, cap = rng.uniform(0.8, 1.3) * SIDE, -rng.uniform(0, width), width * rng.uniform(0, 0.35)
    while left < SIDE:
        for face in faces:
            top = rng.uniform(0, base)
            shape = np.roll(rectangle(left, top, left + width, base), axis, axis=1)
            canvas.fill(shape, face, label="bar")
            if outlined or face is WHITE:
                canvas.stroke(shape, outline)
            reach = unit * rng.uniform(0.4, 3)
            for sign in (-1, 1)[: int(spread) * (1 + int(both_ways))]:
                centre, end = np.roll([(left + width / 2, top), (left + width / 2, top + sign * reach)], axis, axis=1)
                canvas.error_bar(centre, end, whisker, cap)
            left += width
        left += width * 0.8


def draw_legend(rng: Generator, canvas: Canvas, unit: float, looks: list[Look]) -> None:
    x, y = rng.uniform(0, SIDE * 0.7), rng.uniform(-unit, SIDE * 0.7)
    length, pitch = unit * rng.uniform(1.6, 4.5), unit * rng.uniform(1.5, 2.3)
    box = rectangle(x - unit / 2, y - pitch * 0.7, x + length + 12 * unit, y + pitch * (len(looks) - 0.3))
    if rng.random() < 0.8:
        canvas.fill(box, WHITE)
    if rng.random() < 0.5:
        canvas.stroke(box, Pen(WHITE * rng.choice([0, 0.8]), 1))
    places = np.array([0.5] if rng.random() < 0.9 else [0.1, 0.9])
    cap, whiskers = unit * rng.uniform(0, 0.4), rng.random() < 0.15
    for pen, marker in looks:
        centre = np.array([x + length / 2, y])
        if pen:
            canvas.line([(x, y), (x + length, y)], pen)
            for sign in (-1, 1)[: 2 * whiskers]:
                canvas.error_bar(centre, centre + (0, sign * unit * 0.65), Pen(pen.colour, pen.width), cap)
        if marker:
            canvas.markers(np.column_stack([x + length * places, np.full(len(places), y)]), marker)
        ink = lettering(rng, unit)
        canvas.write(ink, x + length + unit * rng.uniform(0.3, 0.9), y - len(ink) / 2, BLACK)
        y += pitch


def draw_notes(rng: Generator, canvas: Canvas, unit: float, palette: Floats) -> None:
    for _ in range(rng.integers(1, 5)):
        colour = BLACK if rng.random() < 0.6 else palette[rng.integers(len(palette))]
        ink = lettering(rng, unit * rng.uniform(0.75, 1.25))
        x, y = rng.uniform(-10, SIDE, 2)
        canvas.write(np.ascontiguousarray(np.rot90(ink)) if rng.random() < 0.1 else ink, x, y, colour)
        if rng.random() < 0.2:
            tail, heading = np.array([x, y]), np.exp(1j * rng.uniform(0, 2 * np.pi))
            tip = tail + unit * rng.uniform(1.5, 6) * np.array([heading.real, heading.imag])
            barbs = unit * rng.uniform(0.5, 1) * heading * np.exp([2.75j, -2.75j])
            head = np.array([tip + (barbs[0].real, barbs[0].imag), tip, tip + (barbs[1].real, barbs[1].imag)])
            canvas.stroke([tail, tip], Pen(colour, max(unit / 9, 0.8)))
            canvas.stroke(head, Pen(colour, max(unit / 9, 0.8)))
            if rng.random() < 0.6:
                canvas.fill(head, colour)
