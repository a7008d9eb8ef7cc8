"""Stacked area charts in pixels: flat colours that lie on each other, in one order, from the baseline up."""

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_closing, median_filter

from plotlift.arrays.planes import distance_from, greatest
from plotlift.arrays.ranks import median_colour
from plotlift.arrays.runs import runs
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Colour
from plotlift.model.picture import Pixels
from plotlift.model.scene import Scene
from plotlift.model.series import Mark, Plot, Series, Style
from plotlift.stages.series.covers import legend_covers, uncovered, with_hidden
from plotlift.stages.series.unframed.samples import colour_of, pair_up

SAMPLES = 120  # along each side of the plot area, where its colours are counted
SAME_COLOUR = 14  # levels between the pixels of one layer
SAMPLE_COLOUR = 40  # levels between a layer and its sample; JPEG pales a small sample
OTHER_COLOUR = 60  # levels; a pixel further from a layer's colour counts no more against it
MIN_SHARE = 0.002  # of the plot area, in flat pixels of one layer
MAX_LAYERS = 16
MIN_FILLED = 0.4  # share of the width that has a layer on the baseline
MIN_PILED = 0.2  # share of a stack's width with several layers; bars of a group stand side by side
MIN_EXPLAINED = 0.85  # share of the stack's pixels that have their layer's colour
MIN_SLOPED = 0.3  # share of an edge that is neither level nor upright, as the edges of bars are
JUMP = 3  # pixels from one column to the next
OUTLINE = 0.3  # text heights; a layer that is hardly ever thicker may be a line
FOLLOWED = 0.15  # text heights
WHOLE = 0.9  # share of the filled columns that lie side by side, as those of bars do not
GREY = 12  # levels of chroma
SIGMA = 0.5  # pixels

Edges = NDArray[np.float64]  # a row for each layer's near edge and one for the top, in pixels above the baseline


def read_layers(scene: Scene) -> Plot | None:
    panel, scale = scene.panel, scene.panel.up.scale
    if scene.hints or scale is None or scale.kind != "linear" or scale.values[0] < scale.values[-1]:
        return None
    rows, columns = panel.box.slices
    baseline = min(round(float(scale.to_pixel(0))), round(panel.box.bottom))
    covers = legend_covers(scene)
    shown = scene.picture.pixels[rows.start : max(baseline, 0), columns]
    window = np.ascontiguousarray(uncovered(shown, (box.moved(-columns.start, -rows.start) for box in covers))[::-1])
    if min(window.shape[:2]) < 4 * scene.text_height:
        return None
    samples = swatches(scene)
    if not samples and sum(bool(entry.sample) for entry in scene.entries) > 1:  # lines, whose bands may reach the axis
        return None
    ground, colours = _palette(window, scene.picture.pixels[0, 0], [fill for _, fill in samples])
    if not colours:
        return None
    gaps = np.stack([np.minimum(distance_from(window, colour), OTHER_COLOUR) for colour in (*colours, ground)])
    is_thick = np.percentile(np.diff(_edges(gaps), axis=0), 90, axis=1) > OUTLINE * scene.text_height
    kept = sorted({*np.flatnonzero(is_thick).tolist(), *_names(colours, samples, is_thick)})
    colours, gaps = [colours[i] for i in kept], gaps[[*kept, -1]]
    if not is_thick.any():
        return None
    edges, names = _edges(gaps), _names(colours, samples, is_thick[kept])
    stretches = runs(binary_closing(edges[-1] > 1, iterations=2))
    xs = np.arange(*max(stretches, key=lambda ends: ends[1] - ends[0], default=(0, 0)))[1:-1]
    if len(xs) < max(MIN_FILLED * window.shape[1], WHOLE * (edges[-1] > OUTLINE * scene.text_height).sum()):
        return None
    if not (_explains(gaps[:, :, xs], edges[:, xs]) and _slopes(edges[1:, xs], len(names) == len(colours))):
        return None
    piled = (np.diff(edges[:, xs], axis=0) > OUTLINE * scene.text_height).sum(axis=0)
    if is_thick.sum() > 1 and np.mean(piled > 1) < MIN_PILED:
        return None
    # An edge is found to the nearest pixel; its neighbours on a slope give the fraction.
    ys = baseline - cv2.blur(edges[:, xs], (3, 1), borderType=cv2.BORDER_REPLICATE)
    series = []
    for i, colour in enumerate(colours):
        places = zip((xs + columns.start + 0.5).tolist(), ys[i + 1].tolist(), ys[i].tolist(), strict=True)
        marks = tuple(Mark(x, y, SIGMA, base=base if i else None) for x, y, base in places)
        series.append(Series("area", with_hidden(marks, covers), Style(colour), names.get(i, "")))
    doubt = Doubt("the layers do not match the legend one for one, as where areas overlap", panel.box)
    plot = Plot(panel, tuple(series), doubts=(doubt,) * (bool(samples) and len(names) < len(colours)))
    return plot if is_thick.sum() > 1 or len(series) == 1 else None


def in_place_of_bars(plot: Plot, layer: Series, unit: float) -> Plot:
    """A lone area is read as its outline, unless it was cut into bars whose tops do not follow its edge."""
    bars, others = ([each for each in plot.series if (each.kind == "bars") == is_bars] for is_bars in (True, False))
    if len(bars) != 1 or len(layer.marks) < 2:
        return plot
    (x, y), (middles, tops) = (np.array([(m.x, m.y) for m in each.marks]).T for each in (layer, *bars))
    is_followed = np.median(np.abs(y - tops[np.abs(x[:, None] - middles).argmin(1)])) < FOLLOWED * unit
    return plot if is_followed else Plot(plot.panel, (layer, *(each for each in others if each.name != layer.name)))


