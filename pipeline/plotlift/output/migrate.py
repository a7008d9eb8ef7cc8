"""The one migration: from a folder of release 0.3 or earlier, or one copied without `.plotlift`, to today's.

It writes only under `.plotlift`. `figure.json`, hints, edits and replies need none: each field added has a default.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import Any

import msgspec

from plotlift.errors import InputError
from plotlift.output import layout
from plotlift.output.layout import checksum, checksums_file, is_figure_folder
from plotlift.output.record import Record, load_record
from plotlift.output.tables import COLUMNS, tables_of, to_csv

FORMAT = 2  # of `.plotlift`; the first had no file that said so


def listed_figures(out: Path) -> list[str]:
    """From the first cells of `figures.csv`, however a spreadsheet has saved it."""
    cells = re.findall(r'^"?([^",;\t\n/\\]+)', (out / "figures.csv").read_text("utf-8-sig", "replace"), re.MULTILINE)
    return [cell for cell in dict.fromkeys(cells) if is_figure_folder(out / cell)]


def missing_state(out: Path) -> Iterator[tuple[str, Any]]:
    """Each file to write, with its content."""
    entries, statuses = _entries(out), {}
    owners: dict[str, tuple[str, int]] = {}  # by figure: its input's stem, and its place among that input's
    for stem, entry in entries.items():
        owners |= {written["figure"]: (stem, place) for place, written in enumerate(entry["figures"])}
    figures = defaultdict(list)
    for record in _records(out):
        stem, place = owners.get(record.figure) or (
            record.figure[: -len(record.label) - 1 if record.label else None],
            0,
        )
        url = Path(record.source).absolute().as_uri()
        entries.setdefault(stem, {"stem": stem, "path": url, "source": record.source, "sha256": record.sha256})
        statuses[record.figure] = record.reading.status
        written = {"status": record.reading.status, "page": record.page or 0, "mended": record.is_mended}
        figures[stem].append(((record.page or 0, place), {"figure": record.figure, **written}))
        yield checksums_file(record.figure), _figure_checksums(out / record.figure, record)
    for stem, entry in entries.items():
        ordered = [written for _, written in sorted(figures[stem], key=lambda each: each[0])]
        yield f"{layout.LEDGER}/{stem}.json", entry | {"figures": ordered, "key": ""}
    if (out / "figures.csv").is_file():
        listed = {figure: statuses[figure] for figure in listed_figures(out) if figure in statuses}
        ours = [name for name in layout.TABLE_FILES if _is_joined(out, name, list(listed))]
        yield checksums_file(""), {name: checksum(out / name) for name in (*ours, "report.html")}
        yield layout.LISTING, listed
    for path in (out / layout.STATE).glob("exported-*"):  # whether someone changed these cannot be told
        directory = f"{layout.EXPORTS}/{path.name.removeprefix('exported-')}"
        yield checksums_file(directory), dict.fromkeys(path.read_text("utf-8").splitlines(), "")


def _entries(out: Path) -> dict[str, dict[str, Any]]:
    entries = {}
    for path in sorted((out / layout.LEDGER).glob("*.json")):
        with suppress(msgspec.DecodeError):
            entries[path.stem] = msgspec.json.decode(path.read_bytes(), type=dict)
    return entries


def _records(out: Path) -> Iterator[Record]:
    for folder in filter(is_figure_folder, sorted(out.iterdir())):
        with suppress(InputError):
            if (record := load_record(folder)).figure == folder.name:
                yield record


def _figure_checksums(folder: Path, record: Record) -> dict[str, str]:
    """A table that says something else than `figure.json` gets none, and so counts as changed by hand."""
    checksums = {path.name: checksum(path) for pattern in layout.FIGURE_FILES for path in folder.glob(pattern)}
    for table, rows in tables_of(record).items():
        if f"{table}.csv" in checksums:
            stored, ours = _rows((folder / f"{table}.csv").read_bytes()), _rows(to_csv([COLUMNS[table], *rows]))
            if len(stored) != len(ours) or any(new | old != new for old, new in zip(stored, ours, strict=True)):
                checksums[f"{table}.csv"] = ""
    return checksums


def _rows(table: bytes) -> list[dict[str, str]]:
    return list(csv.DictReader(StringIO(table.decode(errors="replace"), newline="")))


def _is_joined(out: Path, name: str, figures: list[str]) -> bool:
    try:
        with (out / name).open("rb") as table:
            header = table.readline()
            parts = ((out / figure / name).read_bytes().removeprefix(header) for figure in figures)
            return all(table.read(len(part)) == part for part in parts) and not table.read(1)
    except FileNotFoundError:
        return False
