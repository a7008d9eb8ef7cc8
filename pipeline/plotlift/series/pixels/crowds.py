"""Completes each style's markers with those that are partly covered, or too crowded for the network."""

import numpy as np

from plotlift.series.pixels import channels
from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, Indices
from plotlift.series.pixels.looks import Look
from plotlift.series.pixels.spots import Spots
from plotlift.series.pixels.stencils import Redrawing, Stencil, crowding, cut_stencil

MODELS = 9  # markers whose median is a style's picture
CLEAR = 0.12  # crowding below which a marker stands clear
PILE = 0.3  # share of a nameless marker's ink; with less left by the legend's markers, it is a pile of those
STRENGTHS = 0.15, 0.5  # given to a marker that barely shows, and to one that shows whole


def with_crowded(ground: Ground, spots: Spots, labels: Indices, looks: list[Look]) -> tuple[Spots, Indices]:
    """`labels` give each spot's look. Spots without one are dropped."""
    spots, labels = spots.only(labels >= 0), labels[labels >= 0]
    stencils = {
        style: stencil
        for style, look in enumerate(looks)
        if (stencil := _stencil(ground, spots.only(labels == style), look))
    }
    if not stencils:
        return spots, labels
    named = {style: stencil for style, stencil in stencils.items() if looks[style].entries}
    drawing, found = _redrawn(ground, spots, labels, named or stencils, max(s.radius for s in stencils.values()))
    if named:
        for style in stencils.keys() - named.keys():
            if np.median([drawing.unexplained(stencils[style], at) for at in spots.points[labels == style]]) < PILE:
                del stencils[style]
                spots, labels = spots.only(labels != style), labels[labels != style]
        if len(stencils) > len(named):
            _, found = _redrawn(ground, spots, labels, stencils, drawing.margin)
    if not found:
        return spots, labels
    styles, points, shares = (np.array(part) for part in zip(*found, strict=True))
    traits = np.array([looks[style].marker for style in styles])
    spots = spots.followed_by(Spots(points, np.interp(shares, (0, 1), STRENGTHS), traits))
    order = np.argsort(spots.points[:, 0], kind="stable")
    return spots.only(order), np.concatenate([labels, styles])[order]


def _redrawn(
    ground: Ground, spots: Spots, labels: Indices, stencils: dict[int, Stencil], radius: int
) -> tuple[Redrawing, list[tuple[int, Floats, float]]]:
    drawing = Redrawing(ground, radius + 1)
    laid = {style: list(spots.points[labels == style]) for style in stencils}
    for style, stencil in stencils.items():
        for point in laid[style]:
            drawing.lay(stencil, point)
    return drawing, drawing.pursue(stencils, laid)


def _stencil(ground: Ground, own: Spots, look: Look) -> Stencil | None:
    """From the markers that stand clear, or else from the legend."""
    sizes = np.exp(own.traits[:, channels.MARKER_SIZE])
    is_clear = (crowding(ground, own.points, sizes) < CLEAR) & (ground.depth_inside(own.points) > sizes / 2)
    models = np.flatnonzero(is_clear)[np.argsort(-own.strength[is_clear], kind="stable")[:MODELS]]
    if len(models) < (3 if look.stencil else 1):
        return look.stencil or (cut_stencil(ground.ink, own.points, float(np.median(sizes))) if len(own) else None)
    return cut_stencil(ground.ink, own.points[models], float(np.median(sizes[models])))
