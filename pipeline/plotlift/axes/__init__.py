"""The axes stage: plot areas, the scale of each axis, labels and titles."""

from dataclasses import replace

from plotlift.axes.areas import Area, find_areas
from plotlift.axes.exact import find_strokes
from plotlift.axes.hinted import with_hinted_areas
from plotlift.axes.panels import build_panels
from plotlift.axes.runs import find_runs
from plotlift.axes.sheet import Sheet, make_sheet
from plotlift.axes.siblings import add_siblings
from plotlift.axes.sides import SideReader
from plotlift.axes.skew import straighten
from plotlift.axes.spines import Run
from plotlift.axes.tick_ink import mend_tick_labels
from plotlift.model.axes import Panel
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.text import Text
from plotlift.text import Engine

__all__ = ["find_panels", "straighten"]


def find_panels(picture: Picture, text: Text, hints: Hints, engine: Engine) -> tuple[Panel, ...]:
    """The panels in reading order; none if the picture holds no chart."""
    sheet, runs, areas = _survey(picture, text)
    if not picture.words and (words := mend_tick_labels(sheet, areas, engine)) is not text.words:
        sheet, runs, areas = _survey(picture, replace(text, words=words))
    areas = with_hinted_areas(sheet, areas, runs, hints)
    used = (run for area in areas for run in (*area.runs.values(), area.second, area.far) if run)
    numbers = {word.box for run in used for word in run.labels}
    free = [word for word in sheet.words if word.box not in numbers]
    return build_panels(SideReader(sheet, find_strokes(picture.paths), engine, free), areas, hints)


def _survey(picture: Picture, text: Text) -> tuple[Sheet, list[Run], list[Area]]:
    sheet = make_sheet(picture, text)
    runs = find_runs(sheet)
    return sheet, runs, add_siblings(sheet, find_areas(sheet, runs))
