"""Naming series by the labels beside them: the assignment of least cost. Costs are in text heights."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Colour, Point
from plotlift.model.scene import Scene
from plotlift.model.series import Annotation, Series
from plotlift.stages.series.labels.leaders import TIP, drawn_leader, inked_leader
from plotlift.stages.series.labels.texts import Label, course_of, distances_from

Floats = NDArray[np.float64]

REACH = 3.0
WIDER_REACH = 6.0  # where the other series have shown that the figure names them this way
POINT_REACH = 1.8
END_REACH = 7.0  # past the end of a curve
PLAIN = 0.5  # a black label counts as this much further off than one in the curve's colour
IMPLAUSIBLE = 0.25  # and any label as this much for each factor of ten against its being a name
CLOSE_CALL = 0.4  # by which every other assignment must cost more

SAME_HUE = 0.25  # between the directions of two colours from white; thin letters come out paler than lines
NEAREST_HUE = 0.5  # the same, where no other series comes nearer
PLAUSIBLE, LEAST_CHANCE = 0.15, 0.001  # that a label is a name: enough on its own, and the least that is believed
LABELLED_SHARE = 0.5  # of a curve's markers: with so many labels, they are the markers' and not the curve's
LEGIBLE = 0.85  # the least confidence in a label of one or two characters
MIN_SINGLES = 3  # series of one point that show the figure to be of that kind
MAX_LEADERS = 30  # labels whose leaders are looked for in the pixels
SIGNIFICANCE = re.compile(r"n\.? ?s\.?|N\.S\.?|\*+|\** ?[pP] ?[<≤] ?0?\.\d+")


def name_curves(
    scene: Scene, series: list[Series], labels: list[Label], drawn: Sequence[Annotation]
) -> tuple[list[Series], list[Label], list[Annotation]]:
    """Name unnamed series, each by another label. Also gives the labels left and the leaders used."""
    unit, shown = scene.text_height, [i for i, each in enumerate(series) if each.marks]
    unnamed = [row for row, i in enumerate(shown) if not series[i].name]
    names = [label for label in labels if _may_name(label)]
    if not unnamed or not names:
        return series, labels, []
    leaders = [drawn_leader(label, drawn, unit) for label in names]
    own = [series[i] for i in shown]
    cost = _costs(scene, own, names, [leader[1] if leader else None for leader in leaders], drawn)[unnamed]
    pairs = _assigned(cost, REACH)
    is_usual = len(pairs) >= max(len(unnamed) / 2, 2)  # the figure names its series in this way
    reach = WIDER_REACH if is_usual and len(pairs) < len(unnamed) else REACH
    if not is_usual:  # a lone word by one of many series is mostly a remark
        cost[:, [label.naming < PLAUSIBLE for label in names]] = np.inf
    numbers = np.array([label.is_number for label in names])
    by_words, by_numbers = np.where(numbers, np.inf, cost), np.where(numbers, cost, np.inf)
    have_both = all(len(_assigned(each, WIDER_REACH)) == len(unnamed) > 1 for each in (by_words, by_numbers))
    if have_both and _assigned(by_words, REACH):  # then the numbers are remarks
        cost, reach = by_words, WIDER_REACH
    series, used = list(series), set()
    for row, column in (pairs := _assigned(cost, reach)):
        label, i = names[column], shown[unnamed[row]]
        unsure = cost[row, column] > REACH or _margin(cost, reach, pairs, row, column) < CLOSE_CALL
        doubt = Doubt(f'the label "{label.text}" could belong to another series', label.box)
        series[i] = replace(series[i], name=label.text, doubts=series[i].doubts + (doubt,) * bool(unsure))
        used.add(label)
    followed = [leader[0] for label, leader in zip(names, leaders, strict=True) if leader and label in used]
    lone = {each.name for each in series if len(each.marks) == 1}
    return series, [label for label in labels if label not in used or label.text in lone], followed


def singled_out(series: Sequence[Series], labels: Sequence[Label], unit: float) -> list[Series]:
    """Where each labelled point has a colour of its own, a few that share one are series of their own too."""
    loose = [each for each in series if each.kind == "points" and not each.name and not each.style.dash]
    if sum(len(each.marks) == 1 for each in loose) < max(len(loose) / 2, MIN_SINGLES):
        return list(series)

    def is_labelled(each: Series) -> bool:
        reach = POINT_REACH * unit + each.style.size / 2
        return all(any(label.box.distance_to((mark.x, mark.y)) < reach for label in labels) for mark in each.marks)

    parted = {id(each) for each in loose if len(each.marks) <= MIN_SINGLES and is_labelled(each)}
    return [
        one
        for each in series
        for one in ([replace(each, marks=(mark,)) for mark in each.marks] if id(each) in parted else [each])
    ]


def _may_name(label: Label) -> bool:
    """Markers and dashes are often read as a letter or two. The result of a test names nothing."""
    letters = 0 if SIGNIFICANCE.fullmatch(label.text) else sum(map(str.isalnum, label.text))
    return letters > 2 or (letters > 0 and label.confidence >= LEGIBLE)


def _assigned(cost: Floats, reach: float) -> list[tuple[int, int]]:
    rows, columns = linear_sum_assignment(np.minimum(cost, reach))
    return [(row, column) for row, column in zip(rows, columns, strict=True) if cost[row, column] < reach]


def _margin(cost: Floats, reach: float, pairs: Sequence[tuple[int, int]], row: int, column: int) -> float:
    """What it costs to give this label to another series instead."""
    if np.delete(cost[:, column], row).min(initial=np.inf) > cost[row, column] + REACH / 2:
        return np.inf
    barred = cost.copy()
    barred[row, column] = np.inf
    others = _assigned(barred, reach)
    if column not in (each for _, each in others):
        return np.inf
    return float(sum(reach - cost[pair] for pair in pairs) - sum(reach - cost[pair] for pair in others))


def _costs(
    scene: Scene,
    series: Sequence[Series],
    labels: Sequence[Label],
    tips: list[Point | None],
    drawn: Sequence[Annotation],
) -> Floats:
    """A row for each series. A label in its colour may be anywhere; a plain one must be beside it or lead to it."""
    unit, places = scene.text_height, np.array([label.outline for label in labels])
    trees = [KDTree(course_of(each, unit / 6)) for each in series]
    beside = np.array([_gaps(each, tree, labels, places, unit) for each, tree in zip(series, trees, strict=True)])
    distance, led = _with_leaders(scene, labels, tips, trees, beside)
    coloured = np.array([label.is_coloured for label in labels])
    hues = np.linalg.norm(
        hues_of([each.style.colour for each in series])[:, None] - hues_of([x.colour for x in labels]), axis=2
    )
    matches = (hues < SAME_HUE) | ((hues < NEAREST_HUE) & (hues == hues.min(axis=0)))
    cost = np.where(coloured & matches, 3 * hues + np.tanh(distance / 6), distance + PLAIN)
    # Text in a colour that no series has, such as one colour for every label, is as good as black.
    cost[~matches & coloured & matches.any(axis=0)] = np.inf
    plain = ~(coloured & matches.any(axis=0)) & ~led
    if drawn:
        aside = np.min([distances_from(each, places) for each in drawn], axis=0) / unit
        cost[(cost > aside + PLAIN) & plain] = np.inf
    for row, each in enumerate(series):
        cost[row, _label_marks(each, labels, places, beside[row] <= beside.min(axis=0), unit)] = np.inf
        if each.kind == "bars" or (len(series) == 1 < len(each.marks) and not _has_one_name(each, labels, beside[row])):
            cost[row, plain] = np.inf
    return np.asarray(cost - IMPLAUSIBLE * np.log10([max(label.naming, LEAST_CHANCE) for label in labels]))


def _gaps(series: Series, course: KDTree, labels: Sequence[Label], places: Floats, unit: float) -> Floats:
    """From each label to the series. Labels after the curves' ends are spread out, but keep their order."""
    gaps = np.maximum(course.query(places)[0].min(axis=1) - series.style.size / 2, 0) / unit
    if len(series.marks) > 1:
        end = course.data[course.data[:, 0].argmax()]
        after, off = ((np.array([(label.box.left, label.box.centre[1]) for label in labels]) - end) / unit).T
        ending = (after > 0) & (after < END_REACH) & (np.abs(off) < REACH)
        gaps = np.where(ending, 0.2 * after + 0.25 * off**2, gaps)
    centres = course.query([label.box.centre for label in labels])[0] / unit
    on_it = (centres < 0.3) & np.array([len(label.text) < 3 for label in labels]) & bool(series.style.marker)
    return np.where(on_it, np.inf, gaps)  # that is one of its markers, read as a letter


