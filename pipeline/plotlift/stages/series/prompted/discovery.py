"""Which prompts to draw: each sample of the legends, the strongest ink that nothing has claimed, and other hues."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from plotlift.model.legend import Entry
from plotlift.stages.series.prompted.hues import APART as OTHER_HUE
from plotlift.stages.series.prompted.hues import are_usual, hue_of, ink_at, usual_hue
from plotlift.stages.series.prompted.uprights import upright_strokes, with_uprights
from plotlift.stages.series.prompted.view import Drawn, Floats, Map, Prompt, View, dilated, peaks, places_of, sampled

MOST_DISCOVERED, MOST_MISSES = 16, 3
SURE = 0.4  # probability
WINDOW = 15  # cells on a side, over which unclaimed ink is summed
LEAST_INK = {"bar": 10.0, "point": 0.7, "line": 11.0}  # cells in that window that are worth a prompt, in this order
CLAIM = {"bar": 0.5, "point": 0.42, "line": 0.25}  # probability from which a drawing claims a cell
ALONG = 0.75  # of a series' markers that lie on its line
APART = 0.4  # and below which that line is another series
LEAST_OF_HUE = 22  # cells
NEW_SHARE = 0.25  # of a drawing's ink that no other has


def draw_all(view: View) -> list[Drawn]:
    prompts = list(view.legend_prompts)
    known = [view.draw(prompt, prompts) for prompt in prompts]
    unclaimed = {name: view.shared[name] * ~view.is_worded[::2, ::2] for name in LEAST_INK}
    for drawn in known:
        _claim(unclaimed, drawn)
    found: list[Prompt] = []
    drafts, misses = list(known), 0
    while len(found) < MOST_DISCOVERED and misses < MOST_MISSES and (place := _strongest(unclaimed)) is not None:
        drawn = view.draw(view.prompt_at(place[None]), prompts + found)
        if _claim(unclaimed, drawn) > NEW_SHARE:
            found.append(replace(view.prompt_at(own_places(view, drawn, place)), entry=_entry_along(drawn, known)))
            drafts.append(replace(drawn, prompt=found[-1]))
        else:
            misses += 1
        for ink in unclaimed.values():
            cv2.circle(ink, (place // 2).astype(int).tolist(), WINDOW // 2, 0, cv2.FILLED)
    found += map(view.prompt_at, islice(_other_hues(view, drafts), MOST_DISCOVERED - len(found)))
    everyone = prompts + found
    rivals = {own: [other for other in everyone if not own.entry or other.entry != own.entry] for own in found}
    drawings, uprights = known + [view.draw(prompt, rivals[prompt]) for prompt in found], upright_strokes(view)
    return [with_uprights(drawn, uprights) for drawn in drawings]


def own_places(view: View, drawn: Drawn, first: Floats) -> Floats:
    """Sure places all over a drawing. They prompt its series better than the one that began it."""
    inner = cv2.erode(drawn.bar, np.ones((3, 3), np.uint8))
    points, strength = peaks(drawn.point, SURE)
    if inner.max() > SURE:
        return places_of(inner > 0.95 * inner.max(), 2)
    if len(points) > 1:
        return points[strength >= np.median(strength)]
    if drawn.line.max() > SURE:
        places = places_of(drawn.line > 0.8 * drawn.line.max())
        return places[are_usual(hue_of(ink_at(view.pixels, places)))]
    return first[None]


def _other_hues(view: View, drawings: Sequence[Drawn]) -> Iterator[Floats]:
    """Places of each hue that no drawing has. A line that runs close beside another is claimed with it."""
    places, ink = view.bare_lines
    hues, is_other = hue_of(ink), np.ones(len(places), bool)
    for drawn in drawings:
        is_on = sampled(drawn.line, places) > SURE
        for hue in (drawn.prompt.hue, usual_hue(hues[is_on])) if is_on.any() else (drawn.prompt.hue,):
            is_other &= np.linalg.norm(hues - hue, axis=1) > OTHER_HUE
    while is_other.any() and len(own := np.flatnonzero(is_other)[are_usual(hues[is_other])]) >= LEAST_OF_HUE:
        depths = ink[own].sum(axis=1)
        yield places[own[depths >= np.median(depths)]]
        is_other &= np.linalg.norm(hues - hues[own].mean(axis=0), axis=1) > OTHER_HUE


def _entry_along(drawn: Drawn, known: list[Drawn]) -> Entry | None:
    """A legend's sample may show only the line of its series, or only the markers."""
    shares = [max(_share_on(drawn, other), _share_on(other, drawn)) for other in known]
    return known[int(np.argmax(shares))].prompt.entry if max(shares, default=0) > ALONG else None


def _share_on(markers: Drawn, line: Drawn, otherwise: float = 0.0) -> float:
    """Of one drawing's markers that lie on another's line, if they are enough to tell."""
    points, strength = markers.peaks
    on_line = sampled(line.near_line, points[strength > SURE]) > SURE
    return float(on_line.mean()) if len(on_line) > 2 else otherwise


def _strongest(unclaimed: dict[str, Map]) -> Floats | None:
    for name, least in LEAST_INK.items():
        ink = unclaimed[name] * (unclaimed[name] > SURE)
        around = cv2.boxFilter(ink, -1, (WINDOW, WINDOW), normalize=False)
        # A bar shows best in its middle. A cell in a crowd shows several series, so more ink is no better there.
        worth = around if name == "bar" else np.minimum(around, 2 * least)
        _, strength, _, cell = cv2.minMaxLoc(ink * worth * (around > least))
        if strength > 0:
            return np.array(cell) * 2.0 + 1
    return None


def _claim(unclaimed: dict[str, Map], drawn: Drawn) -> float:
    """Takes a drawing's ink off the maps, and gives the greatest share of it that was still there."""
    share, is_cloud = 0.0, _share_on(drawn, drawn, 1) < APART
    for name, ink in unclaimed.items():
        if name == "line" and is_cloud and drawn.prompt.entry is None:  # a fit in its colour needs a prompt of its own
            continue
        own = {"line": drawn.near_line[::2, ::2], "point": drawn.near_point[::2, ::2], "bar": drawn.bar}[name]
        if (amount := float(own[own > SURE].sum())) > LEAST_INK[name]:
            share = max(share, float(np.minimum(own, dilated(ink))[own > SURE].sum()) / amount)
        ink *= dilated(own, 3 if name == "line" else 5) < CLAIM[name]
    return share
