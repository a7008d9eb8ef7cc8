"""What lies outside the plot areas that were found: another panel, more of an axis, or a legend."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise

import cv2
import numpy as np

from plotlift.arrays.components import components
from plotlift.arrays.ranks import median
from plotlift.model.geometry import Box
from plotlift.model.outlines import box_of
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.model.text import Text, Word
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.trust.drawing import Drawing, Drawn
from plotlift.stages.trust.findings import CERTAIN, Finding, called, place
from plotlift.stages.trust.ink import Floats, size_of, tint_distance
from plotlift.stages.trust.leftovers import grown

# Lengths in text heights.
IN_LINE = 0.6  # between the middles, or the ends, of one axis's labels
LEAST_SIDE = 4.0  # of a panel
RIM = 0.6  # a series that ends this near the plot area's edge may have been cut there
BEYOND = 0.8, 1.3, 1.8, 2.3, 2.8  # where its ink would go on

PANEL_SIDE = 0.6  # of the shortest side among the panels that were found
LEAST_LABELS = 3
EVEN = 0.15  # of their step
LEAST_TINT = 60  # levels; fainter ink is too like a grid line
SAME_INK = 0.15  # tint distance


def spare_words(text: Text, reading: Reading) -> list[Word]:
    """Those that no axis and no key accounts for."""
    keys = [legend.box for legend in reading.keys.legends] + [bar.box for bar in reading.keys.colour_bars]
    boxes = [*(box for plot in reading.plots for box in plot.panel.text_boxes), *keys]
    taken = np.zeros(reading.size[::-1], bool)
    for box in boxes:
        taken[box.slices] = True
    return [word for word in text.words if 2 * np.count_nonzero(own := taken[word.box.slices]) <= own.size]


def stray_axes(words: Sequence[Word], reading: Reading) -> Iterator[Finding]:
    """Evenly spaced, rising numbers in a row or a column, outside every plot area."""
    areas = [plot.panel.box for plot in reading.plots]
    numbers = [
        part
        for word in words
        for part in word.parts or (word,)
        if value_of(part.text) is not None and not any(area.contains(part.box.centre) for area in areas)
    ]
    for along in (0, 1):
        for line in _lines(numbers, along, IN_LINE * reading.text_height):
            if run := _even_run(line, along):
                box = reduce(Box.union, (word.box for word in run))
                where = place(box, Box(0, 0, *reading.size))
                yield Finding(CERTAIN, 1, f"numbers {where} look like an axis, but belong to no panel", box)


def stray_drawings(picture: Picture, text: Text, reading: Reading) -> Iterator[Finding]:
    """Connected ink as large as a panel that is no text, no key and no frame around the figure."""
    step = max(int(text.height / 4), 1)
    grey = cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2GRAY)
    inked = cv2.threshold(cv2.absdiff(grey, np.array([median(grey[[0, -1]])])), LEAST_TINT, 1, cv2.THRESH_BINARY)[1]
    areas = [plot.panel.box for plot in reading.plots]
    keys = [key.box for keys in (reading.keys.legends, reading.keys.colour_bars) for key in keys]
    labels = [*(word.box for word in text.words), *(box for plot in reading.plots for box in plot.panel.text_boxes)]
    for box in (*(box.grown(text.height) for box in (*areas, *keys)), *labels):
        inked[box.slices] = 0
    cells = np.ascontiguousarray(grown(np.asarray(inked, np.uint8), step, step)[::step, ::step])
    boxes = components(cells).stats[1:, :4] * step
    least = PANEL_SIDE * min(min(area.width, area.height) for area in areas)
    for left, top, width, height in boxes[boxes[:, 2:].min(axis=1) > max(least, LEAST_SIDE * text.height)].tolist():
        box = Box(left, top, left + width, top + height)
        if not any(box.shared_area(other) > 0.5 * other.area for other in (*areas, *keys)):
            where = place(box, Box(0, 0, *reading.size))
            yield Finding("stray drawing", 1, f"a drawing {where} is as large as a panel, and was not read", box)


def _lines(words: Sequence[Word], along: int, slack: float) -> Iterator[list[Word]]:
    """Rows by their middles, columns by their right ends."""
    levels = np.array([word.box.right if along else word.box.centre[1] for word in words])
    order = np.argsort(levels)
    for members in np.split(order, np.flatnonzero(np.diff(levels[order]) > slack) + 1):
        yield sorted((words[i] for i in members), key=lambda word: word.box.centre[along])


def _even_run(line: Sequence[Word], along: int) -> Sequence[Word]:
    for start in range(len(line) - LEAST_LABELS + 1):
        run = line[start : start + LEAST_LABELS]
        values = np.array([value_of(word.text) for word in run], float)
        rises = np.diff(values) * (-1 if along else 1)
        steps = np.array([after.box.centre[along] - word.box.centre[along] for word, after in pairwise(run)])
        is_regular = np.allclose(rises, rises[0], atol=0) or np.isclose(values[1] ** 2, values[0] * values[2], atol=0)
        if (rises > 0).all() and is_regular and np.ptp(steps) < EVEN * steps.mean():
            return run
    return ()


def cut_series(drawing: Drawing) -> Iterator[Finding]:
    """Lines and bars that end while their ink goes on, within the plot area or past its edge."""
    unit = drawing.scene.text_height
    for drawn in drawing.series:
        for tip, way in () if drawn.is_exact else _tips(drawn, drawing):
            behind = drawing.ink.tints_near(tip[None] - way * unit, 0.2 * unit)[0]
            tint = median(behind, axis=0) if drawn.bars else drawn.tint
            ahead = tip + np.outer(BEYOND, way) * unit
            if size_of(tint) > LEAST_TINT and all(_is_spare_ink(point, tint, drawing) for point in ahead):
                box = box_of(np.array([tip, ahead[-1]])).grown(unit)
                text = f"{called(drawn.series)} goes on where its reading ends {place(box, drawing.area)}"
                yield Finding("goes on", 1, text, box, drawn.series)


def _tips(drawn: Drawn, drawing: Drawing) -> Iterator[tuple[Floats, Floats]]:
    """Ends, each with the way in which it points. A line that ends on the frame is not followed along it."""
    area, unit = drawing.area, drawing.scene.text_height
    if drawn.bars:
        way = np.array((1.0, 0.0) if drawn.series.sideways else (0.0, -1.0))
        tip = drawn.points[(drawn.points @ way).argmax()]
        if not area.grown(-RIM * unit).contains(tuple(tip)):
            yield tip, way
    elif drawn.is_line and drawn.length > unit:
        probes = drawn.probes[0]
        back = min(int(unit * len(probes) / drawn.length) + 1, len(probes) - 1)
        for tip, before in ((probes[0], probes[back]), (probes[-1], probes[-1 - back])):
            way = (tip - before) / max(float(np.hypot(*(tip - before))), 1e-6)
            edges = np.abs(tip - [(area.left, area.top), (area.right, area.bottom)]).min(axis=0)
            if edges[np.abs(way).argmin()] > RIM * unit:
                yield tip, way


def _is_spare_ink(point: Floats, tint: Floats, drawing: Drawing) -> bool:
    x, y = drawing.ink.cells(point)
    if drawing.area.contains(tuple(point)) and (drawing.layers[y, x] or drawing.lettered[y, x]):
        return False
    if any(box.grown(drawing.ink.step).contains(tuple(point)) for box in drawing.scene.panel.text_boxes):
        return False
    around = Box.around([tuple(point)]).grown(0.2 * drawing.scene.text_height)
    tints = drawing.ink.tint(drawing.scene.picture.pixels[around.slices].reshape(-1, 3))
    return bool((tint_distance(tints, tint) < SAME_INK).any())
