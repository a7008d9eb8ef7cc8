"""Sorts what the earlier stages found by the plot area that it concerns."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.model.legend import Keys
from plotlift.model.picture import Picture
from plotlift.model.scene import Scene
from plotlift.model.series import Plot
from plotlift.model.text import Text, Word
from plotlift.stages.series.labels.texts import COLOURED
from plotlift.stages.series.risk_table import without_table

LABEL_REACH = 3.0  # text heights from the plot area; a label beside a curve's end starts nearer than this
COLOURED_REACH = 6.0  # and one in its colour, which may have a leader
MARKER_SHARE = 0.3  # of a word's box
INSET_SHARE = 0.6  # of an inset's area lies in its host


def scene_of(panel: Panel, picture: Picture, text: Text, panels: Sequence[Panel], keys: Keys, hints: Hints) -> Scene:
    insets = tuple(reduce(Box.union, other.text_boxes, other.box) for other in panels if _is_inset(other, panel))
    spoken_for = [
        *(box for other in panels for box in other.text_boxes),
        *(legend.box for legend in keys.legends),
        *(bar.box for bar in keys.colour_bars),
        *insets,
    ]
    words = tuple(
        word
        for word in text.words
        if _belongs(word, panel, panels, text.height) and not any(box.contains(word.box.centre) for box in spoken_for)
    )
    return Scene(
        picture,
        panel,
        text.height,
        legends=without_table([legend for legend in keys.legends if panel.box in legend.plot_areas], panel, text),
        colour_bars=tuple(bar for bar in keys.colour_bars if panel.box in bar.plot_areas),
        words=words,
        insets=insets,
        hints=tuple(
            hint
            for hint in hints.series
            if not hint.through or panel.box.grown(text.height).contains(hint.through[len(hint.through) // 2])
        ),
    )


def without_marker_words(scene: Scene, plot: Plot) -> Scene:
    """OCR reads rings and crosses as letters. A word that markers fill is none."""
    markers = [(m.x, m.y, s.style.size) for s in plot.series if s.kind == "points" for m in s.marks]
    x, y, size = np.reshape(markers, (-1, 3)).T

    def is_markers(box: Box) -> bool:
        inside = (x > box.left) & (x < box.right) & (y > box.top) & (y < box.bottom)
        return bool((size[inside] ** 2).sum() > MARKER_SHARE * box.area)

    return (
        scene if scene.picture.words else replace(scene, words=tuple(w for w in scene.words if not is_markers(w.box)))
    )


def _is_inset(inner: Panel, outer: Panel) -> bool:
    small = inner.box.area < INSET_SHARE * outer.box.area
    return small and inner.box.shared_area(outer.box) > INSET_SHARE * inner.box.area


def _belongs(word: Word, panel: Panel, panels: Sequence[Panel], text_height: float) -> bool:
    start = (word.box.left, word.box.centre[1])
    distance = min(panel.box.distance_to(start), panel.box.distance_to(word.box.centre))
    reach = COLOURED_REACH if np.ptp(word.colour) > COLOURED else LABEL_REACH
    return distance <= reach * text_height and all(distance <= other.box.distance_to(start) for other in panels)
