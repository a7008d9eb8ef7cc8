"""The numbers from which the role model judges a word, and a word with a plot area. Lengths are in text heights.

Boxes are rows of left, top, right and bottom. Arrays over pairs have a row a word and a column a plot area.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.axes.roles.layout import LETTER, Floats, Layout

WORD_GAP = 1.8  # a word's own heights, to the next on its line
IN_LINE = 1.5  # between the edges of plot areas in one row or column
FAR = 40.0  # stands for a neighbour that there is not
OFF_CENTRE = 12.0  # the distance that is as bad for a caption as lying a whole side off centre
OTHER_HUE = 45  # levels of colour, grey taken out
NUMBER = r"^[-+$€£]?[\d., ]+([%kKMBTx×]|°[CF]?)?$"
STATISTIC = r"(?i)^(\W*([pnry]|r\^?2|r²|hr|or|auc|rms[ed]) ?[=<>≤]|n\.? ?s\.?$|nd$|[*#†]+$)"
SHAPES = [re.compile(shape) for shape in (NUMBER, STATISTIC, r"^\(", r"[(\[/]", r"[=<>]", r"[\^_]", r"[:,.]$")]


def edges_of(boxes: Iterable[Box], height: float) -> Floats:
    return np.array([(box.left, box.top, box.right, box.bottom) for box in boxes]).reshape(-1, 4) / height


def gaps_between(a: Floats, b: Floats) -> Floats:
    """Across and down, from each box of `a` to each of `b`; negative by their overlap."""
    return np.asarray(np.maximum(a[:, None, :2], b[:, :2]) - np.minimum(a[:, None, 2:], b[:, 2:]))


def _distances(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.linalg.norm(np.maximum(gaps_between(a, b), 0), axis=2))


def nearest_areas(layout: Layout) -> NDArray[np.intp]:
    """For each word; the smaller of two that hold it."""
    boxes = edges_of((word.box for word in layout.words), layout.height)
    areas = edges_of((frame.box for frame in layout.frames), layout.height)
    return np.asarray((_distances(boxes, areas) + 1e-6 * np.prod(areas[:, 2:] - areas[:, :2], axis=1)).argmin(axis=1))


def gather_evidence(layout: Layout) -> NDArray[np.float32]:
    """By word, plot area and measure."""
    boxes = edges_of((word.box for word in layout.words), layout.height)
    turned = np.array([abs(word.angle) > 45 for word in layout.words])
    sizes = np.array([word.height for word in layout.words]) / layout.height
    letters = np.array([_place_in_alphabet(word) for word in layout.words])
    lines, neighbours = _neighbours(boxes, turned, sizes, letters, layout.ink[:, 1] > 0.2)
    own = np.column_stack([_spelling(layout.words), sizes, letters, layout.ink, neighbours])
    pairs = _placement(layout, boxes, lines, turned, letters)
    shape = len(boxes), len(layout.frames)
    return np.stack([np.broadcast_to(each, shape) for each in (*own.T[..., None], *pairs)], axis=2, dtype=np.float32)


def _place_in_alphabet(word: Word) -> int:
    """From 1, of a word that could be a panel's letter; else 0."""
    found = None if word.angle else LETTER.fullmatch(word.text)
    return ord(found[1].lower()) - ord("a") + 1 if found else 0


def _spelling(words: Sequence[Word]) -> Floats:
    counts, starts = Counter(word.text for word in words), Counter(word.text[:3] for word in words)
    return np.array(
        [
            (
                *(word.angle, np.ptp(word.colour), min(word.colour), counts[text], starts[text[:3]] - counts[text]),
                *(len(text), text.count(" "), sum(map(str.isalpha, text)), sum(map(str.isdigit, text))),
                *(text[0].isupper(), text[0].islower(), *(bool(shape.search(text)) for shape in SHAPES)),
            )
            for word in words
            for text in [word.text]
        ]
    )


