"""A heat map's cells in pixels. Equal flat rectangles give their spacing, and the lattice grows outward from those."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from plotlift.arrays.planes import greatest, sample
from plotlift.arrays.ranks import median
from plotlift.model.geometry import Box
from plotlift.model.outlines import Points
from plotlift.model.picture import Pixels
from plotlift.stages.series.unframed.cells import MIN_COLOURS, Lattice
from plotlift.stages.series.unframed.regions import Reduced
from plotlift.stages.series.unframed.samples import colour_of

MIN_SEEDS = 3  # rectangles
SAME_SIZE = 2.0  # reduced pixels, and a twelfth of the size more
NEIGHBOURS = 2.4  # cells between two seeds of one map; cells of like colour run together, and are no seeds
ON_LATTICE = 0.12  # cells
PROBES = np.linspace(0.13, 0.87, 9)  # shares of a cell's side
FLAT = 14  # levels by which the pixels of one cell differ
MIN_FLAT = 0.5  # share of a cell; its number takes the rest
BLANK = 3  # levels from the paper
MOST = 0.85  # share of the cells


def find_lattices(pixels: Pixels, reduced: Reduced) -> list[Lattice]:
    """Of two in one place, the larger; of two as large, the one with more cells."""
    starts = (
        _fit(centres * reduced.step, size * reduced.step, reduced.step) for centres, size in _seed_groups(reduced)
    )
    lattices = filter(None, (_grown(start, pixels, reduced.paper) for start in starts if start))
    found: list[Lattice] = []
    for lattice in sorted(lattices, key=lambda each: -each.box.area * len(each.colours) ** 0.2):
        if all(lattice.box.shared_area(each.box) < lattice.box.area / 4 for each in found):
            found.append(lattice)
    return found


def _seed_groups(reduced: Reduced) -> Iterator[tuple[Points, Points]]:
    """The centres of rectangles that are alike in size, near each other and of several colours; and their size."""
    rectangles = [(*cv2.boundingRect(each), cv2.contourArea(cv2.convexHull(each))) for each in reduced.outlines]
    left, top, width, height, area = np.reshape(rectangles, (-1, 5)).T
    is_seed = (np.minimum(width, height) > 0.6 * reduced.unit) & (area > 0.85 * (width - 1) * (height - 1))
    sizes = np.column_stack([width, height])[is_seed]
    centres = np.column_stack([left, top])[is_seed] + sizes / 2
    while len(sizes) >= MIN_SEEDS:
        kinds, counts = np.unique(sizes, axis=0, return_counts=True)
        size = kinds[((np.abs(kinds[:, None] - kinds) <= 1).all(axis=2) @ counts).argmax()]
        alike = (np.abs(sizes - size) <= SAME_SIZE + size / 12).all(axis=1)
        own, sizes, centres = centres[alike], sizes[~alike], centres[~alike]
        if len(own) < MIN_SEEDS:
            return
        pairs = KDTree(own / (size + 3)).query_pairs(NEIGHBOURS, p=np.inf, output_type="ndarray")
        _, groups = connected_components(coo_array((np.ones(len(pairs)), pairs.T), (len(own),) * 2), directed=False)
        for group in np.flatnonzero(np.bincount(groups) >= MIN_SEEDS):
            x, y = (own[groups == group] - 0.4 * size).astype(int).T
            if np.ptp(reduced.pixels[y, x], axis=0).max() > FLAT:
                yield own[groups == group], size


def _fit(centres: Points, size: Points, step: int) -> Lattice | None:
    """The lattice that these centres lie on. Its pitch is their size with an edge and a gap."""
    places = np.zeros_like(centres)
    for axis in (0, 1):
        pitches = np.geomspace(size[axis] + step, 1.2 * size[axis] + 7 * step, 300)
        phases = np.exp(2j * np.pi * centres[:, axis] / pitches[:, None]).mean(axis=1)
        best = np.abs(phases).argmax()
        places[:, axis] = centres[:, axis] / pitches[best] - np.angle(phases[best]) / (2 * np.pi)
    on = (np.abs(places - np.rint(places)) < ON_LATTICE).all(axis=1)
    if on.sum() < MIN_SEEDS or np.ptp(np.rint(places[on]), axis=0).min() < 1:
        return None
    places = np.rint(places[on]) - np.rint(places[on]).min(axis=0)
    columns, rows = (places.max(axis=0) + 1).astype(int).tolist()
    (width, x), (height, y) = (np.polyfit(places[:, axis], centres[on, axis], 1).tolist() for axis in (0, 1))
    return Lattice(Box(0, 0, columns * width, rows * height).moved(x - width / 2, y - height / 2), rows, columns, {})


def _grown(lattice: Lattice, pixels: Pixels, paper: NDArray[np.float64]) -> Lattice | None:
    """With each further row and column whose cells are flat, and not all blank."""
    cell, (height, width) = lattice.cell(0, 0), pixels.shape[:2]
    page = Box(0, 0, width, height).grown(ON_LATTICE * min(cell.width, cell.height))
    while True:
        box, rows, columns = lattice.box, lattice.rows, lattice.columns
        beside = (
            Lattice(replace(box, top=box.top - cell.height, bottom=box.top), 1, columns, {}),
            Lattice(replace(box, top=box.bottom, bottom=box.bottom + cell.height), 1, columns, {}),
            Lattice(replace(box, left=box.left - cell.width, right=box.left), rows, 1, {}),
            Lattice(replace(box, left=box.right, right=box.right + cell.width), rows, 1, {}),
        )
        more = next((each for each in beside if page.union(each.box) == page and _are_cells(each, pixels, paper)), None)
        if more is None:
            break
        box = box.union(more.box)
        lattice = Lattice(box, round(box.height / cell.height), round(box.width / cell.width), {})
    colours, is_flat = _colours(lattice, pixels)
    is_filled = greatest(np.abs(colours - paper)) > BLANK
    if (
        is_flat[is_filled].sum() < MOST * is_filled.sum()
        or len(np.unique(colours[is_filled] // FLAT, axis=0)) < MIN_COLOURS
    ):
        return None
    steps = [greatest(np.abs(np.diff(colours, axis=axis))).max(axis=1 - axis) for axis in (0, 1)]
    if min((each > BLANK).mean() for each in steps) < 0.7:  # then each cell was taken for several
        return None
    filled, pale = (
        {at: colour_of(colours[at]) for at in np.ndindex(own.shape) if own[at]} for own in (is_filled, ~is_filled)
    )
    return replace(lattice, colours=filled, pale=pale, is_exact=False)


def _are_cells(strip: Lattice, pixels: Pixels, paper: NDArray[np.float64]) -> bool:
    colours, is_flat = _colours(strip, pixels, whole=True)
    is_filled = greatest(np.abs(colours - paper)) > BLANK
    return bool(is_filled.any() and is_flat[is_filled].mean() > 0.7)


def _colours(lattice: Lattice, pixels: Pixels, whole: bool = False) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Each cell's colour, and whether most of the cell has it. A `whole` cell has it out to all four sides."""
    box, cell = lattice.box, lattice.cell(0, 0)
    x = box.left + (np.arange(lattice.columns)[:, None] + PROBES).ravel() * cell.width
    y = box.top + (np.arange(lattice.rows)[:, None] + PROBES).ravel() * cell.height
    probes = sample(pixels, *np.meshgrid(x, y)).reshape(lattice.rows, len(PROBES), lattice.columns, len(PROBES), 3)
    probes = probes.swapaxes(1, 2)
    sides = np.stack([probes[:, :, 0], probes[:, :, -1], probes[:, :, :, 0], probes[:, :, :, -1]], axis=2)
    colours = np.rint(median(sides.reshape(lattice.rows, lattice.columns, -1, 3), axis=2))
    alike = greatest(np.abs(probes - colours[:, :, None, None])) < FLAT
    is_flat = alike.mean(axis=(2, 3)) > MIN_FLAT
    if whole:
        is_flat &= (greatest(np.abs(sides - colours[:, :, None, None])) < FLAT).mean(axis=3).min(axis=2) > 0.3
    return colours, is_flat
