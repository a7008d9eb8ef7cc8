"""Legends that name colours apart from dashes or markers, so that each series has one name from each."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import Floats
from plotlift.stages.series.pixels.looks import Look, is_grey
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.spots import Spots
from plotlift.stages.series.pixels.traits import colour_cost, form_cost, pen_cost

OTHER_FORM = 1.2  # cost from which two samples differ in more than colour
GREY_INK = 0.07  # share of the data's ink below which no series is drawn in the forms' own colour


def combined(plot: PlotInk, looks: list[Look], spots: Spots) -> list[Look]:
    """Every colour in every form, where grey samples differ in form and nothing is drawn in their grey."""
    forms = [look for look in looks if is_grey(look.colour) and (look.line is not None or look.marker is not None)]
    forms = [look for look in forms if not _is_drawn(plot, look, spots)]
    tints = [look for look in looks if look not in forms]
    if (
        len(forms) < 2
        or all(is_grey(tint.colour) for tint in tints)
        or not any(_differ(*pair) for pair in combinations(forms, 2))
    ):
        return looks
    if np.mean([_differ(*pair) for pair in combinations(tints, 2)] or [False]) > 0.4:
        return looks
    return [
        replace(
            form,
            colour=tint.colour,
            line=_painted(form.line, tint.colour, channels.LINE_COLOUR),
            marker=_painted(form.marker, tint.colour, channels.MARKER_FACE, channels.MARKER_EDGE),
            stencil=None,
            entries=tint.entries + form.entries,
        )
        for tint in tints
        for form in forms
    ]


def _is_drawn(plot: PlotInk, look: Look, spots: Spots) -> bool:
    if look.marker is not None:
        colours = spots.traits[spots.strength > 0.4, channels.MARKER_FACE]
    else:
        colours = plot.line_ink[1][:, channels.LINE_COLOUR]
    return bool(len(colours) and (colour_cost(colours, look.colour) < 1).mean() > GREY_INK)


def _differ(first: Look, second: Look) -> bool:
    if first.marker is not None and second.marker is not None:
        return bool(form_cost(first.marker, second.marker) > OTHER_FORM)
    if first.marker is not None or second.marker is not None:
        return True
    return first.line is not None and second.line is not None and bool(pen_cost(first.line, second.line) > OTHER_FORM)


def _painted(traits: Floats | None, colour: Floats, *parts: slice) -> Floats | None:
    if traits is None:
        return None
    traits = traits.copy()
    for part in parts:
        traits[part] = colour
    return traits
