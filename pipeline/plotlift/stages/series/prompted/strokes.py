"""The markers, lines and layers that a drawing may stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.geometry import Colour
from plotlift.model.series import Series, Style
from plotlift.stages.series.prompted import channels
from plotlift.stages.series.prompted.ends import trimmed
from plotlift.stages.series.prompted.hues import ink_at, shows_hue
from plotlift.stages.series.prompted.lines import EVEN, is_level, telling_vertices, trace_lines
from plotlift.stages.series.prompted.markers import Markers
from plotlift.stages.series.prompted.markers.looks import size_of
from plotlift.stages.series.prompted.marks import LINE_SIGMA, POINT_SIGMA, colour_at, to_marks
from plotlift.stages.series.prompted.view import FAINT, Drawn, Floats, Map, View, dilated, sampled

MOST_CHAINED = 2000
CHAINED = 0.8  # of the markers that lie on several lines, and of the longest line's on each, if those are a family
SHAPE_KEPT = 0.3  # pixels by which a line may leave its vertices
SEEN = 0.5  # probability below which a mark is inferred
GAP = 4.0  # text heights of bare paper that part a line into segments
LEAST_SHOWN = 0.04  # share of a line
UNTRACED, BOLDER = 0.12, 3.0  # share of the plot's width where a line is too faint to trace; and what that is raised by
ON_LINE = 3.0  # pixels
COVERED, LEAST_COVERED = 1.15 * EVEN, 1.5  # the probability that a line has beneath another; and text heights of that


def marker_series(view: View, drawn: Drawn, markers: Markers, lines: list[Floats]) -> Iterator[Series]:
    """All the markers; and, where several lines join them, those of each line."""
    chains = []
    for line in lines:
        gaps = np.abs(markers.points[:MOST_CHAINED, None] - line).max(2)
        on_line = np.flatnonzero(gaps.min(1) < max(ON_LINE, size_of(drawn) / 2))
        chains += [on_line[np.argsort(gaps.argmin(1)[on_line])]] * (len(on_line) > 2)
    count = len(markers.points)
    if len(chains) == 1 and len(chains[0]) == count:
        yield markers_at(view, drawn, markers.only(chains[0]), is_joined=True)
    elif count:
        if (
            len(chains) < 2
            or sum(map(len, chains)) < CHAINED * count
            or min(map(len, chains)) < CHAINED * max(map(len, chains))
        ):
            yield markers_at(view, drawn, markers, sum(map(len, chains)) > count / 2 or _are_joined(drawn, markers))
        yield from (markers_at(view, drawn, markers.only(each), is_joined=True) for each in chains if len(chains) > 1)


def _are_joined(drawn: Drawn, markers: Markers) -> bool:
    chords = np.linspace(markers.points[:-1], markers.points[1:], 7)[1:-1]
    return bool(chords.size) and float(np.median(sampled(drawn.near_line, chords))) > EVEN


def line_series(view: View, drawn: Drawn, lines: list[Floats], drawings: Sequence[Drawn]) -> Iterator[Series]:
    """Each line as drawn; a faint one again, bolder; and the first, carried on beneath those that it runs into."""
    if drawn.kind == "area" and lines:
        yield _area(view, drawn, lines[0])
    yield from (_line(view, drawn, line, drawn.line) for line in lines)
    faint, traced = (drawn.line > FAINT).any(axis=0).sum(), sum(np.ptp(line[:, 0]) for line in lines)
    if (drawn.name or drawn.kind == "line") and faint - traced > UNTRACED * view.box.width:
        bolder = np.minimum(BOLDER * drawn.line, 1)
        yield from (_line(view, drawn, line, bolder) for line in trace_lines(bolder, is_covered=True))
    others = [other for other in drawings if other is not drawn]
    if lines and others and drawn.kind == "line" and (drawn.name or not is_level(lines[0])):
        cover = np.max([other.line for other in others], axis=0)
        if _runs_into(lines[0], drawn, cover, LEAST_COVERED * view.unit):
            odds = np.maximum(drawn.line, COVERED * np.minimum(cover / SEEN, 1) * (cover > FAINT) + 0.02 * cover)
            for line in trace_lines(odds, is_covered=True):
                yield _line(view, drawn, line, odds)


def _runs_into(line: Floats, drawn: Drawn, cover: Map, reach: float) -> bool:
    """Whether another line goes on from a place where this one ends or fades."""
    is_faint = sampled(drawn.near_line, line) < FAINT
    ends = [(line[0], -1), (line[-1], 1), *((place, 1) for place in line[:-1][is_faint[1:] & ~is_faint[:-1]])]
    near, columns = dilated(cover, 7), cover.max(0)
    return any(
        sampled(near, place) > SEEN and columns[np.clip(int(place[0] + way * reach), 0, len(columns) - 1)] > SEEN
        for place, way in ends
    )


def markers_at(view: View, drawn: Drawn, markers: Markers, is_joined: bool) -> Series:
    told, points, is_hidden = drawn.prompt.style, markers.points, markers.is_hidden
    size, shape = size_of(drawn), channels.SHAPES[told[channels.SHAPE][:-1].argmax()]
    rim = (np.exp(2j * np.pi * np.arange(8) / 8 + 0.3j) * [[0.33], [0.42], [0.52]]).view(float).reshape(-1, 2) * size
    is_hollow, shown = told[channels.HOLLOW] > 0, points[is_hidden == is_hidden.min()]
    colour = colour_at(view, shown[:, None] + (rim if is_hollow else rim / 4))
    style = _pen(view, drawn, colour) if is_joined else Style(colour)
    style = replace(style, marker=f"hollow {shape}" if is_hollow else shape, size=size / view.scale)
    return Series("points", to_marks(view, points, POINT_SIGMA, is_hidden), style, drawn.name)


def _line(view: View, drawn: Drawn, line: Floats, course: Map) -> Series:
    pen = _pen(view, drawn, (0, 0, 0))
    line = trimmed(view, line, course, pen.width * view.scale * (pen.dash == "solid"))
    odds = sampled(drawn.near_line, line)
    shown = line[odds >= np.median(odds[odds >= odds.max() / 2])]
    is_own = shows_hue(ink_at(view.pixels, line), drawn.prompt.hue)
    shown = line[is_own] if is_own.mean() > LEAST_SHOWN else shown  # others may cover most of it
    colour = colour_at(view, shown[:, None] + np.array([(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]))
    segments = np.ones(len(line), int)
    for first, last in np.flatnonzero(np.diff(np.r_[0, sampled(dilated(course), line) < FAINT / 2, 0])).reshape(-1, 2):
        if np.hypot(*(line[last - 1] - line[first])) > GAP * view.unit:
            segments[last:] += 1
            segments[first:last] = 0
    line, odds, segments = line[segments > 0], odds[segments > 0], segments[segments > 0]
    changes = np.flatnonzero(np.diff(segments) | np.diff(odds < SEEN))
    kept = np.unique(np.r_[0, len(line) - 1, changes, changes + 1, telling_vertices(line, SHAPE_KEPT)])
    marks = to_marks(view, line[kept], LINE_SIGMA, odds[kept] < SEEN, segments[kept])
    return Series("line", marks, replace(pen, colour=colour), drawn.name)


def _area(view: View, drawn: Drawn, top: Floats) -> Series:
    """Its base lies as far down as the fill holds more than it lacks. It has none on the frame."""
    depths = np.arange(0.5, view.box.height)
    odds = sampled(drawn.band, top[:, None] + depths[:, None] * (0, 1), 2)
    bases = top[:, 1] + np.pad((odds - SEEN).cumsum(1), ((0, 0), (1, 0))).argmax(1)
    kept = np.union1d(telling_vertices(top, SHAPE_KEPT), telling_vertices(np.c_[top[:, 0], bases], 1.0))
    levels = np.where(bases < view.box.bottom - ON_LINE, view.to_picture(bases[:, None])[:, 1], np.array(None))[kept]
    marks = (replace(m, base=base) for m, base in zip(to_marks(view, top[kept], POINT_SIGMA), levels, strict=True))
    return Series("area", tuple(marks), Style(colour_at(view, top[:, None] + (0, ON_LINE), 100)), drawn.name)


def _pen(view: View, drawn: Drawn, colour: Colour) -> Style:
    told = drawn.prompt.style
    dash = channels.DASHES[told[channels.DASH][:-1].argmax()]
    return Style(colour, dash=dash, width=float(np.exp(told[channels.WIDTH])) / view.scale)
