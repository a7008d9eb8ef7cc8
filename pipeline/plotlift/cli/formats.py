"""Results as text for standard output. Each form is a stream, so that a reader need not wait for the last figure."""

import csv
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import StringIO
from itertools import groupby
from operator import itemgetter

from plotlift.api.results import Result
from plotlift.cli.messages import count, printable
from plotlift.model.status import reasons
from plotlift.output.tables import COLUMNS, Cell, to_csv

Row = dict[str, Cell]

WHOLE_SERIES = 12  # rows; a terminal shows only the ends of a longer series
END_ROWS = 3
BOOKKEEPING = "figure", "series", "segment", "pixel_x", "pixel_y", "x_uncertainty", "spread_evidence"
MARKUP = re.compile(r"[\\|`*<>\[\]~$&]|(?<![^\W_])_|_(?![^\W_])")  # an underscore within a word is no emphasis


def as_csv(results: Iterable[Result]) -> Iterator[str]:
    yield _csv([COLUMNS["data"]])
    yield from (_csv(result.tables["data"]) for result in results)


def as_tsv(results: Iterable[Result]) -> Iterator[str]:
    for chunk in as_csv(results):
        csv.writer(text := StringIO(), csv.excel_tab, lineterminator="\n").writerows(csv.reader(StringIO(chunk)))
        yield text.getvalue()


def as_json(results: Iterable[Result]) -> Iterator[str]:
    """A list of figures: each its row of figures.csv, with its rows of the other tables as lists."""
    yield "["
    for index, result in enumerate(results):
        tables = {table: result.rows(table) for table in COLUMNS}
        (figure,) = tables.pop("figures")
        yield ("," if index else "") + json.dumps({**figure, "reasons": reasons(result.record.reading), **tables})
    yield "]\n"


def as_markdown(results: Iterable[Result]) -> Iterator[str]:
    """One table, without the columns that are empty throughout."""
    rows = [row for result in results for row in result.rows("data")]
    if names := _filled(rows):
        lines = [names, ["---"] * len(names), *([MARKUP.sub(r"\\\g<0>", _text(row[n])) for n in names] for row in rows)]
        yield "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def as_short_tables(results: Iterable[Result]) -> Iterator[str]:
    """For a person at a terminal: a table a panel."""
    left_out = 0
    for index, result in enumerate(results):
        record = result.record
        lines = [*[""] * bool(index), printable(f"{record.figure}: {record.reading.status}")]
        lines += [printable(_clipped(record.caption, 100))] if record.caption else []
        for _, panel in groupby(result.rows("data"), itemgetter("panel")):
            table, hidden = _short_table(list(panel), len(record.reading.plots) > 1)
            lines += ["", *table]
            left_out += hidden
        yield "\n".join(lines) + "\n"
    if left_out:
        yield f"\n{count(left_out, 'row')} not shown; for all, add --format csv or send the output to a file\n"


FORMATS: dict[str, Callable[[Iterable[Result]], Iterator[str]]] = {
    "csv": as_csv,
    "tsv": as_tsv,
    "json": as_json,
    "markdown": as_markdown,
}


def _short_table(rows: list[Row], numbered: bool) -> tuple[list[str], int]:
    """Its lines, and how many rows they leave out. Text that every row shares is left out too, but for names."""
    first = rows[0]
    shared = {n for n in first if isinstance(first[n], str) and all(row[n] == first[n] for row in rows)}
    names = [n for n in _filled(rows) if n not in {*BOOKKEEPING, "panel", *shared} - {"series_name", "x_text"}]
    if len({row["series"] for row in rows}) > len({row["series_name"] for row in rows}):
        names.insert(0, "series")
    x = _axis_name(first, "x")
    headers = {"x": x, "x_text": x, "y": _axis_name(first, "y"), "y_uncertainty": "±", "series_name": "name"}
    table, hidden = [[_clipped(headers.get(name, name), 40) for name in names]], 0
    for _, group in groupby(rows, itemgetter("series")):
        cells = [[_short(row[name]) for name in names] for row in group]
        if len(cells) > WHOLE_SERIES:
            hidden += len(cells) - 2 * END_ROWS
            cells[END_ROWS:-END_ROWS] = [["..."] * len(names)]
        table += cells
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(c + " " * (w - _width(c)) for c, w in zip(cells, widths, strict=True)) for cells in table]
    title = [f"panel {first['panel']}"] * numbered + [_text(first.get(n)) for n in ("panel_label", "panel_title")]
    heading = ": ".join(filter(None, title))
    return [heading] * bool(heading) + [line.rstrip() for line in lines], hidden


def _axis_name(row: Row, axis: str) -> str:
    label, unit = _text(row[f"{axis}_label"]) or axis, _text(row.get(f"{axis}_unit"))
    return label if unit in label else f"{label} ({unit})"


def _filled(rows: list[Row]) -> list[str]:
    return [name for name in COLUMNS["data"] if any(row[name] not in (None, "") for row in rows)]


def _csv(rows: Iterable[Sequence[Cell]]) -> str:
    """What comes down a pipe often ends on a terminal, so here too no escape code passes."""
    return to_csv([printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows).decode()


def _text(cell: Cell) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else "" if cell is None else printable(str(cell))


def _short(cell: Cell) -> str:
    if isinstance(cell, float) and abs(cell) >= 1e7:  # a run of zeros is hard to count
        return min(_text(cell), re.sub(r"\.?0*e\+0?", "e", f"{cell:.14e}"), key=len)
    return _clipped(_text(cell), 40)


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def _width(text: str) -> int:
    """In a terminal's cells."""
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
