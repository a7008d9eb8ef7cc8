"""Paths that are text drawn as outlines."""

from collections.abc import Sequence

from plotlift.model.geometry import Box
from plotlift.model.picture import Path
from plotlift.series.vector.outlines import is_rectangle, name_outline
from plotlift.series.vector.parts import box_of, meets

MAX_LETTER = 3.5  # text heights, in a title or a label
LETTER_GAP = 1.0  # text heights between two letters, or two words
MIN_LETTER_VERTICES = 7  # an L has the fewest


def without_lettering(paths: Sequence[tuple[int, Path]], unit: float) -> list[tuple[int, Path]]:
    """Letters are plain fills of no marker's shape. Dots and stems count as letters where they adjoin one."""
    is_text = [_is_letter(path, unit) for _, path in paths]
    for indices in (range(1, len(paths)), range(len(paths) - 2, -1, -1)):
        for i in indices:
            before = i - indices.step
            if is_text[before] and not is_text[i]:
                is_text[i] = _adjoins(paths[before], paths[i], unit)
    return [each for each, text in zip(paths, is_text, strict=True) if not text]


def _is_letter(path: Path, unit: float) -> bool:
    if path.fill is None or path.stroke or min(path.box.width, path.box.height) > MAX_LETTER * unit:
        return False
    for piece in path.pieces[:4]:
        box = box_of(piece) if len(path.pieces) > 1 else path.box
        if not _is_small(box, unit):
            return False
        if len(piece) >= MIN_LETTER_VERTICES and box.area and not name_outline(piece, box)[0]:
            return len(path.pieces) != 2 or not _is_hollow_marker(path) if not is_rectangle(piece, box) else False
    return False


def _is_hollow_marker(path: Path) -> bool:
    outer = max(path.pieces, key=lambda piece: box_of(piece).area)
    return bool(name_outline(outer, path.box)[0])


def _is_small(box: Box, unit: float) -> bool:
    return max(box.width, box.height) < MAX_LETTER * unit


def _adjoins(letter: tuple[int, Path], other: tuple[int, Path], unit: float) -> bool:
    (order, one), (next_order, two) = letter, other
    same_ink = abs(order - next_order) == 1 and two.fill == one.fill and two.stroke is None
    return same_ink and _is_small(two.box, unit) and meets(one.box, two.box, LETTER_GAP * unit)
