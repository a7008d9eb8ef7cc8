"""Whether the picture has an edge where a bar, an error bar or a band is said to end, and none elsewhere."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import greatest, held
from plotlift.arrays.ranks import median
from plotlift.model.outlines import box_of
from plotlift.stages.trust.drawing import Drawing, Drawn
from plotlift.stages.trust.findings import Finding, called, place
from plotlift.stages.trust.ink import Floats
from plotlift.stages.trust.leftovers import STRONG

REACH = 0.008, 2.5  # on each side of an end: a share of the plot area's side, and the least, in pixels
BAR_EDGE, STEM_EDGE, BAND_EDGE = 10, 20, 4  # levels by which the picture changes there
ALONG = np.linspace(-1, 1, 9)  # of that reach
ACROSS_BAR = np.linspace(-0.35, 0.35, 7)  # of its width
ACROSS_STEM = np.arange(-1.0, 2.0)  # pixels
STEM = np.array([0.2, 0.35, 0.5])  # text heights above a mark, at which an error bar shows
BESIDE_STEM = 0.2  # text heights to each side, where it does not
MOST_ENDS = 200  # of one series, evenly picked


def loose_ends(drawing: Drawing) -> Iterator[Finding]:
    for drawn in drawing.series:
        if not drawn.is_exact:
            yield from _bars(drawn, drawing)
            yield from _spread(drawn, drawing)


def missed_error_bars(drawing: Drawing) -> Iterator[Finding]:
    """A thin upright stroke that leaves a marker or a bar which was given no error bar."""
    ink, unit = drawing.ink, drawing.scene.text_height
    for drawn in drawing.series:
        series = drawn.series
        if series.kind not in ("points", "bars") or series.sideways or len(series.marks) > MOST_ENDS:
            continue
        bare = drawn.points[[mark.top is None and mark.bottom is None for mark in series.marks]]
        rise = STEM * unit + (0 if drawn.bars else series.style.size / 2)
        places = bare[:, None] - np.column_stack([np.zeros_like(rise), rise])
        x, y = np.moveaxis(ink.cells(places), -1, 0)
        reach, last = int(BESIDE_STEM * drawing.unit) + 2, ink.strength.shape[1]
        stem = np.max([ink.strength[y, held(x + step, last)] for step in (-1, 0, 1)], axis=0).astype(int)
        ground = np.maximum(*(ink.strength[y, held(x + step, last)] for step in (-reach, reach)))
        has_stem = ((stem - ground > STRONG) & (drawing.lettered[y, x] == 0)).all(axis=1)
        if has_stem.any():
            text = f"{called(series)} may be missing its error bars"
            yield Finding("missed error bars", has_stem.sum() / len(series.marks), text, drawn.box.grown(unit), series)


def _bars(drawn: Drawn, drawing: Drawing) -> Iterator[Finding]:
    if not drawn.bars:
        return
    series, ends = drawn.series, drawn.points[[mark.evidence == "seen" for mark in drawn.series.marks]]
    sections = _sections(ends, 0 if series.sideways else 1, ACROSS_BAR * series.style.size, drawing)
    is_loose = _change(median(sections, axis=2)) < BAR_EDGE
    yield from _finding(ends, is_loose, "loose bars", f"a bar of {called(series)} does not end as read", drawn, drawing)


def _spread(drawn: Drawn, drawing: Drawing) -> Iterator[Finding]:
    series = drawn.series
    if not series.spread:
        return
    marks = series.marks[:: len(series.marks) // MOST_ENDS + 1]
    level = np.reshape([(end, m.y) for m in marks for end in (m.left, m.right) if end is not None], (-1, 2))
    upright = np.reshape([(m.x, end) for m in marks for end in (m.top, m.bottom) if end is not None], (-1, 2))
    sections = np.vstack([_sections(level, 0, ACROSS_STEM, drawing), _sections(upright, 1, ACROSS_STEM, drawing)])
    edge, what = (BAND_EDGE, "the band") if series.spread == "band" else (STEM_EDGE, "an error bar")
    is_loose = _change(sections).max(axis=1) < edge
    text = f"{what} of {called(series)} does not end as read"
    yield from _finding(np.vstack([level, upright]), is_loose, "loose spread", text, drawn, drawing)


def _sections(ends: Floats, axis: int, across: Floats, drawing: Drawing) -> Floats:
    """The pixels on lines through each end, along x (0) or y (1): ends, along, across, channels."""
    pixels, area = drawing.scene.picture.pixels, drawing.area
    reach = max(REACH[0] * (area.width, area.height)[axis], REACH[1])
    offsets = reach * ALONG[:, None], across
    x, y = (held(ends[:, i, None, None] + offsets[i != axis], pixels.shape[1 - i]) for i in (0, 1))
    return pixels[y, x].astype(float, order="F")


def _change(sections: Floats) -> Floats:
    return np.asarray(greatest(np.ptp(sections, axis=1)))


def _finding(
    ends: Floats, is_loose: NDArray[np.bool_], measure: str, text: str, drawn: Drawn, drawing: Drawing
) -> Iterator[Finding]:
    if is_loose.any():
        box = box_of(ends[is_loose]).grown(drawing.scene.text_height / 2)
        yield Finding(measure, is_loose.mean(), f"{text} {place(box, drawing.area)}", box, drawn.series)
