"""The stages in order."""

from dataclasses import dataclass, replace

from plotlift.hints import apply_edits, blank_ignored, straighten_hints
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.model.text import Text
from plotlift.stages.axes import find_panels, straighten
from plotlift.stages.legend import read_keys
from plotlift.stages.load.upright import SIDEWAYS, quarter_turn
from plotlift.stages.proposal import with_proposal
from plotlift.stages.series import read_plots
from plotlift.stages.text import Engine, read_text
from plotlift.stages.trust import verify


@dataclass(frozen=True, slots=True)
class Working:
    """What the stages found, before any edit."""

    picture: Picture  # straightened
    text: Text
    reading: Reading


def run_stages(picture: Picture, hints: Hints, engine: Engine) -> Working:
    picture, turn = straighten(blank_ignored(picture, hints.ignore))
    hints = straighten_hints(hints, turn)
    text = read_text(picture, engine)
    panels = find_panels(picture, text, hints, engine)
    keys = read_keys(picture, text, panels, engine)
    height, width = picture.pixels.shape[:2]
    plots = read_plots(picture, text, panels, keys, hints, engine)
    reading = verify(picture, text, Reading((width, height), text.height, plots, keys, turn), hints)
    return Working(picture, text, _with_file_doubts(with_proposal(picture, text, reading, hints), picture, text))


def _with_file_doubts(reading: Reading, picture: Picture, text: Text) -> Reading:
    rows, columns = picture.pixels.shape[:2]
    doubts = picture.doubts + (SIDEWAYS,) * bool(quarter_turn(text.words, (columns / 2, rows / 2)))
    status = "review" if doubts and reading.status == "ok" else reading.status
    return replace(reading, status=status, doubts=reading.doubts + doubts)


def read_figure(picture: Picture, hints: Hints, engine: Engine) -> Reading:
    return apply_edits(picture.reading or run_stages(picture, hints, engine).reading, hints)
