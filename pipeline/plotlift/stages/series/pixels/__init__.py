"""Lines and markers from pixels, with their error bars and bands."""

from dataclasses import replace

import numpy as np

from plotlift.model.scene import Scene
from plotlift.model.series import Plot
from plotlift.stages.series.pixels.candidate import Find
from plotlift.stages.series.pixels.factors import combined
from plotlift.stages.series.pixels.false_legends import without_mirages
from plotlift.stages.series.pixels.fragments import rejoined, without_scraps
from plotlift.stages.series.pixels.ground import Ground, look_at_plot, prepare_ground
from plotlift.stages.series.pixels.looks import read_looks
from plotlift.stages.series.pixels.measure import is_band_outline, measure
from plotlift.stages.series.pixels.paths import extended_under
from plotlift.stages.series.pixels.ridge import find_ridge
from plotlift.stages.series.pixels.rules import as_annotation, is_rule, upright_rules
from plotlift.stages.series.pixels.selection import find_series
from plotlift.stages.series.pixels.spots import Spots, find_spots
from plotlift.stages.series.pixels.spread import find_extents
from plotlift.stages.series.pixels.traits import colour_cost, dash_name, line_width

SHORTEST_RULE = 4  # text heights; less is a scrap of a frame, a cap or a letter
FAINT = 0.1  # strength from which a peak may be a marker that another covers


def read_pixels(scene: Scene) -> Plot:
    ink = look_at_plot(scene)
    scene, looks = without_mirages(scene, ink, read_looks(scene, ink.scale, ink.negative))
    ground = prepare_ground(scene, ink)
    candidates, ridge = _candidates(ground), find_ridge(ground)
    looks = combined(ground, looks, candidates)
    finds = rejoined(ground, find_series(ground, ridge, looks, candidates))
    finds += upright_rules(ground, ridge, [look for look in looks if all(f.look is not look for f in finds)], finds)
    own = [entry for legend in scene.legends if len(legend.plot_areas) == 1 for entry in legend.entries]
    rules = [find for find in finds if is_rule(ground, find, finds)]
    finds = _completed(without_scraps(ground, [find for find in finds if find not in rules], own))
    finds.sort(key=lambda find: looks.index(find.look) if find.look in looks else len(looks))
    extents = find_extents(scene, ground, finds)
    series = [measure(ground, *pair) for pair in zip(finds, extents, strict=True)]
    return Plot(
        scene.panel,
        tuple(each for each in series if not is_band_outline(each, series, 0.3 * scene.text_height)),
        tuple(as_annotation(ground, rule, finds) for rule in rules if rule.trail.length > SHORTEST_RULE * ground.unit),
    )


def _candidates(ground: Ground) -> Spots:
    spots = find_spots(ground.ink, FAINT)
    cells = ground.ink.cells(spots.points)
    is_letter = ground.is_worded[cells] & (ground.ink.maps["text"][cells] > spots.strength - 0.3)
    return spots.only(np.asarray(ground.is_open[cells] & ~is_letter))


def _completed(finds: list[Find]) -> list[Find]:
    """Carries lines on beneath solid ones, the longest first. A line that leaves one of its own colour is a branch."""
    finds = list(finds)
    for index in np.argsort([-find.trail.width for find in finds]):
        find = finds[index]
        if find.marker is None and find.line is not None:
            solid = [f for f in finds if f is not find and f.line is not None and dash_name(f.line) == "solid"]
            hosts = [(f.trail, bool(colour_cost(f.colour, find.colour) < 1 or not find.look.entries)) for f in solid]
            finds[index] = replace(find, trail=extended_under(find.trail, line_width(find.line), hosts))
    return finds
