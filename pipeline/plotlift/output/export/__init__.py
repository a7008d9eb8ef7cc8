"""An output folder's results in other forms, written to its `export` folder."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from xlsxwriter.exceptions import FileCreateError

from plotlift.errors import UsageError
from plotlift.model.status import series_reasons
from plotlift.output.export.known import Known
from plotlift.output.export.meta import meta_table
from plotlift.output.export.resample import resample
from plotlift.output.export.survival import survival_tables
from plotlift.output.export.wide import wide_table
from plotlift.output.export.workbook import Table, open_workbook
from plotlift.output.export.wpd import project_archive
from plotlift.output.folder import CHUNK, OutputFolder, require_results
from plotlift.output.layout import EXPORTS, STATE
from plotlift.output.record import Record, load_record
from plotlift.output.tables import COLUMNS, Cell, plots_of, tables_of, to_csv
from plotlift.stages.values import Row, rows_of
from plotlift.stages.values.wording import letters_and_titles

Form = Literal["xlsx", "csv", "wpd", "meta", "survival"]

TARGETS = {"xlsx": "tables.xlsx", "csv": "panels", "wpd": "wpd", "meta": "meta.csv", "survival": "survival"}
MAX_GRID = 100_000  # places; a hundred to a pixel of a large figure
RESAMPLED_COLUMNS = (
    *("figure", "panel", "panel_title", "series", "series_name", "status"),
    *("x", "x_text", "y", "y_low", "y_high", "y_uncertainty", "panel_label"),
)


@dataclass(slots=True)
class Exported:
    path: Path  # the file, or the folder that holds the files
    files: int = 0
    notes: list[str] = field(default_factory=list)  # what was left out, and why


def export(out: Path, form: Form, grid: int | None = None, known: Path | None = None) -> Exported:
    """`grid` is the number of places to resample each panel's lines at; `known` is a table for `Known`."""
    if grid is not None and form not in ("xlsx", "csv"):
        raise UsageError("--resample goes with xlsx and csv; the other forms keep the points as read")
    if grid is not None and not 2 <= grid <= MAX_GRID:
        raise UsageError(f"--resample takes a number from 2 to {MAX_GRID:,}")
    if known is not None and form not in ("meta", "survival"):
        raise UsageError("--known goes with meta and survival")
    require_results(out)
    done = Exported(out / EXPORTS / ("resampled" if grid and form == "csv" else TARGETS[form]))
    if known is not None and known.resolve() == done.path.resolve():
        raise UsageError(f"this export replaces {known}; save your table under another name")
    facts = Known(known)
    try:
        with OutputFolder(out) as folder:
            records = (load_record(out / figure) for figure in folder.names())
            if form == "xlsx":
                _write_workbook(folder, records, grid, done)
            elif form == "meta":
                folder.write(EXPORTS, [(done.path.name, _for_excel(meta_table(records, facts, done.notes)))])
                done.files = 1
            elif form == "wpd":
                _write_files(folder, _projects(out, records), done)
            else:
                is_wide = form == "csv"
                tables = (
                    _panel_tables(records, grid, done.notes) if is_wide else survival_tables(records, facts, done.notes)
                )
                _write_files(folder, ((name, b"".join(_for_excel(table))) for name, table in tables), done)
    except (OSError, FileCreateError) as error:
        raise UsageError(f"cannot write {done.path}: {error}") from error
    done.notes += facts.unused() + folder.notes
    return done


def _for_excel(table: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    """Excel takes a CSV for UTF-8 only if it starts with a byte order mark."""
    yield BOM_UTF8
    yield to_csv(table)


def _write_files(folder: OutputFolder, files: Iterator[tuple[str, bytes]], done: Exported) -> None:
    """Files of an earlier export that this one does not repeat are removed; a person's own files stay."""
    pieces = ((name, [content]) for name, content in files)
    done.files = folder.write(f"{EXPORTS}/{done.path.name}", pieces, remove_others=True)


def _projects(out: Path, records: Iterator[Record]) -> Iterator[tuple[str, bytes]]:
    for record in filter(plots_of, records):
        yield (
            f"{record.figure}.tar",
            project_archive(record.reading, (out / record.figure / "picture.png").read_bytes()),
        )


def _panel_tables(
    records: Iterator[Record], grid: int | None, notes: list[str]
) -> Iterator[tuple[str, list[list[Cell]]]]:
    for record in filter(plots_of, records):
        for panel, plot in enumerate(record.reading.plots, 1):
            if grid:
                rows = _lines(record, panel, grid, notes)
            else:
                rows = {n: rows_of(plot, series, record.reading.turn) for n, series in enumerate(plot.series, 1)}
            if rows:
                doubtful = {n for n in rows if series_reasons(record.reading, panel, plot.series[n - 1])}
                yield f"{record.figure}-panel-{panel}.csv", wide_table(plot, rows, doubtful, on_grid=bool(grid))


def _lines(record: Record, panel: int, grid: int, notes: list[str]) -> dict[int, list[Row]]:
    resampled = resample(record.reading.plots[panel - 1], grid)
    where = f"{record.figure}, panel {panel}"
    notes += [f"{where}: series {number} turns back in x, and was not resampled" for number in resampled.left_out]
    return resampled.lines


def _resampled_rows(record: Record, grid: int, notes: list[str]) -> Iterator[tuple[Cell, ...]]:
    names = letters_and_titles([plot.panel for plot in record.reading.plots])
    for panel, (plot, (letter, title)) in enumerate(zip(record.reading.plots, names, strict=True), 1):
        for number, rows in _lines(record, panel, grid, notes).items():
            series = plot.series[number - 1]
            status = "review" if series_reasons(record.reading, panel, series) else "ok"
            head = record.figure, panel, title, number, series.name, status
            yield from ((*head, r.x, r.x_text, r.y, r.y_low, r.y_high, r.y_uncertainty, letter) for r in rows)


def _write_workbook(folder: OutputFolder, records: Iterator[Record], grid: int | None, done: Exported) -> None:
    columns = {**COLUMNS, "resampled": RESAMPLED_COLUMNS} if grid else COLUMNS
    with TemporaryDirectory(dir=folder.path / STATE) as scratch:
        path = Path(scratch) / done.path.name
        with open_workbook(path) as book:
            tables = {name: Table(book, name, own) for name, own in columns.items()}
            for record in records:
                for name, rows in tables_of(record).items():
                    tables[name].extend(rows)
                if grid and plots_of(record):
                    tables["resampled"].extend(_resampled_rows(record, grid, done.notes))
        with path.open("rb") as file:
            folder.write(EXPORTS, [(done.path.name, iter(partial(file.read, CHUNK), b""))])
    done.files = 1
