"""The error bars of a plot's points, chosen together: bars share a style, and an end belongs to one point."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from plotlift.arrays.planes import held
from plotlift.stages.series.pixels.ink import Floats, Indices
from plotlift.stages.series.pixels.stems import WAYS, Hue, Stems, Strokes, ahead, follow_stems

GREY = np.ones(3)
CAPPED = 0.45  # mean case for a cap at the clearest ends, from which the bars have caps
SEEN = 0.3  # case from which an end is seen, and not only inferred
EVEN_BONUS = 0.6  # most bars are symmetric
TAKEN = 0.25  # what is left of the case for an end that another point has
SURE, SURE_EACH = 1.3, 0.15  # merit beyond 1, in all and for each point, that shows a plot to have bars
LIKELY, LIKELY_SHARE = 0.7, 0.08  # in such a plot, a series has them if this share of its points has this merit
CANDIDATES = 5  # ends tried on each side
HIDDEN_REACH = 0.5  # marker radii: the guess for an end beneath its marker


@dataclass(frozen=True, eq=False)
class Holder:
    """The points of a series that may have bars."""

    points: Floats
    colour: Floats
    radius: float  # within which its own ink hides a bar
    keyed: bool = False  # its legend entry shows a bar


@dataclass(frozen=True, eq=False)
class Bars:
    reach: Floats  # up and down from each point; NaN where there is no end
    inferred: NDArray[np.bool_]  # for each point: an end is covered
    merit: Floats


@dataclass(frozen=True, eq=False)
class Ends:
    """The case for an end of each of a series' bars, at each distance."""

    holder: Holder
    hue: Hue
    stems: Stems
    shown: Floats
    caps: Floats

    @property
    def rows(self) -> Indices:
        return np.asarray(
            self.holder.points[:, 1, None, None].astype(np.intp) + WAYS[:, None] * np.arange(self.shown.shape[-1])
        )


def find_bars(strokes: Strokes, holders: Sequence[Holder], colours: Floats) -> list[Bars | None]:
    """None for a series without bars. `colours` are those of all series."""
    suspects = [holder for holder in holders if holder.keyed or _is_suggested(strokes, holder)]
    if not suspects:
        return [None] * len(holders)
    rivals = np.vstack([1.02 - colours, GREY])
    schemes = [[Hue(1.02 - holder.colour, rivals) for holder in holders], [Hue(GREY, rivals)] * len(holders)]
    tried = [_ends(strokes, holders, hues) for hues in schemes[: 1 + bool(np.ptp(colours, axis=1).max() > 0.15)]]
    ends = max(tried, key=lambda scheme: sum((e.shown + e.stems.way_there).max(axis=-1).sum() for e in scheme))
    picks = _assigned(strokes, ends)
    bars = [_bars(each, *pick) for each, pick in zip(ends, picks, strict=True)]
    if not any(_is_sure(holder, each) for holder, each in zip(holders, bars, strict=True)):
        return [None] * len(holders)
    return [
        each if holder.keyed or (each.merit > LIKELY).mean() > LIKELY_SHARE else None
        for holder, each in zip(holders, bars, strict=True)
    ]


def _is_sure(holder: Holder, bars: Bars) -> bool:
    """One point alone proves nothing: it may be a letter or an arrow."""
    excess = np.maximum(bars.merit - 1, 0)
    return holder.keyed or bool(len(excess) > 1 and excess.sum() > max(SURE, SURE_EACH * len(excess)))


def _is_suggested(strokes: Strokes, holder: Holder) -> bool:
    """A quick test: the network sees stems or ends next to some of the points."""
    cells = strokes.flat_cells(*strokes.lanes(holder.points, int(holder.radius + strokes.unit), 1))
    odds = np.maximum(strokes.stems.take(cells), strokes.ends.take(cells))
    return bool((odds.max(axis=0).max(axis=(1, 2)) > 0.25).mean() > 0.1)


