"""The bytes of every file in one figure's folder."""

from dataclasses import dataclass

from plotlift.model.picture import Pixels
from plotlift.model.reading import Status
from plotlift.model.status import reasons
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
    page: int = 0  # 0 where the file has no pages
    mended: bool = False
    reason: str = ""  # why it failed


def table_files(record: Record) -> dict[str, bytes]:
    return {f"{name}.csv": to_csv([COLUMNS[name], *rows]) for name, rows in tables_of(record).items()}


def figure_files(record: Record, pixels: Pixels | None) -> FigureFiles:
    files = table_files(record)
    if pixels is not None:
        files["picture.png"] = to_png(pixels)
        files["overlay.png"] = to_png(draw_overlay(pixels, record.reading))
    if record.reading.status in ("ok", "review") and record.reading.plots:
        files["redrawn.svg"] = redraw(record.reading)
    files[RECORD_FILE] = encode_record(record)
    status = record.reading.status
    reason = "; ".join(reasons(record.reading)) if status == "failed" else ""
    return FigureFiles(record.figure, status, files, record.page or 0, record.is_mended, reason)
