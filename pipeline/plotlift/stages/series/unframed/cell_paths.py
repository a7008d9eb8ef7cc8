"""A heat map's cells in paths: equal rectangles side by side, or a picture with a label for each row and column."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from plotlift.arrays.ranks import median
from plotlift.model.geometry import Box, Colour
from plotlift.model.outlines import is_rectangle
from plotlift.model.picture import Picture
from plotlift.model.text import Text
from plotlift.stages.series.unframed.cells import MIN_COLOURS, Lattice, side_labels
from plotlift.stages.series.vector.parts import Paint

MIN_CELL = 0.6  # text heights; smaller cells cannot have a label each
MAX_GAP = 1.25  # cells from one's centre to its neighbour's
ON_LATTICE = 0.15  # cells
FLAT = 12  # levels by which the pixels of one cell differ


def find_lattices(picture: Picture, text: Text) -> Iterator[Lattice]:
    sizes: dict[tuple[int, int], dict[Box, Colour]] = defaultdict(dict)
    for path in picture.paths:
        box = path.box
        if path.fill and min(box.width, box.height) > MIN_CELL * text.height and is_rectangle(path.pieces[0], box):
            size = round(box.width), round(box.height)
            near = ((size[0] + i, size[1] + k) for i in (0, -1, 1) for k in (0, -1, 1))
            size = next((each for each in near if each in sizes), size)
            sizes[size][box] = Paint(path.fill, path.fill_opacity).on_white
    for size, cells in sizes.items():
        if len(set(cells.values())) >= MIN_COLOURS:
            yield from _of_rectangles(cells, size)
    yield from filter(None, (_of_picture(box, picture, text) for box in picture.images))


def _of_rectangles(cells: dict[Box, Colour], size: tuple[int, int]) -> Iterator[Lattice]:
    boxes, centres = list(cells), np.array([box.centre for box in cells])
    pairs = KDTree(centres / size).query_pairs(MAX_GAP, p=np.inf, output_type="ndarray")
    count, groups = connected_components(coo_array((np.ones(len(pairs)), pairs.T), (len(boxes),) * 2), directed=False)
    for members in (np.flatnonzero(groups == group) for group in range(count)):
        own = centres[members] - centres[members].min(axis=0)
        counts = np.array([(np.diff(np.sort(own[:, axis])) > size[axis] / 2).sum() for axis in (0, 1)])
        if counts.min() < 1:
            continue
        steps = own.max(axis=0) / counts
        places = np.rint(own / steps)
        colours = {(int(row), int(column)): cells[boxes[i]] for i, (column, row) in zip(members, places, strict=True)}
        if np.abs(own / steps - places).max() < ON_LATTICE and len(set(colours.values())) >= MIN_COLOURS:
            (left, top), (right, bottom) = (
                centres[members].min(axis=0) - steps / 2,
                centres[members].max(axis=0) + steps / 2,
            )
            yield Lattice(Box.around([(left, top), (right, bottom)]), int(counts[1]) + 1, int(counts[0]) + 1, colours)


def _of_picture(box: Box, picture: Picture, text: Text) -> Lattice | None:
    rows = len(side_labels(box, text, 1))
    for columns in dict.fromkeys((len(side_labels(box, text, 0)), rows)):
        lattice = Lattice(box, rows, columns, {})
        if min(rows, columns) < 2 or min(box.width / columns, box.height / rows) < MIN_CELL * text.height:
            continue
        shares = []
        for at in np.ndindex(rows, columns):
            cell = lattice.cell(*at)
            pixels = picture.pixels[cell.grown(-ON_LATTICE * min(cell.width, cell.height) / 2).slices][
                ::2, ::2
            ].reshape(-1, 3)
            if not len(pixels):
                return None
            red, green, blue = (int(level) for level in median(pixels, axis=0))
            lattice.colours[at[0], at[1]] = red, green, blue
            shares.append((np.abs(pixels - np.array([red, green, blue])).max(axis=1) < FLAT).mean())
        if min(shares) > 0.55 and len(set(lattice.colours.values())) >= MIN_COLOURS:
            return lattice
    return None
