"""Where the figures lie on a page, and what their captions say."""

from dataclasses import dataclass
from functools import reduce

import pypdfium2 as pdfium

from plotlift.load.vector.objects import overlap
from plotlift.load.vector.sheet import Sheet
from plotlift.model.geometry import Box

MARGIN = 0.02  # of a figure's longer side, left around its ink


@dataclass(frozen=True, slots=True)
class PageFigure:
    box: Box
    name: str = ""  # "fig3"
    caption: str = ""


def may_hold_figure(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> bool:
    return True


def find_figures(sheet: Sheet) -> list[PageFigure]:
    return []


def whole_page(sheet: Sheet, alone: bool) -> list[PageFigure]:
    page = Box(0, 0, *sheet.page.get_size())
    if not sheet.objects:
        return []
    ink = reduce(Box.union, (each.box for each in sheet.objects))
    return [PageFigure(overlap(ink.grown(MARGIN * max(ink.width, ink.height)), page) or page)]
