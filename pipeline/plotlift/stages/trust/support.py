"""From the reading to the picture: series that their ink does not bear out."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_closing
from scipy.spatial import KDTree

from plotlift.model.geometry import Box
from plotlift.stages.trust.drawing import Drawing, Drawn
from plotlift.stages.trust.findings import CERTAIN, CROWDED, Finding, called, hunches, place
from plotlift.stages.trust.ink import CLEAR, fill_distance, hue_distance, size_of, tint_distance

OTHER_HUE = 0.35  # hue distance from which ink is not a series' own
VISIBLE = 25  # levels from the paper
PALE = 0.35  # of a series' strength; paler is no mark of it
DASH_GAP = 1.2  # text heights
OVERLAP = 0.8  # of a marker's size, between centres
SAME_PLACE = 0.2  # text heights
TOUCH = 0.3  # text heights between two strokes
TWINS = 0.2  # tint distance

Mask = NDArray[np.bool_]


def unsupported_series(drawing: Drawing) -> Iterator[Finding]:
    for drawn in drawing.series:
        if drawn.is_exact:
            continue
        if not drawn.is_line:
            yield from hunches(_too_few(drawn, drawing))
        if drawn.bars:
            yield from _mixed_bars(drawn, drawing)
            yield from _empty_places(drawn, drawing)
        elif drawn.series.kind == "boxes":  # its colour is its fill's, and its marks are its medians
            yield from _hidden(drawn, drawing)
        else:
            yield from _uninked(drawn, drawing)
            yield from _hidden(drawn, drawing)
            yield from _crowded(drawn, drawing)
            yield from hunches(_entangled(drawn, drawing))


def _covered(drawn: Drawn, drawing: Drawing) -> Mask:
    """Which probes lie where another series or some text may be on top."""
    x, y = drawing.ink.cells(drawn.probes[0]).T
    return np.asarray((drawing.layers[y, x] > 1) | (drawing.lettered[y, x] > 0))


def _finding(drawn: Drawn, drawing: Drawing, bad: Mask, measure: str, text: str) -> Iterator[Finding]:
    if bad.any():
        box = Box.around(drawn.probes[0][bad]).grown(drawing.scene.text_height / 2)
        yield Finding(
            measure, bad.mean(), f"{called(drawn.series)} {text} {place(box, drawing.area)}", box, drawn.series
        )


def _uninked(drawn: Drawn, drawing: Drawing) -> Iterator[Finding]:
    stated, sizes = drawing.ink.tint(drawn.series.style.colour), drawn.sizes
    if size_of(stated) < CLEAR:
        return
    hues = hue_distance(drawn.seen, stated)
    if hue_distance(drawn.tint, stated) < 1.3 * OTHER_HUE:  # JPEG greys a thin stroke
        hues = np.minimum(hues, hue_distance(drawn.seen, drawn.tint))
    inked = ((hues < OTHER_HUE) & (sizes > max(PALE * float(size_of(drawn.tint)), VISIBLE))).any(axis=1)
    inked |= _covered(drawn, drawing) & (sizes.max(axis=1) > CLEAR)
    if drawn.is_line and drawn.series.style.dash != "solid" and not inked.all():
        gap = int(DASH_GAP * drawing.scene.text_height * len(inked) / drawn.length) + 2
        inked |= binary_closing(inked, np.ones(gap))
    yield from _finding(drawn, drawing, ~inked, "no ink", "has no ink of its colour")


def _mixed_bars(drawn: Drawn, drawing: Drawing) -> Iterator[Finding]:
    rivals = np.array([other.tint for other in drawing.series if other is not drawn and other.bars]).reshape(-1, 1, 3)
    better = fill_distance(drawn.fills, drawn.tint) - fill_distance(drawn.fills, rivals).min(axis=0, initial=np.inf)
    if drawn.series.name:
        text = f"a bar of {called(drawn.series)} is filled like another series"
        yield Finding("other fill", better.max(), text, drawn.box, drawn.series)


def _empty_places(drawn: Drawn, drawing: Drawing) -> Iterator[Finding]:
    """A bar of no length looks like none at all, unless its value is printed."""
    empty = [(mark.x, mark.y) for mark in drawn.series.marks if mark.evidence == "hidden" and not mark.label]
    if empty:
        box = Box.around(empty).grown(drawn.series.style.size / 2)
        text = f"{called(drawn.series)} shows no bar {place(box, drawing.area)}; its value may be zero or missing"
        yield Finding(CERTAIN, 1, text, box, drawn.series)


def _too_few(drawn: Drawn, drawing: Drawing) -> Iterator[Finding]:
    """Series that are measured at the same places mostly have a mark at each; one that lacks some may be covered."""
    peers = [other for other in drawing.series if other.series.kind == drawn.series.kind]
    fullest = max(peers, key=lambda other: len(other.points))
    if not drawn.bars:
        gaps = KDTree(fullest.points[:, :1]).query(drawn.points[:, :1])[0]
        if np.mean(gaps < SAME_PLACE * drawing.scene.text_height) < 0.9 or len(drawn.points) < 2:
            return
    own, most = len(drawn.points), len(fullest.points)
    text = f"{called(drawn.series)} has {own} {'bars' if drawn.bars else 'markers'} where another has {most}"
    yield Finding("too few marks", 1 - own / most, text, drawn.box.grown(drawing.scene.text_height), drawn.series)


def _hidden(drawn: Drawn, drawing: Drawing) -> Iterator[Finding]:
    yield from _finding(drawn, drawing, drawn.probes[1], "hidden", "is hidden, and was inferred")


def _entangled(drawn: Drawn, drawing: Drawing) -> Iterator[Finding]:
    """Where lines of one colour touch, their dashes merge, and nothing tells which is which."""
    twins = [
        other
        for other in drawing.series
        if other is not drawn and other.is_line and tint_distance(other.tint, drawn.tint) < TWINS
    ]
    if drawn.is_line and twins:
        places = np.concatenate([other.course for other in twins])
        touching = (
            KDTree(places).query(drawn.probes[0])[0] < drawn.series.style.width + TOUCH * drawing.scene.text_height
        )
        yield from _finding(drawn, drawing, touching, "entangled", "runs together with another line of its colour")


def _crowded(drawn: Drawn, drawing: Drawing) -> Iterator[Finding]:
    if drawn.series.kind != "points" or drawn.series.style.dash:  # a line shows where its covered markers are
        return
    everyone = KDTree(np.concatenate([other.points for other in drawing.series if other.series.kind == "points"]))
    gaps = everyone.query(drawn.probes[0], k=2)[0][:, 1]
    yield from _finding(drawn, drawing, gaps < OVERLAP * drawn.series.style.size, "crowded", CROWDED)
