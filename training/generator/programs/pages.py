"""Turn the PDF page that a program drew into a drawing: its pixels, plot area, words and legend samples.

Each program fills the plot area with `marked_ground`, by which it is found. Words are found by their text.
"""

import io
import math
import re
import subprocess
import unicodedata
from collections.abc import Iterator
from ctypes import c_double, c_float, c_int, c_uint
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from matplotlib.colors import to_rgb

from training.generator import lettering
from training.generator.spec import TICK_SIZE, Chart, Drawing, Floats, Look, Panel, Style, Word

PAGE_MARGIN = 70.0  # points beyond the room that the text is thought to take
KEPT_MARGIN = 16.0  # points around the ink
OVERSAMPLING = 2  # PDFium draws no line thinner than a pixel
SHEAR = 5e-5  # PDFium moves the edges of a rectangle to whole pixels, unless it is slightly askew
LETTER_GAP = 1.1 * TICK_SIZE  # points: letters further apart are not of one word
SCRIPT_RISE = 0.8 * TICK_SIZE  # points: a greater step up or down is to another line
TIME_LIMIT = 20  # seconds a chart
SAME_LETTER = str.maketrans("−–∆ϵ◦∗", "--Δε°*", "_^{}")


class NotDrawn(Exception):
    """The page lacks something that the chart asked for."""


@dataclass(frozen=True)
class Shape:
    path: pdfium.PdfObject
    matrix: pdfium.PdfMatrix  # from its form to the page
    box: Floats  # left, bottom, right, top, in the page's points. PDFium makes it too wide for a stroke
    fill: tuple[int, ...] | None
    stroke: tuple[int, ...] | None

    def tight_box(self) -> Floats:
        matrix, x, y, width = self.path.get_matrix().multiply(self.matrix), c_float(), c_float(), c_float()
        points = []
        for index in range(raw.FPDFPath_CountSegments(self.path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(self.path, index), x, y)
            points.append(matrix.on_point(x.value, y.value) * 2)
        raw.FPDFPageObj_GetStrokeWidth(self.path, width)
        half = width.value / 2 * math.hypot(matrix.a, matrix.b) * bool(self.stroke)
        return _union(points) + half * np.array([-1, -1, 1, 1])


def levels(colour: str) -> tuple[int, ...]:
    return tuple(round(255 * share) for share in to_rgb(colour))


def marked_ground(look: Look, panel: Panel) -> str:
    """The plot area's colour, one level off."""
    red, green, blue = levels(look.ground if panel.x.shown and panel.y.shown else look.paper)
    return f"#{red:02x}{green:02x}{blue ^ 1:02x}"


def layout(chart: Chart) -> tuple[Floats, Floats]:
    """The size of a roomy page, and the plot area on it: left, bottom, right, top. In points."""
    (panel,) = chart.panels
    left, top, right, bottom = np.ceil(lettering.margins(chart.look, panel) + PAGE_MARGIN)
    area = np.array([left, bottom, left + panel.size[0], bottom + panel.size[1]])
    return area[2:] + (right, top), area


def run(command: list[str], folder: Path, charts: int) -> None:
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=60 + TIME_LIMIT * charts
    )
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{(done.stdout + done.stderr).decode(errors='replace')[-1500:]}")


def _colour(getter: object, path: pdfium.PdfObject) -> tuple[int, ...]:
    channels = [c_uint() for _ in range(4)]
    getter(path, *channels)
    return tuple(channel.value for channel in channels[:3])


def _shapes(page: pdfium.PdfPage) -> Iterator[Shape]:
    """In the order of painting."""
    matrices = [pdfium.PdfMatrix()]
    for found in page.get_objects():
        del matrices[found.level + 1 :]
        if found.type == raw.FPDF_PAGEOBJ_FORM:
            matrices.append(found.get_matrix().multiply(matrices[-1]))
        elif found.type == raw.FPDF_PAGEOBJ_PATH:
            filled, stroked = c_int(), c_int()
            raw.FPDFPath_GetDrawMode(found, filled, stroked)
            fill = _colour(raw.FPDFPageObj_GetFillColor, found) if filled.value else None
            stroke = _colour(raw.FPDFPageObj_GetStrokeColor, found) if stroked.value else None
            yield Shape(found, matrices[-1], np.array(matrices[-1].on_rect(*found.get_bounds())), fill, stroke)


