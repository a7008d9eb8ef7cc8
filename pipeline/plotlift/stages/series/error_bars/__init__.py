"""Error bars from pixels: a small network finds their ends, on markers, bars and bare lines alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from plotlift.model.series import Mark, Plot, Series
from plotlift.networks import open_network
from plotlift.stages.series.categories import are_observations
from plotlift.stages.series.error_bars.stations import find_stations, through
from plotlift.stages.series.error_bars.strips import PAST, WAYS, Ground, Holder, cut_strips, rows_needed
from plotlift.stages.series.prompted.view import Floats, View

MOST_MARKS = 400  # a series with more is too dense for its error bars to be told apart
PROBED, AT_ONCE = 6, 96  # marks: of each series at a first look, and of all at one run
SURE, LIKELY, WORTH_A_LOOK = 0.85, 0.5, 0.25  # chances of an end
PLAINLY = 0.28  # of some series' marks have a sure end that shows, if the panel has error bars at all
BARRED = 0.2  # of a series' marks; fewer ends are those of other ink
FEWEST = 2  # error bars in a panel, or on a line; one alone may be an arrow or a letter
SEEN = 0.6  # share of an end's chance that lies at one place; less is a guess at what something covers
NEAR_COVER, CLEAR_OF_COVER = 1.3, 1.6  # of a marker's radius, which is not known well; its edge may pass for an end
AROUND = np.arange(-2, 3)  # rows that count as one place
ON_MARKER = 3, 18  # pixels across and along, within which an error bar is a marker's and not that of a line through it
ON_FRAME = 1.5  # pixels from the frame, within which an error bar is cut off


@dataclass(frozen=True)
class Ends:
    """By way and point of a holder."""

    chances: Floats
    reaches: Floats  # NaN where the frame or the end of its strip cuts the error bar off
    is_sharp: NDArray[np.bool_]  # most of the chance lies at that reach


def with_error_bars(view: View, plot: Plot) -> Plot:
    places = [view.from_picture(np.reshape([(mark.x, mark.y) for mark in each.marks], (-1, 2))) for each in plot.series]
    dots = {i for i, each in enumerate(plot.series) if are_observations(plot, each)}
    marked = (own for i, own in enumerate(places) if plot.series[i].kind != "line" and i not in dots)
    upright, series = Ground(view.pixels, view.box, np.vstack([np.empty((0, 2)), *marked])), list(plot.series)
    for ground in (upright, upright.turned()):
        searched = (i for i in range(len(series)) if i not in dots)
        holders = {i: own for i in searched if (own := _holder(view, ground, series[i], places[i]))}
        found = _find_ends(ground, holders)
        plain = [_are_plain(ground, holders[i], ends, _cover(view, series[i])) for i, ends in found.items()]
        if sum(own.sum() for own in plain) >= min(FEWEST, len(ground.marks) or FEWEST) and any(
            own.mean() >= PLAINLY for own in plain
        ):
            for i, ends in found.items():
                if (ends.chances > LIKELY).any(0).mean() >= BARRED:
                    series[i] = _with_ends(view, ground, series[i], holders[i], ends)
    return replace(plot, series=tuple(series))


def _holder(view: View, ground: Ground, series: Series, places: Floats) -> Holder | None:
    if series.kind == "line" and not ground.is_turned:
        points = find_stations(ground, places)
        points = points[KDTree(ground.marks / ON_MARKER).query(points / ON_MARKER)[0] > 1]
    elif series.kind == "points" or series.kind == "bars" and series.sideways == ground.is_turned:
        points = places[:, ::-1] if ground.is_turned else places
    else:
        return None
    return Holder(points, view.on_light(series.style.colour), series.kind) if 0 < len(points) <= MOST_MARKS else None


def _find_ends(ground: Ground, holders: dict[int, Holder]) -> dict[int, Ends]:
    """For the series that a look at a few of their marks leaves in question."""
    probes = [each.only(slice(None, None, -(-len(each.points) // PROBED))) for each in holders.values()]
    firsts = dict(zip(holders, _run(ground, probes), strict=True))
    likely = {index: holders[index] for index, first in firsts.items() if first[0].max() > WORTH_A_LOOK}
    found = {index: np.zeros((3, len(WAYS), len(each.points))) for index, each in likely.items()}
    runs = -(-sum(len(each.points) for each in likely.values()) // AT_ONCE)
    for part in (slice(run, None, runs) for run in range(runs)):
        for index, own in zip(likely, _run(ground, [each.only(part) for each in likely.values()]), strict=True):
            found[index][..., part] = own
    return {index: Ends(chances, reaches, shares > SEEN) for index, (chances, reaches, shares) in found.items()}


def _run(ground: Ground, holders: Sequence[Holder]) -> list[Floats]:
    """For each holder, by way and point: the chance of an end, its reach, and the share of that chance there."""
    if not holders:
        return []
    points = np.vstack([each.points for each in holders])
    length = rows_needed(ground, points)
    odds = np.exp(open_network("error-bars").run(*cut_strips(ground, holders, length))[1])
    padded = np.pad(odds[..., :-1], ((0, 0), (0, 0), (AROUND[-1],) * 2))
    rows = (padded[..., 1:-3] + padded[..., 2:-2] + padded[..., 3:-1]).argmax(-1)[..., None] + AROUND
    weights, chances = np.take_along_axis(padded, rows + AROUND[-1], -1) + 1e-12, 1 - odds[..., -1]
    reaches = np.average(rows, -1, weights)
    room = np.array([points[:, 1] - ground.box.top, ground.box.bottom - points[:, 1]]).clip(max=length - PAST)
    is_cut = (reaches > AROUND[-1]) & (reaches > room - ON_FRAME)
    found = np.array([chances, np.where(is_cut, np.nan, reaches), weights.sum(-1) / (chances + 1e-6)])
    return np.split(found, np.cumsum([len(each.points) for each in holders[:-1]]), -1)


def _cover(view: View, series: Series) -> float:
    """The reach within which a series' own ink hides an end."""
    return max((series.style.size if series.kind == "points" else series.style.width) * view.scale / 2, 1)


