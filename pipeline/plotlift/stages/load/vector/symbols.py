"""Markers that a program drew as glyphs, such as R's circles, turned into paths."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import pypdfium2.raw as raw

from plotlift.model.outlines import box_of
from plotlift.model.picture import UNNAMED, Path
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
STROKES = {
    "+": np.array([[(-1, 0), (1, 0)], [(0, -1), (0, 1)]]),
    "×": np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]),
}
STROKES["|"] = STROKES["+"]  # a lone stroke would pass for an error bar
MIN_SCATTERED = 4  # signs in a row of text objects
HOLLOW = "○◯❍□◻▫❏△▵▽▿◇◊☆"
FILLING_MODES = {raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_STROKE}
STROKING_MODES = {raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE}


def split_symbols(glyphs: Sequence[Glyph]) -> tuple[list[Glyph], list[Glyph]]:
    """The text, and the markers. R writes censor marks as plus signs; PDFium names none that overlaps the last."""
    counts = Counter(glyph.source for glyph in glyphs)

    def look(glyph: Glyph) -> tuple[int, float] | None:
        is_sign = counts[glyph.source] == 1 and (glyph.char in STROKES or glyph.char == UNNAMED)
        return (glyph.font[0], round(glyph.box.height, 1)) if is_sign else None

    runs = ((key, list(run)) for key, run in groupby(glyphs, look) if key)
    signs = {key: each.char for key, run in runs if _is_scattered(run) for each in run if each.char in STROKES}
    text, symbols = list[Glyph](), list[Glyph]()
    for glyph in glyphs:
        if (key := look(glyph)) in signs:
            symbols.append(replace(glyph, char=signs[key]))
        else:
            (symbols if glyph.is_symbol else text).append(glyph)
    return text, [glyph for glyph in symbols if glyph.box.area]


def _is_scattered(signs: Sequence[Glyph]) -> bool:
    """Not in the columns of a table."""
    columns = np.unique([round(sign.box.centre[0], 1) for sign in signs])
    is_uneven = len(columns) >= MIN_SCATTERED and np.diff(columns).max() > 1.5 * np.diff(columns).min()
    return is_uneven and len({round(sign.box.centre[1], 1) for sign in signs}) >= MIN_SCATTERED


def symbol_path(glyph: Glyph, placed: Placed, view: Matrix) -> Path:
    box = view.place(glyph.box)
    if glyph.char in STROKES and not glyph.is_symbol:
        arms = STROKES[glyph.char] * box.height / 2 + box.centre
        return Path(tuple(arms), box_of(np.vstack(arms)), glyph.colour, width=1.0, clip=view.place(placed.clip))
    outline = next((shape for chars, shape in OUTLINES.items() if glyph.char in chars), CIRCLE)
    mode = raw.FPDFTextObj_GetTextRenderMode(placed.handle)
    paint = paint_of(placed.handle, mode in FILLING_MODES, mode in STROKING_MODES, placed.outer.then(view).scale)
    if glyph.char in HOLLOW:
        paint = {"stroke": glyph.colour, "width": 1.0}
    vertices = outline * (box.width / 2, box.height / 2) + box.centre
    return Path((vertices,), box, clip=view.place(placed.clip), curved=outline is CIRCLE, **paint)
