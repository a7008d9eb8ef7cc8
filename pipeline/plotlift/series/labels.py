"""Text inside the plot: it names a curve, labels a point, belongs to a drawn annotation, or is a remark."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Colour
from plotlift.model.legend import ColourBar
from plotlift.model.scene import Scene
from plotlift.model.series import Annotation, Mark, Plot, Series
from plotlift.model.text import Word

# Lengths in text heights.
LINE_GAP = 0.75  # between the lines of one label
POINT_REACH = 1.8
CURVE_REACH = 3.0
LEADER_REACH = 1.5
ANNOTATION_REACH = 2.0
PLAIN = 0.5  # a black label counts as this much further off than one in the curve's colour
CLOSE_CALL = 0.4  # by which another curve must be further from a black label

COLOURED = 45  # levels of chroma from which text has a colour of its own
SAME_HUE = 0.25  # between the directions of two colours from white; thin letters come out paler than lines
ON_COLOUR_BAR = 40  # levels
LABELLED_SHARE = 0.5  # of a curve's markers: with so many labels, they are the markers' and not the curve's
SURE = 0.8  # the recogniser's confidence from which stray text is reported
NUMBER = re.compile(r"[-+$€£]?\d[\d., ]*[%kKMBTx×]?")


@dataclass(frozen=True, slots=True, eq=False)
class _Label:
    text: str
    box: Box
    colour: Colour
    confidence: float


def apply_labels(scene: Scene, plot: Plot) -> Plot:
    labels = _labels(scene.words)
    series = [_named_by_colour_bar(each, scene.colour_bars) for each in plot.series]
    series, labels, leaders = _name_curves(series, labels, plot.annotations, scene.text_height)
    drawn = [annotation for annotation in plot.annotations if annotation not in leaders]
    annotations, labels = _caption(drawn, labels, scene.text_height)
    series, labels = _label_marks(series, labels, scene.panel.box, scene.text_height)
    remarks = [label for label in labels if _is_remark(label) and plot.panel.box.contains(label.box.centre)]
    annotations += [Annotation("text", label.text, label.box.centre) for label in remarks]
    return replace(plot, series=tuple(series), annotations=tuple(annotations))


def _labels(words: Sequence[Word]) -> list[_Label]:
    """Words, with the lines of a wrapped label joined."""
    stacks: list[list[Word]] = []
    recent: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.top):
        recent = [stack for stack in recent if word.box.top - stack[-1].box.bottom < LINE_GAP * word.height]
        stack = next((stack for stack in recent if _wraps(stack[-1], word)), None)
        if stack:
            stack.append(word)
        else:
            stacks.append([word])
            recent.append(stacks[-1])
    return [
        _Label(
            " ".join(word.text for word in stack),
            Box.around(corner for word in stack for corner in _outline(word.box)),
            stack[0].colour,
            min(word.confidence for word in stack),
        )
        for stack in stacks
    ]


def _wraps(above: Word, word: Word) -> bool:
    """Whether a line carries on the one above. One that starts with a capital or a digit is a new label."""
    a, b = above.box, word.box
    aligned = min(abs(a.left - b.left), abs(a.centre[0] - b.centre[0]), abs(a.right - b.right)) < 0.6 * word.height
    goes_on = word.text[:1].islower() or word.text[:1] == "("
    alike = np.ptp(np.subtract(above.colour, word.colour)) < COLOURED and above.angle == word.angle == 0
    return bool(aligned and goes_on and alike and b.top > a.centre[1])


def _named_by_colour_bar(series: Series, bars: Sequence[ColourBar]) -> Series:
    if series.name or not bars:
        return series
    colours = np.concatenate([bar.colours for bar in bars])
    values = np.concatenate([bar.values for bar in bars])
    gaps = np.linalg.norm(colours - np.array(series.style.colour), axis=1)
    if gaps.min() > ON_COLOUR_BAR:
        return series
    return replace(series, name=f"{float(f'{np.median(values[gaps == gaps.min()]):.3g}'):g}")


def _name_curves(
    series: list[Series], labels: list[_Label], drawn: Sequence[Annotation], unit: float
) -> tuple[list[Series], list[_Label], list[Annotation]]:
    """Name unnamed series, each by another label. Also gives the labels left and the leaders used."""
    unnamed = [i for i, each in enumerate(series) if not each.name and each.marks]
    candidates = [label for label in labels if re.search(r"[^\W_]", label.text)]
    if not unnamed or not candidates:
        return series, labels, []
    leaders = [_leader(label, drawn, unit) for label in candidates]
    places = [[end] * 8 if end else _outline(label.box) for label, (_, end) in zip(candidates, leaders, strict=True)]
    cost = np.array([_naming_costs(series[i], candidates, np.array(places), len(series), unit) for i in unnamed])
    if drawn:
        aside = np.min([_distance_from(each, np.array(places)) for each in drawn], axis=0) / unit
        plain = [
            line is None and np.ptp(label.colour) <= COLOURED
            for label, (line, _) in zip(candidates, leaders, strict=True)
        ]
        cost[(cost > aside + PLAIN) & plain] = np.inf
    series, used = list(series), set()
    for row, column in zip(*linear_sum_assignment(np.minimum(cost, CURVE_REACH) ** 0.8), strict=True):
        if cost[row, column] < CURVE_REACH:
            label, own = candidates[column], series[unnamed[row]]
            unsure = np.delete(cost[:, column], row).min(initial=np.inf) < cost[row, column] + CLOSE_CALL
            doubt = Doubt(f'the label "{label.text}" could belong to another series', label.box)
            series[unnamed[row]] = replace(own, name=label.text, doubts=own.doubts + (doubt,) * bool(unsure))
            used.add(label)
    followed = [line for label, (line, _) in zip(candidates, leaders, strict=True) if line and label in used]
    lone = {each.name for each in series if len(each.marks) == 1}
    return series, [label for label in labels if label not in used or label.text in lone], followed


def _naming_costs(series: Series, labels: Sequence[_Label], places: NDArray, count: int, unit: float) -> NDArray:
    """In text heights. A label in the series' colour may be anywhere; a plain one must be beside it."""
    distance = KDTree(_course(series, unit / 2)).query(places)[0].min(axis=1) / unit
    distance = np.maximum(distance - series.style.size / 2 / unit, 0)
    coloured = np.array([np.ptp(label.colour) > COLOURED for label in labels])
    hues = np.array([np.linalg.norm(_hue(label.colour) - _hue(series.style.colour)) for label in labels])
    cost = np.where(coloured, np.where(hues < SAME_HUE, 4 * hues + np.tanh(distance / 6), np.inf), distance + PLAIN)
    beside = distance < POINT_REACH
    per_mark = (series.style.marker or series.kind != "line") and len(series.marks) > 1
    if per_mark and beside.sum() >= max(LABELLED_SHARE * len(series.marks), 2):
        cost[beside] = np.inf
    if series.kind == "bars" or (count == 1 and len(series.marks) > 1):
        cost[~coloured] = np.inf
    return np.asarray(cost + 0.6 * np.array([bool(NUMBER.fullmatch(label.text)) for label in labels]))


