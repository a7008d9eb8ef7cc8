"""The axes stage: plot areas, the scale of each axis, labels and titles."""

from plotlift.axes.areas import find_areas
from plotlift.axes.exact import find_strokes
from plotlift.axes.hinted import with_hinted_areas
from plotlift.axes.panels import build_panels
from plotlift.axes.runs import find_runs
from plotlift.axes.sheet import make_sheet
from plotlift.axes.siblings import add_siblings
from plotlift.axes.sides import SideReader
from plotlift.axes.skew import straighten
from plotlift.model.axes import Panel
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.text import Text
from plotlift.text import Engine

__all__ = ["find_panels", "straighten"]


def find_panels(picture: Picture, text: Text, hints: Hints, engine: Engine) -> tuple[Panel, ...]:
    """The panels in reading order; none if the picture holds no chart."""
    sheet = make_sheet(picture, text)
    runs = find_runs(sheet)
    areas = with_hinted_areas(sheet, add_siblings(sheet, find_areas(sheet, runs)), runs, hints)
    used = (run for area in areas for run in (*area.runs.values(), area.second, area.far) if run)
    numbers = {word.box for run in used for word in run.labels}
    free = [word for word in text.words if word.box not in numbers]
    return build_panels(SideReader(sheet, find_strokes(picture.paths), engine, free), areas, hints)
