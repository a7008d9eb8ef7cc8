"""A module for each kind of mark: its rows, how it is drawn, and what must hold of its values.

Tables, pictures and exports ask `kind_of` and know no kind themselves.
"""

from dataclasses import replace

from plotlift.marks.area import Area
from plotlift.marks.bars import Bars
from plotlift.marks.boxes import Boxes
from plotlift.marks.cells import Cells
from plotlift.marks.kind import Kind
from plotlift.marks.line import Line
from plotlift.marks.points import Points
from plotlift.marks.radar import Radar
from plotlift.marks.slices import Slices
from plotlift.marks.survival import Survival
from plotlift.model.series import Plot, Series

KINDS: tuple[type[Kind], ...] = (Radar, Survival, Points, Line, Bars, Boxes, Area, Cells, Slices)  # special ones first


def kind_of(plot: Plot, series: Series) -> Kind:
    return next(kind for kind in KINDS if kind.claims(plot, series))(plot, series)


def doubt_marks(plot: Plot) -> Plot:
    """Adds a doubt to each series whose values cannot be those of its kind."""
    return replace(plot, series=tuple(_doubted(kind_of(plot, series)) for series in plot.series))


def _doubted(kind: Kind) -> Series:
    series = kind.series
    new = [doubt for doubt in dict.fromkeys(kind.doubts()) if doubt not in series.doubts] if series.marks else []
    return replace(series, doubts=(*series.doubts, *new)) if new else series
