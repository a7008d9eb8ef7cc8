"""Tidies the drafts that have no name: pieces rejoin their line, and fragments of other ink are dropped."""

from dataclasses import replace

import numpy as np

from plotlift.arrays.ranks import median
from plotlift.model.legend import Entry
from plotlift.stages.series.pixels.draft import Draft
from plotlift.stages.series.pixels.ink import Floats
from plotlift.stages.series.pixels.looks import is_grey, stroke_colour
from plotlift.stages.series.pixels.paths import Trail, joined
from plotlift.stages.series.pixels.places import Places
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.rules import is_straight
from plotlift.stages.series.pixels.traits import colour_cost, line_cost, line_width, marker_size

SAME_LINE = 2.2  # line cost between two pieces of one line
OWN_COLOUR = 0.8  # colour cost
SHARED_SPAN = 0.25  # of a piece's width that may lie beside the line that it continues
TOUCHING = 1.5  # text heights between ends that meet
LOOP_ENDS = 2.0  # text heights between the ends of a loop's two sides, which share their last stretch
LEAST_LENGTH = 0.2  # of the longest series' length; twice that beside a legend
APART_SHARE = 0.25  # of a nameless line beside a legend
JAGGED = 1.8  # a line's length over its extent
RAW_DEPTH = 0.6  # of a smoothed line's depth of colour, at most, in its raw trace


def rejoined(plot: PlotInk, drafts: list[Draft]) -> list[Draft]:
    kept = [draft for draft in drafts if draft.look.entries or draft.marker is not None]
    for piece in sorted((draft for draft in drafts if draft not in kept), key=lambda draft: -draft.trail.length):
        hosts = [(host, whole) for host in kept if (whole := _continued(plot, host, piece, len(drafts) == 2))]
        if hosts:
            host, whole = min(hosts, key=lambda pair: pair[1].length - pair[0].trail.length)
            kept[kept.index(host)] = replace(host, trail=whole)
        else:
            kept.append(piece)
    return kept


def without_fragments(plot: PlotInk, drafts: list[Draft], own: list[Entry]) -> list[Draft]:
    """`own` are the entries of this panel's own legends. A shared legend's series need not be in every panel."""
    kept = list(drafts)
    for draft in drafts[::-1]:
        is_owed = len(draft.look.entries) == 1 and draft.look.entries[0] in own
        if not is_owed and (_is_unseen(draft, kept) if draft.look.entries else _is_fragment(plot, draft, kept)):
            kept.remove(draft)
    return kept


def _is_unseen(draft: Draft, drafts: list[Draft]) -> bool:
    """Mostly hidden, or on top of another series and not of its own promised colour."""
    if not draft.look.entries[0].sample:
        return False
    off_colour = colour_cost(draft.colour, draft.look.colour if draft.marker is not None else stroke_colour(draft.look))
    if draft.trail.hidden.mean() > 0.7:
        return bool(off_colour > OWN_COLOUR or (~draft.trail.hidden).sum() < 2)
    others = [other for other in drafts if other is not draft]
    is_short = draft.marker is None and draft.trail.length < LEAST_LENGTH * max(f.trail.length for f in drafts)
    if draft.marker is not None and draft.trail.hidden.mean() < 0.5:
        return bool(draft.look.marker is not None and off_colour > SAME_LINE and len(draft.trail.points) < 4)
    return bool(off_colour > OWN_COLOUR and (is_short or any(_is_shadow(draft, other) for other in others)))


def _continued(plot: PlotInk, host: Draft, piece: Draft, alone: bool) -> Trail | None:
    """The host's line with the piece, if the piece lies before it, after it, or bends back from one of its ends."""
    if host.marker is not None or host.line is None or piece.line is None:
        return None
    (left, right), (start, stop) = host.trail.span, piece.trail.span
    ends = (
        (host.trail.points[-1], piece.trail.points[0])
        if start > left
        else (piece.trail.points[-1], host.trail.points[0])
    )
    meets = np.hypot(*(ends[1] - ends[0])) < TOUCHING * plot.unit / 2
    is_ribbon = host.look.entries and colour_cost(host.colour, piece.colour) < OWN_COLOUR and meets
    if not is_ribbon and line_cost(host.line, piece.line) > SAME_LINE * (1 + meets):
        return None
    if min(right, stop) - max(left, start) < SHARED_SPAN * (stop - start):
        x = piece.trail.points[:, 0]
        if not (beyond := x > right if start > left else x < left).any():
            return None
        first, second = (
            (host.trail, piece.trail.only(beyond)) if start > left else (piece.trail.only(beyond), host.trail)
        )
        gap = np.hypot(*(second.points[0] - first.points[-1]))
        if gap > TOUCHING * plot.unit + piece.trail.length:
            return None
        apart = gap > 3 * TOUCHING * plot.unit
        return joined([first, replace(second, segment=second.segment + first.segment[-1] - 1 + apart)])
    backward = replace(
        piece.trail.only(np.arange(len(piece.trail.points))[::-1]), segment=np.ones_like(piece.trail.segment)
    )
    # Two curves may share both ends too, so a pointed loop needs the legend's word, or to be all there is.
    is_one = (alone or bool(host.look.entries)) and line_cost(host.line, piece.line) < SAME_LINE / 2
    is_loop = is_one and _encloses(plot, host.trail, piece.trail)
    for first, second in ((host.trail, backward), (backward, host.trail)):
        if is_loop or _turns_smoothly(plot, first, second):
            return joined([first, replace(second, segment=second.segment + first.segment[-1] - 1)])
    return None


