"""The five described figures, drawn in several styles, read back, and held against the values that they came from.

One case alone: pytest tests/test_described.py -k "pondering and serif". A failure lists every fault, and names
the overlay.
"""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

import plotlift
from figures.draw import FIGURES, HERE, STYLES, VALUES, Style, draw, law_of, panels_of, series_of

PIXEL_TOLERANCE, VECTOR_TOLERANCE = 0.005, 0.0002  # shares of the axis span
EXPONENT_TOLERANCE = 0.001


def plain(text):
    return re.sub(r"\s", "", text).replace("−", "-")


class Panel:
    """A drawn panel beside the rows read from it. Its own transforms, not ours, say how far off a value is."""

    def __init__(self, axes, known, found, even, tolerance):
        self.to_shares = (axes.transScale + axes.transLimits).transform
        self.known, self.found, self.tolerance = known, found, tolerance
        self.places = sorted(known.x.unique()) if even else None

    def shares(self, x, y):
        x = np.interp(x, self.places, range(len(self.places))) if self.places else x
        return self.to_shares(np.column_stack([x, y]).astype(float))

    def faults(self, marked):
        for column in ("panel_title", "x_label", "y_label"):
            if (found := set(self.found[column])) != (known := set(self.known[column])):
                yield f"{column} is {found}, not {known}"
        found = [rows for _, rows in self.found.groupby("series")]
        names = [plain(rows.series_name.iloc[0]) for rows in found]
        if sorted(names) != sorted(plain(name) for name, _ in series_of(self.known)):
            yield f"the series are {names}"
        for name, known in series_of(self.known):
            if plain(name) in names:
                rows = found[names.index(plain(name))]
                faults = self.point_faults(known, rows) if marked(name) else self.line_faults(name, known, rows)
                yield from (f"{name}: {fault}" for fault in faults)

    def point_faults(self, known, rows):
        if len(rows) != len(known):
            yield f"{len(rows)} points, not {len(known)}"
        for point in known.itertuples():
            gaps = np.abs(self.shares(rows.x, rows.y) - self.shares([point.x], [point.y]))
            nearest = np.nan_to_num(gaps.max(axis=1), nan=np.inf).argmin()
            if not gaps[nearest, 0] <= self.tolerance:
                yield f"x is {rows.x.iloc[nearest]:g}, not {point.x:g}"
            yield from self.height_faults(point, lambda column, at=nearest: self.shares(rows.x, rows[column])[at, 1])

    def line_faults(self, name, known, rows):
        rows = rows.sort_values("x")
        xs, ends = self.shares(rows.x, rows.y)[:, 0], self.shares(known.x, known.y)[[0, -1], 0]
        if not np.abs(xs[[0, -1]] - ends).max() <= self.tolerance:
            yield f"it runs from {rows.x.min():g} to {rows.x.max():g}"
        for point in known.itertuples():
            x = self.shares([point.x], [point.y])[0, 0]
            yield from self.height_faults(point, lambda c, x=x: np.interp(x, xs, self.shares(rows.x, rows[c])[:, 1]))
        if "^" in name:
            exponent = np.polyfit(np.log(rows.x), np.log(rows.y), 1)[0]
            if not abs(exponent - law_of(name)[1]) <= EXPONENT_TOLERANCE:
                yield f"the curve's exponent is {exponent:.4f}"

    def height_faults(self, point, height_of):
        for column in ("y", "y_low", "y_high"):
            value, found = getattr(point, column), height_of(column)
            if np.isnan(value):
                if not np.isnan(found):
                    yield f"at {point.x:g}, {column} is invented"
            elif not abs(off := found - self.shares([point.x], [value])[0, 1]) <= self.tolerance:
                yield f"at {point.x:g}, {column} is {off:+.2%} of the span from {value:g}"

    def annotation_faults(self, found):
        known = self.known[self.known.annotation != ""]
        if list(found.text) != list(known.annotation.unique()):
            yield f"the annotations are {list(found.text)}"
        elif len(known):
            (row,) = found.itertuples()
            ends = np.sort(self.shares([row.x, row.x_end], [row.y, row.y_end]), axis=0)
            if not np.abs(ends - self.shares(known.x, known.y)).max() <= self.tolerance:
                yield f"the annotation runs from {row.x, row.y} to {row.x_end, row.y_end}"


def faults_of(figure, name, style, drawn):
    # The trust model is seldom sure of twelve panels, or of a picture that is worn or has a covered marker.
    # Their values must be right all the same.
    is_clear = style == Style() and name != "2-context-lengths"
    is_plain = name != "4-scaling-laws" and (is_clear or style.format in ("pdf", "svg"))
    if is_plain and figure.status != "ok":
        yield f"status {figure.status}: {figure.reasons}"
    if (count := figure.table.panel.nunique()) != len(drawn):
        yield f"{count} panels, not {len(drawn)}"
        return

    def marked(series):
        return "^" not in series and name != "3-memory-warm-up" and (style.markers or name != "5-pondering")

    even = name == "1-initialisation" and style.tokens == "even"
    tolerance = VECTOR_TOLERANCE if style.format in ("pdf", "svg") else PIXEL_TOLERANCE
    for number, (axes, known) in enumerate(zip(drawn, panels_of(VALUES[VALUES.figure == name]), strict=True), 1):
        panel = Panel(axes, known, figure.table[figure.table.panel == number], even, tolerance)
        notes = figure.annotations[figure.annotations.panel == number]
        yield from (f"panel {number}: {fault}" for fault in (*panel.faults(marked), *panel.annotation_faults(notes)))
    if name == "2-context-lengths" and tolerance == PIXEL_TOLERANCE:
        hidden = figure.table[figure.table.evidence == "hidden"]
        if [(row.series_name, round(row.x / 1e11)) for row in hidden.itertuples()] != [("Late-2k", 2)]:
            yield f"the hidden points are {hidden[['series_name', 'x']].to_numpy().tolist()}"


def assert_reads_back(name, style, folder, **options):
    path, drawn = draw(name, style, folder)
    (figure,) = plotlift.digitize(HERE / path.name if style == Style() else path, **options)
    if faults := list(faults_of(figure, name, style, drawn)):
        if figure.overlay:
            figure.overlay.save(folder / "overlay.png")
        pytest.fail("\n".join([f"{len(faults)} faults; see {folder / 'overlay.png'}", *faults]), pytrace=False)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", FIGURES)
def test_figure(name, style, tmp_path):
    assert_reads_back(name, STYLES[style], tmp_path)


@pytest.mark.skipif(not shutil.which("tesseract"), reason="the tesseract program is not installed")
@pytest.mark.parametrize("name", ["2-context-lengths", "5-pondering"])
def test_tesseract(name, tmp_path):
    assert_reads_back(name, replace(Style(), dpi=200), tmp_path, ocr="tesseract")
