"""The styles that the legends promise."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from plotlift.arrays.ranks import median, percentile
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry, Legend
from plotlift.model.scene import Scene
from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import Floats, Ink, look_at
from plotlift.stages.series.pixels.rhythm import Rhythm, rhythm_along
from plotlift.stages.series.pixels.spots import Spots, find_spots, spots_at
from plotlift.stages.series.pixels.stencils import Stencil, cut_stencil
from plotlift.stages.series.pixels.traits import colour_cost, marker_size, typical

CONTEXT = 2.5  # text heights around a legend's samples that the network is shown
COMPACT = 1.7  # width over height below which a sample is a marker alone
FAINTEST = 0.05  # strength of a peak that is worth a look in a sample
MARKER_ON_LINE = 0.3  # strength of a marker in the middle of a line sample
DOT_HEIGHT = 0.5  # text heights
PATCH_SOLIDITY = 0.9  # share of a patch's box that has its colour
PATCH_HEIGHT = 0.55  # text heights; a thinner block is a thick line
GREY = 0.08  # spread of the channels below which a colour has no hue


@dataclass(frozen=True, eq=False)
class Look:
    """What a series should look like. With neither line nor marker, only its colour is known."""

    colour: Floats
    line: Floats | None = None  # traits
    marker: Floats | None = None
    entries: tuple[Entry, ...] = ()  # that name it; two where legends combine
    rhythm: Rhythm | None = None
    stencil: Stencil | None = None  # the marker as the legend draws it

    @property
    def name(self) -> str:
        return ", ".join(entry.name for entry in self.entries)


def line_look(traits: Floats) -> Look:
    return Look(traits[channels.LINE_COLOUR], line=traits)


def marker_look(traits: Floats) -> Look:
    return Look(traits[channels.MARKER_FACE], marker=traits)


def stroke_colour(look: Look) -> Floats:
    return look.colour if look.line is None else look.line[channels.LINE_COLOUR]


def read_looks(scene: Scene, zoom: float, negative: bool) -> list[Look]:
    return [look for legend in scene.legends for look in _legend_looks(scene, legend, zoom, negative)]


def _legend_looks(scene: Scene, legend: Legend, zoom: float, negative: bool) -> list[Look]:
    if not legend.entries:
        return []
    samples = reduce(Box.union, (entry.sample or entry.text_box for entry in legend.entries))
    ink = look_at(scene.picture.pixels, samples.grown(CONTEXT * scene.text_height), zoom, negative)
    spots, unit = find_spots(ink, FAINTEST), scene.text_height * zoom
    looks = [_entry_look(ink, spots, entry, unit, among_markers=False) for entry in legend.entries]
    if np.mean([look.marker is not None and look.line is not None for look in looks]) > 0.5:
        looks = [_entry_look(ink, spots, entry, unit, among_markers=True) for entry in legend.entries]
    return [replace(look, entries=(entry,)) for look, entry in zip(looks, legend.entries, strict=True)]


def _entry_look(ink: Ink, spots: Spots, entry: Entry, text_height: float, among_markers: bool) -> Look:
    if entry.sample is None:
        return Look(ink.colour_from_picture(entry.text_colour))
    box = ink.box_from_picture(entry.sample)
    spots = spots.only(np.array([box.grown(0.5).contains(point) for point in spots.points.tolist()], bool))
    best = int(spots.strength.argmax()) if len(spots) else None
    is_wide = box.width > COMPACT * box.height
    is_crossed = (ink.maps["line"][box.slices].max(axis=0) > 0.4).mean() > 0.6
    if not is_crossed and (patch := _patch_colour(ink, box, text_height)) is not None and (is_wide or best is None):
        return Look(patch)
    needed = _marker_strength_needed(ink, box, text_height, among_markers)
    marker = spots.traits[best] if best is not None and spots.strength[best] > needed else None
    if marker is None and not is_wide and not is_crossed:
        marker = spots.traits[best] if best is not None else spots_at(ink, np.array([box.centre]), np.ones(1)).traits[0]
    has_line = marker is None or (box.width > 1.5 * marker_size(marker) and _is_joined(ink, box))
    line = _line_traits(ink, box) if has_line else None
    if marker is not None:
        centre = np.array([box.centre]) if best is None else spots.points[[best]]
        return replace(marker_look(marker), line=line, stencil=cut_stencil(ink, centre, marker_size(marker)))
    row = box.slices[0].start + ink.maps["line"][box.slices].sum(axis=1).argmax() + 0.5
    rhythm = rhythm_along(ink, np.array([(box.left + 1, row), (box.right - 1, row)]))
    return replace(line_look(_line_traits(ink, box)), rhythm=rhythm)


def _marker_strength_needed(ink: Ink, box: Box, text_height: float, among_markers: bool) -> float:
    """A marker makes its line bulge; the dots of a dotted line do not."""
    shade = ink.pixels[box.grown(1).slices].min(axis=2).astype(float)
    inked = np.clip((shade.max() - shade) / max(np.ptp(shade), 1), 0, 1)
    rows = np.where(inked > 0.5, np.arange(len(inked))[:, None], np.nan)[:, inked.max(axis=0) > 0.5]
    if not rows.size:
        return MARKER_ON_LINE
    heights = np.nanmax(rows, axis=0) - np.nanmin(rows, axis=0) + 1
    if heights.max() >= percentile(heights, 35) + (1 if among_markers else max(2.5, 0.2 * text_height)):
        return FAINTEST * 2
    return MARKER_ON_LINE if heights.max() > DOT_HEIGHT * text_height or box.width < 4 * box.height else 1.0


def _patch_colour(ink: Ink, box: Box, text_height: float) -> Floats | None:
    inside = ink.pixels[box.grown(-1.5).slices].reshape(-1, 3) / 255
    if box.height < PATCH_HEIGHT * text_height or not len(inside):
        return None
    colour = median(inside, axis=0)
    return colour if (colour_cost(inside, colour) < 0.7).mean() > PATCH_SOLIDITY and colour.min() < 0.93 else None


def _is_joined(ink: Ink, box: Box) -> bool:
    """Whether a line runs through the sample, which may instead be a row of loose markers."""
    return bool(ink.maps["line"][box.slices].max(axis=0).mean() > 0.15)


def _line_traits(ink: Ink, box: Box) -> Floats:
    rows, columns = box.slices
    odds = ink.maps["line"][rows, columns]
    row = int(odds.sum(axis=1).argmax())
    x = columns.start + np.flatnonzero(odds[row] >= 0.5 * odds[row].max()) + 0.5
    return typical(ink.line_traits_at(np.column_stack([x, np.full(len(x), rows.start + row + 0.5)])))


def is_grey(colour: Floats) -> bool:
    return bool(np.ptp(colour) < GREY)
