"""Legends in the manner of common plotting programs. Lengths are in text heights."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from numpy.random import Generator

from plotlift.model.geometry import Box
from training import styles
from training.layout.sketches.sheet import HEIGHT, WIDTH, Sheet, corners
from training.layout.sketches.wording import ROWS, Ink, Writer, width_of
from training.styles import BLACK, WHITE, Floats, Marker, Pen, log_uniform

KINDS = {"line": 18, "line and marker": 19, "marker": 21, "dot": 34, "square": 10, "swatch": 11, "band": 3}
BLOCKS = "dot", "square", "swatch"  # a dot is the small square of a spreadsheet's legend
HATCHES = [sign * density for sign in "//\\x.-|+" for density in (5, 8, 12)]


@dataclass(frozen=True)
class Look:
    """How one series is drawn, in the plot and in the legend."""

    pen: Pen
    marker: Marker
    face: Floats
    rim: Pen
    hatch: str | None


def looks(rng: Generator, count: int, unit: float) -> list[Look]:
    colours = styles.colours(rng, count) * (rng.random() < 0.75)
    plain = np.ptp(colours) < 0.2
    width, size = unit * log_uniform(rng, 0.07, 0.42), unit * log_uniform(rng, 0.45, 1.45)
    dashed, hollow, round_only = rng.choice([0, 0.3, 0.7]), rng.choice([0, 0.2, 0.5, 1]), rng.random() < 0.25
    outlined, hatched = rng.random() < 0.5, rng.random() < (0.5 if plain else 0.15)
    found, finish = [], rng.random(2)
    for colour in colours:
        face = WHITE * rng.choice([0, 0.25, 0.4, 0.6, 0.8] + [1, 1] * int(outlined)) if plain else colour
        face = WHITE if outlined and rng.random() < 0.12 else face
        edge = BLACK if outlined and rng.random() < 0.85 else colour
        hatch = HATCHES[rng.integers(len(HATCHES))] if hatched and outlined and rng.random() < 0.7 else None
        pen = styles.pen(rng, colour, width, rng.random() < dashed)
        rim = Pen(edge, min(width, 0.2 * unit) * outlined)
        found.append(Look(pen, styles.marker(rng, colour, size, hollow, round_only, finish), face, rim, hatch))
    return found


@dataclass(frozen=True)
class Manner:
    """What the samples of one legend have in common. In pixels."""

    kind: str
    slot: float  # the room for a sample
    tall: float  # of a swatch
    spots: tuple[float, ...]  # where markers stand, as shares of the slot
    whisker: float
    backed: bool  # by a grey square

    @staticmethod
    def at_random(rng: Generator, unit: float) -> "Manner":
        kind = list(KINDS)[rng.choice(len(KINDS), p=np.array(list(KINDS.values())) / sum(KINDS.values()))]
        slot, tall = unit * log_uniform(rng, 1.6, 6.5), unit * log_uniform(rng, 0.6, 1.6)
        if kind in ("dot", "square"):
            slot = tall = unit * (rng.uniform(0.5, 1.1) if kind == "dot" else rng.uniform(0.95, 2.5))
        elif kind == "swatch" and rng.random() < 0.1:  # an upright strip
            slot, tall = unit * rng.uniform(0.5, 1.2), unit * rng.uniform(1.8, 4.5)
        elif kind == "swatch":
            tall *= rng.uniform(1, 1.25)
            slot = tall * rng.uniform(1.4, 3.2)
        elif kind == "marker" and rng.random() < 0.55:
            slot = unit * rng.uniform(1, 2)
        spots = [(0.5,), (0.12, 0.88), (0.0, 1.0), (0.1, 0.5, 0.9)][rng.choice(4, p=[0.82, 0.08, 0.05, 0.05])]
        whisker = unit * rng.uniform(0.5, 1.0) * (rng.random() < 0.14)
        return Manner(kind, slot, tall, spots if slot > 2.5 * unit else (0.5,), whisker, rng.random() < 0.07)


@dataclass(frozen=True)
class Item:
    left: float  # of the sample's slot
    middle: float
    lines: list[tuple[Ink, float, float]]  # each with its left end and its middle


@dataclass(frozen=True)
class Key:
    manner: Manner
    items: list[Item]
    titles: list[tuple[Ink, float, float]]
    unit: float
    mirrored: bool
    box: Box

    def moved(self, x: float, y: float) -> "Key":
        def shifted(lines: list[tuple[Ink, float, float]]) -> list[tuple[Ink, float, float]]:
            return [(ink, left + x, middle + y) for ink, left, middle in lines]

        items = [Item(item.left + x, item.middle + y, shifted(item.lines)) for item in self.items]
        box = Box(self.box.left + x, self.box.top + y, self.box.right + x, self.box.bottom + y)
        return replace(self, items=items, titles=shifted(self.titles), box=box)


def _names(rng: Generator, writer: Writer, count: int, wraps: bool) -> list[list[Ink]]:
    kind, most = rng.random(), int(rng.choice([1, 1, 2, 2, 3, 4]))
    if kind < 0.18 and not wraps:
        return [[writer.number() if kind < 0.1 else writer.letter()] for _ in range(count)]
    maths = 0.35 if kind > 0.85 else 0.04
    first = writer.word(str(rng.choice(list("xXo+")))) if rng.random() < 0.12 else writer.phrase(1, maths)
    start = [first, np.zeros((ROWS, writer.space), np.uint8)] if rng.random() < 0.28 else []
    return [
        [np.hstack([*start, writer.phrase(most, maths)])]
        + [writer.phrase(most) for _ in range(rng.choice([0, 1, 1, 1, 2]) if wraps else 0)]
        for _ in range(count)
    ]


def lay_out(rng: Generator, writer: Writer, unit: float) -> Key:
    """A legend somewhere on the sheet."""
    manner, mirrored = Manner.at_random(rng, unit), rng.random() < 0.07
    columns = int(
        rng.choice([1, 2, 3, 5], p=[0.3, 0.4, 0.2, 0.1] if manner.kind == "dot" else [0.56, 0.17, 0.15, 0.12])
    )
    rows = int(rng.choice([1, 2, 2, 2, 3, 3, 4, 5, 7] if columns == 1 else [1, 1, 1, 1, 2, 2, 3]))
    wraps = rng.random() < 0.17
    names = _names(rng, writer, rows * columns, wraps)
    leading = unit * rng.uniform(1.4, 2.1)
    pitch = unit * (log_uniform(rng, 1.35, 2.9) if rng.random() < 0.82 else rng.uniform(2.9, 6))
    pitch = max(pitch, leading * 1.05 * wraps, manner.tall * (manner.kind in BLOCKS))
    gap, between = unit * log_uniform(rng, 0.14, 1.9), unit * log_uniform(rng, 0.7, 4.5)
    if manner.kind == "dot" and rng.random() < 0.8:
        gap, between = unit * rng.uniform(0.15, 0.6), unit * log_uniform(rng, 0.5, 6)
    if rng.random() < 0.85:  # else only the ends of a row may tell which name a sample has
        between = max(between, 1.15 * gap)
    centred, ragged = rng.random() < 0.45, rng.random() < 0.2
    flush, items, titles, x = rng.random() < 0.7, [], [], 0.0
    for column in range(columns):
        own = names[column * rows : (column + 1) * rows]
        widest, y = max(width_of(ink, unit) for name in own for ink in name), 0.0
        for row, name in enumerate(own):
            if row > 1 and columns == 1 and rng.random() < 0.08:
                titles.append((writer.phrase(2), x + rng.integers(2) * (manner.slot + gap), y))
                y += pitch
            start = x if mirrored else x + manner.slot + gap + (rng.normal(0, 0.12 * unit) if ragged else 0)
            lines = [
                (ink, start + (widest - width_of(ink, unit)) * (mirrored and (flush or wraps)), y + i * leading)
                for i, ink in enumerate(name)
            ]
            extra = (len(name) - 1) * leading
            items.append(Item(x + (widest + gap) * mirrored, y + extra / 2 * centred, lines))
            y += pitch + extra
        x += manner.slot + gap + widest + between
    bottom = max(line[2] for item in items for line in item.lines) + max(unit, manner.tall) / 2
    box = Box(0, -max(unit, manner.tall) / 2, x - between, bottom)
    if rng.random() < 0.25:
        title = writer.phrase(3)
        wide = width_of(title, unit)
        left, y = rng.choice([0, (box.width - wide) / 2, manner.slot + gap]), box.top - unit * rng.uniform(1, 2.2)
        if rows == 1 and rng.random() < 0.7:
            left, y = -wide - unit * rng.uniform(0.6, 2.5), 0.0
        titles.append((title, left, y))
        box = box.union(Box(left, y - unit / 2, left + wide, y))
    key = Key(manner, items, titles, unit, mirrored, box.grown(unit * rng.uniform(0.25, 1.1)))
    spare_x, spare_y = WIDTH - key.box.width, HEIGHT - key.box.height
    x = rng.uniform(*sorted((0, spare_x))) if spare_x > 0 or columns > 1 else spare_x if mirrored else 10
    return key.moved(x - key.box.left, rng.uniform(*sorted((0, spare_y))) - key.box.top)


def draw_key(rng: Generator, sheet: Sheet, key: Key, series: list[Look], ink: Floats) -> None:
    unit, frame = key.unit, rng.random()
    if frame < 0.45:
        if frame < 0.03:
            sheet.fill(Box(key.box.left + 2, key.box.top + 2, key.box.right + 2, key.box.bottom + 2), BLACK + 0.3)
        sheet.fill(key.box, WHITE * rng.choice([1, 1, 1, 0.92]), rng.choice([0.8, 1.0]) if frame > 0.03 else 1)
        shade = rng.choice([0, 0, 0.5, 0.8, 0.8, 1])
        sheet.draw(corners(key.box), Pen(WHITE * shade, rng.uniform(0.4, 1.1)))
        if shade < 1 and rng.random() < 0.25:  # a name ends at the frame, whatever follows
            level, other = (key.items[i] for i in rng.integers(len(key.items), size=2))
            sheet.write(other.lines[0][0], key.box.right + unit * rng.uniform(0.3, 1.2), level.middle, unit, ink)
    for title, left, middle in key.titles:
        sheet.write(title, left, middle, unit * rng.uniform(1, 1.1), ink)
    tinted, mixed = rng.random() < 0.08, rng.random() < 0.2
    for i, item in enumerate(key.items):
        look, manner = series[i % len(series)], key.manner
        if mixed and rng.random() < 0.5:
            manner = replace(manner, kind=("line", "marker", "line and marker", "swatch")[rng.integers(4)])
            manner = replace(manner, tall=min(manner.tall, 1.1 * unit))
        sample = _draw_sample(rng, sheet, manner, look, item, unit)
        bands = [sheet.write(*line, unit, look.pen.colour if tinted else ink) for line in item.lines]
        _mark_entry(sheet, key, sample, bands)


def _mark_entry(sheet: Sheet, key: Key, sample: Box, bands: list[Box]) -> None:
    text = reduce(Box.union, bands)
    start = text.right - key.unit if key.mirrored else text.left + key.unit
    if 0 < sample.centre[0] < WIDTH and 0 < start < WIDTH:  # with half cut off, nothing shows that it is an entry
        sheet.targets.add_entry(sample, bands, key.unit)


def _draw_sample(rng: Generator, sheet: Sheet, manner: Manner, look: Look, item: Item, unit: float) -> Box:
    left, right, y = item.left, item.left + manner.slot, item.middle + rng.normal(0.05, 0.06) * unit
    block = Box(left, y - manner.tall / 2, right, y + manner.tall / 2)
    if manner.kind in BLOCKS:
        sheet.draw(corners(block), look.rim, look.face, look.hatch)
        return block.grown(look.rim.width / 2)
    if manner.backed:
        sheet.fill(Box(left, y - 0.75 * unit, right, y + 0.75 * unit), WHITE * 0.93)
    boxes = []
    if manner.kind == "band":
        sheet.fill(block, look.pen.colour, 0.25)
        boxes.append(block)
    if manner.kind != "marker":
        sheet.draw([(left, y), (right, y)], look.pen)
        boxes.append(Box(left, y - look.pen.width / 2, right, y + look.pen.width / 2))
    if "marker" in manner.kind:
        places = [(left + share * manner.slot, y) for share in manner.spots]
        for x, _ in places * bool(manner.whisker):
            up, cap = manner.whisker, 0.35 * unit * (int(manner.slot * 10) % 2)
            ends = [
                (x, y - up),
                (x, y + up),
                (x - cap, y - up),
                (x + cap, y - up),
                (x - cap, y + up),
                (x + cap, y + up),
            ]
            sheet.segments(ends, Pen(look.pen.colour, min(look.pen.width, 1.2)))
            boxes.append(Box.around(ends))
        sheet.markers(places, look.marker)
        boxes.append(Box.around(places).grown((look.marker.size + look.marker.edge_width) / 2))
    return reduce(Box.union, boxes)
