"""Drawing a PDF page, or only some of its objects."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from threading import RLock

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.vector.objects import Placed

PDFIUM = RLock()  # held for every call into PDFium, which is not thread-safe even across documents
WHITE, BLACK, CLEAR = (255, 255, 255, 255), (0, 0, 0, 255), (0, 0, 0, 0)

Backdrop = tuple[int, int, int, int]


def render(page: pdfium.PdfPage, view: Matrix, width: int, height: int) -> Pixels:
    return _draw(page, view, max(width, 1), max(height, 1), WHITE, raw.FPDFBitmap_BGR, 0)


def render_rgba(page: pdfium.PdfPage, view: Matrix, width: int, height: int, backdrop: Backdrop) -> Pixels:
    return _draw(page, view, width, height, backdrop, raw.FPDFBitmap_BGRA, 0)


def thumbnail(page: pdfium.PdfPage, box: Box, side: int, backdrop: Backdrop, flags: int = 0) -> Pixels:
    """A part of the page, stretched to a square."""
    across, down = side / (box.width or 1), side / (box.height or 1)
    view = Matrix(across, 0, 0, down, -box.left * across, -box.top * down)
    return _draw(page, view, side, side, backdrop, raw.FPDFBitmap_BGRA, flags)


@contextmanager
def switched(objects: Iterable[Placed], on: bool) -> Iterator[None]:
    """For a while these objects are drawn, or are not."""
    handles = [each.handle for each in objects]
    for handle in handles:
        raw.FPDFPageObj_SetIsActive(handle, on)
    try:
        yield
    finally:
        for handle in handles:
            raw.FPDFPageObj_SetIsActive(handle, not on)


def _draw(
    page: pdfium.PdfPage, view: Matrix, width: int, height: int, backdrop: Backdrop, form: int, flags: int
) -> Pixels:
    with closing(pdfium.PdfBitmap.new_native(width, height, form, rev_byteorder=True)) as bitmap:
        bitmap.fill_rect(backdrop, 0, 0, width, height)
        whole = raw.FS_RECTF(0, 0, width, height)
        raw.FPDF_RenderPageBitmapWithMatrix(
            bitmap, page, raw.FS_MATRIX(*view), whole, flags | raw.FPDF_REVERSE_BYTE_ORDER
        )
        return np.array(bitmap.to_numpy())
