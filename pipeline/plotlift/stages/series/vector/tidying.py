"""Traces merged or dropped, where the paths have more of them than a reader sees."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.stages.series.vector.parts import SAME_COLOUR, SAME_HUE, TOUCH
from plotlift.stages.series.vector.strokes import evenly
from plotlift.stages.series.vector.traces import Trace, merged

ON_MARKER = 0.25  # of a marker's size: how far off its centre a copy or a halo may be
MAX_HIGHLIGHTS = 2  # marks of another style that are drawn over points of a series to pick them out
MIN_SINGLES = 3  # lone markers of one name that differ only in shape
SPANNED = 0.7  # share of a line's width
MAX_COMPARED = 300  # traces; each pair is looked at


def tidied(series: list[Trace]) -> list[Trace]:
    """In legend order, and else in drawing order."""
    series = _lines_joined(_without_copies(series)) if len(series) <= MAX_COMPARED else series
    return sorted(_singles_merged(_without_stars(series)), key=lambda trace: (trace.rank, trace.is_lodger, trace.order))


def _without_copies(series: list[Trace]) -> list[Trace]:
    """A series is often drawn twice: for its error bars, its glow, or to pick out a point."""
    kept: list[Trace] = []
    for trace in sorted(series, key=lambda t: (not t.name or t.is_lodger, -len(t.points), -t.order)):
        original = next((other for other in kept if _is_copy(trace, other)), None)
        if original is None:
            kept.append(trace)
        elif trace.spread and not original.spread and trace.points.shape == original.points.shape:
            nearest = KDTree(trace.points).query(original.points)[1]
            original.ends, original.spread = trace.ends[nearest], trace.spread
    return kept


def _is_copy(trace: Trace, other: Trace) -> bool:
    if trace.name not in ("", other.name) or trace.kind != other.kind and {trace.kind, other.kind} & {"bars", "boxes"}:
        return False
    if (
        len(trace.points) > len(other.points)
        or other.kind == "line" != trace.kind
        and len(trace.points) < len(other.points)
    ):
        return False
    same_ink = min(a.distance(b) for a in trace.look.paints for b in other.look.paints) < SAME_COLOUR
    picks_out = trace.kind == "points" and not trace.spread and len(trace.points) <= MAX_HIGHLIGHTS < len(other.points)
    if not (same_ink or picks_out or trace.look.paint.is_white):
        return False
    marker = trace.look.marker
    slack = TOUCH + ON_MARKER * (min(marker.box.width, marker.box.height) if marker else 0)
    if np.abs(other.points - trace.points[0]).max(axis=1).min() > slack:
        return False
    return bool(KDTree(other.points).query(trace.points)[0].max() <= slack)


def _lines_joined(series: list[Trace]) -> list[Trace]:
    """A line is that of the loose markers with its name and colour, if it runs through them all, however coarsely."""
    lines = [trace for trace in series if trace.kind == "line" and not trace.spread]
    for trace in series:
        marker = trace.look.marker
        if not marker or trace.look.pen or len(trace.points) < MIN_SINGLES:
            continue
        for line in (line for line in lines if line.name == trace.name and _may_join(line, trace)):
            gaps = KDTree(evenly(line.points, 1.0)).query(trace.points)[0]
            if gaps.max() < ON_MARKER * marker.size and np.ptp(trace.points[:, 0]) > SPANNED * np.ptp(
                line.points[:, 0]
            ):
                trace.look, trace.is_lodger = replace(trace.look, pen=line.look.pen), False
                lines.remove(line)
                series = [each for each in series if each is not line]
                break
    return series


def _without_stars(series: list[Trace]) -> list[Trace]:
    """Over bars, black stars with no name mark significance."""
    if not any(trace.kind == "bars" for trace in series):
        return series
    loose = (trace for trace in series if not (trace.name or trace.look.pen or trace.spread))
    stars = [
        t for t in loose if t.look.marker and t.look.marker.shape in ("", "star", "asterisk") and t.look.paint.is_grey
    ]
    return [trace for trace in series if trace not in stars]


def _may_join(line: Trace, markers: Trace) -> bool:
    if line.name:
        return line.is_lodger or markers.is_lodger
    is_coarse = len(line.points) <= 3 * len(markers.points)  # a fit has many more vertices
    return is_coarse and line.look.paint.hue_distance(markers.look.paint) < SAME_HUE


def _singles_merged(series: list[Trace]) -> list[Trace]:
    """Lone markers that have only a colour's name are that colour's points."""
    groups: dict[str, list[Trace]] = {}
    for trace in series:
        if trace.kind == "points" and len(trace.points) == 1 and trace.name:
            groups.setdefault(trace.name, []).append(trace)
    many = [group for group in groups.values() if len(group) >= MIN_SINGLES]
    gone = {trace for group in many for trace in group}
    return [*(trace for trace in series if trace not in gone), *map(merged, many)]