def _with_leaders(
    scene: Scene, labels: Sequence[Label], tips: list[Point | None], courses: Sequence[KDTree], gaps: Floats
) -> tuple[Floats, NDArray[np.bool_]]:
    """The gaps, measured from the far end of each leader; and which labels have one."""
    unit, gaps, led = scene.text_height, gaps.copy(), np.zeros(len(labels), bool)
    texts, points = [word.box for word in scene.words], np.concatenate([course.data for course in courses])
    for column, (label, drawn) in enumerate(zip(labels, tips, strict=True)):
        tip = drawn or (
            inked_leader(scene.picture.pixels, label, texts, points, unit) if len(labels) <= MAX_LEADERS else None
        )
        if tip:
            from_tip = np.array([course.query(tip)[0] for course in courses]) / unit
            if drawn or from_tip.min() < min(TIP, gaps[:, column].min() + 0.5):
                gaps[:, column], led[column] = 2 * from_tip, True
    return gaps, led


def _label_marks(
    series: Series, labels: Sequence[Label], places: Floats, nearest: NDArray[np.bool_], unit: float
) -> NDArray[np.bool_]:
    """Which labels belong to single markers: most markers have one. A name may stand among printed values."""
    if len(series.marks) < 2 or not (series.style.marker or series.kind != "line"):
        return np.zeros(len(labels), bool)
    gaps = KDTree([(mark.x, mark.y) for mark in series.marks]).query(places)[0].min(axis=1) - series.style.size / 2
    beside, enough = gaps < POINT_REACH * unit, max(LABELLED_SHARE * len(series.marks), 2)
    numbers = np.array([label.is_number for label in labels])
    if (beside & numbers).sum() >= enough:
        return numbers
    return np.asarray(beside & ((beside & nearest).sum() >= enough))


def _has_one_name(series: Series, labels: Sequence[Label], gaps: Floats) -> bool:
    """Text by a lone curve is mostly a remark, unless it is the only text there, and a word."""
    near = [label for label, gap in zip(labels, gaps, strict=True) if gap < REACH]
    return series.kind == "line" and len(near) == 1 and bool(re.fullmatch(r"[^\W\d][\w -]{2,24}", near[0].text))


def hues_of(colours: Sequence[Colour]) -> Floats:
    ink = 255.0 - np.array(colours)
    return np.asarray(ink / np.maximum(np.linalg.norm(ink, axis=1, keepdims=True), 1.0))
