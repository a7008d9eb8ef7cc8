"""Traces merged or dropped, where the paths have more of them than a reader sees."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.stages.series.survival import is_staircase
from plotlift.stages.series.vector.linking import ON_LINE, ROUNDED
from plotlift.stages.series.vector.parts import SAME_COLOUR, SAME_HUE, TOUCH
from plotlift.stages.series.vector.strokes import evenly
from plotlift.stages.series.vector.traces import Trace, merged

ON_MARKER = 0.25  # of a marker's size: how far off its centre a copy or a halo may be
AT_MARKER = 0.75  # the same: where a line that stops for it ends
MAX_HIGHLIGHTS = 2  # marks of another style that are drawn over points of a series to pick them out
MIN_SINGLES = 3  # lone markers of one name that differ only in shape
SPANNED = 0.7  # share of a line's width
MAX_VERTICES = 2.5  # of a line, for each of its markers; a fit has more
MAX_COMPARED = 300  # traces; each pair is looked at


def tidied(series: list[Trace]) -> list[Trace]:
    """In legend order, and else in drawing order."""
    series = _lines_joined(_without_copies(series)) if len(series) <= MAX_COMPARED else series
    return sorted(
        _namesakes_merged(_strays_merged(series)), key=lambda trace: (trace.rank, trace.shares_entry, trace.order)
    )


def _without_copies(series: list[Trace]) -> list[Trace]:
    """A series is often drawn twice: for its error bars, its glow, or to pick out a point."""
    kept: list[Trace] = []
    for trace in sorted(series, key=lambda t: (not t.name or t.shares_entry, -len(t.points), -t.order)):
        original = next((other for other in kept if _is_copy(trace, other)), None)
        if original is None:
            kept.append(trace)
        else:
            _take_spread(original, trace)
    return kept


def _is_copy(trace: Trace, other: Trace) -> bool:
    if trace.name not in ("", other.name) or trace.kind != other.kind and {trace.kind, other.kind} & {"bars", "boxes"}:
        return False
    # One marker with only the colour of the line that it lies on. On a survival curve, that is a censor mark.
    is_cursor = trace.shares_entry and len(trace.points) == 1 and not (other.role or is_staircase(other.points))
    if len(trace.points) > len(other.points) or other.kind == "line" != trace.kind and not is_cursor:
        return False
    same_ink = min(a.distance(b) for a in trace.look.paints for b in other.look.paints) < SAME_COLOUR
    picks_out = trace.kind == "points" and not trace.spread and len(trace.points) <= MAX_HIGHLIGHTS < len(other.points)
    is_layer = trace.kind == "points" and len(trace.points) > MAX_HIGHLIGHTS and not (trace.look.pen or other.look.pen)
    if not (
        same_ink or picks_out or is_layer and 2 * len(trace.points) > len(other.points) or trace.look.paint.is_white
    ):
        return False
    marker = trace.look.marker
    slack = TOUCH + ON_MARKER * (min(marker.box.width, marker.box.height) if marker else 0)
    if np.abs(other.points - trace.points[0]).max(axis=1).min() > slack:
        return False
    return bool(KDTree(other.points).query(trace.points)[0].max() <= slack)


def _lines_joined(series: list[Trace]) -> list[Trace]:
    """A line that only leads from marker to marker is no series. Loose markers take its pen, name and spread."""
    marked = [trace for trace in series if trace.markers]
    if not marked:
        return series
    owners = np.repeat(np.arange(len(marked)), [len(trace.points) for trace in marked])
    reach = np.array([TOUCH + AT_MARKER * marker.size for trace in marked for marker in trace.markers])
    tree, joined = KDTree(np.vstack([trace.points for trace in marked])), set()
    for line in (trace for trace in series if trace.kind == "line" and trace.look.pen):
        own = next((trace for trace in marked if not trace.look.pen and _runs_through(line, trace)), None)
        if own:
            own.look, own.shares_entry = replace(own.look, pen=line.look.pen), own.shares_entry and line.shares_entry
            own.name, own.rank = own.name or line.name, min(own.rank, line.rank)
            _take_spread(own, line)
            joined.add(line)
        elif not line.spread:
            gaps, nearest = tree.query(line.points)
            is_exact = len(gaps) == 2 or np.median(gaps) < TOUCH  # a fit comes near its points too
            if (
                is_exact
                and (gaps < reach[nearest]).all()
                and all(_is_link(line, marked[i]) for i in set(owners[nearest]))
            ):
                joined.add(line)
    return [trace for trace in series if trace not in joined]


def _runs_through(line: Trace, trace: Trace) -> bool:
    """However coarsely. The marks on a survival curve are not its points."""
    marker, count = trace.look.marker, len(trace.points)
    is_smooth = len(line.points) > MAX_VERTICES * count
    if not marker or count < MIN_SINGLES or is_smooth and line.name not in ("", trace.name):
        return False
    if not _may_join(line, trace) and (line.name != trace.name or not is_smooth):
        return False
    if np.ptp(trace.points[:, 0]) <= SPANNED * np.ptp(line.points[:, 0]) or is_staircase(line.points):
        return False
    slack = ON_LINE + ROUNDED * marker.size * bool(line.name) if is_smooth else ON_MARKER * marker.size
    return bool(KDTree(evenly(line.points, 1.0)).query(trace.points)[0].max() < slack)


def _may_join(line: Trace, markers: Trace) -> bool:
    if line.name and markers.name and not line.shares_entry:
        return line.name == markers.name and markers.shares_entry
    paint = line.look.paint
    return not line.name and paint.is_grey or paint.hue_distance(markers.look.paint) < SAME_HUE


def _is_link(line: Trace, markers: Trace) -> bool:
    return line.name == markers.name if line.name else _may_join(line, markers)


def _take_spread(trace: Trace, other: Trace) -> None:
    if other.spread:
        gaps, nearest = KDTree(other.points).query(trace.points)
        size = trace.look.marker.size if trace.look.marker else 0
        lacking = np.isnan(trace.ends) & (gaps < TOUCH + AT_MARKER * size)[:, None]
        trace.ends, trace.spread = np.where(lacking, other.ends[nearest], trace.ends), trace.spread or other.spread


def _strays_merged(series: list[Trace]) -> list[Trace]:
    """A marker or two that differ from a series only in their outline or their size are its own."""
    loose = [trace for trace in series if trace.markers and not trace.look.pen]
    hosts = [trace for trace in loose if len(trace.points) > MIN_SINGLES]
    strays: dict[Trace, list[Trace]] = defaultdict(list)
    for trace in (trace for trace in loose if len(trace.points) <= MAX_HIGHLIGHTS):
        if host := next((host for host in hosts if _is_kin(trace, host)), None):
            strays[host].append(trace)
    gone = {trace for group in strays.values() for trace in group}
    return [merged([each, *strays[each]]) if each in strays else each for each in series if each not in gone]


def _is_kin(trace: Trace, host: Trace) -> bool:
    one, other = trace.markers[0], host.markers[0]
    same_look = (one.shape, one.is_hollow) == (other.shape, other.is_hollow) and one.paint.distance(
        other.paint
    ) < SAME_COLOUR
    return same_look and trace.name in ("", host.name) and trace.spread in ("", host.spread)


def _namesakes_merged(series: list[Trace]) -> list[Trace]:
    """Loose markers of one entry are one series, unless their shapes tell them apart, or only some have error bars."""
    groups: dict[tuple[float, str], list[Trace]] = defaultdict(list)
    for trace in series:
        if trace.rank < np.inf and trace.look.marker and not (trace.look.pen or trace.role):
            groups[trace.rank, trace.spread].append(trace)
    alike = [group for group in groups.values() if len(group) > 1 and _are_alike(group)]
    gone = {trace for group in alike for trace in group}
    return [*(trace for trace in series if trace not in gone), *map(merged, alike)]


def _are_alike(group: list[Trace]) -> bool:
    markers = [trace.look.marker for trace in group if trace.look.marker]
    shapes = {(marker.shape, marker.is_hollow) for marker in markers if marker.shape}
    return len(shapes) < 2 or len(group) == sum(len(trace.points) for trace in group) >= MIN_SINGLES