def _letters(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).translate(SAME_LETTER).split())


def _wanted(panel: Panel) -> Iterator[tuple[Word, tuple[float, float]]]:
    """Each word, with a place in the unit square that it lies near."""

    def word(text: str, role: str, axis: str | None = None, series: int | None = None) -> Word:
        return Word(text, (0, 0, 0, 0), 0, role, 0, axis, series)

    x, y = np.divide(TICK_SIZE, panel.size)  # outwards, or the two zeros at a corner may be swapped
    for name, axis in panel.axes.items():
        if axis.shown:
            for at, text in axis.ticks:
                yield word(text, "tick", name), {"across": (at, -y), "up": (-x, at), "second": (1 + x, at)}[name]
            if axis.label:
                yield (
                    word(axis.label, "axis_label", name),
                    {"across": (0.5, -0.3), "up": (-0.3, 0.5)}.get(name, (1.3, 0.5)),
                )
    for label in panel.labels:
        yield word(label.text, label.role, label.axis, label.series), label.at
    if panel.title:
        yield word(panel.title, "title"), (0.5, 1.1)
    if panel.legend:
        if panel.legend.heading:
            yield word(panel.legend.heading, "legend_heading"), panel.legend.corner
        for series in panel.entries:
            yield word(series.name, "legend_entry", series=panel.number(series)), panel.legend.corner


def _union(boxes: Floats) -> Floats:
    return np.r_[np.min(boxes, axis=0)[:2], np.max(boxes, axis=0)[2:]]


def _origin(text: pdfium.PdfTextPage, index: int) -> complex:
    x, y = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    return complex(x.value, y.value)


def _words(page: pdfium.PdfPage, panel: Panel, area: Floats) -> tuple[list[Word], list[float]]:
    """With boxes in the page's points; and the heights of the digits in upright tick labels."""
    text = page.get_textpage()
    found = [(c, i) for i in range(text.count_chars()) for c in _letters(chr(raw.FPDFText_GetUnicode(text, i)))]
    stream = "".join(letter for letter, _ in found).replace("\x02", "-")  # PDFium's sign for a hyphen at a line's end
    boxes = np.array([text.get_charbox(i) for _, i in found]).reshape(-1, 4)
    turns = np.array([-raw.FPDFText_GetCharAngle(text, i) for _, i in found])  # PDFium's are clockwise
    steps = np.diff([_origin(text, i) for _, i in found]) * np.exp(-1j * turns[1:])  # along the line, and across it
    gaps = np.maximum(boxes[1:, :2] - boxes[:-1, 2:], boxes[:-1, :2] - boxes[1:, 2:]).max(axis=1, initial=0)
    joined = (gaps < LETTER_GAP) & (np.abs(steps.imag) < SCRIPT_RISE)
    words, heights = [], []
    # Long words first, as a short one may be spelled inside them.
    for word, near in sorted(_wanted(panel), key=lambda pair: -len(_letters(pair[0].text))):
        letters, place = _letters(word.text), area[:2] + np.multiply(near, area[2:] - area[:2])
        spans = [slice(m.start(), m.start() + len(letters)) for m in re.finditer(f"(?={re.escape(letters)})", stream)]
        spans = [span for span in spans if joined[span.start : span.stop - 1].all()]
        if not spans:
            raise NotDrawn(f"no {word.role} {word.text!r}")
        span = min(spans, key=lambda span: np.hypot(*((boxes[span, :2] + boxes[span, 2:]) / 2 - place).T).min())
        stream = stream[: span.start] + "\0" * len(letters) + stream[span.stop :]
        angle = round(math.degrees(turns[span.start]) + 180) % 360 - 180
        words.append(replace(word, box=tuple(_union(boxes[span])), angle=angle))
        if word.role == "tick" and not angle and letters[0].isdigit():
            heights.append(boxes[span.start, 3] - boxes[span.start, 1])
    if left := stream.replace("\0", ""):
        raise NotDrawn(f"text that nothing asked for: {left!r}")
    return words, heights


