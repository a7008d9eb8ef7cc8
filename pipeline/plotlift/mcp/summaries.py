"""Readings in few words, since an agent pays for each."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from plotlift.api.results import Result
from plotlift.model.geometry import Box
from plotlift.model.status import doubts_of
from plotlift.output.tables import Cell, plots_of

Row = dict[str, Cell]

WHOLE_TABLE = 60  # rows; a longer table is only summarised until it is asked for
MAX_LISTED = 60  # series, annotations or doubts in one answer
MAX_CAPTION = 300  # characters, where a file has several figures
PANEL_WIDE = "panel_label", "panel_title", "x_label", "y_label"


def as_json(answer: object) -> str:
    return json.dumps(answer, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace").decode()


def in_brief(result: Result) -> Row:
    (row,) = result.rows("figures")
    return _filled({**row, "source": "", "caption": result.record.caption[:MAX_CAPTION]})


def in_detail(result: Result) -> dict[str, Any]:
    record, reading, rows = result.record, result.record.reading, result.rows("data")
    by_panel, by_series = defaultdict(list), defaultdict(list)
    for row in rows:
        by_panel[row["panel"]].append(row)
        by_series[row["panel"], row["series"]].append(row)

    def pixels(box: Box | None) -> list[float] | None:
        corners = [(box.left, box.top), (box.right, box.bottom)] if box else None
        return reading.turn.to_picture(corners).round(1).ravel().tolist() if corners else None

    panels = [
        {"panel": number, "box": pixels(plot.panel.box)}
        | {name: row[name] for row in by_panel[number][:1] for name in PANEL_WIDE}
        for number, plot in enumerate(plots_of(record), 1)
    ]
    series = [{**row, "reason": "", **_ranges(by_series[row["panel"], row["series"]])} for row in result.rows("series")]
    doubts = [{"panel": panel, "text": doubt.text, "box": pixels(doubt.box)} for panel, doubt in doubts_of(reading)]
    head = {"figure": record.figure, "page": record.page, "caption": record.caption, "status": reading.status}
    lists: dict[str, list[Any]] = {"doubts": doubts, "panels": panels, "series": series}
    lists |= {name: result.rows(name) for name in ("fits", "annotations")}
    table = page_of(rows, 0, WHOLE_TABLE) if len(rows) <= WHOLE_TABLE else {"total": len(rows), "see": "get_table"}
    size = reading.size if all(reading.size) else None
    return _filled({**head, "size": size, **{name: _listed(each) for name, each in lists.items()}, "data": table})


def page_of(rows: list[Row], offset: int, limit: int) -> dict[str, Any]:
    """Text that is the same in all these rows is given once, and a column that is empty in all not at all."""
    page = rows[offset : offset + limit]
    first = page[0] if page else {}
    same = {n: first[n] for n in first if not isinstance(first[n], float) and all(row[n] == first[n] for row in page)}
    columns = [name for name in first if name not in same]
    answer = {"total": len(rows), "in_every_row": _filled(same), "columns": columns}
    answer["rows"] = [[row[name] for name in columns] for row in page]
    return answer | ({"next_offset": offset + limit} if offset + limit < len(rows) else {})


def _ranges(rows: list[Row]) -> dict[str, Any]:
    values = {name: [value for row in rows if isinstance(value := row[name], int | float)] for name in ("x", "y")}
    ranges = {f"{name}_range": [min(each), max(each)] for name, each in values.items() if each}
    return ranges | {"role": rows[0]["role"] if rows else ""}


def _listed(rows: Iterable[dict[str, Any]]) -> list[object]:
    listed = [_filled({**row, "figure": ""}) for row in rows]
    return [*listed[:MAX_LISTED], *([f"and {len(listed) - MAX_LISTED} more"] if len(listed) > MAX_LISTED else [])]


def _filled(row: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in row.items() if value not in (None, "", [])}
