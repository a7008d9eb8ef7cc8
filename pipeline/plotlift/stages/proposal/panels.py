"""From a stated panel to one of ours, with its series placed in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import ImageColor

from plotlift.model.axes import Axis, Panel, Scale, Turn
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Colour
from plotlift.model.hints import Hints, ScaleHint, TickHint
from plotlift.model.picture import Picture
from plotlift.model.proposal import MEASURED, StatedPanel, StatedSeries
from plotlift.model.reading import Reading
from plotlift.model.series import Annotation
from plotlift.model.text import Text
from plotlift.stages.proposal.scales import Floats, Gauge, Side, gauge
from plotlift.stages.proposal.wording import caption

SAME_AREA = 0.5  # shared area over joint area
SAME_EDGE = 0.7  # text heights
LEAST_SIDE = 2.0  # text heights
OUTSIDE = 1.0  # text heights beyond the plot area from which a stated point is no part of it


@dataclass(frozen=True, slots=True, eq=False)
class Claim:
    """A stated series, in pixels of the straightened picture."""

    stated: StatedSeries
    colour: Colour
    points: Floats  # (n, 2)
    ends: Floats  # (n, 2): of its error bars along the value axis; nan where there are none
    quartiles: Floats  # the same, for the ends of its boxes
    sideways: bool
    baseline: float  # where its bars start

    @property
    def is_stacked(self) -> bool:
        return self.stated.bars.endswith("stacked")


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    panel: Panel
    claims: tuple[Claim, ...]
    legends: tuple[Box, ...]
    notes: tuple[Annotation, ...]


def frames_of(hints: Hints, picture: Picture, text: Text, own: Reading) -> list[Frame]:
    """Of two that state the same panel, the later holds. A second y axis follows its first."""
    grey = np.asarray(cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    found = [plot.panel for plot in own.plots]
    areas: dict[Box, dict[bool, Frame]] = {}
    for stated in hints.panels:
        box = _box(stated.box, own)
        if min(box.width, box.height) < LEAST_SIDE * text.height:
            continue
        if any(series.kind not in MEASURED for series in stated.series):
            continue
        known = [panel for panel in found if panel.box.likeness(box) > SAME_AREA]
        box = next((area for area in areas if area.likeness(box) > SAME_AREA), None) or _snapped(box, known, text)
        frames = areas.setdefault(box, {})
        second = stated.second and False in frames
        ours = next((panel for panel in known if panel.second == second), None)
        ours = ours or Panel(box, known[0].across if known else Axis(), Axis())
        sides = Side(0, box, box.bottom, grey, text), Side(1, box, box.right if second else box.left, grey, text)
        frame = _frame(stated, replace(ours, box=box, second=second), sides, own)
        frames[second] = replace(frame, panel=_with_hinted_axes(frame.panel, ours, hints, text))
    return [frame for frames in areas.values() for frame in frames.values()]


def _with_hinted_axes(panel: Panel, ours: Panel, hints: Hints, text: Text) -> Panel:
    """An axis that a person has set stays as they set it."""
    near = panel.box.grown(LEAST_SIDE * text.height)
    given: list[TickHint | ScaleHint] = [*hints.ticks, *hints.scales]
    hinted = {hint.axis for hint in given if hint.at is None or near.contains(hint.at)}
    across = ours.across if "x" in hinted and ours.across.scale else panel.across
    return replace(panel, across=across, up=ours.up if "y" in hinted and ours.up.scale else panel.up)


def _box(sides: Sequence[float], own: Reading) -> Box:
    return Box.around(np.clip(own.turn.to_straight(np.reshape(sides, (2, 2))), 0, own.size).tolist())


def _snapped(box: Box, known: list[Panel], text: Text) -> Box:
    if not known:
        return box
    ours = known[0].box
    sides = (ours.left, box.left), (ours.top, box.top), (ours.right, box.right), (ours.bottom, box.bottom)
    return Box(*(found if abs(found - said) < SAME_EDGE * text.height else said for found, said in sides))


def _frame(stated: StatedPanel, ours: Panel, sides: tuple[Side, Side], own: Reading) -> Frame:
    turn, box = own.turn, ours.box
    across = [float(turn.to_straight((tick.pixel, box.bottom))[0]) for tick in stated.x.ticks]
    down = [float(turn.to_straight((sides[1].edge, tick.pixel))[1]) for tick in stated.y.ticks]
    x, y = gauge(stated.x, across, ours.across, sides[0]), gauge(stated.y, down, ours.up, sides[1])
    names = ("x axis", x), ("second y axis" if ours.second else "y axis", y)
    labels = (tick.box for axis in (x.axis, y.axis) for tick in axis.ticks if tick.box)
    panel = replace(
        ours,
        across=x.axis,
        up=y.axis,
        title=caption(stated.title, ours.title, sides[0].text.words),
        text_boxes=tuple(dict.fromkeys((*ours.text_boxes, *labels))),
        doubts=tuple(Doubt(f"the {name} {each.doubt}", box) for name, each in names if each.doubt),
    )
    room = box.grown(OUTSIDE * own.text_height)
    claims = tuple(_claim(series, stated.is_sideways(series), (x, y), room, box, turn) for series in stated.series)
    notes = []
    for note in stated.notes:
        (left, top), (right, bottom) = np.clip(turn.to_straight(np.reshape(note.ends, (2, 2))), 0, own.size).tolist()
        notes.append(Annotation(note.kind, note.text, (left, top), (right, bottom)))
    return Frame(panel, claims, tuple(_box(legend, own) for legend in stated.legends), tuple(notes))


def _claim(stated: StatedSeries, sideways: bool, gauges: tuple[Gauge, Gauge], room: Box, box: Box, turn: Turn) -> Claim:
    rows = np.reshape([(*point, *[np.nan] * 4)[:6] for point in stated.points], (-1, 6))
    x, y = (each.placing for each in gauges)
    points = np.column_stack([_pixels(x, rows[:, 0]), _pixels(y, rows[:, 1])])
    if x is None and y is None:
        points = turn.to_straight(points)
    inside = ((points >= (room.left, room.top)) & (points <= (room.right, room.bottom))).all(axis=1)
    values = x if sideways else y
    low, high = (box.left, box.right) if sideways else (box.top, box.bottom)
    baseline = low if sideways else high
    if values and values.kind == "linear":
        baseline = float(np.clip(values.to_pixel(0), low, high))
    ends, quartiles = np.hsplit(_pixels(values, rows[inside, 2:]), 2)
    return Claim(stated, _colour(stated.colour), points[inside], ends, quartiles, sideways, baseline)


def _pixels(scale: Scale | None, values: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return values if scale is None else scale.to_pixel(values)


def _colour(text: str) -> Colour:
    try:
        red, green, blue = np.clip(ImageColor.getrgb(text.strip())[:3], 0, 255).tolist()
    except ValueError:
        return 0, 0, 0
    return red, green, blue
