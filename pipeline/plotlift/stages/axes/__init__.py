"""The axes stage: plot areas, the scale of each axis, labels and titles."""

from dataclasses import replace

from plotlift.model.axes import Panel
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.text import Text
from plotlift.stages.axes.areas import Area, find_areas
from plotlift.stages.axes.captions import with_captions
from plotlift.stages.axes.exact import find_strokes
from plotlift.stages.axes.facets import with_facets
from plotlift.stages.axes.hinted import with_hinted_areas
from plotlift.stages.axes.marked import with_marked_areas
from plotlift.stages.axes.panels import build_panels
from plotlift.stages.axes.printed import printed_areas
from plotlift.stages.axes.runs import find_runs
from plotlift.stages.axes.sheet import Sheet, make_sheet
from plotlift.stages.axes.siblings import add_siblings
from plotlift.stages.axes.sides import SideReader
from plotlift.stages.axes.skew import straighten
from plotlift.stages.axes.spines import Run
from plotlift.stages.axes.tick_ink import mend_tick_labels
from plotlift.stages.text import Engine

__all__ = ["find_axes", "find_panels", "straighten"]


def find_panels(picture: Picture, text: Text, hints: Hints, engine: Engine) -> tuple[Panel, ...]:
    """The panels in reading order; none if the picture holds no chart."""
    sheet, panels = find_axes(picture, text, hints, engine)
    return tuple(_claiming(panel, text) for panel in with_captions(sheet, panels, engine))


def find_axes(picture: Picture, text: Text, hints: Hints, engine: Engine) -> tuple[Sheet, tuple[Panel, ...]]:
    """The panels with their scales, but no captions yet."""
    sheet, runs, areas = _survey(picture, text)
    if not picture.words and (words := mend_tick_labels(sheet, areas, engine)) is not text.words:
        sheet, runs, areas = _survey(picture, replace(text, words=words))
    areas = with_hinted_areas(sheet, areas, runs, hints) or printed_areas(sheet)
    used = (run for area in areas for run in (*area.runs.values(), area.second, area.offset, area.far) if run)
    numbers = {word.box for run in used for word in run.labels}
    free = [word for word in sheet.words if word.box not in numbers]
    return sheet, build_panels(SideReader(sheet, find_strokes(picture.paths), engine, free), areas, hints)


def _claiming(panel: Panel, text: Text) -> Panel:
    """The panel with the boxes of the words whose ink it has read anew, so that no later stage takes them for names."""
    known = {word.box for word in text.words}
    fresh = [box for box in panel.text_boxes if box not in known]
    outside = (box for box in known.difference(panel.text_boxes) if not panel.box.contains(box.centre))
    stale = [box for box in outside if any(box.shared_area(new) > 0.5 * min(box.area, new.area) for new in fresh)]
    return replace(panel, text_boxes=(*panel.text_boxes, *sorted(stale, key=lambda box: box.centre)))


def _survey(picture: Picture, text: Text) -> tuple[Sheet, list[Run], list[Area]]:
    sheet = make_sheet(picture, text)
    runs = find_runs(sheet)
    areas = with_marked_areas(sheet, add_siblings(sheet, find_areas(sheet, runs)), runs)
    return sheet, runs, with_facets(sheet, areas, runs)
