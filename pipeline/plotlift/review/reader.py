"""Reads one panel, or one series in it, at a person's request. The rest of the reading is not touched."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import cv2
import numpy as np

from plotlift.hints import blank_ignored
from plotlift.hints.locate import distances, distances_to_steps
from plotlift.marks import kind_of
from plotlift.model.axes import Panel, Turn
from plotlift.model.geometry import Box, Point
from plotlift.model.hints import Hints, SeriesHint
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.model.series import Plot, Series
from plotlift.model.text import Text
from plotlift.stages.axes import find_panels
from plotlift.stages.axes.skew import straightened
from plotlift.stages.legend import read_keys
from plotlift.stages.series import read_plots
from plotlift.stages.text import open_engine, read_text

CLICK_REACH = 0.8  # text heights by which a click may miss its series
INSIDE = 0.5  # of that reach: what a click inside a bar counts as, so that a line over the bar can be picked

_engine = cache(open_engine)


class PanelReader:
    """Positions are those of the straightened picture, but for the ignored regions."""

    def __init__(self, picture: Picture, ignored: Sequence[Box], turn: Turn, ocr: str) -> None:
        self._picture, self._ocr = straightened(blank_ignored(picture, ignored), turn), ocr

    @cached_property
    def _text(self) -> Text:
        return read_text(self._picture, _engine(self._ocr))

    def new_plots(self, box: Box, others: Sequence[Panel]) -> tuple[Plot, ...]:
        found = find_panels(self._picture, self._text, Hints(plot_areas=(box,)), _engine(self._ocr))
        return self.plots_of([panel for panel in found if panel.box == box], others)

    def plots_of(self, own: Sequence[Panel], others: Sequence[Panel]) -> tuple[Plot, ...]:
        """The series of one plot area, with its axes as they are."""
        if not own:
            return ()
        keys = read_keys(self._picture, self._text, (*own, *others), _engine(self._ocr))
        plots = read_plots(self._without_insets(own[0], others), self._text, own, keys, Hints(), _engine(self._ocr))
        return tuple(plot for plot in plots if plot.panel.box.shared_area(own[0].box))  # not a pie elsewhere

    def series_at(self, reading: Reading, panel: Panel, at: Point) -> Series | None:
        """No text is recognised for this, so that a click is answered at once."""
        picture = self._without_insets(panel, [plot.panel for plot in reading.plots])
        text, hints = Text(picture.words, reading.text_height), Hints(series=(SeriesHint(through=(at,)),))
        (plot,) = read_plots(picture, text, [replace(panel, second=False)], reading.keys, hints)
        reach = CLICK_REACH * reading.text_height
        gaps = [_distance(plot, series, at, reach) for series in plot.series]
        return plot.series[gaps.index(min(gaps))] if min(gaps, default=np.inf) <= reach else None

    def _without_insets(self, panel: Panel, others: Sequence[Panel]) -> Picture:
        boxes = (other.box for other in others if other.box.area < panel.box.area)
        return blank_ignored(self._picture, [box for box in boxes if panel.box.shared_area(box) > box.area / 2])


def _distance(plot: Plot, series: Series, at: Point, reach: float) -> float:
    """To whatever the series draws."""
    gaps = distances(series, [at])
    for shape in kind_of(plot, series).shapes():
        for path in (np.array(path, float) for path in shape.paths if len(path) > 1):
            if shape.form in ("line", "edge"):
                gaps.append(float(distances_to_steps(path, at).min()))
            elif shape.form in ("fill", "band") and cv2.pointPolygonTest(path.astype(np.float32), at, False) >= 0:
                gaps.append(INSIDE * reach)
    return min(gaps)
