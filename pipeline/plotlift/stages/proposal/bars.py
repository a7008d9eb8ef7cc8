"""Stated bars: ours where we have one there, or else the edge at which the fill ends."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from plotlift.model.axes import Panel
from plotlift.model.geometry import Colour
from plotlift.model.picture import Pixels
from plotlift.model.series import Mark, Series, Style
from plotlift.stages.proposal.ink import LEAST_REACH, AreaInk, Measured
from plotlift.stages.proposal.lines import HIDDEN_SIGMA, SIGMA
from plotlift.stages.proposal.panels import Claim
from plotlift.stages.proposal.scales import Floats
from plotlift.stages.values.categories import nearest_ticks

STEP = 15.0  # levels between the two sides of an edge
EDGE_DEPTHS = 0.25, 0.6  # text heights on each side of an edge; on a long bar, enough to outweigh a grid line
BAR_REACH = 0.02  # of the value axis: the reach by which a bar's move is judged
SAME_FILL = 90.0  # levels between a stated colour and the fill that is meant
SAME_STACK = 0.5  # bar widths
PLAIN_WIDTH = 1.0  # text heights


def snap_bars(inks: AreaInk, pixels: Pixels, claims: dict[int, Claim], own: Sequence[Series]) -> dict[int, Measured]:
    ours = [(mark, series) for series in own if series.kind == "bars" for mark in series.marks]
    measured = {index: _series(inks, pixels, claim, ours) for index, claim in claims.items()}
    stacked = [index for index, claim in claims.items() if claim.is_stacked]
    piles = [measured[index].series for index in stacked]
    for place, index in enumerate(stacked):
        measured[index] = replace(measured[index], series=_stacked(piles, place, claims[index].baseline))
    return measured


def with_bars_joined(series: list[Series], panel: Panel) -> tuple[Series, ...]:
    """Nameless bars that differ only in colour, with a category each, are one series."""
    is_plain = all(each.kind == "bars" and not each.name and len(each.marks) == 1 for each in series)
    if len(series) < 2 or not is_plain or any(each.marks[0].base is not None for each in series):
        return tuple(series)
    places = [_upright(each.marks[0], each.sideways)[0] for each in series]
    if len(set(nearest_ticks(places, panel.up if series[0].sideways else panel.across))) < len(series):
        return tuple(series)
    marks = sorted((each.marks[0] for each in series), key=lambda mark: _upright(mark, series[0].sideways))
    return (replace(series[0], marks=tuple(marks), doubts=tuple(doubt for each in series for doubt in each.doubts)),)


def _upright(mark: Mark, sideways: bool) -> tuple[float, float]:
    """Its place along the categories, and its end."""
    return (mark.y, mark.x) if sideways else (mark.x, mark.y)


def _series(inks: AreaInk, pixels: Pixels, claim: Claim, ours: list[tuple[Mark, Series]]) -> Measured:
    """Takes from `ours` the bars that it uses."""
    view = pixels.transpose(1, 0, 2) if claim.sideways else pixels
    span = inks.area.width if claim.sideways else inks.area.height
    marks, widths, moves, bare = [], [], [0.0], 0
    for place, end in (claim.points[:, ::-1] if claim.sideways else claim.points).tolist():
        if known := _known(inks, claim, place, end, ours):
            ours.remove(known)
            marks.append(replace(known[0], base=None))
            widths.append(known[1].style.size)
        elif found := _edge(view, inks, claim, place, end):
            moves.append(abs(found[1] - end) / max(BAR_REACH * span, LEAST_REACH))
            place, end, width = found
            marks.append(Mark(end, place, SIGMA) if claim.sideways else Mark(place, end, SIGMA))
            widths.append(width)
        elif abs(end - claim.baseline) < inks.reach / 2:  # too short to show
            x, y = (end, place) if claim.sideways else (place, end)
            marks.append(Mark(x, y, HIDDEN_SIGMA, "hidden"))
        else:
            bare += 1
    style = Style(claim.colour, size=float(np.median(widths or [PLAIN_WIDTH * inks.unit])))
    series = Series("bars", tuple(marks), style, sideways=claim.sideways)
    return Measured(series, len(widths) / len(claim.points), bare / len(claim.points), max(moves))


def _known(
    inks: AreaInk, claim: Claim, place: float, end: float, ours: list[tuple[Mark, Series]]
) -> tuple[Mark, Series] | None:
    def cost(bar: tuple[Mark, Series]) -> float:
        (at, tip), style = _upright(bar[0], claim.sideways), bar[1].style
        return max(abs(at - place) / max(0.6 * style.size, 1), abs(tip - end) / inks.reach)

    near = [bar for bar in ours if bar[1].sideways == claim.sideways and cost(bar) < 1]
    near = [bar for bar in near if not claim.is_stacked or _gap(bar[1].style.colour, claim.colour) < SAME_FILL]
    return min(near, key=lambda bar: cost(bar) + _gap(bar[1].style.colour, claim.colour) / SAME_FILL, default=None)


def _gap(one: Colour | Floats, other: Colour | Floats) -> float:
    return float(np.linalg.norm(np.subtract(one, other)))


def _edge(view: Pixels, inks: AreaInk, claim: Claim, place: float, end: float) -> tuple[float, float, float] | None:
    """The middle, end and width of the bar that ends near here, in a view where it stands upright."""
    is_long = not claim.is_stacked and abs(end - claim.baseline) > inks.unit
    half, depth = max(round(inks.unit / 3), 1), max(round(inks.unit * EDGE_DEPTHS[is_long]), 2)
    outward = 1 if end > claim.baseline else -1
    rows = np.arange(-round(inks.reach) - depth, round(inks.reach) + depth) * outward + round(end) - (outward < 0)
    rows = np.clip(rows, 0, len(view) - 1)
    columns = np.clip(np.arange(-half, half + 1) + int(place), 0, view.shape[1] - 1)
    profile = np.median(view[rows[:, None], columns], axis=1)  # an error bar is too thin to count
    sides = np.median(np.lib.stride_tricks.sliding_window_view(profile, depth + 1, axis=0), axis=-1)
    inside, outside = sides[: -depth - 1], sides[depth + 1 :]
    steps = np.linalg.norm(inside - outside, axis=1)
    if claim.is_stacked:  # only its colour tells its end from those of the other segments
        gaps = np.linalg.norm(inside - claim.colour, axis=1)
        steps *= gaps < np.minimum(np.linalg.norm(outside - claim.colour, axis=1), SAME_FILL)
    fits = np.flatnonzero(steps > max(STEP, 0.7 * steps.max()))
    if not len(fits):
        return None
    edge = round(np.median(fits)) + depth + 1
    row = uniform_filter1d(np.median(view[rows[edge - depth - 1 : edge]], axis=0), 3, axis=0)
    is_fill = np.linalg.norm(row - inside[edge - depth - 1], axis=1) < steps.max() / 2
    is_fill[columns] = True
    gaps = np.flatnonzero(~np.pad(is_fill, 1)) - 1
    left, right = gaps[gaps < columns[0]].max() + 1, gaps[gaps > columns[-1]].min()
    middle = (left + right) / 2
    is_alone = abs(middle - place) < (right - left) / 4  # else it touches a neighbour of its own colour
    return float(middle if is_alone else place), float(rows[edge] + (outward < 0)), float(right - left)


def _stacked(piles: list[Series], place: int, baseline: float) -> Series:
    """Each segment starts where the next shorter one in its stack ends."""
    series = piles[place]
    ends = [(*_upright(mark, series.sideways), rank) for rank, pile in enumerate(piles) for mark in pile.marks]
    places, tips, ranks = np.reshape(ends, (-1, 3)).T

    def based(mark: Mark) -> Mark:
        at, tip = _upright(mark, series.sideways)
        heights, height = (tips - baseline) * np.sign(tip - baseline), abs(tip - baseline)
        is_lower = (heights < height) | ((heights == height) & (ranks < place))
        beneath = (np.abs(places - at) < SAME_STACK * series.style.size) & (heights > 0) & is_lower
        return replace(mark, base=float(tips[beneath][heights[beneath].argmax()])) if beneath.any() else mark

    return replace(series, marks=tuple(map(based, series.marks)))
