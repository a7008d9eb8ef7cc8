"""An output folder's results in other forms, written to its `export` folder."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from xlsxwriter.exceptions import FileCreateError

from plotlift.errors import UsageError
from plotlift.model.status import series_reasons
from plotlift.output.export.resample import resample
from plotlift.output.export.wide import wide_table
from plotlift.output.export.workbook import Table, open_workbook
from plotlift.output.export.wpd import project_archive
from plotlift.output.folder import CHUNK, OutputFolder, require_results
from plotlift.output.layout import EXPORTS, STATE
from plotlift.output.record import Record, load_record
from plotlift.output.tables import COLUMNS, Cell, tables_of, to_csv
from plotlift.stages.values import Row, rows_of

Form = Literal["xlsx", "csv", "wpd"]

MAX_GRID = 100_000  # places; a hundred to a pixel of a large figure
RESAMPLED_COLUMNS = (
    *("figure", "panel", "panel_title", "series", "series_name", "status"),
    *("x", "x_text", "y", "y_low", "y_high", "y_uncertainty"),
)


@dataclass(slots=True)
class Exported:
    path: Path  # the file, or the folder that holds the files
    files: int = 0
    notes: list[str] = field(default_factory=list)  # what was left out, and why


def export(out: Path, form: Form, grid: int | None = None) -> Exported:
    """`grid` is the number of places to resample each panel's lines at."""
    if grid is not None and form == "wpd":
        raise UsageError("--resample goes with xlsx and csv; a WebPlotDigitizer project keeps the points as read")
    if grid is not None and not 2 <= grid <= MAX_GRID:
        raise UsageError(f"--resample takes a number from 2 to {MAX_GRID:,}")
    require_results(out)
    name = {"xlsx": "tables.xlsx", "csv": "resampled" if grid else "panels", "wpd": "wpd"}[form]
    done = Exported(out / EXPORTS / name)
    try:
        with OutputFolder(out) as folder:
            records = (load_record(out / figure) for figure in folder.names())
            if form == "xlsx":
                _write_workbook(folder, records, grid, done)
            else:
                files = _projects(out, records) if form == "wpd" else _panel_tables(records, grid, done.notes)
                _write_files(folder, files, done)
            done.notes += folder.notes
    except (OSError, FileCreateError) as error:
        raise UsageError(f"cannot write {done.path}: {error}") from error
    return done


def _write_files(folder: OutputFolder, files: Iterator[tuple[str, bytes]], done: Exported) -> None:
    """Files of an earlier export that this one does not repeat are removed; a person's own files stay."""
    pieces = ((name, [content]) for name, content in files)
    done.files = folder.write(f"{EXPORTS}/{done.path.name}", pieces, remove_others=True)


def _has_data(record: Record) -> bool:
    return record.reading.status in ("ok", "review") and bool(record.reading.plots)


def _projects(out: Path, records: Iterator[Record]) -> Iterator[tuple[str, bytes]]:
    for record in filter(_has_data, records):
        yield (
            f"{record.figure}.tar",
            project_archive(record.reading, (out / record.figure / "picture.png").read_bytes()),
        )


def _panel_tables(records: Iterator[Record], grid: int | None, notes: list[str]) -> Iterator[tuple[str, bytes]]:
    for record in filter(_has_data, records):
        for panel, plot in enumerate(record.reading.plots, 1):
            if grid:
                rows = _lines(record, panel, grid, notes)
            else:
                rows = {n: rows_of(plot, series, record.reading.turn) for n, series in enumerate(plot.series, 1)}
            if rows:
                yield f"{record.figure}-panel-{panel}.csv", to_csv(wide_table(plot, rows, on_grid=bool(grid)))


def _lines(record: Record, panel: int, grid: int, notes: list[str]) -> dict[int, list[Row]]:
    resampled = resample(record.reading.plots[panel - 1], grid)
    where = f"{record.figure}, panel {panel}"
    notes += [f"{where}: series {number} turns back in x, and was not resampled" for number in resampled.left_out]
    return resampled.lines


def _resampled_rows(record: Record, grid: int, notes: list[str]) -> Iterator[tuple[Cell, ...]]:
    for panel, plot in enumerate(record.reading.plots, 1):
        for number, rows in _lines(record, panel, grid, notes).items():
            series = plot.series[number - 1]
            status = "review" if series_reasons(record.reading, panel, series) else "ok"
            head = record.figure, panel, plot.panel.title, number, series.name, status
            yield from ((*head, row.x, row.x_text, row.y, row.y_low, row.y_high, row.y_uncertainty) for row in rows)


def _write_workbook(folder: OutputFolder, records: Iterator[Record], grid: int | None, done: Exported) -> None:
    columns = {**COLUMNS, "resampled": RESAMPLED_COLUMNS} if grid else COLUMNS
    with TemporaryDirectory(dir=folder.path / STATE) as scratch:
        path = Path(scratch) / done.path.name
        with open_workbook(path) as book:
            tables = {name: Table(book, name, own) for name, own in columns.items()}
            for record in records:
                for name, rows in tables_of(record).items():
                    tables[name].extend(rows)
                if grid and _has_data(record):
                    tables["resampled"].extend(_resampled_rows(record, grid, done.notes))
        with path.open("rb") as file:
            folder.write(EXPORTS, [(done.path.name, iter(partial(file.read, CHUNK), b""))])
    done.files = 1
