"""Panels that another reader states whole. It proposes, and the pixels decide."""

from dataclasses import replace
from itertools import groupby

from plotlift.model.hints import Hints
from plotlift.model.legend import Keys
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.model.series import Plot
from plotlift.model.status import reasons
from plotlift.model.text import Text
from plotlift.stages.proposal.legends import keys_of
from plotlift.stages.proposal.panels import SAME_AREA, Frame, frames_of
from plotlift.stages.proposal.plots import measure_area
from plotlift.stages.trust import verify

CREDIBLE = 0.5  # of a panel's stated series have their ink; with fewer, nothing stated about it is used
SOUND = 0.8  # with so many, confirmed axes and nothing of ours passed over, it needs no count of doubts to win
REPLACED = 0.3  # of the area of one of our panels, under stated ones


def with_proposal(picture: Picture, text: Text, own: Reading, hints: Hints) -> Reading:
    """The better verified of our own reading and the one that the hints' panels give."""
    if not hints.panels:
        return own
    plots: list[Plot] = []
    frames: list[Frame] = []
    is_sound = True
    for box, group in groupby(frames_of(hints, picture, text, own), lambda frame: frame.panel.box):
        stated = list(group)
        area = measure_area(stated, picture, text, [p for p in own.plots if p.panel.box.likeness(box) > SAME_AREA])
        is_sound &= area.is_whole and area.borne_out >= SOUND and not any(frame.panel.doubts for frame in stated)
        if area.borne_out > CREDIBLE:
            plots += area.plots
            frames += stated
    if not plots:
        return own
    rest = [plot for plot in own.plots if _is_left_out(plot, frames)]
    keys = _joined(keys_of(frames, own.keys, text.height), own.keys, rest)
    plots = _in_reading_order(plots + rest) if rest else plots
    reading = Reading(own.size, own.text_height, tuple(plots), keys, own.turn, proposed=True)
    proposed = verify(picture, text, reading)
    return proposed if _is_better(proposed, own, is_sound) else own


def _is_left_out(plot: Plot, frames: list[Frame]) -> bool:
    box = plot.panel.box
    return bool(plot.series) and sum(box.shared_area(frame.panel.box) for frame in frames) < REPLACED * box.area


def _joined(stated: Keys, own: Keys, rest: list[Plot]) -> Keys:
    areas = {plot.panel.box for plot in rest}
    served = (replace(each, plot_areas=tuple(a for a in each.plot_areas if a in areas)) for each in own.legends)
    return replace(stated, legends=(*stated.legends, *(legend for legend in served if legend.plot_areas)))


def _in_reading_order(plots: list[Plot]) -> list[Plot]:
    def place(plot: Plot) -> tuple[float, float]:
        box = plot.panel.box
        level = (other.panel.box.top for other in plots if abs(other.panel.box.top - box.top) < box.height / 2)
        return min(level), box.left

    return sorted(plots, key=place)


def _is_better(proposed: Reading, own: Reading, is_sound: bool) -> bool:
    """A sound proposal may well raise more doubts than we did: it has the covered series that we missed."""
    if proposed.status == "not-a-chart":
        return False
    return (is_sound and own.status != "ok") or len(reasons(proposed)) <= len(reasons(own))
