"""Text inside the plot: it names a curve, labels a point, belongs to a drawn annotation, or is a remark."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

from plotlift.model.geometry import Box, Colour
from plotlift.model.legend import ColourBar
from plotlift.model.scene import Scene
from plotlift.model.series import Annotation, Mark, Plot, Series
from plotlift.stages.series.labels.curves import POINT_REACH, name_curves, singled_out
from plotlift.stages.series.labels.leaders import without_leaders
from plotlift.stages.series.labels.texts import Label, distances_from, to_labels

ANNOTATION_REACH = 2.0  # text heights
ON_COLOUR_BAR = 40  # levels
SURE = 0.8  # the recogniser's confidence from which stray text is reported


def apply_labels(scene: Scene, plot: Plot) -> Plot:
    labels = to_labels(scene.words, scene.panel.roles)
    series = [_named_by_colour_bar(each, scene.colour_bars) for each in plot.series]
    series, misread = without_leaders(singled_out(series, labels, scene.text_height), labels, scene.text_height)
    series, labels, leaders = name_curves(scene, series, labels, [*plot.annotations, *misread])
    drawn = [annotation for annotation in (*plot.annotations, *misread) if annotation not in leaders]
    annotations, labels = _caption(drawn, labels, scene.text_height)
    series, labels = _label_marks(series, labels, scene.panel.box, scene.text_height)
    remarks = [label for label in labels if _is_remark(label) and plot.panel.box.contains(label.box.centre)]
    annotations += [Annotation("text", label.text, label.box.centre) for label in remarks]
    return replace(plot, series=tuple(series), annotations=tuple(annotations))


def _named_by_colour_bar(series: Series, bars: Sequence[ColourBar]) -> Series:
    """Where its marks differ in colour, each gets its own value as its label."""
    if series.name or not bars:
        return series
    colours = np.concatenate([bar.colours for bar in bars])
    values = np.concatenate([bar.values for bar in bars])

    def value_at(colour: Colour) -> str:
        gaps = np.linalg.norm(colours - np.array(colour), axis=1)
        return "" if gaps.min() > ON_COLOUR_BAR else f"{float(f'{np.median(values[gaps == gaps.min()]):.3g}'):g}"

    if not any(mark.colour for mark in series.marks):
        return replace(series, name=value_at(series.style.colour))
    marks = (replace(mark, label=mark.label or value_at(mark.colour or series.style.colour)) for mark in series.marks)
    return replace(series, marks=tuple(marks))


def _caption(drawn: Sequence[Annotation], labels: list[Label], unit: float) -> tuple[list[Annotation], list[Label]]:
    """Give each drawn annotation the label that stands by it."""
    annotations = list(drawn)
    bare = [i for i, annotation in enumerate(drawn) if not annotation.text]
    if not bare or not labels:
        return annotations, labels
    places = np.array([label.outline for label in labels])
    cost = np.array([distances_from(drawn[i], places) for i in bare]) / unit
    used = set()
    for row, column in zip(*linear_sum_assignment(np.minimum(cost, ANNOTATION_REACH)), strict=True):
        if cost[row, column] < ANNOTATION_REACH:
            annotations[bare[row]] = replace(drawn[bare[row]], text=labels[column].text)
            used.add(labels[column])
    return annotations, [label for label in labels if label not in used]


def _label_marks(series: list[Series], labels: list[Label], area: Box, unit: float) -> tuple[list[Series], list[Label]]:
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


def _is_remark(label: Label) -> bool:
    return label.confidence >= SURE and sum(map(str.isalnum, label.text)) >= 2
