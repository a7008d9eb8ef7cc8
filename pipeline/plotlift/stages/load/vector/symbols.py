"""Markers that a program drew as glyphs, such as R's circles, turned into paths."""

import numpy as np
import pypdfium2.raw as raw

from plotlift.model.picture import Path
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.vector.glyphs import Glyph
from plotlift.stages.load.vector.objects import Placed
from plotlift.stages.load.vector.paths import paint_of

_TURN = np.linspace(0, 2 * np.pi, 25)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)]).round(9)
OUTLINES = {
    "■□◼◻▪▫❏": np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]),
    "▲△▴▵": np.array([(0, -1), (1, 1), (-1, 1), (0, -1)]),
    "▼▽▾▿": np.array([(0, 1), (1, -1), (-1, -1), (0, 1)]),
    "◆◇◊❖": np.array([(0, -1), (1, 0), (0, 1), (-1, 0), (0, -1)]),
    "★☆": CIRCLE[[18, 4, 13, 23, 8, 18]],
}
HOLLOW = "○◯❍□◻▫❏△▵▽▿◇◊☆"
FILLING_MODES = {raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_STROKE}
STROKING_MODES = {raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE}


def symbol_path(glyph: Glyph, placed: Placed, view: Matrix) -> Path:
    box = view.place(glyph.box)
    outline = next((shape for chars, shape in OUTLINES.items() if glyph.char in chars), CIRCLE)
    mode = raw.FPDFTextObj_GetTextRenderMode(placed.handle)
    paint = paint_of(placed.handle, mode in FILLING_MODES, mode in STROKING_MODES, placed.outer.then(view).scale)
    if glyph.char in HOLLOW:
        paint = {"stroke": glyph.colour, "width": 1.0}
    vertices = outline * (box.width / 2, box.height / 2) + box.centre
    return Path((vertices,), box, clip=view.place(placed.clip), curved=outline is CIRCLE, **paint)
