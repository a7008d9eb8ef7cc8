"""The second recogniser: the Tesseract program."""

from collections.abc import Sequence

import cv2
import numpy as np
import pytesseract

from plotlift.stages.text.engine import Ink, Line

INK_ROWS = 32  # pixels
PITCH = 64  # pixels from one crop to the next on the sheet
MARGIN = 24  # pixels
CROPS_A_SHEET = 200  # starting the program costs more than reading a line, so crops share a sheet
MAX_COLUMNS = 4000  # pixels; a longer line is squeezed
TIME_LIMIT = 120  # seconds for one sheet


class TesseractEngine:
    def read(self, crops: Sequence[Ink]) -> list[Line]:
        starts = range(0, len(crops), CROPS_A_SHEET)
        return [line for start in starts for line in _read_sheet(crops[start : start + CROPS_A_SHEET])]


def _read_sheet(crops: Sequence[Ink]) -> list[Line]:
    widths = [int(np.clip(round(crop.shape[1] * INK_ROWS / crop.shape[0]), 2, MAX_COLUMNS)) for crop in crops]
    sheet = np.full((len(crops) * PITCH, max(widths) + 2 * MARGIN), 255, np.uint8)
    for i, (crop, width) in enumerate(zip(crops, widths, strict=True)):
        top = i * PITCH + (PITCH - INK_ROWS) // 2
        sheet[top : top + INK_ROWS, MARGIN : MARGIN + width] = 255 * (1 - cv2.resize(crop, (width, INK_ROWS)))
    table = pytesseract.image_to_data(sheet, config="--psm 6", output_type=pytesseract.Output.DICT, timeout=TIME_LIMIT)
    rows: list[list[tuple[int, int, str, float]]] = [[] for _ in crops]
    columns = (table[name] for name in ("left", "top", "width", "height", "text", "conf"))
    for left, top, width, height, text, confidence in zip(*columns, strict=True):
        if text.strip():
            rows[(top + height // 2) // PITCH].append((left - MARGIN, width, text.strip(), confidence / 100))
    return [_join(sorted(row), width) for row, width in zip(rows, widths, strict=True)]


def _join(words: list[tuple[int, int, str, float]], crop_width: int) -> Line:
    if not words:
        return Line("", (), 0.0)
    places: list[float] = []
    for left, width, text, _ in words:
        if places:
            places.append(left - 1)
        places += [left + (i + 0.5) * width / len(text) for i in range(len(text))]
    # Tesseract is right well below its own confidence; the root brings it near PP-OCR's scale.
    confidence = float(np.mean([max(word[3], 0.0) for word in words]) ** 0.25)
    return Line(" ".join(word[2] for word in words), tuple(place / crop_width for place in places), confidence)