def _sample(word: Word, styles: list[Style], shapes: list[Shape], look: Look) -> Floats:
    """The last shape painted beside a name in its series' colours, with the others around the same middle."""
    colours = np.array([levels(colour) for style in styles for colour in (style.colour, style.fill) if colour])
    middle, em = (word.box[1] + word.box[3]) / 2, look.legend_size
    boxes = np.array([shape.box for shape in shapes])
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    gaps = boxes[:, 0] - word.box[2] if look.samples_last else word.box[0] - boxes[:, 2]
    near = (gaps > -0.3 * em) & (gaps < 3 * em) & (np.abs(centres[:, 1] - middle) < 0.5 * em)
    near &= (boxes[:, 2:] - boxes[:, :2] < (6 * em, 2.4 * em)).all(axis=1)
    own = [
        k
        for k in np.flatnonzero(near)
        if any(c and np.abs(colours - c).max(axis=1).min() <= 1 for c in (shapes[k].fill, shapes[k].stroke))
    ]
    if not own:
        raise NotDrawn(f"no sample for {word.text!r}")
    return _union([shapes[k].tight_box() for k in own if np.abs(centres[k] - centres[own[-1]]).max() < 0.3 * em])


def read(pdf: bytes, chart: Chart, scale: float, with_pdf: bool) -> Drawing:
    (panel,), look, document = chart.panels, chart.look, pdfium.PdfDocument(pdf)
    page = document[0]
    shapes, ground = list(_shapes(page)), levels(marked_ground(look, panel))
    area = next((shape.box for shape in shapes if shape.fill == ground), None)
    if area is None:
        raise NotDrawn("no plot area")
    words, heights = _words(page, panel, area)
    listed = {series.name: list(series.sample.values()) for series in panel.entries}
    samples = {w.text: _sample(w, listed[w.text], shapes, look) for w in words if w.role == "legend_entry"}

    ink = _union([area, *(word.box for word in words), *samples.values()])
    left, top = ink[0] - KEPT_MARGIN, ink[3] + KEPT_MARGIN
    size = np.ceil((ink[2:] - ink[:2] + 2 * KEPT_MARGIN) * scale).astype(int)
    for set_box in (page.set_mediabox, page.set_cropbox):
        set_box(left, top - size[1] / scale, left + size[0] / scale, top)
    document.save(stream := io.BytesIO())

    def pixels(box: Floats) -> tuple[float, float, float, float]:
        return (box[0] - left) * scale, (top - box[3]) * scale, (box[2] - left) * scale, (top - box[1]) * scale

    return Drawing(
        render(stream.getvalue(), size), scale, np.median(heights or [lettering.digit_height(look)]) * scale,
        [pixels(area)], [replace(word, box=pixels(word.box)) for word in words],
        {(0, name): pixels(box) for name, box in samples.items()}, stream.getvalue() if with_pdf else None,
    )  # fmt: skip


def render(pdf: bytes, size: np.ndarray) -> np.ndarray:
    """The first page, filling exactly `size` pixels."""
    document, (width, height) = pdfium.PdfDocument(pdf), (OVERSAMPLING * size).tolist()
    bitmap, page = pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR), document[0]
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
    matrix = raw.FS_MATRIX(width / page.get_width(), SHEAR, SHEAR, height / page.get_height(), 0, 0)
    raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, raw.FS_RECTF(0, 0, width, height), 0)
    return cv2.cvtColor(cv2.resize(bitmap.to_numpy(), size, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2RGB)
