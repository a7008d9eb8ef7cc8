"""A page's annotations, made part of its content: a viewer shows a stamp or a drawn line like any other path."""

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.stages.load.vector.rendering import WHITE, thumbnail

_REMARKS = "LINK", "POPUP", "TEXT", "HIGHLIGHT", "UNDERLINE", "SQUIGGLY", "STRIKEOUT"
REMARKS = {getattr(raw, f"FPDF_ANNOT_{name}") for name in _REMARKS}  # these mark up text, and are no part of a figure
LINES = {raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_POLYLINE, raw.FPDF_ANNOT_POLYGON}
UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
IN_LAYER = Doubt("an annotation is read that belongs to a layer, which may be switched off")  # PDFium does not tell
UNDRAWN = Doubt("the page has a line as an annotation with no appearance, which is not drawn")


def flatten_annotations(page: pdfium.PdfPage) -> tuple[bool, tuple[Doubt, ...]]:
    """Whether the page has changed, and so must be opened again."""
    doubts: tuple[Doubt, ...] = ()
    for index in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        shown = kind not in REMARKS and not raw.FPDFAnnot_GetFlags(annotation) & UNSEEN
        if shown and kind in LINES and not raw.FPDFAnnot_HasKey(annotation, b"AP"):
            doubts = (UNDRAWN,)
        elif shown and raw.FPDFAnnot_HasKey(annotation, b"OC"):
            doubts = (IN_LAYER,)
        raw.FPDFPage_CloseAnnot(annotation)
        if not shown:
            raw.FPDFPage_RemoveAnnot(page, index)
    if not raw.FPDFPage_GetAnnotCount(page):
        return False, ()
    thumbnail(page, Box(0, 0, 1, 1), 1, WHITE, raw.FPDF_ANNOT)  # gives an appearance to those that have none
    return raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS, doubts
