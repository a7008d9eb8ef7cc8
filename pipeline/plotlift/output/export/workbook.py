"""Tables as the sheets of one workbook. Text is always stored as text, so none of it can run as a formula."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from plotlift.output.tables import Cell

SHEET_ROWS = 1_048_576  # Excel's limit; a longer table goes on in another sheet
CELL_LETTERS = 32_767  # Excel's limit
WIDE_COLUMNS = {"figure": 28, "source": 36, "caption": 60, "reason": 60, "series_name": 24, "panel_title": 20}
COLUMN_WIDTH = 13  # letters


def open_workbook(path: Path) -> Workbook:
    """Rows go to disk as they come, so memory stays flat."""
    return Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)})


class Table:
    def __init__(self, book: Workbook, name: str, columns: Sequence[str]) -> None:
        self._book, self._name, self._columns = book, name, columns
        self._sheets = 0
        self._start_sheet()

    def extend(self, rows: Iterable[Sequence[Cell]]) -> None:
        for row in rows:
            if self._row == SHEET_ROWS:
                self._start_sheet()
            for column, cell in enumerate(row):
                _write_cell(self._sheet, self._row, column, cell)
            self._row += 1

    def _start_sheet(self) -> None:
        self._sheets += 1
        self._sheet = self._book.add_worksheet(self._name if self._sheets == 1 else f"{self._name} {self._sheets}")
        for index, column in enumerate(self._columns):
            self._sheet.set_column(index, index, WIDE_COLUMNS.get(column, COLUMN_WIDTH))
        self._sheet.write_row(0, 0, self._columns, self._book.add_format({"bold": True, "bottom": 1}))
        self._sheet.freeze_panes(1, 0)
        self._row = 1


def _write_cell(sheet: Worksheet, row: int, column: int, cell: Cell) -> None:
    if isinstance(cell, int | float):
        sheet.write_number(row, column, cell)
    elif cell:
        text = cell[:CELL_LETTERS]
        # XlsxWriter takes text between these tags for its own XML; a trailing space keeps it text.
        sheet.write_string(row, column, f"{text[: CELL_LETTERS - 1]} " if text.endswith("</r>") else text)