def _names(colours: list[Colour], samples: list[tuple[str, Colour]], is_thick: NDArray[np.bool_]) -> dict[int, str]:
    """By layer. A thin one is named only by what the others leave, since it may be an outline."""
    unlike = np.linalg.norm(np.array(colours)[:, None] - np.reshape([fill for _, fill in samples], (-1, 3)), axis=2)
    pairs = pair_up(np.where(is_thick[:, None], unlike, 2 * SAMPLE_COLOUR), SAMPLE_COLOUR)
    unlike[is_thick], unlike[:, list(pairs.values())] = 2 * SAMPLE_COLOUR, 2 * SAMPLE_COLOUR
    return {i: samples[k][0] for i, k in (pairs | pair_up(unlike, SAMPLE_COLOUR)).items()}


def _palette(window: Pixels, paper: Pixels, keyed: list[Colour]) -> tuple[Colour, list[Colour]]:
    """The ground's colour, and the layers' from the baseline up. The window is upside down."""
    step = max(min(window.shape[:2]) // SAMPLES, 1)
    small = np.ascontiguousarray(window[::step, ::step])
    left = greatest(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 2), np.uint8))) < SAME_COLOUR
    top = median_colour(small[-max(len(small) // 20, 3) :])
    ground = colour_of(top if np.ptp(top) < GREY and abs(top.mean() - paper.mean()) < OTHER_COLOUR else paper)
    is_ground = distance_from(small, ground) < SAME_COLOUR
    if (~is_ground[1:4]).all(axis=0).mean() < MIN_FILLED:
        return ground, []
    left &= ~is_ground & (distance_from(small, paper) >= SAME_COLOUR)
    colours: list[Colour] = []
    heights = []
    while left.sum() > MIN_SHARE * left.size and len(colours) < MAX_LAYERS:
        bins = small[left] // 8 @ np.array([1024, 32, 1])
        colour = colour_of(small[left][bins == np.bincount(bins).argmax()])
        gaps = distance_from(small, colour)
        own = left & (gaps < SAME_COLOUR)
        left &= gaps >= 1.5 * SAME_COLOUR
        if own.sum() > MIN_SHARE * own.size and own.any(axis=0).mean() > 0.08:  # a legend's sample is narrower
            colours.append(colour)
            heights.append(np.where(own.any(axis=0), own.argmax(axis=0), np.nan))
    for colour in keyed:  # a thin layer has no flat pixels
        own = distance_from(small, colour) < 1.5 * SAME_COLOUR
        is_new = all(np.abs(np.subtract(colour, other)).max() > 2 * SAME_COLOUR for other in (ground, *colours))
        if len(colours) > 0 and is_new and own.any(axis=0).mean() > MIN_FILLED / 2:
            colours.append(colour)
            heights.append(np.where(own.any(axis=0), own.argmax(axis=0), np.nan))
    above = [sum((own > other).sum() > (own < other).sum() for other in heights) for own in heights]
    return ground, [colours[i] for i in np.argsort(above)]


def _edges(gaps: NDArray[np.uint8]) -> Edges:
    """In each column, the cuts into layers and then ground that leave the pixels nearest to their colours."""
    totals = []  # the least cost of the rows so far, less what the next colour would cost there
    best = np.zeros((gaps.shape[1] + 1, gaps.shape[2]), np.int32)
    for i, plane in enumerate(gaps):
        summed = np.cumsum(np.pad(plane, ((1, 0), (0, 0))), axis=0, dtype=np.int32)
        totals.append(best - summed)
        best = summed + (np.minimum.accumulate(totals[-1]) if i else 0)
    cuts, heights = [np.full(gaps.shape[2], len(best))], np.arange(len(best))[:, None]
    for total in totals[:0:-1]:
        cuts.append(np.where(heights <= cuts[-1], total, np.iinfo(np.int32).max).argmin(axis=0))
    return np.array([np.zeros(gaps.shape[2]), *cuts[:0:-1]], float)


def _explains(gaps: NDArray[np.uint8], edges: Edges) -> bool:
    """Whether the layers account for their pixels, outlines apart, and nothing of their colours lies above them."""
    heights = np.arange(gaps.shape[1])[:, None]
    inside = (heights > edges[:-1, None] + 1) & (heights < edges[1:, None] - 2)
    explained = (gaps[:-1][inside] < 2 * SAME_COLOUR).sum()
    missed = ((gaps[:-1].min(axis=0) < SAME_COLOUR) & (heights > edges[-1])).sum()
    return bool(explained - missed > MIN_EXPLAINED * inside.sum())


def _slopes(edges: Edges, is_named: bool) -> bool:
    """Bars that touch have level edges that jump. Shaded zones have edges that never move, and no names."""
    reach = max(edges.shape[1] // 100, 2)
    before, after = edges[:, reach:-reach] - edges[:, : -2 * reach], edges[:, 2 * reach :] - edges[:, reach:-reach]
    steady = median_filter(edges, (1, 4 * reach + 1), mode="nearest")
    is_gentle = np.abs(np.diff(steady)).max() < JUMP and (is_named or np.ptp(steady, axis=1).max() > 2 * JUMP)
    return bool(is_gentle or (before * after > 0).mean(axis=1).max() > MIN_SLOPED)


def swatches(scene: Scene) -> list[tuple[str, Colour]]:
    """The legend's names that have a filled patch, each with its colour."""
    found = []
    for entry in scene.entries:
        if (box := entry.sample) and min(box.width, box.height) > scene.text_height / 2:
            patch = scene.picture.pixels[box.grown(-min(box.width, box.height) / 4).slices]
            found.append((entry.name, colour_of(patch)))
    return found
