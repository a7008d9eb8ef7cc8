"""Error bars and bands for a snapped series: ours where we measured them, or else stated ends that have ink."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.series import Mark, Series
from plotlift.stages.proposal.ink import AreaInk
from plotlift.stages.proposal.lines import course_of, places_of
from plotlift.stages.proposal.panels import Claim

STEM = 0.8  # of the way from a mark to a stated end, inked
TOGETHER = 0.7  # of a line's length


def with_spread(inks: AreaInk, index: int, claim: Claim, series: Series, own: Sequence[Series]) -> Series:
    if claim.stated.band and not series.spread and (lent := _with_band(inks, series, own)):
        return lent
    stated = np.flatnonzero(np.isfinite(claim.ends).all(axis=1))
    marks = list(series.marks)
    if marks and series.kind in ("points", "bars"):
        distances, nearest = KDTree(places_of(series)).query(claim.points[stated])
        for row, distance, mark in zip(stated, distances, nearest, strict=True):
            if distance < max(inks.reach, series.style.size):
                marks[mark] = _with_ends(inks, index, marks[mark], sorted(claim.ends[row]), claim.sideways)
    if series.spread or all((m.top, m.bottom, m.left, m.right) == (None,) * 4 for m in marks):
        return replace(series, marks=tuple(marks))
    return replace(series, marks=tuple(marks), spread="band" if claim.stated.band else "bars")


def _with_ends(inks: AreaInk, index: int, mark: Mark, ends: list[float], sideways: bool) -> Mark:
    known = (mark.left, mark.right) if sideways else (mark.top, mark.bottom)
    before, after = (
        ours if ours is not None and abs(ours - end) < inks.reach else _stem_end(inks, index, mark, end, sideways)
        for ours, end in zip(known, ends, strict=True)
    )
    return replace(mark, left=before, right=after) if sideways else replace(mark, top=before, bottom=after)


def _stem_end(inks: AreaInk, index: int, mark: Mark, end: float, sideways: bool) -> float | None:
    """Where the ink stops near a stated end; the end itself where other ink carries on; None without a stem."""
    start, level = (mark.x, mark.y) if sideways else (mark.y, mark.x)
    if not inks.area.contains((end, level) if sideways else (level, end)):
        return None
    way, length = np.sign(end - start), abs(end - start)
    steps = np.arange(0, length + inks.reach / 2, inks.pixel / 2)
    lane = np.stack(np.meshgrid(level + np.array([-1, 0, 1]) * inks.pixel, start + way * steps), axis=-1)
    inked = inks.inked(lane[..., ::-1] if sideways else lane, index).max(axis=1) > 0.5
    if inked[steps <= max(length - inks.reach / 2, 0)].mean() < STEM:
        return None
    stops = steps[:-1][inked[:-1] & ~inked[1:] & (steps[:-1] > length - inks.reach / 2)]
    return float(start + way * (stops[np.abs(stops - length).argmin()] - inks.pixel / 2)) if len(stops) else end


def _with_band(inks: AreaInk, series: Series, own: Sequence[Series]) -> Series | None:
    """The band of our series that runs along this one."""
    if not series.marks:
        return None
    places = places_of(series)
    for other in (each for each in own if each.spread == "band"):
        near = KDTree(course_of(other, inks.pixel)).query(places)[0] < inks.reach / 2
        if near.mean() > TOGETHER:
            x, *edges = np.array(sorted(((m.x, m.top, m.bottom) for m in other.marks), key=lambda m: m[0]), float).T
            lent = np.where(near, [np.interp(places[:, 0], x, edge) for edge in edges], np.nan).T.tolist()
            ends = [[None if np.isnan(end) else end for end in pair] for pair in lent]
            marks = (replace(m, top=top, bottom=bottom) for m, (top, bottom) in zip(series.marks, ends, strict=True))
            return replace(series, marks=tuple(marks), spread="band")
    return None