def _are_plain(ground: Ground, holder: Holder, ends: Ends, cover: float) -> NDArray[np.bool_]:
    """Which marks have an end that is sure, clear of the mark, and on no other."""
    x, y = holder.points.T
    places = np.stack(np.broadcast_arrays(x, y + WAYS[:, None] * np.nan_to_num(ends.reaches)), -1)
    is_clear = (ends.reaches > CLEAR_OF_COVER * cover) & (
        KDTree(ground.marks).query(places)[0] > max(cover, AROUND[-1])
    )
    return np.asarray(((ends.chances > SURE) & is_clear).any(0))


def _with_ends(view: View, ground: Ground, series: Series, holder: Holder, ends: Ends) -> Series:
    cover = _cover(view, series)
    is_end = (ends.chances > LIKELY) & ~np.isnan(ends.reaches)
    is_hidden = np.asarray((is_end & ((ends.reaches < NEAR_COVER * cover) | ~ends.is_sharp)).any(0)).tolist()
    reaches = np.where(ends.reaches < np.where(ends.is_sharp, 1, NEAR_COVER) * cover, cover / 2, ends.reaches)
    levels = holder.points[:, 1] + WAYS[:, None] * reaches
    placed = view.to_picture(levels[..., None])[..., 0 if ground.is_turned else 1]
    sides = np.where(is_end, placed, np.array(None)).T.tolist()
    if series.kind == "line":
        stations = [
            Mark(x, y, top=top, bottom=bottom, spread_hidden=hidden)
            for (x, y), (top, bottom), hidden in zip(
                view.to_picture(holder.points).tolist(), sides, is_hidden, strict=True
            )
            if (top, bottom) != (None, None)
        ]
        return through(series, stations, view.scene.text_height) if len(stations) >= FEWEST else series
    if not is_end.any() or ground.is_turned and series.spread == "band":
        return series
    marks = tuple(
        replace(
            replace(mark, left=low, right=high) if ground.is_turned else replace(mark, top=low, bottom=high),
            spread_hidden=hidden or ground.is_turned and mark.spread_hidden,
        )
        for mark, (low, high), hidden in zip(series.marks, sides, is_hidden, strict=True)
    )
    return replace(series, marks=marks, spread="bars")
