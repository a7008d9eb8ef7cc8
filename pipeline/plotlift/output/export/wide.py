"""One panel as a table with a column a series, as a spreadsheet's charts and formulas want it."""

from collections import Counter

from plotlift.model.series import Plot
from plotlift.output.tables import Cell
from plotlift.stages.values import Row, axes_of

ENDS = ("y_low", "y_high", "x_low", "x_high")

Line = dict[int, Row]  # the points that share one x, by series number


def wide_table(plot: Plot, rows: dict[int, list[Row]], on_grid: bool = False) -> list[list[Cell]]:
    """`rows` holds each series' points under its number. Those whose x agree share a line of the table."""
    if on_grid and not plot.panel.across.is_category and not plot.panel.up.is_category:
        lines = [dict(zip(rows, points, strict=True)) for points in zip(*rows.values(), strict=True)]
    elif all(row.x is not None and not row.x_text for own in rows.values() for row in own):
        lines = _by_number(rows)
    else:
        lines = _by_text(plot, rows)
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
    return [[axes_of(plot)[0].label or "x", *header], *body]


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


def _by_text(plot: Plot, rows: dict[int, list[Row]]) -> list[Line]:
    """A category that a series holds twice gets two lines. A point with no x at all shares its line with none."""
    lines: dict[tuple[str, int, int], Line] = {}
    for number, own in rows.items():
        seen: Counter[str] = Counter()
        for row in own:
            seen[row.x_text] += 1
            lines.setdefault((row.x_text, seen[row.x_text], 0 if row.x_text else number), {})[number] = row
    is_down = axes_of(plot)[0] is not plot.panel.across
    return sorted(
        lines.values(), key=lambda line: min(row.pixel_y if is_down else row.pixel_x for row in line.values())
    )
