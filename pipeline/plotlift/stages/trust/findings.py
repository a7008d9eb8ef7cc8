"""What a check returns, and the words in which it is put to a person."""

import colorsys
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from plotlift.model.geometry import Box, Colour
from plotlift.model.series import Series

HUES = (15, 45, 70, 165, 195, 255, 295, 340)  # degrees at which one name gives way to the next
HUE_NAMES = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "red")
GREY = 35  # levels of chroma below which a colour has no hue

CERTAIN = "certain"  # as a measure: a reason for review whatever the model says
PANEL_DOUBTS, SERIES_DOUBTS = "doubts of the panel", "doubts of the series"  # those of earlier stages
STANDING = {CERTAIN, PANEL_DOUBTS, SERIES_DOUBTS}  # a figure with any of these is never `ok`
CROWDED = "has markers too crowded to count"


@dataclass(frozen=True, slots=True, eq=False)
class Finding:
    """A measurement that speaks against the reading. The trust model decides how much it matters."""

    measure: str  # its name in the model; `make calibrate` learns any new one
    size: float  # in the measure's own unit: 0 for no misfit, and more is never better
    text: str  # the reason, should this be what weighs most
    box: Box | None = None
    series: Series | None = None  # where it concerns only one
    is_hunch: bool = False  # it rests on counts or spelling, not on ink, so a second reader's word settles it


def hunches(findings: Iterable[Finding]) -> Iterator[Finding]:
    return (replace(finding, is_hunch=True) for finding in findings)


def place(box: Box, area: Box) -> str:
    """Where a box lies in a larger one: "at the top right"."""
    x, y = box.centre
    side = ("left", "", "right")[bisect((1 / 3, 2 / 3), (x - area.left) / area.width)]
    level = ("top", "", "bottom")[bisect((1 / 3, 2 / 3), (y - area.top) / area.height)]
    return "at the " + f"{level} {side}".strip() if side or level else "in the middle"


def colour_name(colour: Colour) -> str:
    if max(colour) - min(colour) < GREY:
        return ("black", "grey", "white")[bisect((90, 240), max(colour))]
    hue, _, value = colorsys.rgb_to_hsv(*colour)
    name = HUE_NAMES[bisect(HUES, 360 * hue)]
    return "brown" if name == "orange" and value < 170 else name


def called(series: Series) -> str:
    return f'the series "{series.name}"' if series.name else f"the {colour_name(series.style.colour)} series"