def _hue(colour: Colour) -> NDArray[np.float64]:
    ink = 255.0 - np.array(colour)
    return np.asarray(ink / max(float(np.linalg.norm(ink)), 1.0))


def _course(series: Series, step: float) -> NDArray[np.float64]:
    """Places on the series: its marks, and along the line between them."""
    parts = []
    for _, marks in groupby(series.marks, lambda mark: mark.segment):
        points = np.array([(mark.x, mark.y) for mark in marks])
        parts.append(points)
        if series.kind == "line" or series.style.dash:
            length = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])
            at = np.arange(0, length[-1], step)
            parts.append(np.column_stack([np.interp(at, length, side) for side in points.T]))
    return np.concatenate(parts)


def _outline(box: Box) -> list[tuple[float, float]]:
    x, y = box.centre
    grid = [(across, down) for across in (box.left, x, box.right) for down in (box.top, y, box.bottom)]
    return grid[:4] + grid[5:]


def _leader(
    label: _Label, drawn: Sequence[Annotation], unit: float
) -> tuple[Annotation | None, tuple[float, float] | None]:
    """A line or arrow that starts at the label, and its far end."""
    for line in drawn:
        if line.kind in ("line", "arrow") and line.end:
            near, far = sorted((line.start, line.end), key=label.box.distance_to)
            if label.box.distance_to(near) < LEADER_REACH * unit < 2 * label.box.distance_to(far):
                return line, far
    return None, None


