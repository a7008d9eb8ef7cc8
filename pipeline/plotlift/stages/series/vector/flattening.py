"""Tells a plot that a publisher's tool cut apart, to flatten its transparency."""

from collections import Counter, defaultdict

from plotlift.model.geometry import Colour
from plotlift.model.outlines import Points, box_of, is_rectangle
from plotlift.model.picture import Path
from plotlift.model.scene import Scene
from plotlift.stages.series.vector.selection import paths_at

MAX_FRAGMENT = 4.0  # text heights; the layers of a stack and the slices of a pie are larger
MAX_COPIES = 3  # of one outline; more are markers
MIN_FRAGMENTS = 4
FRAGMENT_SHARE = 0.3  # fragments for each path; with fewer, most marks are still whole


def is_flattened(scene: Scene) -> bool:
    area = scene.panel.box
    paths = [path for _, path in paths_at(scene, area) if area.contains(path.box.centre)]
    needed = max(MIN_FRAGMENTS, FRAGMENT_SHARE * len(paths))
    paths += (path for path in scene.picture.lettering if area.contains(path.box.centre))
    fills = [path for path in paths if path.fill and not path.stroke and path.fill_opacity == 1]
    copies = Counter(map(_signature, fills))
    pieces = [(path.fill, piece) for path in fills if copies[_signature(path)] <= MAX_COPIES for piece in path.pieces]
    return len(pieces) >= needed and _count_fragments(pieces, scene.text_height) >= needed


def _count_fragments(pieces: list[tuple[Colour | None, Points]], unit: float) -> int:
    """Small fills that are no rectangles, and share corners with a fill of another colour."""
    corners = [set(map(tuple, piece.round(1).tolist())) for _, piece in pieces]
    colours: dict[tuple[float, ...], set[Colour | None]] = defaultdict(set)
    for (colour, _), own in zip(pieces, corners, strict=True):
        for corner in own:
            colours[corner].add(colour)
    count = 0
    for (_, piece), own in zip(pieces, corners, strict=True):
        if sum(len(colours[corner]) > 1 for corner in own) > 1:
            box = box_of(piece)
            count += max(box.width, box.height) < MAX_FRAGMENT * unit and not is_rectangle(piece, box)
    return count


def _signature(path: Path) -> tuple[int, int, float, float]:
    return len(path.pieces), len(path.pieces[0]), round(path.box.width, 1), round(path.box.height, 1)
