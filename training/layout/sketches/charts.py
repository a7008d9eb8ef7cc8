"""The chart around a legend, with all that looks like an entry and is none."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from plotlift.model.geometry import Box
from plotlift.stages.layout.channels import CELL, SEEN_HEIGHT
from training import styles
from training.layout.examples import INKED, Piece
from training.layout.sketches import keys
from training.layout.sketches.keys import Look
from training.layout.sketches.sheet import HEIGHT, WIDTH, Sheet, corners
from training.layout.sketches.wording import ROWS, Ink, Writer, width_of
from training.styles import BLACK, WHITE, Floats, Pen, log_uniform


@dataclass
class Chart:
    rng: Generator
    sheet: Sheet
    writer: Writer
    unit: float
    ink: Floats
    area: Box
    taken: list[Box] = field(default_factory=list)  # by the legend and by text
    avoided: Box | None = None  # by the data

    def say(
        self, line: Ink, x: float, y: float, align: float = 0, colour: Floats | None = None, angle: float = 0
    ) -> bool:
        """Write where there is room. `align` is the share of the line that lies left of x."""
        wide, half = width_of(line, self.unit), 0.65 * self.unit
        box = Box(x - align * wide, y - half, x + (1 - align) * wide, y + half)
        room = Box(box.centre[0] - half, y - wide / 2, box.centre[0] + half, y + wide / 2) if angle else box
        if not room.shared_area(Box(0, 0, WIDTH, HEIGHT)) or any(room.shared_area(other) for other in self.taken):
            return False
        self.sheet.write(line, box.left, y, self.unit, self.ink if colour is None else colour, angle)
        self.taken.append(Box(room.left - self.unit, room.top, room.right + self.unit, room.bottom))
        return True

    def clear(self, points: Floats) -> NDArray[np.bool_]:
        def within(box: Box) -> NDArray[np.bool_]:
            return np.asarray(((points >= (box.left, box.top)) & (points <= (box.right, box.bottom))).all(axis=1))

        return within(self.area) & ~within(self.avoided) if self.avoided else within(self.area)

    def label(self) -> Ink:
        kind = self.rng.random()
        return self.writer.number() if kind < 0.25 else self.writer.letter() if kind < 0.35 else self.writer.phrase(2)

    def spot(self) -> Floats:
        return self.rng.uniform((0, 0), (WIDTH, HEIGHT))


def _plot_area(rng: Generator, key: Box | None) -> Box:
    """Around the legend or on one side of it; its far sides are mostly off the sheet."""
    if key is None:
        left, top, right, bottom = rng.uniform((-90, -90, 90, 45), (90, 45, 300, 180))
        return Box(left, top, right, bottom)
    near = np.array([log_uniform(rng, 1, 160) for _ in range(4)])
    near[[2 * rng.integers(2), 1 + 2 * rng.integers(2)]] += rng.uniform(40, 200, 2)
    around = Box(key.left - near[0], key.top - near[1], key.right + near[2], key.bottom + near[3])
    side = rng.random()
    if side < 0.14:
        return replace(around, left=-200, right=key.left - rng.uniform(1, 30))
    if side < 0.3:
        return replace(around, top=-200, bottom=key.top - rng.uniform(10, 40))
    return replace(around, top=key.bottom + rng.uniform(1, 15), bottom=300) if side < 0.4 else around


def _steps(rng: Generator, start: float, end: float, least: float, most: float) -> Floats:
    step = rng.uniform(least, most)
    return np.arange(max(start, -step) + rng.integers(2) * rng.uniform(0, step), min(end, WIDTH + step), step)


def _draw_axes(chart: Chart) -> None:
    rng, sheet, area, unit = chart.rng, chart.sheet, chart.area, chart.unit
    xs, ys = (
        _steps(rng, area.left, area.right, 3 * unit, 10 * unit),
        _steps(rng, area.top, area.bottom, 1.6 * unit, 6 * unit),
    )
    if grey := rng.random() < 0.13:
        sheet.fill(area, np.clip(rng.uniform(0.78, 0.95) + rng.normal(0, 0.015, 3), 0, 1))
    if grey or rng.random() < 0.4:
        shade = 1 if grey and rng.random() < 0.8 else rng.choice([0, 0.5, 0.7, 0.8, 0.9])
        pen = styles.pen(rng, WHITE * shade, rng.uniform(0.35, 0.9), rng.random() < 0.35)
        sheet.segments([((area.left, y), (area.right, y)) for y in ys], pen)
        sheet.segments([((x, area.top), (x, area.bottom)) for x in xs if shade > 0.2], pen)
    pen = Pen(WHITE * rng.choice([0, 0, 0, 0.5, 0.8]), rng.uniform(0.5, 1.5))
    sheet.draw(corners(area)[0 if rng.random() < 0.55 else 2 :], pen)
    tick, gap, worded = unit * rng.uniform(-0.9, 0.9), unit * rng.uniform(0.2, 0.9), rng.random() < 0.2
    out = max(tick, 0) + gap
    sign = [chart.writer.word("−"), np.zeros((ROWS, 3), np.uint8)] * (rng.random() < 0.12)
    for edge, way in [(area.left, -1)] + [(area.right, 1)] * (rng.random() < 0.4):
        if way > 0 and rng.random() < 0.25:  # a colour bar
            ramp, edge = styles.colours(rng, 2), edge + 2.5 * unit
            for y in np.arange(max(area.top, 0), min(area.bottom, HEIGHT), 4):
                if not any(box.contains((edge, y)) for box in chart.taken):
                    sheet.fill(
                        Box(edge - 1.4 * unit, y, edge, y + 4.5), ramp[0] + (ramp[1] - ramp[0]) * y / (HEIGHT + 9)
                    )
        sheet.segments([((edge, y), (edge + way * tick, y)) for y in ys], pen)
        for y in ys:
            chart.say(
                chart.writer.phrase(2) if worded else np.hstack([*sign, chart.writer.number()]),
                edge + way * out,
                y,
                way < 0,
            )
        chart.say(chart.writer.phrase(4), edge + way * unit * rng.uniform(4.5, 7), chart.spot()[1], 0.5, angle=90)
    sheet.segments([((x, area.bottom), (x, area.bottom + tick)) for x in xs], pen)
    angle, worded = rng.choice([0] * 8 + [45, 90]), rng.random() < 0.35
    for x in xs:
        line = chart.writer.phrase(1) if worded else chart.writer.number()
        chart.say(line, x, area.bottom + out + (width_of(line, unit) if angle else unit) / 2, 0.5, angle=angle)
    chart.say(chart.writer.phrase(4, 0.15), chart.spot()[0], area.bottom + out + unit * rng.uniform(2.2, 3.5), 0.5)
    if rng.random() < 0.4:
        if rng.random() < 0.25:
            sheet.fill(replace(area, top=area.top - 2.4 * unit, bottom=area.top), WHITE * 0.85)
        chart.say(chart.writer.phrase(4), chart.spot()[0], area.top - 1.2 * unit, 0.5)


def _draw_curves(chart: Chart, series: list[Look]) -> None:
    rng, unit, area = chart.rng, chart.unit, chart.area
    marked, labelled, valued, barred = rng.random(4) < (0.5, 0.4, 0.12, 0.25)
    end = min(area.right, rng.uniform(70, 140) if labelled else 2 * WIDTH)
    xs = np.arange(max(area.left, -20) + rng.uniform(0, 9), end, rng.uniform(1.5, 7) * unit if marked else 3)
    before = labelled and rng.random() < 0.3
    xs = xs + 60 * before
    for look in series if len(xs) > 1 else []:
        along = (xs - xs[0]) / WIDTH
        ys = chart.spot()[1] + rng.normal(0, 45) * np.exp(-along * rng.uniform(0, 7)) + rng.normal(0, 20) * along
        ys = ys + rng.normal(0, rng.choice([0, 0, 1, 5]), len(xs))
        points = np.column_stack([xs, np.clip(ys, area.top, area.bottom)])
        if not chart.clear(np.linspace(points[:-1], points[1:], 4).reshape(-1, 2)).all():
            continue
        if rng.random() < 0.08:
            band = np.vstack([points - (0, unit), points[::-1] + (0, unit)])
            chart.sheet.draw(band, Pen(look.face, 0, opacity=0.25), look.pen.colour)
        chart.sheet.draw(points, look.pen)
        if marked:
            reach = rng.uniform(0.4, 2, (len(xs), 1)) * (0, unit) * barred
            chart.sheet.segments(np.stack([points - reach, points + reach], 1), Pen(look.pen.colour, 0.7))
            chart.sheet.markers(points, look.marker)
            for x, y in points[: 6 * valued]:
                chart.say(chart.writer.number(), x + 0.8 * unit, y - unit * rng.integers(2))
        if labelled:
            colour = look.pen.colour if rng.random() < 0.5 else None
            x, y = points[0 if before else -1]
            chart.say(chart.label(), x + unit * rng.uniform(0.5, 1.5) * (1 - 2 * before), y, before, colour)


def _draw_scatter(chart: Chart, series: list[Look]) -> None:
    rng, named = chart.rng, chart.rng.random() < 0.7
    align, rise = rng.choice([0, 0, 0, 1, 0.5]), rng.choice([0, 0, 0, 0.6, 1.3])
    gap = chart.unit * rng.uniform(0.2, 1.1)
    for look in series[:4]:
        count = int(rng.integers(2, 5) if named else log_uniform(rng, 3, 70))
        points = rng.normal(chart.spot(), 40 if named else rng.uniform(8, 45, 2), (count, 2))
        if named and rng.random() < 0.35:  # by chance nearly in line, as entries are
            steps = rng.uniform(1.4, 3.5, count).cumsum()
            points = points[0] + chart.unit * np.column_stack([rng.normal(0, rng.choice([0, 0.4, 1]), count), steps])
        points = points[chart.clear(points)]
        chart.sheet.markers(points, look.marker)
        for x, y in points[: 4 * named]:
            aside = (look.marker.size / 2 + gap) * (1 - 2 * align)
            chart.say(chart.label(), x + aside, y - chart.unit * (1.4 if align == 0.5 else rise), align)


def _draw_bars(chart: Chart, series: list[Look]) -> None:
    rng, unit, area = chart.rng, chart.unit, chart.area
    sideways, valued, barred = rng.random(3) < (0.45, 0.7, 0.4)
    thick, group = unit * log_uniform(rng, 0.9, 2.2 if sideways else 5), series[: rng.integers(1, 4)]
    place, stop = (
        (max(area.top, -9), min(area.bottom, HEIGHT)) if sideways else (max(area.left, -9), min(area.right, WIDTH))
    )
    between, base = thick * rng.uniform(0.3, 1.5), min(area.bottom, HEIGHT + 40)
    usual = log_uniform(rng, 8, 80)
    while (place := place + between) + thick * len(group) < stop:
        for look in group:
            length, middle = usual * log_uniform(rng, 0.5, 2), place + thick / 2
            bar = Box(place, max(base - length, area.top), place + thick, base)
            bar = Box(area.left, place, max(area.left, -30) + length, place + thick) if sideways else bar
            place += thick
            if any(bar.shared_area(box) for box in chart.taken) or bar.width <= 0:
                continue
            chart.sheet.draw(corners(bar), look.rim, look.face, look.hatch if rng.random() < 0.5 else None)
            top = bar.top - unit * rng.uniform(0.5, 2) * barred
            if barred and not sideways:
                ends = [(middle, bar.top), (middle, top), (middle - thick / 4, top), (middle + thick / 4, top)]
                chart.sheet.segments(ends, Pen(BLACK, 0.7))
            if valued and sideways:
                chart.say(chart.writer.number(), bar.right + 0.5 * unit, middle)
            elif valued:
                chart.say(chart.writer.letter() if barred else chart.writer.number(), middle, top - unit, 0.5)


def _draw_note(chart: Chart) -> None:
    """A few lines of text, a label with a leader, a label on a level rule, or a bracket."""
    rng, unit, kind, (x, y) = chart.rng, chart.unit, chart.rng.random(), chart.spot()
    pen = Pen(chart.ink, rng.uniform(0.5, 1.2))
    if kind < 0.4:
        for row in range(rng.integers(1, 4)):
            chart.say(chart.writer.phrase(4, 0.3), x - 30, y + 1.8 * unit * row)
    elif kind < 0.75:
        way, slope = rng.choice([-1, -1, 1]), rng.normal(0, 0.8)
        heading = np.array([way * np.cos(slope), np.sin(slope)])
        start = np.array([x + way * 0.4 * unit, y])
        tip = start + heading * unit * rng.uniform(2, 7)
        if chart.clear(np.array([start, tip])).all() and chart.say(chart.label(), x, y, way > 0):
            side = heading[::-1] * (1, -1)
            chart.sheet.draw([start, tip], pen)
            if abs(slope) < 0.15 or rng.random() < 0.6:
                head = [tip - unit * (0.8 * heading + 0.3 * side), tip, tip - unit * (0.8 * heading - 0.3 * side)]
                chart.sheet.draw(head, pen, chart.ink if rng.random() < 0.6 else None)
    elif chart.clear(np.linspace((max(chart.area.left, 0), y), (x, y), 12)).all():
        if kind < 0.88:
            chart.sheet.draw([(chart.area.left, y), (x, y)], styles.pen(rng, chart.ink, pen.width, True))
            chart.say(chart.label(), x + 0.5 * unit, y) if x - chart.area.left > 9 * unit < x else None
        else:
            wide, drop = rng.uniform(2, 9) * unit, rng.choice([0, 0.6]) * unit
            chart.sheet.draw([(x - wide, y + drop), (x - wide, y), (x, y), (x, y + drop)], pen)
            chart.say(chart.writer.word(str(rng.choice(["ns", "p<0.05", "P = 0.01"]))), x - wide / 2, y - unit, 0.5)


def draw_example(rng: Generator) -> Piece:
    unit = SEEN_HEIGHT * float(np.clip(np.exp(rng.normal(-0.06, 0.2)), 0.6, 1.5))
    paper = WHITE if rng.random() < 0.9 else np.clip(rng.uniform(0.85, 0.98) + rng.normal(0, 0.025, 3), 0, 1)
    sheet, writer = Sheet(paper, rng.choice([0.875, 1.125, 1.25, 1.5, 1.75])), Writer.at_random(rng)
    key = keys.lay_out(rng, writer, unit) if rng.random() < 0.74 else None
    ink = WHITE * rng.choice([0, 0, 0, 0.12, 0.25, 0.42])
    chart = Chart(rng, sheet, writer, unit * rng.uniform(0.9, 1.25), ink, _plot_area(rng, key.box if key else None))
    if key:
        chart.taken.append(key.box)
        chart.avoided = key.box if rng.random() < 0.8 else None
    series = keys.looks(rng, min(len(key.items), 7) if key else int(rng.integers(1, 6)), unit)
    _draw_axes(chart)
    (_draw_curves, _draw_curves, _draw_scatter, _draw_bars)[rng.integers(4)](chart, series)
    for _ in range(rng.choice([0, 0, 1] if key else [0, 1, 2, 3])):
        _draw_note(chart)
    if key:
        keys.draw_key(rng, sheet, key, series, ink)
    return sheet.seen(rng), *sheet.targets.maps(Box(0, 0, WIDTH, HEIGHT), (WIDTH, HEIGHT))


def draw_sticker(rng: Generator) -> Piece:
    """A legend alone on white, or what looks like one, cut close. It is pasted onto a figure."""
    unit = SEEN_HEIGHT * float(np.clip(np.exp(rng.normal(-0.06, 0.17)), 0.6, 1.5))
    sheet, writer = Sheet(WHITE, rng.choice([0.875, 1.125, 1.25, 1.5, 1.75])), Writer.at_random(rng)
    ink, whole = WHITE * rng.choice([0, 0, 0, 0.12, 0.25, 0.42]), Box(0, 0, WIDTH, HEIGHT)
    if rng.random() < 0.68:
        key = keys.lay_out(rng, writer, unit)
        keys.draw_key(rng, sheet, key, keys.looks(rng, min(len(key.items), 7), unit), ink)
    else:
        chart = Chart(rng, sheet, writer, unit, ink, whole)
        _draw_scatter(chart, keys.looks(rng, int(rng.integers(1, 4)), unit))
        _draw_note(chart)
    pixels, (maps, known) = sheet.seen(rng), sheet.targets.maps(whole, (WIDTH, HEIGHT))
    left, top, width, height = cv2.boundingRect((pixels.min(axis=2) < INKED).view(np.uint8))
    rows, columns = Box(left / CELL, top / CELL, (left + width) / CELL, (top + height) / CELL).grown(1).slices
    kept = pixels[CELL * rows.start : CELL * rows.stop, CELL * columns.start : CELL * columns.stop]
    return kept, maps[:, rows, columns], known[:, rows, columns]
