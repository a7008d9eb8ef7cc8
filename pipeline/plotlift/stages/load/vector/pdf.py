"""A PDF, page by page: each figure as a picture, and each page that cannot be read as an error."""

from collections.abc import Container, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from plotlift.errors import InputError, LimitError
from plotlift.limits import MAX_PAGES
from plotlift.model.geometry import Box
from plotlift.model.picture import Picture
from plotlift.stages.load.vector.annotations import flatten_annotations
from plotlift.stages.load.vector.graphics import drawings_of, is_ink
from plotlift.stages.load.vector.objects import TEXT, page_objects
from plotlift.stages.load.vector.paper import PageFigure, find_figures, labels_of
from plotlift.stages.load.vector.prose import FIGURE, paragraphs_of
from plotlift.stages.load.vector.rendering import PDFIUM
from plotlift.stages.load.vector.sheet import Sheet, picture_of

MIN_FIGURE = 36.0  # points; a page with only smaller drawings has a logo, and its text need not be read
CAUSES = {
    raw.FPDF_ERR_PASSWORD: "the PDF is locked with a password",
    raw.FPDF_ERR_SECURITY: "the PDF is locked by a scheme that cannot be read",
}


def load_pdf(data: bytes, pages: Container[int] | None = None, pixels: bool = False) -> Iterator[Picture | InputError]:
    """`pages` count from 1. With `pixels` the pictures carry no words or paths."""
    try:
        with PDFIUM:
            document = pdfium.PdfDocument(data)
            numbers = [number for number in range(1, len(document) + 1) if pages is None or number in pages]
    except pdfium.PdfiumError as error:
        raise InputError(CAUSES.get(error.err_code, "the PDF is damaged")) from error
    try:
        if len(numbers) > MAX_PAGES:
            raise LimitError(f"the PDF has {len(numbers):,} pages to read; the limit is {MAX_PAGES:,}")
        for number in numbers:
            found: list[Picture | InputError] = []
            try:
                with PDFIUM:  # never held while the caller works
                    found.extend(_page_pictures(document, number, pixels))
            except pdfium.PdfiumError:
                found.append(InputError("the page is damaged", number))
            except InputError as error:
                error.page = number
                found.append(error)
            yield from found
    finally:
        with PDFIUM:
            document.close()


def _page_pictures(document: pdfium.PdfDocument, number: int, pixels: bool) -> Iterator[Picture]:
    alone = len(document) == 1
    with ExitStack() as pages:
        page = pages.enter_context(closing(document[number - 1]))
        changed, doubts = flatten_annotations(page)
        if changed:
            page = pages.enter_context(closing(document[number - 1]))
        objects = page_objects(page)
        drawings = drawings_of(objects, Box(0, 0, *page.get_size()))
        if not (alone or any(min(box.width, box.height) >= MIN_FIGURE for box in drawings)):
            return
        sheet = Sheet.read(page, objects)
        if turn := _caption_turn(sheet):
            page.set_rotation((page.get_rotation() + turn) % 360)
            sheet = Sheet.read(page, objects := page_objects(page))
            drawings = drawings_of(objects, Box(0, 0, *page.get_size()))
        figures = figures_of(sheet, drawings)
        for figure, label in zip(figures, labels_of(figures, number, alone), strict=True):
            picture = picture_of(sheet, figure.box, pixels)
            yield replace(picture, page=number, label=label, caption=figure.caption, doubts=picture.doubts + doubts)


def figures_of(sheet: Sheet, drawings: list[Box]) -> list[PageFigure]:
    page = Box(0, 0, *sheet.page.get_size())
    ink = [each.box for each in sheet.objects if each.kind != TEXT and not each.hidden and is_ink(each, page)]
    return find_figures(page, drawings, paragraphs_of(sheet.words), ink + [word.box for word in sheet.words])


def _caption_turn(sheet: Sheet) -> int:
    """The degrees by which all the captions of a landscape page are turned."""
    angles = {round(word.angle) % 360 for word in sheet.words if FIGURE.match(word.text)}
    return angles.pop() if angles in ({90}, {180}, {270}) else 0