def _caption(drawn: Sequence[Annotation], labels: list[_Label], unit: float) -> tuple[list[Annotation], list[_Label]]:
    """Give each drawn annotation the label that stands by it."""
    annotations = list(drawn)
    bare = [i for i, annotation in enumerate(drawn) if not annotation.text]
    if not bare or not labels:
        return annotations, labels
    places = np.array([_outline(label.box) for label in labels])
    cost = np.array([_distance_from(drawn[i], places) for i in bare]) / unit
    used = set()
    for row, column in zip(*linear_sum_assignment(np.minimum(cost, ANNOTATION_REACH)), strict=True):
        if cost[row, column] < ANNOTATION_REACH:
            annotations[bare[row]] = replace(drawn[bare[row]], text=labels[column].text)
            used.add(labels[column])
    return annotations, [label for label in labels if label not in used]


def _distance_from(annotation: Annotation, places: NDArray[np.float64]) -> NDArray[np.float64]:
    start, end = np.array(annotation.start), np.array(annotation.end or annotation.start)
    if annotation.kind == "region":
        nearest = np.clip(places, np.minimum(start, end), np.maximum(start, end))
    else:
        along = np.clip((places - start) @ (end - start) / max(float((end - start) @ (end - start)), 1.0), 0, 1)
        nearest = start + along[..., None] * (end - start)
    return np.asarray(np.linalg.norm(places - nearest, axis=2).min(axis=1))


def _label_marks(
    series: list[Series], labels: list[_Label], area: Box, unit: float
) -> tuple[list[Series], list[_Label]]:
    """Give each marker or bar the label beside it, the closest pairs first."""
    owners = [(i, j) for i, each in enumerate(series) for j in range(len(each.marks)) if _has_marks(each)]
    if not owners or not labels:
        return series, labels
    stacked = any(series[i].marks[j].base is not None for i, j in owners)
    tree = KDTree([_anchor(series[i], series[i].marks[j], area if stacked else None) for i, j in owners])
    pairs = []
    for n, label in enumerate(labels):
        for k in np.atleast_1d(tree.query(label.box.centre, k=min(6, len(owners)))[1]):
            own, point = series[owners[k][0]], tuple(tree.data[k])
            gap = label.box.distance_to(point) - (0 if own.kind == "bars" else own.style.size / 2)
            if gap < POINT_REACH * unit:
                pairs.append((gap + 0.15 * np.hypot(*np.subtract(point, label.box.centre)), n, owners[k]))
    texts: dict[tuple[int, int], str] = {}
    used: set[int] = set()
    for _, n, owner in sorted(pairs):
        if n not in used and owner not in texts:
            texts[owner] = labels[n].text
            used.add(n)
    labelled = [
        replace(
            each, marks=tuple(replace(mark, label=texts.get((i, j), mark.label)) for j, mark in enumerate(each.marks))
        )
        if _has_marks(each)
        else each
        for i, each in enumerate(series)
    ]
    return labelled, [label for n, label in enumerate(labels) if n not in used]


def _anchor(series: Series, mark: Mark, stacks: Box | None) -> tuple[float, float]:
    """Where a mark's label is printed: in the middle of a segment, if the plot area `stacks` its bars."""
    if stacks is None or series.kind != "bars":
        return mark.x, mark.y
    if series.sideways:
        return (mark.x + (stacks.left if mark.base is None else mark.base)) / 2, mark.y
    return mark.x, (mark.y + (stacks.bottom if mark.base is None else mark.base)) / 2


def _has_marks(series: Series) -> bool:
    return series.kind != "line" or bool(series.style.marker)


def _is_remark(label: _Label) -> bool:
    return label.confidence >= SURE and sum(map(str.isalnum, label.text)) >= 2