def _neighbours(
    boxes: Floats, turned: NDArray[np.bool_], sizes: Floats, letters: NDArray[np.intp], keyed: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """The box of each word's line; and how the word stands among others, with turned ones laid level."""
    level = np.where(turned[:, None], boxes[:, [1, 0, 3, 2]], boxes)
    along, across = np.moveaxis(gaps_between(level, level), 2, 0)
    others = (turned[:, None] == turned) & ~np.eye(len(boxes), dtype=bool)
    in_row = others & (across < -0.5 * np.minimum.outer(sizes, sizes))
    groups = connected_components(in_row & (along < WORD_GAP * sizes) & (letters[:, None] + letters < 1))[1]
    in_line = (groups[:, None] == groups)[..., None]
    lines = np.hstack(
        [np.where(in_line, boxes[:, :2], np.inf).min(axis=1), np.where(in_line, boxes[:, 2:], -np.inf).max(axis=1)]
    )
    middles = (level[:, :2] + level[:, 2:]) / 2
    flush = others & (np.abs(level[:, None, 0] - level[:, 0]) < 0.3) & (across < 4)
    alike = others & (letters > 0) & (np.abs(np.log(sizes[:, None] / sizes)) < 0.35)
    found = [
        *(level[:, 2] - level[:, 0], in_line.sum(axis=(1, 2)), in_row.sum(axis=1), (in_row & keyed).sum(axis=1)),
        *(flush.sum(axis=1), (flush & keyed).sum(axis=1), sizes / np.percentile(sizes, 75)),
        *((alike & (letters - letters[:, None] == step)).sum(axis=1) * (letters > 0) for step in (-1, 0, 1)),
    ]
    everyone = np.arange(len(boxes))
    for way, candidates, gaps in ((0, in_row, along), (1, others & ~in_row & (along < 0), across)):
        for sign in (-1, 1):  # before and after it on its line; then above and below it
            apart = np.where(candidates & (sign * (middles[:, way] - middles[:, None, way]) > 0), gaps, FAR)
            nearest, gap = apart.argmin(axis=1), apart.min(axis=1, initial=FAR)
            shift = np.abs(middles[nearest, 1 - way] - middles[everyone, 1 - way])
            found += [gap, *np.where(gap < FAR / 8, [sizes[nearest] / sizes, shift, keyed[nearest]], -1)]
            found.append(np.where(gap < FAR / 8, letters[nearest] > 0, -1))
    return lines, np.column_stack(found)


def _placement(
    layout: Layout, boxes: Floats, lines: Floats, turned: NDArray[np.bool_], letters: NDArray[np.intp]
) -> list[Floats]:
    areas = edges_of((frame.box for frame in layout.frames), layout.height)
    outer = edges_of((frame.outer for frame in layout.frames), layout.height)
    labelled = np.array([frame.labelled for frame in layout.frames])
    distance, nearest = _distances(boxes, areas), nearest_areas(layout)
    found = [distance, distance - distance.min(axis=1, keepdims=True), nearest[:, None] == np.arange(len(areas))]
    found += [distance.min(axis=1, keepdims=True), np.array(len(areas)), *labelled.T, *labelled[nearest].T[..., None]]
    texts = np.unique([word.text for word in layout.words], return_inverse=True)[1]
    twins = (texts[:, None] == texts) & ~np.eye(len(texts), dtype=bool)
    found += _echoes(twins, boxes, areas[nearest], nearest)
    found += _company(layout.words, nearest, (distance.min(axis=1) < IN_LINE) & (layout.ink[:, 1] < 0.5))
    for way in (0, 1):
        found += _along(way, boxes, lines, areas, outer, nearest)
        found += _beside(way, lines, areas, outer, (turned == way) & (letters == 0), twins)
    return found + _by_corner(boxes, outer, areas, letters)


def _echoes(twins: NDArray[np.bool_], boxes: Floats, homes: Floats, nearest: NDArray[np.intp]) -> list[Floats]:
    """How many words lie in the same place by other plot areas, with other text and with the same."""
    offsets = np.column_stack([boxes - homes, (boxes - homes)[:, ::2].mean(axis=1)])
    agree = np.abs(offsets[:, None] - offsets) < IN_LINE
    echoes = agree[..., ::2].any(axis=2) & agree[..., 1::2].any(axis=2) & (nearest[:, None] != nearest)
    return [(echoes & (twins == same)).sum(axis=1, keepdims=True) for same in (False, True)]


def _company(words: Sequence[Word], nearest: NDArray[np.intp], is_loose: NDArray[np.bool_]) -> list[Floats]:
    """How many other words lie loose in a word's plot area: all, numbers, of another colour, and that start alike."""
    others = is_loose & (nearest[:, None] == nearest) & ~np.eye(len(words), dtype=bool)
    colours = np.array([word.colour for word in words])
    starts = np.unique([word.text[:2] for word in words], return_inverse=True)[1]
    numbers = np.array([bool(SHAPES[0].match(word.text)) for word in words])
    kinds = [others, numbers, np.ptp(colours[:, None] - colours, axis=2) > OTHER_HUE, starts[:, None] == starts]
    return [(others & kind).sum(axis=1, keepdims=True) for kind in kinds]


def _along(
    way: int, boxes: Floats, lines: Floats, areas: Floats, outer: Floats, nearest: NDArray[np.intp]
) -> list[Floats]:
    """Where a word lies along one direction: by its plot area, by the run of those in line with that, and by all."""
    (start, stop), (low, high) = boxes.T[way::2, :, None], areas.T[way::2]
    middle, size = lines[:, way::2].mean(axis=1, keepdims=True), high - low
    in_run = np.abs(areas[:, None, 1 - way :: 2] - areas[:, 1 - way :: 2]).max(axis=2) < IN_LINE
    first, last = np.where(in_run, low, np.inf).min(axis=1), np.where(in_run, high, -np.inf).max(axis=1)
    is_in_way = gaps_between(areas, areas)[..., 1 - way] < -IN_LINE
    centres = (low + high) / 2
    between = ((centres[:, None] - middle[..., None]) * (centres[:, None] - centres) < 0) & is_in_way
    return [
        *(start - low, stop - high, low - stop, start - high, outer[:, way] - stop, start - outer[:, way + 2], size),
        *((middle - centres) / size, np.abs(middle - centres), np.abs((start + stop) / 2 - centres) / size),
        *(np.abs(middle - (first + last) / 2) / (last - first), in_run.sum(axis=1), in_run[nearest]),
        np.abs(middle - (low.min() + high.max()) / 2) / (high.max() - low.min()),
        np.abs(middle - centres[nearest, None]) / size[nearest, None],
        *(outer[:, way].min() - stop, start - outer[:, way + 2].max(), between.sum(axis=1)),
    ]


def _beside(
    way: int, lines: Floats, areas: Floats, outer: Floats, runs_along: NDArray[np.bool_], twins: NDArray[np.bool_]
) -> list[Floats]:
    """How well a word lies as the caption of either side that runs one way, against its rivals and its other uses.

    `twins` are the pairs of words with the same text, which mostly have the same role.
    """
    middle, (low, high) = lines[:, way::2].mean(axis=1, keepdims=True), areas.T[way::2]
    off_centre = OFF_CENTRE * np.abs(middle - (low + high) / 2) / (high - low)
    place = lines[:, 1 - way :: 2].mean(axis=1, keepdims=True)
    found = []
    for sign, edge in ((-1, 1 - way), (1, 3 - way)):
        is_beyond = runs_along[:, None] & (sign * (place - areas[:, edge]) > 0)
        cost = np.where(is_beyond, np.minimum(np.abs(place - outer[:, edge]) + off_centre, FAR), FAR)
        found += [cost, cost - cost.min(axis=0), cost.min(axis=0), cost.min(axis=1, keepdims=True)]
        found.append(np.where(twins, cost.min(axis=1), 2 * FAR).min(axis=1, keepdims=True))
    return found


def _by_corner(boxes: Floats, outer: Floats, areas: Floats, letters: NDArray[np.intp]) -> list[Floats]:
    """A letter stands at the top left, and serves the plot areas right of it and below it, up to the next letter."""
    cost = np.where(letters[:, None] > 0, np.linalg.norm(boxes[:, None, :2] - outer[:, :2], axis=2), 10 * FAR)
    before = letters[:, None] * (boxes[:, None, :2] < areas[:, :2] + 2 * IN_LINE).all(axis=2)
    return [cost, cost - cost.min(axis=0), cost - cost.min(axis=1, keepdims=True), before - before.max(axis=0)]
