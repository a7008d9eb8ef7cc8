"""A PDF, page by page: each figure as a picture, and each page that cannot be read as an error."""

from collections import Counter
from collections.abc import Container, Iterator
from contextlib import closing
from dataclasses import replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from plotlift.errors import InputError, LimitError
from plotlift.limits import MAX_PAGES
from plotlift.model.geometry import Box
from plotlift.model.picture import Picture
from plotlift.stages.load.vector.graphics import drawings_of
from plotlift.stages.load.vector.objects import page_objects
from plotlift.stages.load.vector.paper import find_figures
from plotlift.stages.load.vector.sheet import Sheet, picture_of

MIN_FIGURE = 36.0  # points; a page with only smaller drawings has a logo, and its text need not be read
CAUSES = {
    raw.FPDF_ERR_PASSWORD: "the PDF is locked with a password",
    raw.FPDF_ERR_SECURITY: "the PDF is locked by a scheme that cannot be read",
}


def load_pdf(
    data: bytes, pages: Container[int] | None = None, pixels: bool = False, paged: bool = True
) -> Iterator[Picture | InputError]:
    """`pages` count from 1. With `pixels` the pictures carry no words or paths."""
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        raise InputError(CAUSES.get(error.err_code, "the PDF is damaged")) from error
    with closing(document):
        numbers = [number for number in range(1, len(document) + 1) if pages is None or number in pages]
        if len(numbers) > MAX_PAGES:
            raise LimitError(f"the PDF has {len(numbers):,} pages to read; the limit is {MAX_PAGES:,}")
        for number in numbers:
            try:
                for picture in _page_pictures(document, number, pixels):
                    yield picture if paged else replace(picture, page=None)
            except pdfium.PdfiumError:
                yield InputError("the page is damaged", number)
            except InputError as error:
                error.page = number if paged else None
                yield error


def _page_pictures(document: pdfium.PdfDocument, number: int, pixels: bool) -> Iterator[Picture]:
    alone = len(document) == 1
    with closing(document[number - 1]) as page:
        objects = page_objects(page)
        drawings = drawings_of(objects, Box(0, 0, *page.get_size()))
        if not (alone or any(min(box.width, box.height) >= MIN_FIGURE for box in drawings)):
            return
        sheet = Sheet.read(page, objects)
        figures = find_figures(sheet, drawings)
        seen: Counter[str] = Counter()
        for figure in figures:
            label = "-".join(filter(None, [f"p{number}", figure.name]))
            seen[label] += 1
            label += f"-{seen[label]}" if seen[label] > 1 else ""
            label = "" if alone and len(figures) == 1 else label
            yield replace(picture_of(sheet, figure.box, pixels), page=number, label=label, caption=figure.caption)
