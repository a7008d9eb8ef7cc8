"""The exact box of a sample that the network has marked: from a vector file's paths, or from its ink."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from plotlift.arrays.runs import runs
from plotlift.model.geometry import Box
from plotlift.model.outlines import box_of, cut, meets
from plotlift.model.picture import Path, Picture
from plotlift.stages.legend.detections import Detection
from plotlift.stages.legend.patch import Patch

# In text heights.
SLACK = 0.3  # by which a sample's ink may reach beyond the box that the network gives it
PATH_SLACK = 1.0  # and its paths, of which a part may be pale or a gap
SURROUND = 6.0  # in which a grid line shows itself as one
LEVEL = 0.45  # between the middles of a sample and the network's box, or of two of its parts
SMALLEST = 0.25

SURE = 0.9  # chance
OVER_GRID = 0.55  # of the strongest ink; what is left of a grid line is fainter
NEAR_IN_ORDER = 40  # paths between a sample's parts; data that lie under a legend were drawn before
MAX_MARKER = 40  # pixels across
MAX_PIECES = 400  # of one path that may hold a sample


class SampleFinder:
    def __init__(self, picture: Picture, unit: float) -> None:
        self.picture, self.unit = picture, unit
        rows = [(*edges, order) for order, path in enumerate(picture.paths) for edges in _pieces(path)]
        self.pieces = np.reshape(rows, (-1, 5))

    def measure(self, found: Detection) -> Box | None:
        """None where nothing is drawn. Hollow swatches that touch look like a grid, of which no ink is left."""
        return self._from_paths(found) or self._from_ink(found) or (found.sample if found.chance > SURE else None)

    def _from_paths(self, found: Detection) -> Box | None:
        room, pieces = _room(found, PATH_SLACK * self.unit, 1.0), self.pieces
        inside = (pieces[:, :2] > (room.left, room.top)) & (pieces[:, 2:4] < (room.right + 1, room.bottom))
        # The network may mark only a part of a hatched swatch.
        mark, widths = found.sample, pieces[:, 2] - pieces[:, 0]
        holds = (pieces[:, 0] < mark.left) & (pieces[:, 2] > mark.centre[0]) & (pieces[:, 2] < room.right + 1)
        inside[:, 0] |= holds & (widths < 2 * mark.width + SLACK * self.unit)
        is_level = np.abs(pieces[:, [1, 3]].mean(axis=1) - found.sample.centre[1]) < LEVEL * self.unit
        own = pieces[inside.all(axis=1) & is_level]
        if not len(own):
            return None
        own = own[own[:, 4] > own[:, 4].max() - NEAR_IN_ORDER]
        box = Box(*own[:, :2].min(axis=0).tolist(), *own[:, 2:4].max(axis=0).tolist())
        return box if box.width > found.sample.width / 2 - SLACK * self.unit else None

    def _from_ink(self, found: Detection) -> Box | None:
        """The ink that hangs together with what crosses the middle of the network's box."""
        unit, middle = self.unit, found.sample.centre[1]
        patch = Patch.of(self.picture.pixels, found.sample.grown(SURROUND * unit), found.text_box, unit)
        room, threshold = _room(found, SLACK * unit, 0.5), patch.threshold(found.sample)
        rows, columns = patch.slices(room)
        ink = patch.marks[rows, columns]
        if not ink.size:
            return None
        inked = ((ink > threshold).sum(axis=1) > 2) | (ink.max(axis=1) > max(OVER_GRID * ink.max(), threshold))
        spans = runs(inked, patch.top + rows.start)
        crossing = [span for span in spans if span[0] - LEVEL * unit < middle < span[1] + LEVEL * unit]
        box = patch.ink_box(replace(room, top=crossing[0][0], bottom=crossing[-1][1]), threshold) if crossing else None
        is_sample = box and max(box.width, box.height) >= max(SMALLEST * unit, 2)
        return box if box and is_sample and abs(box.centre[1] - middle) <= LEVEL * unit else None


def parted(entries: Sequence[Detection]) -> Iterator[Detection]:
    """Swatches that touch have each taken some of the other's ink."""
    for found in entries:
        box = found.sample
        for other in (each.sample for each in entries if each.sample.shared_area(found.sample)):
            if other.centre[1] < found.sample.top:
                box = replace(box, top=(found.sample.top + other.bottom) / 2)
            elif other.centre[1] > found.sample.bottom:
                box = replace(box, bottom=(found.sample.bottom + other.top) / 2)
        yield replace(found, sample=box) if box.height >= 1 else found


def _room(found: Detection, slack: float, share: float) -> Box:
    """Around the network's box, and over at most this share of the gap to the name."""
    box, text, room = found.sample, found.text_box, found.sample.grown(slack)
    if found.way > 0:
        return replace(room, right=min(room.right, box.right + share * (text.left - box.right) - 0.5))
    return replace(room, left=max(room.left, box.left - share * (box.left - text.right) + 0.5))


def _pieces(path: Path) -> list[tuple[float, float, float, float]]:
    """The box of each piece that shows, with the width of its stroke."""
    shows = path.texture or any(colour and min(colour) < 252 for colour in (path.fill, path.stroke))
    if not shows or len(path.pieces) > MAX_PIECES:
        return []
    is_whole = len(path.pieces) == 1 or max(path.box.width, path.box.height) < MAX_MARKER
    edges = []
    for box in [path.box] if is_whole else map(box_of, path.pieces):
        if path.clip is None or meets(box, path.clip):
            box = cut(box, path.clip or box)
            across, down = (max(path.width - side, 1.0) / 2 for side in (box.width, box.height))
            edges.append((box.left - across, box.top - down, box.right + across, box.bottom + down))
    return edges
