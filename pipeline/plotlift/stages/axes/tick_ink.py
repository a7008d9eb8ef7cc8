"""Tick labels read from a margin's ink, where the text stage missed them or ran them into other text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

import cv2
import numpy as np

from plotlift.arrays.ranks import median
from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.axes.areas import Area
from plotlift.stages.axes.crowded import parted_at_marks
from plotlift.stages.axes.margins import ON_LINE, Margin, Members, chained, find_margin
from plotlift.stages.axes.numbers import is_numeral, parse, value_of
from plotlift.stages.axes.sheet import OTHER, OUTWARD, Sheet, across, along, box_of, distance, middle
from plotlift.stages.axes.spines import Run
from plotlift.stages.text import Engine

# Lengths are in text heights.
FIRST_ROW = 3.0  # from an axis to its labels, at most
ROW_DEPTH = 0.8  # by which the near edges of one row's labels differ
DIGIT = 0.5, 1.45  # the smallest and largest, an exponent included
MAX_LABEL = 1.65  # across a label with an exponent
LABEL_GAP = 0.65  # within a label down the side
LETTER_GAP = 0.3  # a wider one may part a label from a caption
CLUSTER_GAP = 0.4  # within a label along the bottom
ELONGATED = 1.45  # a label so long shows its direction
MIN_FRAME = 5.0  # of a frame that may be a plot area by itself
ANGLES = (0, 30, 45, 60, 90, -30, -45, -60)  # degrees at which labels are usually set
THINNER = 0.85  # labels must be so much thinner at a slant than level
SAME_ANGLE = 12  # degrees
SHORT = 4  # characters
SAME_SIZE = 0.82  # the smaller of two digits, over the larger
SURE = 0.7  # confidence
ENOUGH_LABELS = 4  # a well-marked axis with so many needs no more
MAX_READS = 30  # for each side; bounds the time
GLUED_MULTIPLIER = re.compile(r"[x×] ?10\^?-?\d+$")


def mend_tick_labels(sheet: Sheet, areas: Sequence[Area], engine: Engine) -> tuple[Word, ...]:
    """The sheet's words, with those beside each plot area and each empty frame made good."""
    words = sheet.words
    sites = [*areas, *(Area(frame, {}) for frame in sheet.frames if _is_vacant(sheet, frame, areas))]
    for corner in _numbered_corners(sheet):
        sites += [Area(corner, {})] * _is_vacant(sheet, corner, sites)
    for area in sites:
        others = [other.box for other in sites if not other.box.shared_area(area.box)]
        sides = [(direction, area.runs.get(direction)) for direction in OTHER] + [("y", area.second)] * bool(
            area.second
        )
        for direction, run in sides:
            outward = run.outward if run else OUTWARD[direction]
            if run and area.box.grown(-0.3 * sheet.height).contains(run.box.centre):
                continue  # its labels lie inside
            if margin := find_margin(sheet, _with_room(area.box, run), direction, outward, others):
                is_level = direction == "y" and not (run.labels[0].angle if run else _are_turned(margin))
                read = _down_the_side if is_level else _in_clusters
                words = _with(words, list(read(margin, margin.words_in(words), run, engine)))
                if direction == "x":
                    words = _with(words, list(parted_at_marks(margin, margin.words_in(words), run, engine)))
    return words


def _numbered_corners(sheet: Sheet) -> Iterator[Box]:
    """The box of each two lines that meet as axes do, with a number beside the top of one."""
    height = sheet.height
    rows, columns = ([r for r in sheet.rules[way] if r.width and r.length > MIN_FRAME * height] for way in OTHER)
    numbers = [word.box for word in sheet.words if parse(word.text)]
    for column in columns:
        top = column.position, column.start
        if any(box.right < column.position and box.distance_to(top) < FIRST_ROW * height for box in numbers):
            for row in rows:
                if max(abs(row.start - column.position), abs(column.stop - row.position)) < height:
                    yield Box(column.position, column.start, row.stop, row.position)


def _with_room(box: Box, run: Run | None) -> Box:
    """An axis without a line may go on for a label past those that were found."""
    if run is None or run.spine:
        return box
    low, high = along(box, run.direction)
    extent = min(low, run.span[0] - run.step), max(high, run.span[1] + run.step)
    return box_of(run.direction, extent, across(box, run.direction))


def _is_vacant(sheet: Sheet, frame: Box, areas: Sequence[Area]) -> bool:
    is_large = min(frame.width, frame.height) > MIN_FRAME * sheet.height
    return is_large and not any(area.box.shared_area(frame.grown(-sheet.height)) for area in areas)


