"""Lines and markers from pixels, with their bands."""

from dataclasses import replace

import numpy as np

from plotlift.model.scene import Scene
from plotlift.model.series import Plot
from plotlift.stages.series.pixels.draft import Draft
from plotlift.stages.series.pixels.factors import combined
from plotlift.stages.series.pixels.looks import read_looks
from plotlift.stages.series.pixels.measure import is_band_outline, measure
from plotlift.stages.series.pixels.paths import extended_under
from plotlift.stages.series.pixels.plot_ink import PlotInk, look_at_plot, prepare_plot
from plotlift.stages.series.pixels.ridge import find_ridge
from plotlift.stages.series.pixels.rules import as_annotation, is_rule, upright_rules
from plotlift.stages.series.pixels.selection import find_series
from plotlift.stages.series.pixels.spots import Spots, find_spots
from plotlift.stages.series.pixels.spread import find_extents
from plotlift.stages.series.pixels.traits import colour_cost, dash_name, line_width

SHORTEST_RULE = 4  # text heights; less is a piece of a frame, a cap or a letter
FAINT = 0.1  # strength from which a peak may be a marker that another covers


def read_pixels(scene: Scene) -> Plot:
    ink = look_at_plot(scene)
    plot, looks = prepare_plot(scene, ink), read_looks(scene, ink.scale, ink.negative)
    candidates, ridge = _candidates(plot), find_ridge(plot)
    looks = combined(plot, looks, candidates)
    drafts = find_series(plot, ridge, looks, candidates)
    drafts += upright_rules(plot, ridge, [look for look in looks if all(f.look is not look for f in drafts)], drafts)
    rules = [draft for draft in drafts if is_rule(plot, draft, drafts)]
    drafts = _completed([draft for draft in drafts if draft not in rules])
    drafts.sort(key=lambda draft: looks.index(draft.look) if draft.look in looks else len(looks))
    extents = find_extents(plot, drafts)
    series = [measure(plot, *pair) for pair in zip(drafts, extents, strict=True)]
    return Plot(
        scene.panel,
        tuple(each for each in series if not is_band_outline(each, series, 0.3 * scene.text_height)),
        tuple(as_annotation(plot, rule, drafts) for rule in rules if rule.trail.length > SHORTEST_RULE * plot.unit),
    )


def _candidates(plot: PlotInk) -> Spots:
    spots = find_spots(plot.ink, FAINT)
    cells = plot.ink.cells(spots.points)
    is_letter = plot.is_worded[cells] & (plot.ink.maps["text"][cells] > spots.strength - 0.3)
    return spots.only(np.asarray(plot.is_open[cells] & ~is_letter))


def _completed(drafts: list[Draft]) -> list[Draft]:
    """Carries lines on beneath solid ones, the longest first. A line that leaves one of its own colour is a branch."""
    drafts = list(drafts)
    for index in np.argsort([-draft.trail.width for draft in drafts]):
        draft = drafts[index]
        if draft.marker is None and draft.line is not None:
            solid = [f for f in drafts if f is not draft and f.line is not None and dash_name(f.line) == "solid"]
            hosts = [(f.trail, bool(colour_cost(f.colour, draft.colour) < 1 or not draft.look.entries)) for f in solid]
            drafts[index] = replace(draft, trail=extended_under(draft.trail, line_width(draft.line), hosts))
    return drafts
