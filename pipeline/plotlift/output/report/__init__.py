"""`report.html`: one page that opens from disk, with its figures' rows, script and styles inside it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from plotlift.errors import UsageError
from plotlift.output.tables import read_csv

REPORT_FILE = "report.html"
ORDER = ("review", "failed", "ok", "not-a-chart")  # what needs a person comes first


def figure_rows(out: Path) -> Iterator[dict[str, str]]:
    """The rows of `figures.csv`, with text as it was read. A pass for each status keeps memory flat."""
    for status in ORDER:
        yield from (row for row in read_csv(out / "figures.csv") if row["status"] == status)


def confidences(out: Path) -> dict[str, float]:
    """By figure. People change `figures.csv`, so what is missing there, or is no number, is left out."""
    found = {}
    with suppress(OSError, UsageError):
        for row in read_csv(out / "figures.csv"):
            with suppress(KeyError, ValueError):
                found[row["figure"]] = float(row["confidence"])
    return found


def report_page(out: Path) -> Iterator[bytes]:
    """The page for the tables in `out`, in pieces."""
    page = re.sub(r"/\* (\w+\.(?:css|js)) \*/", lambda slot: _asset(slot[1]), _asset("page.html"))
    before, after = page.split("/* figures */")
    yield before.encode()
    for row in figure_rows(out):
        # With "<" escaped, no text can close the element that holds it.
        yield json.dumps(row, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c").encode() + b"\n"
    yield after.encode()


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
