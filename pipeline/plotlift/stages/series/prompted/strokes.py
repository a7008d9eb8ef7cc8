"""The markers, lines and layers that a drawing may stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.geometry import Colour
from plotlift.model.series import Series, Spread, Style
from plotlift.stages.series.prompted import channels
from plotlift.stages.series.prompted.bands import band_edges
from plotlift.stages.series.prompted.lines import telling_vertices, trace_lines
from plotlift.stages.series.prompted.marks import LINE_SIGMA, POINT_SIGMA, colour_at, to_marks
from plotlift.stages.series.prompted.view import FAINT, Drawn, Floats, View, sampled

MOST_POINTS, MOST_CHAINED = 20_000, 2000
POINT_SHARE = 0.36  # of the probability of a series' strong points, that any of its points has
SHAPE_KEPT = 0.3  # pixels by which a line may leave its vertices
SEEN = 0.5  # probability below which a mark is inferred
GAP = 4.0  # text heights of bare paper that part a line into segments
ON_LINE = 3.0  # pixels


def strokes_in(view: View, drawn: Drawn, rivals: Sequence[Drawn]) -> Iterator[Series]:
    points = _own_points(drawn, rivals)
    lines = trace_lines(drawn.line)
    if drawn.kind == "area" and lines:
        yield _area(view, drawn, lines[0])
    if 0 < len(points) <= MOST_POINTS:
        yield from (markers_at(view, drawn, part, is_joined) for part, is_joined in _chains(points, lines))
    yield from (_line(view, drawn, line) for line in lines)


def _own_points(drawn: Drawn, rivals: Sequence[Drawn]) -> Floats:
    """The strong peaks. One that a rival has more surely is the rival's, unless this series' line runs through it."""
    points, strength = drawn.peaks
    if not len(points):
        return points
    claimed = np.reshape([sampled(rival.near_point, points) for rival in rivals], (-1, len(points))).max(0, initial=0)
    is_own = (sampled(drawn.near_point, points) >= claimed) | (sampled(drawn.near_line, points) > SEEN)
    return points[is_own & (strength > POINT_SHARE * np.average(strength, weights=strength**2))]


def _chains(points: Floats, lines: list[Floats]) -> list[tuple[Floats, bool]]:
    """All the markers; and, where several lines join them, those of each line."""
    chains = []
    for line in lines:
        gaps = np.abs(points[:MOST_CHAINED, None] - line).max(2)
        on_line = np.flatnonzero(gaps.min(1) < ON_LINE)
        chains += [points[on_line[np.argsort(gaps.argmin(1)[on_line])]]] * (len(on_line) > 2)
    if len(chains) == 1 and len(chains[0]) == len(points):
        return [(chains[0], True)]
    return [(points, sum(map(len, chains)) > len(points) / 2)] + [(chain, True) for chain in chains] * (len(chains) > 1)


def markers_at(view: View, drawn: Drawn, points: Floats, is_joined: bool) -> Series:
    told = drawn.prompt.style
    size, shape = float(np.exp(told[channels.SIZE])), channels.SHAPES[told[channels.SHAPE][:-1].argmax()]
    rim = np.exp(2j * np.pi * np.arange(8) / 8).view(float).reshape(-1, 2) * 0.4 * size
    is_hollow = told[channels.HOLLOW] > 0
    colour = colour_at(view, points[:, None] + (rim if is_hollow else rim / 4))
    style = _pen(view, drawn, colour) if is_joined else Style(colour)
    style = replace(style, marker=f"hollow {shape}" if is_hollow else shape, size=size / view.scale)
    ends = band_edges(view, drawn, points) if is_joined else None
    spread: Spread = "" if ends is None or np.isnan(ends).all() else "band"
    is_hidden = sampled(drawn.near_point, points) < SEEN / 2
    return Series("points", to_marks(view, points, POINT_SIGMA, ends, is_hidden), style, drawn.name, spread)


def _line(view: View, drawn: Drawn, line: Floats) -> Series:
    odds = sampled(drawn.near_line, line)
    colour = colour_at(
        view, line[odds >= np.median(odds)][:, None] + np.array([(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)])
    )
    segments = np.ones(len(line), int)
    for first, last in np.flatnonzero(np.diff(np.r_[0, odds < FAINT / 2, 0])).reshape(-1, 2):
        if np.hypot(*(line[last - 1] - line[first])) > GAP * view.unit:
            segments[last:] += 1
            segments[first:last] = 0
    line, odds, segments = line[segments > 0], odds[segments > 0], segments[segments > 0]
    ends = band_edges(view, drawn, line)
    spread: Spread = "" if np.isnan(ends).all() else "band"
    is_kept = np.zeros(len(line), bool)
    changes = np.flatnonzero(np.diff(segments) | np.diff(odds < SEEN) | np.diff(np.isnan(ends), axis=0).any(1))
    is_kept[np.r_[0, -1, changes, changes + 1]] = True
    is_kept[telling_vertices(line, SHAPE_KEPT)] = True
    if spread == "band":
        for edge in np.nan_to_num(ends).T:
            is_kept[telling_vertices(np.c_[line[:, 0], edge], 2 * SHAPE_KEPT)] = True
    marks = to_marks(view, line[is_kept], LINE_SIGMA, ends[is_kept], odds[is_kept] < SEEN, segments[is_kept])
    return Series("line", marks, _pen(view, drawn, colour), drawn.name, spread)


def _area(view: View, drawn: Drawn, top: Floats) -> Series:
    bases = band_edges(view, drawn, top)[:, 1]  # NaN on the frame
    kept = np.union1d(
        telling_vertices(top, SHAPE_KEPT), telling_vertices(np.c_[top[:, 0], np.nan_to_num(bases)], 2 * SHAPE_KEPT)
    )
    plain = to_marks(view, top[kept], POINT_SIGMA)
    levels = view.to_picture(np.c_[top[:, 0], bases])[kept, 1].tolist()
    marks = tuple(replace(m, base=None if np.isnan(base) else base) for m, base in zip(plain, levels, strict=True))
    return Series("area", marks, Style(colour_at(view, top[:, None] + (0, ON_LINE), 100)), drawn.name)


def _pen(view: View, drawn: Drawn, colour: Colour) -> Style:
    told = drawn.prompt.style
    dash = channels.DASHES[told[channels.DASH][:-1].argmax()]
    return Style(colour, dash=dash, width=float(np.exp(told[channels.WIDTH])) / view.scale)