def _ends(strokes: Strokes, holders: Sequence[Holder], hues: Sequence[Hue]) -> list[Ends]:
    """With the width of cap, or none, that suits the whole plot."""
    followed = [follow_stems(strokes, holder.points, hue) for holder, hue in zip(holders, hues, strict=True)]
    capped = np.concatenate(
        [(s.caps + np.minimum(s.way_there, 0)).max(axis=-1).reshape(len(s.caps), -1) for s in followed], axis=1
    )
    clearest = np.sort(capped, axis=1)[:, -(capped.shape[1] // 3 + 1) :].mean(axis=1)
    width = int((clearest + 0.3 * capped.mean(axis=1) + 0.01 * np.arange(len(capped))).argmax())
    has_caps = clearest[width] > CAPPED
    found = []
    for holder, hue, stems in zip(holders, hues, followed, strict=True):
        caps = stems.caps[width] * has_caps
        shown = np.maximum(caps, stems.tips * (0.4 if has_caps else 0.8)) + 0.5 * stems.suggested * ~stems.covered
        found.append(Ends(holder, hue, stems, shown, caps))
    return found


def _pairs(shown: Floats, way: Floats) -> tuple[Indices, Floats]:
    """For each point: the best distances up and down, and their merit."""
    scores, points = shown + way, np.arange(len(shown))[:, None]
    peaks = np.where(scores >= maximum_filter1d(scores, 3), scores, -np.inf)
    best = np.argsort(-peaks)[..., :CANDIDATES]
    tried = np.concatenate([best[:, 0], best[:, 1], 0 * points], axis=1)
    (up, down), (up_shown, down_shown) = (each[points, :, tried].transpose(2, 0, 1) for each in (scores, shown))
    even = np.exp(-(((tried[..., None] - tried[:, None]) / (2 + 0.06 * tried[:, None])) ** 2))
    bonus = EVEN_BONUS * even * np.minimum(np.maximum(up_shown[..., None], down_shown[:, None]), 1)
    merits = (up[..., None] + down[:, None] + bonus).reshape(len(points), -1)
    return tried[points, np.column_stack(np.divmod(merits.argmax(axis=1), tried.shape[1]))], merits.max(axis=1)


def _assigned(strokes: Strokes, ends: Sequence[Ends]) -> list[tuple[Indices, Floats, Floats]]:
    """For each series: distances, how well each end shows, and merits. The clearest bars choose first."""
    picks = [(*_pairs(each.shown, each.stems.way_out), np.zeros((len(each.shown), 2))) for each in ends]
    order = sorted(
        (rank, series, point)
        for series, (distances, merits, _) in enumerate(picks)
        for point, rank in enumerate((0.004 * distances.sum(axis=1) - merits).tolist())
    )
    taken = np.zeros(strokes.covered.shape, bool)
    rows = [held(each.rows, len(taken)) for each in ends]
    for _, series, point in order:
        each, (distances, merits, shown) = ends[series], picks[series]
        column = min(max(int(each.holder.points[point, 0]), 1), strokes.depth.shape[1] - 1)
        free, is_taken = each.shown[point], taken[:, column][rows[series][point]]
        if is_taken.any():
            free = np.where(is_taken, TAKEN * free, free)
            (distances[point],), (merits[point],) = _pairs(free[None], each.stems.way_out[point])
        for way, distance in enumerate(distances[point].tolist()):
            shown[point, way], row = free[way, distance], rows[series][point, way, distance]
            if shown[point, way] > SEEN:
                taken[max(row - 1, 0) : row + 2, column - 1 : column + 2] = True
    return [
        (distances, shown, merits * _support(each.stems, distances))
        for each, (distances, merits, shown) in zip(ends, picks, strict=True)
    ]


def _support(stems: Stems, distances: Indices) -> Floats:
    """Less than 1 where the network sees neither stem nor end."""
    stem = (stems.confirmed * (np.arange(stems.confirmed.shape[-1]) <= distances[..., None])).max(axis=(1, 2))
    end = np.take_along_axis(stems.suggested, distances[..., None], axis=-1).max(axis=(1, 2))
    is_across = distances.max(axis=1) <= 2  # a stroke across the point is more often its bar in the other direction
    return np.where(is_across, 0.3, np.minimum(0.4 + stem + end, 1))


def _bars(ends: Ends, distances: Indices, shown: Floats, merit: Floats) -> Bars:
    """An end that does not show is inferred only where the series' bars have one on that side."""
    stems, radius = ends.stems, ends.holder.radius
    y = ends.holder.points[:, 1:]
    reach = _refined(ends, distances) + WAYS * (np.floor(y) + 0.5 - y)
    is_cut = np.take_along_axis(ahead(stems.outside, 1), distances[..., None], axis=-1)[..., 0] & (distances > radius)
    is_seen = (shown > SEEN) & ~is_cut
    is_lacking = ~is_seen & (distances <= radius) & (np.where(is_seen, reach, 0)[:, ::-1] > radius + 3)
    sides = (is_seen | is_cut).sum(axis=0)
    has_side = sides >= np.maximum(is_lacking.sum(axis=0), not ends.holder.keyed)
    is_beneath = ~is_seen & ~is_cut & ~is_seen[:, ::-1] & (distances <= radius + 1)
    guess = np.where(is_seen[:, ::-1] & (np.abs(distances - distances[:, ::-1]) <= 2), reach[:, ::-1], reach)
    guess = np.where(is_beneath, HIDDEN_REACH * radius, guess)
    is_inferred = ~is_seen & ~is_cut & ~is_lacking & has_side
    reach = np.where(
        is_seen, np.maximum(reach, 0), np.where(is_inferred, np.maximum(guess, HIDDEN_REACH * radius), np.nan)
    )
    return Bars(reach, is_inferred.any(axis=1), merit)


def _refined(ends: Ends, distances: Indices) -> Floats:
    """To the middle of the cap's ink, or to where the stem's ends."""
    around = np.clip(distances[..., None] + np.arange(-2, 3), 0, ends.caps.shape[-1] - 1)
    caps, bare = (np.take_along_axis(each, around, axis=-1) for each in (ends.caps, ends.stems.bare))
    on_cap = (caps * around).sum(axis=-1) / (caps.sum(axis=-1) + 1e-6)
    at_tip = distances - 0.5 + bare[..., 2:4].sum(axis=-1)
    return np.asarray(np.where(caps.max(axis=-1) > SEEN, on_cap, at_tip))
