import csv
import json
from io import StringIO

import pytest

from plotlift.api.results import Result
from plotlift.cli.formats import FORMATS, as_short_tables
from readings import numeric_axis, plot_of, record_of, series_at

HOSTILE = '=SUM(A1)|\x1b[2J\x9b\t"<b>*x*\nη_g'


def printed(form, *series, **fields):
    return "".join(form([Result(record_of(plot_of(*series, **fields)))]))


@pytest.mark.parametrize("form", [*FORMATS.values(), as_short_tables])
def test_no_form_passes_an_escape_code(form):
    text = printed(form, series_at((200, 150), name=HOSTILE))
    assert "SUM(A1)" in text
    assert not {"\x1b", "\x9b"} & set(text)


@pytest.mark.parametrize(("form", "dialect"), [("csv", "excel"), ("tsv", "excel-tab")])
def test_a_name_stays_text_in_one_cell(form, dialect):
    text = printed(FORMATS[form], series_at((200, 150), name=HOSTILE))
    (row,) = csv.DictReader(StringIO(text), dialect=dialect)
    assert (row["series_name"], row["y"]) == (r"""'=SUM(A1)|\x1b[2J\x9b "<b>*x* η_g""", "20")


def test_json_keeps_a_name_as_it_was_read():
    (figure,) = json.loads(printed(FORMATS["json"], series_at((200, 150), name=HOSTILE)))
    (row,) = figure["data"]
    assert (row["series_name"], row["x"], row["y_low"], figure["series"][0]["points"]) == (HOSTILE, 1, None, 1)
    assert json.loads("".join(FORMATS["json"]([]))) == []


def test_markdown_escapes_markup_and_drops_empty_columns():
    header, _, row = printed(FORMATS["markdown"], series_at((200, 150), name="a|b <i> *c* η_g _d")).splitlines()
    assert r"| a\|b \<i\> \*c\* η_g \_d |" in row
    assert ("series_name" in header, "y_low" in header, header.count(" | ")) == (True, False, row.count(" | "))


def test_a_terminal_gets_short_series_whole_and_the_ends_of_long_ones():
    long = series_at(*((100 + 3 * i, 150) for i in range(101)), kind="line", name="長い")
    across = numeric_axis((0.0, 3e11), (100.0, 400.0), label="tokens")
    lines = printed(as_short_tables, series_at((200, 250), name="one"), long, across=across).splitlines()
    assert lines[2].split() == ["name", "kind", "tokens", "height", "±"]
    assert [line.split()[2] for line in lines[3:11]] == ["1e11", "0", "3e9", "6e9", "...", "2.94e11", "2.97e11", "3e11"]
    assert lines[3].index("points") == lines[4].index("line") + 2  # each of the two characters fills two cells
    assert lines[-1].startswith("95 rows not shown")
