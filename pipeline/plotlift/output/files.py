"""The bytes of every file in one figure's folder."""

from dataclasses import dataclass

from plotlift.model.picture import Pixels
from plotlift.model.reading import Status
from plotlift.output.canvas import to_png
from plotlift.output.overlay import draw_overlay
from plotlift.output.record import RECORD_FILE, Record, encode_record
from plotlift.output.report.redraw import redraw
from plotlift.output.tables import COLUMNS, tables_of, to_csv


@dataclass(frozen=True, slots=True)
class FigureFiles:
    figure: str
    status: Status
    files: dict[str, bytes]  # by name


def figure_files(record: Record, pixels: Pixels | None) -> FigureFiles:
    files = {f"{name}.csv": to_csv([COLUMNS[name], *rows]) for name, rows in tables_of(record).items()}
    if pixels is not None:
        files["picture.png"] = to_png(pixels)
        files["overlay.png"] = to_png(draw_overlay(pixels, record.reading))
    if record.reading.status in ("ok", "review") and record.reading.plots:
        files["redrawn.svg"] = redraw(record.reading)
    files[RECORD_FILE] = encode_record(record)
    return FigureFiles(record.figure, record.reading.status, files)
