"""Series that a hint names or points at. A hint that means none of those chosen is a prompt for the network."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist

import numpy as np
from scipy.spatial import KDTree

from plotlift.arrays.planes import distance_from
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.hints import SeriesHint
from plotlift.stages.series.choice.candidate import Candidate, Coverage
from plotlift.stages.series.prompted import series_in
from plotlift.stages.series.prompted.discovery import own_places
from plotlift.stages.series.prompted.lines import evenly
from plotlift.stages.series.prompted.view import Drawn, Floats, View, places_of

REACH = 0.6  # text heights by which a hinted place may miss its series
HINT_COLOUR = 70  # levels between a typed colour and the series'
PART_OF = 0.7  # of a series that lies on a hinted one, from which it gives way


def follow_hints(view: View, drawings: Sequence[Drawn], kept: list[Candidate]) -> tuple[list[Candidate], list[Doubt]]:
    doubts = []
    for hint in view.scene.hints:
        if (meant := _meant(view, hint, kept)) is None and (new := _prompted(view, hint, drawings)):
            shares = Coverage(view, [new]).shares
            alike = [old for old in kept if dist(old.series.style.colour, new.series.style.colour) < HINT_COLOUR]
            parts = [old for old in alike if shares(old.places)[0] > PART_OF]
            meant = replace(new, series=replace(new.series, name=max((old.series.name for old in parts), default="")))
            kept = [*(old for old in kept if old not in parts), meant]
        if meant is None:
            if hint.through:  # a hint by colour alone may be meant for another panel
                doubts.append(Doubt("no series passes the points that a hint gives", Box.around(hint.through)))
        elif hint.name is not None:
            kept[kept.index(meant)] = replace(meant, series=replace(meant.series, name=hint.name))
    return kept, doubts


def _meant(view: View, hint: SeriesHint, candidates: Sequence[Candidate]) -> Candidate | None:
    through = view.from_picture(np.reshape(hint.through, (-1, 2)))

    def cost(candidate: Candidate) -> float:
        series = candidate.series
        course = evenly(candidate.places, 2.0) if series.kind == "points" and series.style.dash else candidate.places
        missed = KDTree(course).query(through)[0].max(initial=0) / (REACH * view.unit)
        return float(max(missed, dist(hint.colour, series.style.colour) / HINT_COLOUR if hint.colour else 0))

    suited = (each for each in candidates if hint.kind in (None, each.series.kind) and cost(each) < 1)
    return min(suited, key=cost, default=None)


def _prompted(view: View, hint: SeriesHint, drawings: Sequence[Drawn]) -> Candidate | None:
    if not len(places := _places(view, hint)):
        return None
    first = view.draw(view.prompt_at(places), ())
    rivals = [drawn.prompt for drawn in drawings if (drawn.near_line * first.line).sum() < first.line.sum() / 2]
    drawn = view.draw(
        view.prompt_at(np.vstack([places, own_places(view, first, places[0])[:: max(len(places), 1)]])), rivals
    )
    for each in (drawn, first):
        offered = [Candidate.of(view, *found) for found in series_in(view, [each])]
        likeliest = [candidate for candidate in offered if candidate.series.kind == each.kind]
        if found := _meant(view, hint, likeliest) or _meant(view, hint, offered):
            return found
    return None


def _places(view: View, hint: SeriesHint) -> Floats:
    """The ink nearest to each hinted place, since a click is seldom exact; or else ink of the hint's colour."""
    rows, columns = view.box.slices
    paper = np.median(view.pixels[rows, columns][::4, ::4], axis=(0, 1))
    ink = distance_from(view.pixels, paper)
    if not hint.through:
        colour = view.on_light(hint.colour or paper)
        is_like = (distance_from(view.pixels, colour) < HINT_COLOUR / 2) & (ink > HINT_COLOUR / 2)
        return places_of(is_like[rows, columns]) + (columns.start, rows.start)
    reach = round(REACH * view.unit)
    offsets = np.array(list(np.ndindex(2 * reach + 1, 2 * reach + 1))) - reach
    around = (view.from_picture(hint.through)[:, None] + offsets).astype(int).clip(0, np.subtract(ink.shape[::-1], 1))
    depth = ink[around[..., 1], around[..., 0]]
    best = (depth * (1 - np.hypot(*offsets.T) / (2 * reach + 1))).argmax(1)
    return np.asarray(around[np.arange(len(around)), best][depth.max(1) > HINT_COLOUR / 4] + 0.5)
