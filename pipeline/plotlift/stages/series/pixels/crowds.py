"""Completes each style's markers with those that are partly covered, or too crowded for the network."""

import numpy as np

from plotlift.arrays.ranks import median
from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import Floats, Indices
from plotlift.stages.series.pixels.looks import Look
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.redrawing import Redrawing
from plotlift.stages.series.pixels.spots import Spots
from plotlift.stages.series.pixels.stencils import Stencil, crowding, cut_stencil

MODELS = 9  # markers whose median is a style's picture
CLEAR = 0.12  # crowding below which a marker stands clear
SURE = 0.45  # strength from which a marker's size is trusted
LARGEST = 2.0  # times its style's size
PILE = 0.3  # share of a nameless marker's ink; with less left by the legend's markers, it is a pile of those
STRENGTHS = 0.1, 0.21  # given to a marker that barely shows, and to one that shows whole


def with_crowded(plot: PlotInk, spots: Spots, labels: Indices, looks: list[Look]) -> tuple[Spots, Indices]:
    """`labels` give each spot's look. Spots without one are dropped."""
    spots, labels = spots.only(labels >= 0), labels[labels >= 0]
    is_missing = any(look.stencil and not (labels == style).any() for style, look in enumerate(looks))
    found_stencils = (_stencil(plot, spots.only(labels == k), look, is_missing) for k, look in enumerate(looks))
    stencils = {style: stencil for style, stencil in enumerate(found_stencils) if stencil}
    if not stencils:
        return spots, labels
    named = {style: stencil for style, stencil in stencils.items() if looks[style].entries}
    radius = max(stencil.radius for stencil in stencils.values())
    drawing, found = _redrawn(plot, spots, labels, named or stencils, radius)
    if named:
        for style in stencils.keys() - named.keys():
            if median([drawing.unexplained(stencils[style], at) for at in spots.points[labels == style]]) < PILE:
                del stencils[style]
                spots, labels = spots.only(labels != style), labels[labels != style]
        if len(stencils) > len(named):
            _, found = _redrawn(plot, spots, labels, stencils, radius)
    if not found:
        return spots, labels
    styles, points, shares = (np.array(part) for part in zip(*found, strict=True))
    traits = np.array([looks[style].marker for style in styles])
    spots = spots.followed_by(Spots(points, np.interp(shares, (0, 1), STRENGTHS), traits))
    order = np.argsort(spots.points[:, 0], kind="stable")
    return spots.only(order), np.concatenate([labels, styles])[order]


def _redrawn(
    plot: PlotInk, spots: Spots, labels: Indices, stencils: dict[int, Stencil], radius: int
) -> tuple[Redrawing, list[tuple[int, Floats, float]]]:
    drawing, sizes = Redrawing(plot, round(LARGEST * radius) + 2), np.exp(spots.traits[:, channels.MARKER_SIZE])
    for point, size, strength, style in zip(spots.points, sizes, spots.strength, labels.tolist(), strict=True):
        if stencil := stencils.get(style):
            drawing.lay(stencil, point)
            if strength > SURE and size > 1.15 * stencil.size:
                larger = stencil.resized(min(size, LARGEST * stencil.size))
                if drawing.fits(larger, point):
                    drawing.lay(larger, point)
    return drawing, drawing.pursue(stencils, {style: list(spots.points[labels == style]) for style in stencils})


def _stencil(plot: PlotInk, own: Spots, look: Look, may_be_doubled: bool) -> Stencil | None:
    """From the markers that stand clear, unless they may all hide another style; or else from the legend."""
    if may_be_doubled and look.stencil and look.line is None:
        return look.stencil
    sizes = np.exp(own.traits[:, channels.MARKER_SIZE])
    is_clear = (crowding(plot, own.points, sizes) < CLEAR) & (plot.depth_inside(own.points) > sizes / 2)
    models = np.flatnonzero(is_clear)[np.argsort(-own.strength[is_clear], kind="stable")[:MODELS]]
    if len(models) and (own.strength[models[0]] > SURE or not look.stencil):
        return cut_stencil(plot.ink, own.points[models], float(median(sizes[models])))
    if not len(own):
        return look.stencil
    size = float(np.average(sizes, weights=own.strength**4))
    if look.stencil:
        return look.stencil.resized(size) if own.strength.max() > SURE else look.stencil
    return cut_stencil(plot.ink, own.points, size)
