"""Readings as DataFrames."""

from functools import cached_property
from typing import TYPE_CHECKING, get_args, get_type_hints

import pandas as pd
from PIL import Image

from plotlift.api.results import Result
from plotlift.errors import UsageError
from plotlift.model.reading import Status
from plotlift.model.status import reasons
from plotlift.output.canvas import to_png
from plotlift.output.tables import COLUMNS, Cell
from plotlift.stages.values import Row

if TYPE_CHECKING:
    import matplotlib.figure

ORIGIN = "source", "page", "caption"
# A column with no value at all must still hold numbers.
TYPES = {name: float for name, kind in get_type_hints(Row).items() if float in (kind, *get_args(kind))}


class Figure:
    """One figure's reading. In a notebook it shows its overlay."""

    def __init__(self, result: Result) -> None:
        self._result, record = result, result.record
        self.name: str = record.figure
        self.source: str = record.source
        self.page: int | None = record.page
        self.caption: str = record.caption
        self.status: Status = record.reading.status
        self.confidence: float | None = record.reading.confidence
        self.reasons: list[str] = reasons(record.reading)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a point, with the columns of `data.csv`."""
        return _frame("data", self._result.tables["data"])

    @cached_property
    def series(self) -> pd.DataFrame:
        """A row a series, with the columns of `series.csv`."""
        return _frame("series", self._result.tables["series"])

    @cached_property
    def annotations(self) -> pd.DataFrame:
        """A row an annotation, with the columns of `annotations.csv`."""
        return _frame("annotations", self._result.tables["annotations"])

    @cached_property
    def fits(self) -> pd.DataFrame:
        """A row a law printed in a legend, with the columns of `fits.csv`."""
        return _frame("fits", self._result.tables["fits"])

    @property
    def overlay(self) -> Image.Image | None:
        """The reading drawn over the picture; None where the file gave no picture."""
        return None if (overlay := self._result.overlay()) is None else Image.fromarray(overlay)

    def plot(self) -> "matplotlib.figure.Figure":
        """Draws `table` afresh with Matplotlib, a subplot for each panel."""
        if self.table.empty:
            raise UsageError(f"{self.name} has no data to draw ({'; '.join(self.reasons) or self.status})")
        try:
            from plotlift.api.plot import draw
        except ModuleNotFoundError as error:
            raise UsageError("plot() needs Matplotlib: install plotlift with its extra [plot]") from error
        return draw(self.table, self.series)

    def __repr__(self) -> str:
        return f"<Figure {self.name}: {self.status}, {len(self.series)} series, {len(self.table)} points>"

    def _repr_png_(self) -> bytes | None:
        return None if (overlay := self._result.overlay()) is None else to_png(overlay)


class Figures(list[Figure]):
    """A list of figures, with tables that join theirs. Each row also has its figure's source, page and caption."""

    @property
    def table(self) -> pd.DataFrame:
        return self._joined("data")

    @property
    def series(self) -> pd.DataFrame:
        return self._joined("series")

    @property
    def annotations(self) -> pd.DataFrame:
        return self._joined("annotations")

    @property
    def fits(self) -> pd.DataFrame:
        return self._joined("fits")

    def _joined(self, table: str) -> pd.DataFrame:
        rows = [(*row, each.source, each.page, each.caption) for each in self for row in each._result.tables[table]]
        return _frame(table, rows, ORIGIN).astype({"page": "Int64"})


def _frame(table: str, rows: list[tuple[Cell, ...]], more: tuple[str, ...] = ()) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=[*COLUMNS[table], *more])
    types = TYPES if table == "data" else {"confidence": float}
    return frame.astype({name: types[name] for name in frame if name in types})
