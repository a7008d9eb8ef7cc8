"""The stages in order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from plotlift.hints import apply_edits, blank_ignored, straighten_hints
from plotlift.model.doubt import Doubt
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.model.text import Text
from plotlift.stages.axes import find_panels, straighten
from plotlift.stages.both_ways import read_both_ways
from plotlift.stages.legend import read_keys
from plotlift.stages.scans.sideways import lying_turn
from plotlift.stages.series import read_plots
from plotlift.stages.text import Engine, read_text
from plotlift.stages.trust import verify

SIDEWAYS = Doubt("the chart seems to lie on its side, so x and y may be swapped: turn the picture upright")


@dataclass(frozen=True, slots=True)
class Working:
    """What the stages found, before any edit."""

    picture: Picture  # straightened
    text: Text
    reading: Reading


def run_stages(picture: Picture, hints: Hints, engine: Engine, judge: Callable[..., Reading] = verify) -> Working:
    picture, turn = straighten(blank_ignored(picture, hints.ignore))
    hints = straighten_hints(hints, turn)
    text = read_text(picture, engine)
    panels = find_panels(picture, text, hints, engine)
    keys = read_keys(picture, text, panels, engine)
    height, width = picture.pixels.shape[:2]
    read = partial(read_plots, picture, text, panels, keys, hints, engine)
    reading = Reading((width, height), text.height, read(), keys, turn)
    if picture.paths and not (hints.series or hints.panels):
        reading = read_both_ways(reading, read, lambda each: judge(picture, text, each, hints))
    else:
        reading = judge(picture, text, reading, hints)
    if hints.panels:
        from plotlift.stages.proposal import with_proposal  # seldom needed, so it does not slow every start

        reading = with_proposal(picture, text, reading, hints)
    reading = replace(reading, sideways=lying_turn(picture, text, engine))
    return Working(picture, text, _with_file_doubts(reading, picture))


def _with_file_doubts(reading: Reading, picture: Picture) -> Reading:
    doubts = picture.doubts + (SIDEWAYS,) * bool(reading.sideways)
    status = "review" if doubts and reading.status == "ok" else reading.status
    return replace(reading, status=status, doubts=reading.doubts + doubts)


def read_figure(picture: Picture, hints: Hints, engine: Engine) -> Reading:
    return apply_edits(picture.reading or run_stages(picture, hints, engine).reading, hints)
