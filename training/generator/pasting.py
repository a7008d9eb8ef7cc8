"""Crop drawings, and paste several into one figure. The vector file always shows what the pixels show."""

import io
from dataclasses import replace

import cv2
import numpy as np
import pypdfium2 as pdfium

from training.generator.spec import Box, Drawing


def _moved(drawing: Drawing, x: float, y: float, first_panel: int = 0) -> Drawing:
    def box(box: Box) -> Box:
        return box[0] + x, box[1] + y, box[2] + x, box[3] + y

    return replace(
        drawing,
        areas=[box(area) for area in drawing.areas],
        words=[replace(word, box=box(word.box), panel=word.panel + first_panel) for word in drawing.words],
        samples={(panel + first_panel, name): box(sample) for (panel, name), sample in drawing.samples.items()},
    )


def _saved(document: pdfium.PdfDocument) -> bytes:
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def cropped(drawing: Drawing, margin: float) -> Drawing:
    """To the ink and the plot areas, with `margin` pixels around them."""
    pixels, areas, paper = drawing.pixels, np.array(drawing.areas), tuple(drawing.pixels[0, 0].tolist())
    left, top, width, height = cv2.boundingRect(~cv2.inRange(pixels, paper, paper))
    low = np.minimum((left, top), areas[:, :2].min(axis=0)) - margin
    high = np.maximum((left + width, top + height), areas[:, 2:].max(axis=0)) + margin
    (left, top), (right, bottom) = np.maximum(low, 0).astype(int), np.minimum(high, pixels.shape[1::-1]).astype(int)
    pdf = drawing.pdf
    if pdf:
        document = pdfium.PdfDocument(pdf)
        page = document[0]
        x, _, _, y = page.get_mediabox()
        box = np.array([left, -bottom, right, -top]) / drawing.scale + (x, y, x, y)
        page.set_mediabox(*box)
        page.set_cropbox(*box)
        pdf = _saved(document)
    return replace(_moved(drawing, -left, -top), pixels=pixels[top:bottom, left:right], pdf=pdf)


def pasted(parts: list[Drawing], columns: int) -> Drawing:
    """Row by row, with the tops of a row's plot areas level."""
    corners, bottom = [], 0
    for start in range(0, len(parts), columns):
        row = parts[start : start + columns]
        lefts = np.cumsum([0, *(part.pixels.shape[1] for part in row[:-1])])
        rises = np.array([round(part.areas[0][1]) for part in row])
        tops = bottom + rises.max() - rises
        corners += zip(lefts, tops, strict=True)
        bottom = max(top + len(part.pixels) for top, part in zip(tops, row, strict=True))
    right = max(left + part.pixels.shape[1] for (left, _), part in zip(corners, parts, strict=True))
    first, scale = parts[0], parts[0].scale
    whole = replace(first, pixels=np.full((bottom, right, 3), first.pixels[0, 0]), areas=[], words=[], samples={})
    document = pdfium.PdfDocument.new()
    page = document.new_page(right / scale, bottom / scale)
    for part, (left, top) in zip(parts, corners, strict=True):
        height, width = part.pixels.shape[:2]
        whole.pixels[top : top + height, left : left + width] = part.pixels
        moved = _moved(part, left, top, len(whole.areas))
        whole.areas += moved.areas
        whole.words += moved.words
        whole.samples |= moved.samples
        if part.pdf:
            source = pdfium.PdfDocument(part.pdf)
            form = source.page_as_xobject(0, document).as_pageobject()
            form.transform(pdfium.PdfMatrix().translate(left / scale, (bottom - top - height) / scale))
            page.insert_obj(form)
    if first.pdf:
        page.gen_content()
        whole.pdf = _saved(document)
    return whole
