"""Tells text that was drawn as outlines from the other paths."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

import cv2
import numpy as np

from plotlift.model.outlines import box_of, is_rectangle, meets, name_outline
from plotlift.model.picture import Path

MAX_LETTER = 0.09  # of the picture's longer side, in a title
LETTER_GAP = 0.9  # of a letter's size, to the dot or the stem beside it
MIN_LETTER_VERTICES = 7  # an L has the fewest
MIN_STRING = 3  # pieces
SOLID, MOST_TRIED = 0.75, 12  # of a dash's hull that it fills, and of the pieces that are such; pieces
MIN_MARKERS = 4  # copies of one shape, in a row of paths but not in a row on the page

Signature = tuple[int, int, int]


def split_lettering(paths: Sequence[Path], side: float) -> tuple[tuple[Path, ...], tuple[Path, ...]]:
    """The other paths, and the letters: plain fills of no marker's shape, and the dots and stems that adjoin them."""
    limit = MAX_LETTER * side
    markers = _repeated(paths)
    is_text = [_is_plain(p, limit) and _signature(p) not in markers and _is_letter(p, limit) for p in paths]
    for indices in (range(1, len(paths)), range(len(paths) - 2, -1, -1)):
        reach = 0.0
        for i in indices:
            before, path = paths[i - indices.step], paths[i]
            if not is_text[i - indices.step]:
                reach = 0.0
            elif not is_text[i] and path.fill == before.fill and _is_plain(path, limit):
                reach = max(reach, min(max(before.box.width, before.box.height), limit))
                fits = max(path.box.width, path.box.height) < 2 * reach and _signature(path) not in markers
                is_text[i] = fits and meets(before.box, path.box, LETTER_GAP * reach)
    for i, (path, after) in enumerate(pairwise(paths)):
        is_text[i + 1] = is_text[i + 1] and not _is_arrow_head(after, path)
    pairs = list(zip(paths, is_text, strict=True))
    return tuple(path for path, text in pairs if not text), tuple(path for path, text in pairs if text)


def thickness(path: Path) -> float:
    """Across a string, however it is slanted."""
    return min(cv2.minAreaRect(np.vstack(path.pieces).astype(np.float32))[1])


def _is_plain(path: Path, limit: float) -> bool:
    """A fill with no outline; or a whole string, which may have a halo."""
    if path.fill and len(path.pieces) > MIN_STRING and path.curved:
        return min(path.box.width, path.box.height) < limit or thickness(path) < limit and not _is_dashes(path)
    return path.fill is not None and path.stroke is None and 0 < min(path.box.width, path.box.height) < limit


def _is_dashes(path: Path) -> bool:
    """The outlines of a dashed line lie in a slanted row too, but few letters fill their hull."""
    pieces = [piece.astype(np.float32) for piece in path.pieces[:MOST_TRIED]]
    are_solid = [cv2.contourArea(piece) > SOLID * cv2.contourArea(cv2.convexHull(piece)) for piece in pieces]
    return bool(np.mean(are_solid) > SOLID)


def _is_arrow_head(path: Path, before: Path) -> bool:
    is_shaft = before.stroke is not None and before.stroke == path.fill and not path.curved
    return is_shaft and any(path.box.contains(tuple(before.pieces[-1][end])) for end in (0, -1))


def _signature(path: Path) -> Signature:
    return len(path.pieces), round(path.box.width), round(path.box.height)


def _repeated(paths: Sequence[Path]) -> set[Signature]:
    """The shapes whose copies are mostly drawn one after another, and not side by side as the zeros of a number."""
    copies: Counter[Signature] = Counter()
    scattered: Counter[Signature] = Counter()
    for signature, run in groupby((path for path in paths if path.stroke is None), _signature):
        boxes = [path.box for path in run]
        copies[signature] += len(boxes)
        if len(boxes) >= MIN_MARKERS and len({round(b.top) for b in boxes}) > 1 < len({round(b.left) for b in boxes}):
            scattered[signature] += len(boxes)
    return {signature for signature, count in scattered.items() if count > copies[signature] / 2}


def _is_letter(path: Path, limit: float) -> bool:
    pieces = [(piece, box_of(piece)) for piece in path.pieces[:6]]
    if any(max(box.width, box.height) > limit for _, box in pieces):
        return False
    largest = max(box.area for _, box in pieces)
    return any(
        len(piece) >= MIN_LETTER_VERTICES
        and box.area > largest / (1.01 if len(pieces) == 2 else 3)  # of a ring, only the outer edge tells
        and not name_outline(piece, box)[0]
        and not (is_rectangle(piece, box) and len(pieces) == 1)
        for piece, box in pieces
    )