def _with(words: tuple[Word, ...], labels: list[Word]) -> tuple[Word, ...]:
    """The labels take the place of the words that held their ink; what else those said is kept."""
    if not labels:
        return words

    def is_replaced(word: Word) -> bool:
        return any(word.box.shared_area(new.box) > 0.5 * min(word.box.area, new.box.area) for new in labels)

    kept = []
    for word in words:
        if not is_replaced(word):
            kept.append(word)
        elif note := GLUED_MULTIPLIER.search(word.text):
            kept += [replace(word, text=note[0], angle=0, parts=(), alternatives=())] * (not parse(word.text))
        elif not word.angle and (rest := [part for part in word.parts if not is_replaced(part)]):
            text, box = " ".join(part.text for part in rest), reduce(Box.union, (part.box for part in rest))
            kept += [replace(word, text=text, box=box, parts=(), alternatives=())] * (len(text) > 3)
    return (*kept, *labels)


def _needs_more(run: Run | None) -> bool:
    return run is None or not run.is_sound or len(run.labels) < ENOUGH_LABELS


def _are_turned(margin: Margin) -> bool:
    """Whether the labels of a y axis run along it."""
    boxes, height = list(map(margin.box, _first_clusters(margin))), margin.sheet.height
    return sum(box.height > MAX_LABEL * max(height, box.width) for box in boxes) > max(len(boxes) / 2, 1)


def _down_the_side(margin: Margin, words: list[Word], run: Run | None, engine: Engine) -> Iterator[Word]:
    """Level numbers beside a y axis, each grown outward from its last digit."""
    rows = _level_labels(margin)
    covers = [margin.covered_by(word) for word in words]
    held = [[word for word, cover in zip(words, covers, strict=True) if cover[row[0]]] for row in rows]
    level = [word for each in held for word in each if not word.angle]
    if run is None and sum(is_numeral(word.text) for word in level) < len(level) / 2:
        return
    captions = [cover for word, cover in zip(words, covers, strict=True) if _is_caption(word)]
    for whole, holders in list(zip(rows, held, strict=True))[:MAX_READS]:
        row = whole[[not any(cover[blot] and not cover[whole[0]] for cover in captions) for blot in whole]]
        is_seen = any(cover[row].any() for cover in covers)
        if any(_is_clean(word, margin) for word in holders) or not (is_seen or _needs_more(run)):
            continue
        pieces = chained(margin.depths, row, LETTER_GAP * margin.sheet.height)
        for count in range(len(pieces), max(len(pieces) - 2, 0), -1):
            word = _sure(margin.read(np.concatenate(pieces[:count]), 0, engine))
            if word and parse(word.text) and not any(_is_tail(word, old) for old in holders):
                yield word
                break


def _is_caption(word: Word) -> bool:
    """Whether a word runs along a y axis, so that its letters are no digits of the labels beside it."""
    return abs(word.angle) == 90 and word.confidence > SURE and sum(map(str.isalpha, word.text)) > 1


def _sure(word: Word | None) -> Word | None:
    """A ring beside an axis is a zero, however the recogniser wavers between that and a letter."""
    if word and word.text in ("0", "O", "o"):
        return replace(word, text="0", confidence=1.0)
    return word if word and word.confidence > SURE else None


def _is_tail(word: Word, whole: Word) -> bool:
    """Whether a reading is only some of the digits of a number that was read before."""
    new, old = (re.sub(r"\D", "", each.text) for each in (word, whole))
    return value_of(whole.text) is not None and len(new) < len(old) and "^" not in word.text


def _level_labels(margin: Margin) -> list[Members]:
    height, spans, depths = margin.sheet.height, margin.spans, margin.depths
    sizes = np.ptp(spans, axis=1) / height
    within = np.abs(spans.mean(axis=1) - middle(margin.extent)) < np.ptp(margin.extent) / 2 + 0.7 * height
    digits = np.flatnonzero((sizes > DIGIT[0]) & (sizes < DIGIT[1]) & within & (depths[:, 0] < FIRST_ROW * height))
    if not len(digits):
        return []
    last = digits[depths[digits, 0] < depths[digits, 0].min() + ROW_DEPTH * height]
    rows, taken = [], np.zeros(len(spans), bool)
    for seed in last[np.argsort(depths[last, 0])]:
        if taken[seed]:
            continue
        low, high = spans[seed]
        is_raised = sizes[seed] < 0.85
        level = (spans[:, 0] > low - 0.25 * height) & (
            spans[:, 1] < max(high, low + MAX_LABEL * height * is_raised) + 0.3 * height
        )
        beyond = np.flatnonzero(level & (depths[:, 0] >= depths[seed, 0]) & ~taken)
        row = chained(depths, beyond, LABEL_GAP * height)[0]
        taken[row] = True
        rows.append(np.r_[seed, row[row != seed]])
    return rows


def _is_clean(word: Word, margin: Margin) -> bool:
    """Whether a word is a number that keeps to its own line, and off the axis."""
    is_one_line = word.box.height < 1.15 * MAX_LABEL * margin.sheet.height
    return bool(parse(word.text)) and is_one_line and not word.angle and margin.depth_of(word.box)[0] >= ON_LINE


