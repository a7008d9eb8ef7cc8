"""What hints say about plot areas, ticks and scales."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.axes import Axis, ScaleKind, Tick
from plotlift.model.geometry import Box, Point
from plotlift.model.hints import Direction, Hints, TickHint
from plotlift.model.text import Word
from plotlift.stages.axes.areas import Area, area_in
from plotlift.stages.axes.dates import parse_date
from plotlift.stages.axes.marks import Match
from plotlift.stages.axes.numbers import parse, value_of
from plotlift.stages.axes.scales import read_scale
from plotlift.stages.axes.sheet import OTHER, Sheet, distance
from plotlift.stages.axes.spines import SPINE_REACH, Run
from plotlift.stages.axes.ticks import Ticks

SAME_TICK = 1.0  # text heights within which a hint names a tick that was found
MEASURE = re.compile(r"(.*?\d)\s*((?:[^\W\d]|[%°‰])\D*)")  # a number and its unit


def with_hinted_areas(sheet: Sheet, areas: list[Area], runs: Sequence[Run], hints: Hints) -> list[Area]:
    """Hinted plot areas replace those found there. Ticks hinted on both axes, far from any area, make one."""
    boxes = list(hints.plot_areas)
    known = boxes + [area.box for area in areas]
    reach = SPINE_REACH * sheet.height
    stray = [hint for hint in hints.ticks if all(box.distance_to(hint.at) > reach for box in known)]
    if stray and all(sum(hint.axis == direction for hint in hints.ticks) >= 2 for direction in OTHER):
        nearest = min(known, key=lambda box: box.distance_to(stray[0].at), default=None)
        fellows = [hint for hint in hints.ticks if nearest and nearest.distance_to(hint.at) <= reach]
        whole = all(sum(hint.axis == direction for hint in stray) >= 2 for direction in OTHER)
        boxes.append(_around_ticks(sheet, stray if whole else stray + fellows))
    kept = [area for area in areas if not any(_is_same_area(area.box, box) for box in boxes)]
    return kept + [area_in(sheet, box, runs) for box in boxes if box.area > 0]


def _is_same_area(found: Box, hinted: Box) -> bool:
    """An area that merely holds a much smaller hinted one, an inset, stays."""
    return found.shared_area(hinted) > 0.3 * found.area


def _around_ticks(sheet: Sheet, ticks: Sequence[TickHint]) -> Box:
    """The box of the hinted ticks, taken out to the ends of the lines that they lie on."""
    points: list[Point] = [hint.at for hint in ticks]
    for hint in ticks:
        place, level = hint.at if hint.axis == "x" else hint.at[::-1]
        for rule in sheet.rules[hint.axis]:
            if abs(rule.position - level) < sheet.height and distance(place, (rule.start, rule.stop)) < sheet.height:
                points += [(at, level) if hint.axis == "x" else (level, at) for at in (rule.start, rule.stop)]
    return Box.around(points)


def hints_for(area: Area, areas: Sequence[Area], hints: Hints) -> Hints:
    """The tick and scale hints that are nearest this plot area; of two that hold a hint, the smaller."""

    def is_own(at: Point) -> bool:
        return area is min(areas, key=lambda other: (other.box.distance_to(at), other.box.area))

    scales = tuple(hint for hint in hints.scales if hint.at is None or is_own(hint.at))
    return Hints(ticks=tuple(hint for hint in hints.ticks if is_own(hint.at)), scales=scales)


def hints_on_side(hints: Hints, area: Area, direction: Direction, is_second: bool) -> Hints:
    """Where a plot area has two y axes, a hint is for the one in its half."""

    def is_own(at: Point | None) -> bool:
        return at is None or direction == "x" or area.second is None or (at[0] > area.box.centre[0]) == is_second

    ticks = tuple(hint for hint in hints.ticks if hint.axis == direction and is_own(hint.at))
    return Hints(ticks=ticks, scales=tuple(hint for hint in hints.scales if hint.axis == direction and is_own(hint.at)))


def read_hinted_scale(ticks: Ticks, may_be_categories: bool, hints: Hints) -> tuple[Axis, str]:
    """As `read_scale`. Two hinted numbers make the scale alone; otherwise each hint corrects or adds one tick."""
    kind = hints.scales[-1].kind if hints.scales else None
    given = {round(hint.at[ticks.direction == "y"], 6): hint.text for hint in hints.ticks}
    if not given:
        return read_scale(ticks, may_be_categories, kind) if ticks.labels else (Axis(), "has no labels")
    has_names = kind == "category" or (bool(ticks.labels) and read_scale(ticks, may_be_categories)[0].is_category)
    if not has_names:
        given = {place: without_unit(text) for place, text in given.items()}
        kind = kind or ("date" if all(map(is_date, given.values())) and len(given) > 1 else None)
    if len(given) == 1 and not ticks.labels:
        ((place, text),) = given.items()
        return Axis(ticks=(Tick(place, text, value_of(text)),)), "has one hinted tick, and needs a second"
    if len(given) >= 2 and kind != "category":
        alone = _with_labels(ticks, {place: _said(text, place, ticks) for place, text in given.items()})
        known = kind or _kind_of_labels(ticks, list(given.values()))
        axis, doubt = read_scale(alone, False, known)
        if axis.scale is not None:
            is_guess = not known and axis.scale.kind == "log" and len(given) == 2 and "^" not in "".join(given.values())
            return axis, doubt or ("was taken as log, though two ticks fit any scale; hint its scale" * is_guess)
    labels = dict(zip(ticks.match.places.tolist(), ticks.labels, strict=True))
    marked = set(ticks.match.places[ticks.match.marked].tolist())
    for place, text in given.items():
        nearest = min(labels, key=lambda other: abs(other - place), default=np.inf)
        if abs(nearest - place) <= max(SAME_TICK * ticks.text_height, 0.3 * _least_step(ticks)):
            labels[nearest] = replace(labels[nearest], text=text, alternatives=(), confidence=1.0)
        else:
            labels[place] = _said(text, place, ticks)
            marked.add(place)
    axis, doubt = read_scale(_with_labels(ticks, labels, marked), may_be_categories, kind)
    overruled = any(not tick.agrees and tick.text in given.values() for tick in axis.ticks)
    return axis, "has a hinted tick that its other labels contradict; hint a second one" if overruled else doubt


def without_unit(text: str) -> str:
    """Makes "40" of "40 mV"."""
    measure = None if parse(text) else MEASURE.fullmatch(text)
    return measure[1] if measure and parse(measure[1]) else text


def is_date(text: str) -> bool:
    return not parse(text) and bool(parse_date(text))


def _least_step(ticks: Ticks) -> float:
    return float(np.diff(ticks.match.places).min()) if len(ticks.labels) > 1 else 0.0


def _kind_of_labels(ticks: Ticks, hinted: list[str]) -> ScaleKind | None:
    """Two hinted ticks fit any scale, so the labels that were read say which; None leaves it to the hints."""
    if len(hinted) > 2 or len(ticks.labels) < 3 or not all(parse(text) and parse(text)[0].value > 0 for text in hinted):
        return None
    scale = read_scale(ticks, False)[0].scale
    return scale.kind if scale and scale.kind in ("linear", "log") else None


def _said(text: str, place: float, ticks: Ticks) -> Word:
    return Word(text, Box(place, place, place, place), ticks.text_height)


def _with_labels(ticks: Ticks, labels: dict[float, Word], marked: set[float] | None = None) -> Ticks:
    places = sorted(labels)
    is_marked = np.array([marked is None or place in marked for place in places])
    return replace(
        ticks,
        labels=[labels[place] for place in places],
        match=Match(np.array(places), is_marked, 1.0, ticks.match.marks),
    )
