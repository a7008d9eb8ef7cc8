"""Legend entries such as "95% CI", whose swatch stands for the band of a series and for no series of its own."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import distance_from, held
from plotlift.arrays.ranks import median_colour
from plotlift.model.legend import Entry
from plotlift.model.picture import Pixels
from plotlift.model.scene import Scene
from plotlift.model.series import Plot, Series

SAME_FILL = 14  # levels
WIDE = 1.2  # text heights; a narrower sample may be a marker
WHITE = 250  # levels: the inside of a hollow marker
FLAT = 0.9  # share of a swatch's middle that has one colour
SHOWN = 0.2  # share of a band that has its swatch's colour; other bands may cover the rest
PLACES = np.linspace(0.1, 0.9, 9)  # from one edge of a band to the other


def plain_swatches(scene: Scene) -> dict[Entry, NDArray]:
    """The samples that show a fill with no line or marker on it, each with its colour."""
    found = {}
    for entry in scene.entries:
        if (box := entry.sample) and box.height > scene.text_height / 2 and box.width > WIDE * scene.text_height:
            middle = scene.picture.pixels[box.grown(-min(box.width, box.height) / 4).slices]
            if has_fill(middle, colour := median_colour(middle)).mean() > FLAT and colour.min() < WHITE:
                found[entry] = colour
    return found


def has_fill(pixels: Pixels, colour: NDArray) -> NDArray[np.bool_]:
    return np.asarray(distance_from(pixels, colour) < SAME_FILL)


def with_band_words(scene: Scene, plot: Plot) -> Plot:
    if not any(series.spread == "band" for series in plot.series):
        return plot
    names = {series.name for series in plot.series}
    spare = {entry: colour for entry, colour in plain_swatches(scene).items() if entry.name not in names}

    def worded(series: Series) -> Series:
        inside = _in_band(series, scene.picture.pixels)
        shares = {entry.name: has_fill(inside, colour).mean() for entry, colour in spare.items() if inside.size}
        words = max(shares, key=shares.__getitem__, default="")
        return replace(series, spread_words=words) if words and shares[words] > SHOWN else series

    return replace(plot, series=tuple(worded(each) if each.spread == "band" else each for each in plot.series))


def _in_band(series: Series, pixels: Pixels) -> Pixels:
    """Pixels all over a band: a row for each mark."""
    edges = np.array([(mark.x, mark.top, mark.bottom) for mark in series.marks], float)
    x, top, bottom = edges[np.isfinite(edges).all(axis=1)].T[..., None]
    return np.asarray(pixels[held(top + PLACES * (bottom - top), len(pixels)), held(x, pixels.shape[1])])
