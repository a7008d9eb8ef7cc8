"""One panel as a table with a column a series, as a spreadsheet's charts and formulas want it."""

from collections import Counter
from collections.abc import Container

from plotlift.marks import kind_of
from plotlift.marks.kind import Kind
from plotlift.model.series import Plot
from plotlift.output.tables import Cell
from plotlift.stages.values import Row

ENDS = ("y_low", "y_high", "x_low", "x_high", "y_q1", "y_q3", "width")

Line = dict[int, Row]  # the points that share one x, by series number


def wide_table(plot: Plot, rows: dict[int, list[Row]], doubtful: Container[int], on_grid: bool) -> list[list[Cell]]:
    """`rows` holds each series' points under its number. Those whose x agree share a line of the table."""
    kind = kind_of(plot, plot.series[min(rows) - 1])
    if on_grid and not plot.panel.across.is_category and not plot.panel.up.is_category:
        lines = [dict(zip(rows, points, strict=True)) for points in zip(*rows.values(), strict=True)]
    elif all(row.x is not None and not row.x_text for own in rows.values() for row in own):
        lines = _by_number(rows)
    else:
        lines = _by_text(kind, rows)
    names = _column_names(plot)
    columns = [
        (number, field)
        for number, own in rows.items()
        for field in ("y", *ENDS)
        if field == "y" or any(getattr(row, field) is not None for row in own)
    ]
    header = [names[number] if field == "y" else f"{names[number]} {field}" for number, field in columns]
    body = [
        [_x(line), *(getattr(line[number], field) if number in line else None for number, field in columns)]
        for line in lines
    ]
    flags = [f"{names[number]} status" for number in rows if number in doubtful]
    return [[kind.axes()[0].label or "x", *header, *flags], *(line + ["review"] * len(flags) for line in body)]


def _x(line: Line) -> Cell:
    first = next(iter(line.values()))
    return first.x if first.x is not None else first.x_text


def _column_names(plot: Plot) -> dict[int, str]:
    uses = Counter(series.name for series in plot.series)
    return {
        number: series.name if series.name and uses[series.name] == 1 else f"{series.name or 'series'} {number}"
        for number, series in enumerate(plot.series, 1)
    }


def _by_number(rows: dict[int, list[Row]]) -> list[Line]:
    lines: list[Line] = []
    reach = float("-inf")
    for number, row in sorted(((n, row) for n, own in rows.items() for row in own), key=lambda pair: pair[1].x or 0):
        x, error = row.x or 0.0, row.x_uncertainty or 0.0
        if x - error > reach or number in lines[-1]:
            lines.append({})
            reach = x + error
        lines[-1][number] = row
    return lines


def _by_text(kind: Kind, rows: dict[int, list[Row]]) -> list[Line]:
    """A category that a series holds twice gets two lines. A point with no x at all shares its line with none."""
    lines: dict[tuple[str, int, int], Line] = {}
    for number, own in rows.items():
        seen: Counter[str] = Counter()
        for row in own:
            seen[row.x_text] += 1
            lines.setdefault((row.x_text, seen[row.x_text], 0 if row.x_text else number), {})[number] = row
    if kind.panel.centre:
        return list(lines.values())
    return sorted(
        lines.values(), key=lambda line: min(row.pixel_y if kind.sideways else row.pixel_x for row in line.values())
    )
