"""plotlift from Python."""

from collections.abc import Iterator
from functools import cached_property
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image

from plotlift.batch.inputs import find_inputs
from plotlift.batch.job import Job, read_records
from plotlift.batch.names import candidates
from plotlift.batch.options import Options, parse_pages
from plotlift.batch.plan import make_job
from plotlift.batch.stored import read_shared_hints
from plotlift.errors import UsageError
from plotlift.hints import HintsFile
from plotlift.model.picture import Pixels
from plotlift.model.reading import Status
from plotlift.model.status import reasons
from plotlift.output.canvas import to_png
from plotlift.output.overlay import draw_overlay
from plotlift.output.record import Record
from plotlift.output.tables import COLUMNS, Tables, tables_of
from plotlift.stages.load.raster import to_eight_bits, to_pixels

MEASURED = "x", "y", "y_low", "y_high", "x_low", "x_high", "x_uncertainty", "y_uncertainty", "pixel_x", "pixel_y"


class Figure:
    """One figure's reading. In a notebook it shows its overlay."""

    def __init__(self, record: Record, pixels: Pixels | None) -> None:
        self._record, self._pixels = record, pixels
        self.name: str = record.figure
        self.page: int | None = record.page
        self.caption: str = record.caption
        self.status: Status = record.reading.status
        self.reasons: list[str] = reasons(record.reading)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a point, with the columns of `data.csv`."""
        return self._frame("data").astype(dict.fromkeys(MEASURED, float))

    @cached_property
    def series(self) -> pd.DataFrame:
        """A row a series, with the columns of `series.csv`."""
        return self._frame("series")

    @cached_property
    def annotations(self) -> pd.DataFrame:
        """A row an annotation, with the columns of `annotations.csv`."""
        return self._frame("annotations")

    @property
    def overlay(self) -> Image.Image | None:
        """The reading drawn over the picture; None where the file gave no picture."""
        return None if self._pixels is None else Image.fromarray(draw_overlay(self._pixels, self._record.reading))

    def __repr__(self) -> str:
        return f"<Figure {self.name}: {self.status}, {len(self.series)} series, {len(self.table)} points>"

    def _repr_png_(self) -> bytes | None:
        return None if (overlay := self.overlay) is None else to_png(np.asarray(overlay))

    @cached_property
    def _tables(self) -> Tables:
        return tables_of(self._record)

    def _frame(self, table: str) -> pd.DataFrame:
        return pd.DataFrame(self._tables[table], columns=list(COLUMNS[table]))


def digitize(
    source: str | PathLike[str] | Image.Image | NDArray[Any],
    *,
    ocr: Literal["ppocr", "tesseract"] = "ppocr",
    pixels: bool = False,
    pages: str | None = None,
    hints: str | PathLike[str] | None = None,
) -> list[Figure]:
    """Reads every figure of a file or folder, a Pillow image, or an array of grey, RGB or RGBA pixels.

    The options are those of `plotlift digitize`. It works in this process and writes nothing. A file that cannot
    be read gives a figure with status "failed"; a wrong call raises `PlotliftError`.
    """
    options = Options(ocr, pixels, None if pages is None else parse_pages(str(pages)))
    shared = read_shared_hints(None if hints is None else Path(hints))
    records = (each for job in _jobs(source, options, shared) for each in read_records(job))
    return [Figure(record, picture.pixels if picture else None) for record, picture in records]


def _jobs(source: object, options: Options, hints: tuple[HintsFile, ...]) -> Iterator[Job]:
    if not isinstance(source, str | PathLike):
        file = BytesIO()
        Image.fromarray(to_pixels(_as_image(source))).save(file, "BMP")
        yield Job("figure", "", file.getvalue(), "", options, hints)
        return
    stems: set[str] = set()
    for each in find_inputs([Path(source)]).inputs:
        stems.add(stem := next(name for name in candidates(each.below) if name not in stems))
        yield make_job(each, stem, options, hints)


def _as_image(source: object) -> Image.Image:
    if isinstance(source, Image.Image):
        return source
    array = np.asarray(source)
    array = array[..., 0] if array.shape[2:] == (1,) else array
    if array.dtype.kind not in "buif" or array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)) or not array.size:
        raise UsageError("expected a path, a Pillow image, or an array of shape (rows, columns[, 3 or 4])")
    return Image.fromarray(to_eight_bits(array))
