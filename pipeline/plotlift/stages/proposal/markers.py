"""Stated markers. Each takes a marker that was found near it; the rest are looked for by their fellows' shape."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.series import Mark, Series, Style
from plotlift.stages.proposal.ink import SEEN, AreaInk, Measured
from plotlift.stages.proposal.lines import HIDDEN_SIGMA, PLAIN_WIDTH, SIGMA, places_of
from plotlift.stages.proposal.panels import Claim
from plotlift.stages.proposal.scales import Floats
from plotlift.stages.series.prompted import channels
from plotlift.stages.series.prompted.view import peaks as find_peaks

FAINT, LIKELY = 0.15, 0.5  # the network's odds for a marker that may be stated, and for one that need not be
SAME_MARKER = 0.35  # marker sizes between two detections of one marker
NEAREST = 6  # candidates tried for each stated marker
STENCIL = np.mgrid[-0.5:0.5:9j, -0.5:0.5:9j].reshape(2, -1).T  # marker sizes from the centre
SEARCH = np.mgrid[-0.5:0.5:9j, -0.5:0.5:9j].reshape(2, -1).T  # reaches from a stated place
FILLED = 0.75  # of a marker's shape, inked in any colour
STRAY = 0.5  # what moving a marker by the whole reach costs; its whole ink earns 1
COLOURED = 0.15  # mean share of a series' colour in the best third of a marker
UNCOUNTED = 0.3  # in favour of a series of which only a sample is stated, as the owner of an unstated marker
CLOUD = 20  # markers without a line; of so many a model skips some
MARKER_NAME = re.compile(r"[a-z][a-z -]{2,30}")
PLAIN_SIZE = 0.6  # text heights


@dataclass(frozen=True, slots=True, eq=False)
class Candidates:
    marks: list[Mark]
    points: Floats
    sizes: Floats
    odds: Floats


def snap_markers(inks: AreaInk, claims: dict[int, Claim], own: Sequence[Series]) -> dict[int, Measured]:
    """All of a plot area's at once, as one marker can be seen for only one series."""
    found = _candidates(inks, own)
    colours = {index: _colouring(inks, index, found.points, found.sizes) for index in claims}
    taken = _assigned(inks, claims, found, colours)
    spare = np.setdiff1d(np.arange(len(found.marks)), np.concatenate([[], *taken.values()]))
    spare = spare[found.odds[spare] > LIKELY]
    fits = {index: _fit(inks, index, found, taken[index], colours[index])[spare] for index in claims}
    for index, claim in claims.items():
        fits[index] += 0 if claim.stated.complete else UNCOUNTED
    best = np.max([*fits.values(), np.zeros(len(spare))], axis=0)
    return {
        index: _series(inks, index, claim, found, taken[index], spare[fits[index] == best])
        for index, claim in claims.items()
    }


def _fit(inks: AreaInk, index: int, found: Candidates, taken: np.ndarray, colouring: Floats) -> Floats:
    """How like each candidate is to those that a series took, in colour and in shape; below 0 if it is unlike."""
    shapes = inks.inked(found.points[:, None] + found.sizes[:, None, None] * STENCIL, index)
    sure = shapes[taken[taken >= 0]]
    if not len(sure):
        return np.full(len(shapes), -np.inf)
    return np.where(
        colouring > 2 * COLOURED, colouring - np.abs(shapes - np.median(sure, axis=0)).mean(axis=1), -np.inf
    )


def _candidates(inks: AreaInk, own: Sequence[Series]) -> Candidates:
    """The markers that our reading saw, and the network's peaks that are none of those."""
    view = inks.view
    ours = [(m, s.style.size) for s in own if s.kind == "points" for m in s.marks if m.evidence != "hidden"]
    cells, odds = find_peaks(view.shared["point"], FAINT)
    sizes = np.exp([view.prompt_at(2 * cell[None]).style[channels.SIZE] for cell in cells]) / view.scale
    peaks = view.to_picture(2 * cells)
    known = np.reshape([(mark.x, mark.y) for mark, _ in ours], (-1, 2))
    new = KDTree(known).query(peaks)[0] > SAME_MARKER * sizes
    new &= ~inks.is_covered(peaks) & np.array([inks.area.grown(inks.pixel).contains(p) for p in peaks], bool)
    return Candidates(
        [mark for mark, _ in ours] + [Mark(x, y, SIGMA) for x, y in peaks[new].tolist()],
        np.vstack([known, peaks[new]]),
        np.concatenate([[size for _, size in ours], sizes[new]]),
        np.concatenate([np.ones(len(ours)), odds[new]]),
    )


