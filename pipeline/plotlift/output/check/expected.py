"""A table of known values, as a spreadsheet saves it."""

import codecs
import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from plotlift.errors import UsageError
from plotlift.stages.axes.numbers import plain, value_of

MAX_BYTES = 50_000_000
HEIGHTS = "y", "y_low", "y_high"
SELECTORS = "figure", "panel", "panel_title", "x_label", "y_label", "series", "series_name", "annotation"
KNOWN = (*SELECTORS, "x", "x_text", *HEIGHTS)
BLANKS = "", "na", "n/a", "#n/a", "nan", "null", "none", "-"  # what people and programs write for no value
FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as East Asian keyboards type ASCII
DIGITS = re.compile(r"[\d.,]+")
EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
GROUPED = {  # by decimal mark; no number with thousands starts with 0
    ".": re.compile(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?"),
    ",": re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}

Line = tuple[int, dict[str, str]]  # its number in the file, and its cells by column


@dataclass(frozen=True, slots=True)
class Expected:
    line: int
    selectors: tuple[tuple[str, str], ...]  # column and text
    x_text: str
    x: float | None
    heights: dict[str, float]  # by column


def read_expected(path: Path) -> list[Expected]:
    try:
        delimiter, lines = _split(_text(path))
        mark = _decimal_mark(
            (cells[name] for _, cells in lines for name in ("x", *HEIGHTS) if name in cells), delimiter
        )
        rows = [_expected(number, cells, mark) for number, cells in lines]
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error
    except (ValueError, csv.Error) as error:
        raise UsageError(f"{path}: {error}") from error
    if not rows:
        raise UsageError(f"{path}: there are no values under the header")
    return rows


def _text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"larger than the limit of {MAX_BYTES // 10**6} MB")
    if data.startswith(b"PK\3\4"):
        raise ValueError("not text; save it as CSV (UTF-8)")
    try:
        return data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")  # as Excel saves a plain CSV


def _split(text: str) -> tuple[str, list[Line]]:
    """The delimiter is the one that gives a header; rows above the header are a title."""
    for delimiter in ",;\t|":
        rows = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        headers = ([re.sub(r"[\s_-]+", "_", cell.strip().lower()) for cell in row] for row in rows)
        if header := next((names for names in headers if "y" in names and {"x", "x_text"} & set(names)), None):
            if twice := [name for name in KNOWN if header.count(name) > 1]:
                raise ValueError(f"the header names the column {twice[0]} twice")
            return delimiter, [
                (rows.line_num, _cells(header, row, rows.line_num)) for row in rows if "".join(row).strip()
            ]
    raise ValueError("no row is a header with the columns x and y, as in: figure,series_name,x,y")


def _cells(header: list[str], row: list[str], line: int) -> dict[str, str]:
    if "".join(row[len(header) :]).strip():
        raise ValueError(f"line {line} has more cells than the header; put quotes around a cell that holds a comma")
    cells = (cell.translate(FULL_WIDTH).strip().removeprefix("'") for cell in row)
    return {name: cell for name, cell in zip(header, cells, strict=False) if name in KNOWN}


def _decimal_mark(cells: Iterable[str], delimiter: str) -> str:
    """The mark that the file's plain cases show, or nothing. Only a file with semicolons casts doubt on a point."""
    numbers = [_digits(cell) for cell in cells]
    shown = {mark for digits in numbers if (mark := _own_mark(digits))}
    if not shown and delimiter != ";" and not any("," in digits for digits in numbers):
        return "."
    return shown.pop() if len(shown) == 1 else ""


def _digits(cell: str) -> str:
    found = DIGITS.search(plain(cell))
    return found[0] if found and value_of(DIGITS.sub("1", plain(cell).replace("'", ""), 1)) is not None else ""


def _own_mark(digits: str) -> str:
    """The decimal mark, where this number alone shows it."""
    if digits.isdigit() or not digits or EITHER_WAY.fullmatch(digits):
        return ""
    return next((mark for mark, pattern in GROUPED.items() if pattern.fullmatch(digits)), ",."["." in digits])


def _number(cell: str, mark: str, line: int) -> float | None:
    cell = re.sub("['’]", "", plain(cell))
    cell = re.sub(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", cell)  # accounts put a negative in brackets, or its sign last
    digits = _digits(cell)
    if not (mark := _own_mark(digits) or mark) and EITHER_WAY.fullmatch(digits):
        raise ValueError(f"line {line}: in {cell!r} the mark may be a decimal or a thousands mark; add a 0 or drop it")
    if mark and GROUPED[mark].fullmatch(digits):
        cell = cell.replace("," if mark == "." else ".", "")
    return value_of(re.sub(r"^(-?)([\d.]+)[$€£]$", r"\1\2", plain(cell).replace(",", "."))) if digits else None


def _expected(line: int, cells: dict[str, str], mark: str) -> Expected:
    heights = {}
    for name in HEIGHTS:
        if (cell := cells.get(name, "")).lower() not in BLANKS or name == "y":
            if (number := _number(cell, mark, line)) is None:
                raise ValueError(f"line {line}: {name} is {cell!r}, which is no number")
            heights[name] = number
    x = cells.get("x", "")
    if not (text := cells.get("x_text") or x):
        raise ValueError(f"line {line}: x is empty")
    selectors = tuple((name, cells[name]) for name in SELECTORS if cells.get(name))
    return Expected(line, selectors, text, _number(x, mark, line), heights)