def _in_clusters(margin: Margin, words: list[Word], run: Run | None, engine: Engine) -> Iterator[Word]:
    """Labels that stand clear of each other, read at the angle that makes them all thinnest."""
    height = margin.sheet.height
    clusters = _first_clusters(margin)
    if slant := _slant_of_digits(margin, clusters, words):
        read = (margin.read(cluster, slant, engine) for cluster in clusters[:MAX_READS])
        yield from (word for word in map(_sure, read) if word and parse(word.text))
        return
    if run and any("^" in word.text and parse(word.text) for word in run.labels):
        return
    if run and not _needs_more(run) and run.span[0] - run.extent[0] < run.step / 2:  # no room for a control dose
        return
    angle = _common_angle(margin, clusters) if margin.direction == "x" else 90
    covers = [margin.covered_by(word) for word in words]
    covered = np.any([np.zeros(len(margin.edges), bool), *covers], axis=0)
    for cluster in clusters[:MAX_READS]:
        holders = [word for word, cover in zip(words, covers, strict=True) if cover[cluster].any()]
        is_read = any(abs(abs(word.angle) - abs(angle)) < SAME_ANGLE or "10^" in word.text for word in holders)
        is_whole = covered[cluster].mean() > 0.5
        # A short level label with its tick mark is often read as a turned one.
        is_wide = (box := margin.box(cluster)).width > box.height
        if is_whole and (
            is_read or not _needs_more(run) or not (angle or (is_wide and all(len(word.text) <= 3 for word in holders)))
        ):
            continue
        if DIGIT[0] < _thickness(margin, cluster, angle) / height < MAX_LABEL:
            word = margin.read(cluster, angle, engine)
            word = _sure(word) if run or all(is_numeral(other.text) for other in words) else word
            if word and word.confidence > SURE and any(map(str.isalnum, word.text)):
                yield word


def _first_clusters(margin: Margin) -> list[Members]:
    height = margin.sheet.height
    if not len(margin.edges):
        return []
    reach = np.ones((round(CLUSTER_GAP * height) + 1,) * 2, np.uint8)
    joined = cv2.connectedComponents(cv2.dilate((margin.image > 0).view(np.uint8), reach))[1]
    owner = np.zeros(len(margin.edges) + 1, int)
    owner[margin.image] = joined
    order = np.argsort(owner[1:], kind="stable")
    clusters = [
        cluster
        for cluster in np.split(order, np.flatnonzero(np.diff(owner[1:][order])) + 1)
        if margin.depths[cluster, 0].min() < FIRST_ROW * height
        if max((box := margin.box(cluster)).width, box.height) > 0.7 * height
        if distance(middle(along(box, margin.direction)), margin.extent) < 0.7 * height
    ]
    nears = [margin.depths[cluster, 0].min() for cluster in clusters]
    return [cluster for cluster, near in zip(clusters, nears, strict=True) if near < min(nears) + ROW_DEPTH * height]


def _slant_of_digits(margin: Margin, clusters: list[Members], words: list[Word]) -> float:
    """Numbers of two or three digits are too short for the text stage to see their slant: "75" reads as "7^5".

    It is the way from one digit to the next. An exponent is smaller than its base, and so does not count.
    """
    numerals = [word.text for word in words if is_numeral(word.text) or word.text[0].isdigit()]
    are_powers = any(all(text.startswith(base) for text in numerals) for base in ("2", "10")) and len(numerals) > 1
    if margin.direction == "y" or are_powers or sum(len(text) > SHORT for text in numerals) > 1:
        return 0
    slants = []
    for cluster in clusters:
        edges = margin.edges[cluster][np.argsort(margin.edges[cluster, 0])]
        sizes, middles = np.hypot(*(edges[:, 2:] - edges[:, :2]).T), (edges[:, :2] + edges[:, 2:]) / 2
        if 1 < len(cluster) < SHORT and sizes.min() > SAME_SIZE * sizes.max():
            across, down = middles[-1] - middles[0]
            slants.append(float(np.degrees(np.arctan2(-down, across))))
    slant = median(slants) if slants else 0
    agreeing = sum(abs(each - slant) < SAME_ANGLE for each in slants)
    return slant if SAME_ANGLE < abs(slant) < 90 - 2 * SAME_ANGLE and agreeing >= max(len(clusters) / 2, 2) else 0


def _common_angle(margin: Margin, clusters: list[Members]) -> float:
    height = margin.sheet.height
    long = [each for each in clusters if max((box := margin.box(each)).width, box.height) > ELONGATED * height]
    if len(long) < 2:
        return 0
    thickness = np.median([_thickness(margin, each, np.array(ANGLES)) for each in long[:MAX_READS]], axis=0)
    best = int(thickness.argmin())
    return ANGLES[best] if thickness[best] < min(THINNER * thickness[0], DIGIT[1] * height) else 0


def _thickness(margin: Margin, cluster: Members, degrees: np.ndarray | float) -> np.ndarray:
    rows, columns = np.nonzero(margin.mask(cluster))
    turn = np.radians(degrees)
    return np.asarray(
        np.ptp(np.multiply.outer(columns, np.sin(turn)) + np.multiply.outer(rows, np.cos(turn)), axis=0) + 1
    )