def _encloses(plot: PlotInk, first: Trail, second: Trail) -> bool:
    """Two bent lines that meet at both ends. A straight one is rather the diagonal beside a curve."""
    apart = np.hypot(*(first.points[[0, -1]] - second.points[[0, -1]]).T)
    is_bent = not any(is_straight(trail.dense) for trail in (first, second))
    return bool(is_bent and (apart < LOOP_ENDS * plot.unit).all())


def _turns_smoothly(plot: PlotInk, first: Trail, second: Trail) -> bool:
    """Two curves that fan out from one point meet too, but at a sharp angle."""
    if np.hypot(*(first.points[-1] - second.points[0])) > 3 * TOUCHING * plot.unit:
        return False
    before, after = (_heading(points, 4 * TOUCHING * plot.unit) for points in (first.points[::-1], second.points))
    return bool(before @ after < -0.4)


def _heading(points: Floats, reach: float) -> Floats:
    distances = np.hypot(*(points - points[0]).T)
    index = int(np.argmax(distances >= min(reach, distances.max())))
    return np.asarray((points[index] - points[0]) / max(float(distances[index]), 1e-6))


def _is_fragment(plot: PlotInk, draft: Draft, drafts: list[Draft]) -> bool:
    others = [other for other in drafts if other is not draft]
    if not others:
        return False
    if draft.marker is not None:
        return _is_line_corners(draft, others)
    least = LEAST_LENGTH * (2 if any(other.look.entries for other in others) else 1)
    longest = max(other.trail.extent for other in drafts)
    seen = draft.trail.extent * (1 - draft.trail.hidden.mean())
    if any(other.look.entries for other in others) and _apart(draft, others) < APART_SHARE:
        return True
    return bool(seen < least * longest) or any(
        _is_raw_trace(plot, draft, other) or _is_shadow(draft, other) for other in others
    )


def _apart(draft: Draft, others: list[Draft]) -> float:
    """The share of a line that lies clear of every named series."""
    places = draft.trail.dense
    is_apart = np.ones(len(places), bool)
    for other in (other for other in others if other.look.entries):
        joining = None if other.marker is None else other.look.line
        if joining is not None and draft.line is not None and line_cost(draft.line, joining) < SAME_LINE:
            return 0.0  # a stretch of that series' line, where its markers were not seen
        if other.line is not None:
            is_apart &= ~other.trail.passes(places, 1.5 + line_width(other.line))
        if other.marker is not None:
            is_apart &= ~Places(other.trail.points).are_near(places, 0.7 * marker_size(other.marker))
    return float(is_apart.mean())


def _is_shadow(draft: Draft, other: Draft) -> bool:
    """A second tracing of a thick line, or of its rim."""
    if other.line is None or (not other.look.entries and other.trail.width < draft.trail.width):
        return False
    x, y = draft.trail.points.T
    reach = 1.5 + 0.5 * (line_width(other.line) if other.marker is None else marker_size(other.marker))
    is_near = np.abs(y - other.trail.y_at(x)) < reach
    if other.marker is None:
        is_jagged = other.trail.length > JAGGED * other.trail.extent
        if is_jagged and not is_grey(other.colour) and colour_cost(draft.colour, other.colour) < OWN_COLOUR:
            reach *= 5  # such a line can be traced in more than one way through the same ink
        is_near |= other.trail.passes(draft.trail.points, reach)
    return bool(is_near.mean() > (0.8 if colour_cost(draft.colour, other.colour) < SAME_LINE else 0.95))


def _is_line_corners(draft: Draft, others: list[Draft]) -> bool:
    """A few blobs that lie on other series, where strokes cross or markers overlap."""
    assert draft.marker is not None
    larger = [other.trail.points for other in others if len(other.trail.points) > 2 * len(draft.trail.points)]
    if not larger or (draft.line is not None and draft.trail.width > 0.6 * np.ptp(np.vstack(larger)[:, 0])):
        return False
    return bool(Places(np.vstack(larger)).are_near(draft.trail.points, marker_size(draft.marker)).mean() > 0.7)


def _is_raw_trace(plot: PlotInk, draft: Draft, smooth: Draft) -> bool:
    """A pale tint of another line that winds about it."""
    depth, full = 1 - draft.colour, 1 - smooth.colour
    share = float(depth @ full) / max(float(full @ full), 1e-6)
    if share > RAW_DEPTH or colour_cost(draft.colour, 1 - share * full) > 0.6:
        return False
    x, y = draft.trail.points.T
    return bool(median(np.abs(y - smooth.trail.y_at(x))) < 1.5 * plot.unit)
