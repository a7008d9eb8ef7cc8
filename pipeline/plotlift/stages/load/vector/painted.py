"""Checks paths against the rendering, and keeps of each the part that a viewer shows.

The paths of one style are drawn alone, so a layer, a clip, a mask or a blend mode takes effect, but other data does
not cover them. What lies under blank paper is then taken away too.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median_colour
from plotlift.arrays.runs import runs
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Colour
from plotlift.model.picture import Path, Pixels
from plotlift.stages.load.vector.paths import GRADIENT, PATTERN_COLOURS, Floats
from plotlift.stages.load.vector.rendering import CLEAR, Backdrop

STEP = 2.0  # pixels between the places at which an outline is looked for
MAX_SAMPLES = 1_000_000  # between the vertices of one style; longer outlines get longer steps
MAX_RENDERINGS = 32  # more styles share one
MIN_GAP = 6.0  # pixels of a line that must be missing before it is cut
MARKER = 0.04  # of the picture's longer side; a smaller piece is kept or dropped whole
MAX_DASH = 4  # such markers; a longer pattern is a web page's way to show only a stretch of a solid line
MIN_SEEN = 0.1  # share of a path that must differ from the paper; lines that cross its place make less
LIKE_PAPER = 40  # grey levels; such paint may leave no trace on the paper
NEIGHBOURS = [(0, 0), *((x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y)]
PARTLY_SHOWN = "a filled shape is cut by a clip or a mask, and is read whole"

Flags = NDArray[np.bool_]
DrawAlone = Callable[[Sequence[int], Backdrop], Pixels]  # from indices of objects to RGBA pixels


@dataclass(frozen=True, slots=True)
class Samples:
    """Places along the outlines of some paths, piece after piece."""

    points: Floats
    is_vertex: Flags
    starts: NDArray[np.intp]  # of each piece, and then the end
    owners: NDArray[np.intp]  # the object that each place belongs to


def keep_painted(
    paths: dict[int, Path], pixels: Pixels, draw: DrawAlone, erasers: Sequence[tuple[int, Box]]
) -> tuple[dict[int, Path], list[Doubt]]:
    """`paths` and `erasers` go by the index of their object."""
    red, green, blue = median_colour(pixels[::8, ::8]).astype(int).tolist()
    paper, marker = (red, green, blue), MARKER * max(pixels.shape)
    paths = {i: replace(p, dash=()) if sum(p.dash) > MAX_DASH * marker else p for i, p in paths.items()}
    kept, doubts = dict(paths), []
    for on_paper, members in _batches(paths, paper):
        backdrop = (*paper, 255) if on_paper else CLEAR
        alone, own = draw(members, backdrop), [paths[i] for i in members]
        samples = _samples(own, members)
        missing = _is_missing(samples, own, alone, backdrop)
        for index, box in erasers:
            missing |= (samples.owners < index) & _within(samples.points, np.array(_edges(box)))
        if on_paper:
            missing |= _is_painted_out(samples, own, alone, pixels, paper)
        firsts = np.searchsorted(samples.starts, np.searchsorted(samples.owners, members))
        touched = set(samples.owners[missing].tolist())
        for i, path, first in zip(members, own, firsts.tolist(), strict=True):
            starts = samples.starts[first : first + len(path.pieces) + 1].tolist()
            if not on_paper:
                kept[i] = path = _with_seen_colours(path, alone, samples.points[starts[0] : starts[-1]])
            if i not in touched:
                continue
            spans = [slice(a, b) for a, b in zip(starts, starts[1:], strict=False)]
            erased = any(i < index and box.contains(path.box.centre) for index, box in erasers)
            is_area = path.fill and len(spans) == 1 and max(path.box.width, path.box.height) > marker
            if is_area and not erased and _is_painted(alone[path.box.slices], backdrop).any():
                if missing[spans[0]].mean() > 1 / 2 and np.ptp(path.fill or 0) > LIKE_PAPER:  # grey is a backdrop
                    doubts.append(Doubt(PARTLY_SHOWN, path.box))
                continue
            pieces = tuple(piece for span in spans for piece in _shown_parts(path, samples, span, missing, marker))
            if pieces:
                corners = np.concatenate(pieces)
                kept[i] = replace(path, pieces=pieces, box=Box(*corners.min(0).tolist(), *corners.max(0).tolist()))
            else:
                del kept[i]
    return kept, doubts[:1]


def _batches(paths: dict[int, Path], paper: Colour) -> Iterator[tuple[bool, list[int]]]:
    """The paths to draw together, and whether on the paper: a blend mode needs it, but paint of its colour is lost."""
    styles: dict[object, tuple[bool, int]] = {}
    batches = defaultdict(list)
    for i, path in paths.items():
        if (style := (path.stroke, path.fill, path.stroke_opacity, path.fill_opacity)) not in styles:
            colours = [colour for colour in (path.stroke, path.fill) if colour]
            contrast = min(max(abs(a - b) for a, b in zip(colour, paper, strict=True)) for colour in colours)
            is_plain = PATTERN_COLOURS.isdisjoint(colours) and contrast * min(style[2:]) > LIKE_PAPER
            styles[style] = is_plain, len(styles) % MAX_RENDERINGS
        batches[styles[style]].append(i)
    return ((on_paper, members) for (on_paper, _), members in batches.items())


def _samples(paths: Sequence[Path], indices: Sequence[int]) -> Samples:
    pieces = [piece for path in paths for piece in path.pieces]
    vertices, ends = np.concatenate(pieces), np.cumsum([len(piece) for piece in pieces])
    onward = np.diff(vertices, axis=0, append=vertices[-1:])
    onward[ends - 1] = 0
    lengths = np.hypot(*onward.T)
    counts = np.maximum(np.ceil(lengths / max(STEP, lengths.sum() / MAX_SAMPLES)), 1).astype(np.intp)
    firsts, source = np.append(0, np.cumsum(counts)), np.repeat(np.arange(len(vertices)), counts)
    share = (np.arange(len(source)) - firsts[source]) / counts[source]
    starts = firsts[np.append(0, ends)]
    owners = np.repeat(np.repeat(indices, [len(path.pieces) for path in paths]), np.diff(starts))
    return Samples(vertices[source] + share[:, None] * onward[source], share == 0, starts, owners)


def _is_missing(samples: Samples, paths: Sequence[Path], alone: Pixels, backdrop: Backdrop) -> Flags:
    """Where no paint is near. Beyond the box of a path's clip nothing is judged: later stages cut there."""
    rows, columns = alone.shape[:2]
    places = np.clip(samples.points, 0, (columns - 1, rows - 1)).astype(np.intp)
    suspects = np.arange(len(places))
    for step in NEIGHBOURS:
        x, y = np.clip(places[suspects] + step, 0, (columns - 1, rows - 1)).T
        suspects = suspects[~_is_painted(alone[y, x], backdrop)]
    missing = np.zeros(len(places), bool)
    if len(suspects):
        owners, window = np.unique(samples.owners), (0, 0, columns, rows)
        clips = np.array([_edges(path.clip) if path.clip else window for path in paths])
        which = np.searchsorted(owners, samples.owners)
        judged = _within(samples.points, clips[which]) & _within(samples.points, np.array(window))
        missing[suspects] = True
        # A path of which nothing shows inside its clip is missing outside it too.
        is_lost = np.bincount(which, judged & ~missing) == 0
        missing = np.where((is_lost & (np.bincount(which, judged) > 0))[which], True, missing & judged)
    return missing


