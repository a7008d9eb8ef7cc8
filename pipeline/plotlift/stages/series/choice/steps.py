"""Markers along a survival curve only mark its events or its censored. The series is the line of steps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.stages.series.choice.candidate import Candidate, Coverage
from plotlift.stages.series.prompted.view import View
from plotlift.stages.series.survival import TICKS, is_staircase, points_of, reaches_whole, starts_whole
from plotlift.stages.series.traced_steps import as_monotone, edges_of

TRACED_SQUARE, TRACED_STEPS = 0.3, 0.5  # as in `is_staircase`, for a trace, which cuts corners
ON_LINE = 0.8  # share of the markers
JOINING = 0.85  # share of a line that runs straight from marker to marker, if it only joins them


def with_steps(view: View, kept: Sequence[Candidate], candidates: Sequence[Candidate]) -> list[Candidate]:
    if not reaches_whole(view.scene.panel):
        return list(kept)
    lines = {each: line for each in kept if (line := _line_under(view, each, candidates))}
    if not any(_is_arm(view, markers, line) for markers, line in lines.items()):
        return list(kept)
    traced = {each.source for each in kept if each.series.kind == "line"}
    return [
        replace(lines[each], series=replace(lines[each].series, choice=each.series.choice)) if each in lines else each
        for each in kept
        if each not in lines or each.source not in traced
    ]


def _line_under(view: View, markers: Candidate, candidates: Sequence[Candidate]) -> Candidate | None:
    """The longest line of their drawing that they lie on, if it only falls or only rises."""
    if markers.series.kind != "points":
        return None
    own = [each for each in candidates if each.source is markers.source and each.series.kind == "line"]
    own = [each for each in own if len(each.series.marks) > 1 and as_monotone(each.series, view.scene.text_height)]
    under = (each for each in own if Coverage(view, [each]).shares(markers.places)[0] > ON_LINE)
    return max(under, key=lambda each: len(each.places), default=None)


def _is_arm(view: View, markers: Candidate, line: Candidate) -> bool:
    scene = view.scene
    curve = as_monotone(line.series, scene.text_height)
    if not curve or not starts_whole(points := points_of(curve), scene.panel):
        return False
    if not (edges := edges_of(curve, scene.picture.pixels, scene.text_height)) or not edges.is_stepped:
        return False
    if markers.series.style.marker in TICKS:
        gaps = np.diff(markers.places[:, 0])
        return len(gaps) > 1 and bool(np.ptp(gaps) > view.unit)  # measured points come at even steps
    is_joining = Coverage(view, [markers, line]).joins([markers, line])[0, 1] > JOINING
    return not is_joining and is_staircase(points, TRACED_SQUARE, TRACED_STEPS)