def _colouring(inks: AreaInk, index: int, points: Floats, sizes: Floats) -> Floats:
    shares = np.sort(inks.share(points[:, None] + sizes[:, None, None] * STENCIL, index), axis=1)
    return np.asarray(shares[:, -len(STENCIL) // 3 :].mean(axis=1))


def _assigned(
    inks: AreaInk, claims: dict[int, Claim], found: Candidates, colours: dict[int, Floats]
) -> dict[int, np.ndarray]:
    """For each stated marker its candidate, or -1. The nearest pairs of the right colour go first."""
    tree, pairs = KDTree(found.points), []
    for index, claim in claims.items():
        distances, nearest = tree.query(claim.points, NEAREST, distance_upper_bound=inks.reach)
        for row, rank in np.argwhere(np.isfinite(distances)).tolist():
            candidate, distance = nearest[row, rank], distances[row, rank]
            is_near = distance < max(inks.reach, found.sizes[candidate]) / 2
            if colours[index][candidate] > COLOURED and (is_near or found.odds[candidate] > LIKELY):
                pairs.append((2 * distance / inks.reach - colours[index][candidate], index, row, candidate))
    taken = {index: np.full(len(claim.points), -1) for index, claim in claims.items()}
    used = set()
    for _, index, row, candidate in sorted(pairs):
        if taken[index][row] < 0 and candidate not in used:
            taken[index][row] = candidate
            used.add(candidate)
    return taken


def _series(
    inks: AreaInk, index: int, claim: Claim, found: Candidates, taken: np.ndarray, more: np.ndarray
) -> Measured:
    sure = taken[taken >= 0]
    size = float(np.median(found.sizes[sure])) if len(sure) else PLAIN_SIZE * inks.unit
    stencil = _stencil(inks, index, found.points[sure] if len(sure) else claim.points, size)
    shift = np.median(found.points[sure] - claim.points[taken >= 0], axis=0) if len(sure) > 2 else 0
    sought = iter(_sought(inks, index, claim.points[taken < 0] + shift, stencil))
    marks = [found.marks[candidate] if candidate >= 0 else next(sought) for candidate in taken]
    kept = [mark for mark in marks if mark]
    dash = "" if claim.stated.dash == "none" else claim.stated.dash
    marker = claim.stated.marker if MARKER_NAME.fullmatch(claim.stated.marker) else "other"
    style = Style(claim.colour, marker, dash, PLAIN_WIDTH * inks.unit if dash else 0.0, size)
    series = Series("points", tuple(kept), style)
    if not claim.stated.complete or (not dash and len(marks) >= CLOUD):
        more = more[KDTree(places_of(series)).query(found.points[more])[0] > SAME_MARKER * size]
        more = more[inks.inked(found.points[more][:, None] + stencil, index).mean(axis=1) > FILLED]
        kept += [found.marks[candidate] for candidate in more]
        series = replace(series, marks=tuple(sorted(kept, key=lambda mark: mark.x)))
    return Measured(series, len(sure) / len(marks), marks.count(None) / len(marks))


def _stencil(inks: AreaInk, index: int, points: Floats, size: float) -> Floats:
    """The places around a centre that most of these markers ink. A line through them runs a new way in each."""
    usual = np.percentile(inks.inked(points[:, None] + size * STENCIL, index), 25, axis=0)
    return np.asarray(size * (STENCIL[usual > FILLED] if (usual > FILLED).sum() > 4 else STENCIL))


def _sought(inks: AreaInk, index: int, points: Floats, stencil: Floats) -> list[Mark | None]:
    """Near each place, where ink fills the stencil best; None where it fills it nowhere."""
    marks: list[Mark | None] = []
    for point, is_covered in zip(points, inks.is_covered(points), strict=True):
        places = point + inks.reach * SEARCH
        filled = inks.inked(places[:, None] + stencil, index).mean(axis=1)
        own = inks.share(places[:, None] + stencil, index).mean(axis=1) if filled.max() >= FILLED else 0 * filled
        best = int((filled + own / 2 - 4 * STRAY * (SEARCH**2).sum(axis=1)).argmax())
        if filled[best] < FILLED:
            marks.append(Mark(float(point[0]), float(point[1]), HIDDEN_SIGMA, "hidden") if is_covered else None)
        else:
            x, y = places[best].tolist()
            marks.append(Mark(x, y, HIDDEN_SIGMA, "seen" if own[best] > SEEN else "hidden"))
    return marks