def _is_painted_out(samples: Samples, paths: Sequence[Path], alone: Pixels, pixels: Pixels, paper: Colour) -> Flags:
    """Of lines, or of all marks of a style, where only paper shows: whatever covers them has erased them."""
    x, y = np.clip(samples.points, 0, (pixels.shape[1] - 1, pixels.shape[0] - 1)).astype(np.intp).T
    which, painted = np.unique(samples.owners, return_inverse=True)[1], (alone[y, x, :3] != paper).any(axis=1)
    seen = np.bincount(which, painted & (pixels[y, x] != paper).any(axis=1))
    is_gone = seen < MIN_SEEN * np.bincount(which, painted)
    is_line = [not path.fill and max(path.box.width, path.box.height) > MARKER * max(pixels.shape) for path in paths]
    return np.asarray((is_gone & (is_gone.all() | np.array(is_line)))[which])


def _is_painted(rgba: Pixels, backdrop: Backdrop) -> Flags:
    return np.asarray(rgba[..., 3] > 0 if backdrop == CLEAR else (rgba != np.array(backdrop, np.uint8)).any(axis=-1))


def _edges(box: Box) -> tuple[float, float, float, float]:
    return box.left, box.top, box.right, box.bottom


def _within(points: Floats, edges: Floats) -> Flags:
    return np.asarray(((points >= edges[..., :2]) & (points <= edges[..., 2:])).all(axis=1))


def _shown_parts(path: Path, samples: Samples, span: slice, missing: Flags, marker: float) -> Iterator[Floats]:
    points, is_vertex, shown = samples.points[span], samples.is_vertex[span], ~missing[span]
    along = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
    if not shown.any():
        return
    if path.fill or np.ptp(points, axis=0).max() < marker:
        shown[:] = True
    for start, stop in runs(~shown):
        shown[start:stop] = along[stop - 1] - along[start] < MIN_GAP + sum(path.dash)
    for start, stop in runs(shown):
        wanted = is_vertex[start:stop].copy()
        wanted[[0, -1]] = True
        if stop - start == len(points) or along[stop - 1] - along[start] > MIN_GAP:
            yield points[start:stop][wanted]


def _with_seen_colours(path: Path, alone: Pixels, outline: Floats) -> Path:
    """PDFium gives a gradient the colour white, so take the one that it paints."""
    if path.stroke in PATTERN_COLOURS and not path.fill and (seen := _other_colour(alone, outline, path.stroke)):
        return replace(path, stroke=seen)
    if path.fill in PATTERN_COLOURS and not path.texture and min(path.box.width, path.box.height) > MIN_GAP:
        inside = (outline + 3 * np.array(path.box.centre)) / 4
        if not path.stroke and (seen := _other_colour(alone, inside, path.fill)):
            return replace(path, fill=seen, texture=GRADIENT)
    return path


def _other_colour(alone: Pixels, points: Floats, stated: Colour | None) -> Colour | None:
    x, y = np.clip(points, 0, (alone.shape[1] - 1, alone.shape[0] - 1)).astype(np.intp).T
    painted = alone[y, x][alone[y, x, 3] > 0, :3]
    if not len(painted):
        return None
    red, green, blue = np.median(painted, axis=0).astype(int).tolist()
    return (red, green, blue) if np.abs(np.subtract((red, green, blue), stated or 0)).max() > LIKE_PAPER else None
