"""Sorts what the earlier stages found by the plot area that it concerns."""

from collections.abc import Sequence
from functools import reduce

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.model.legend import Keys
from plotlift.model.picture import Picture
from plotlift.model.scene import Scene
from plotlift.model.text import Text, Word

LABEL_REACH = 3.0  # text heights from the plot area; a label beside a curve's end starts nearer than this
INSET_SHARE = 0.6  # of an inset's area lies in its host


def scene_of(panel: Panel, picture: Picture, text: Text, panels: Sequence[Panel], keys: Keys, hints: Hints) -> Scene:
    insets = tuple(reduce(Box.union, other.text_boxes, other.box) for other in panels if _is_inset(other, panel))
    spoken_for = [
        *(box for other in panels for box in other.text_boxes),
        *(key.box for key in (*keys.legends, *keys.colour_bars)),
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
        legends=tuple(legend for legend in keys.legends if panel.box in legend.plot_areas),
        colour_bars=tuple(bar for bar in keys.colour_bars if panel.box in bar.plot_areas),
        words=words,
        insets=insets,
        hints=tuple(
            hint
            for hint in hints.series
            if not hint.through or panel.box.grown(text.height).contains(hint.through[len(hint.through) // 2])
        ),
    )


def _is_inset(inner: Panel, outer: Panel) -> bool:
    small = inner.box.area < INSET_SHARE * outer.box.area
    return small and inner.box.shared_area(outer.box) > INSET_SHARE * inner.box.area


def _belongs(word: Word, panel: Panel, panels: Sequence[Panel], text_height: float) -> bool:
    start = (word.box.left, word.box.centre[1])
    distance = min(panel.box.distance_to(start), panel.box.distance_to(word.box.centre))
    return distance <= LABEL_REACH * text_height and all(distance <= other.box.distance_to(start) for other in panels)
