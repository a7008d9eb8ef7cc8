"""One figure's numbers, to take away from the page."""

import csv
from codecs import BOM_UTF8
from collections.abc import Callable
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from plotlift.output.export.workbook import Table, open_workbook
from plotlift.output.export.wpd import project_archive
from plotlift.output.record import Record
from plotlift.output.tables import COLUMNS, tables_of, to_csv

COPIED = (
    *("panel", "series", "series_name", "x", "x_text", "y", "y_low", "y_high", "x_low", "x_high", "y_q1", "y_q3"),
    *("width", "n", "point_label", "x_unit", "y_unit", "status"),
)


def _csv(record: Record, _: Path) -> bytes:
    return BOM_UTF8 + to_csv([COLUMNS["data"], *tables_of(record)["data"]])


def _copied(record: Record, _: Path) -> bytes:
    """With tabs, as a spreadsheet pastes it, and without the columns that are empty."""
    rows = list(csv.DictReader(StringIO(to_csv([COLUMNS["data"], *tables_of(record)["data"]]).decode())))
    columns, text = [column for column in COPIED if any(row[column] for row in rows)], StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore", delimiter="\t", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def _workbook(record: Record, _: Path) -> bytes:
    with TemporaryDirectory() as scratch:
        with open_workbook(path := Path(scratch, "tables.xlsx")) as book:
            for name, rows in tables_of(record).items():
                Table(book, name, COLUMNS[name]).extend(rows)
        return path.read_bytes()


def _project(record: Record, folder: Path) -> bytes:
    return project_archive(record.reading, (folder / "picture.png").read_bytes())


DOWNLOADS: dict[str, Callable[[Record, Path], bytes]] = {
    "csv": _csv,
    "tsv": _copied,
    "xlsx": _workbook,
    "tar": _project,
}
