"""Short categories that the text stage missed, such as a lone letter or a dash, read where the row has a gap."""

from collections.abc import Sequence

import cv2
import numpy as np

from plotlift.arrays.components import components
from plotlift.arrays.ranks import median
from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.axes.sheet import Sheet, Span
from plotlift.stages.axes.slots import OFF_CENTRE
from plotlift.stages.text import Engine, read_alone

ROOM = 0.15, 1.6  # text heights above and below the top of the row; a letter may descend
MAX_SIZE = 2.5  # text heights across a label that can be missed
MIN_DASH, MAX_SIGN = 0.25, 1.6  # text heights along a hyphen, and across a sign
SIGN_ROWS = 0.5, 9.0  # text heights below the axis
FLAT = 1.8  # a dash's length over its thickness, at least
SURE = 0.5  # confidence; that the ink is a label is known from its place
NARROW = 0.45  # width over height of an I or a J, which recognisers take for a stray line


def with_missed(sheet: Sheet, labels: Sequence[Word], extent: Span, engine: Engine) -> list[Word]:
    """A level row of evenly spaced labels, with those that stand at its empty places."""
    middles = np.array([word.box.centre[0] for word in labels])
    if len(labels) < 2 or any(word.angle for word in labels) or (pitch := np.diff(middles).min()) < sheet.height:
        return list(labels)
    steps = np.round((middles - middles[0]) / pitch)
    pitch = np.ptp(middles) / steps[-1]
    if np.abs(middles[0] + steps * pitch - middles).max() > OFF_CENTRE * sheet.height:
        return list(labels)
    first, last = np.ceil((extent[0] - middles[0]) / pitch), np.floor((extent[1] - middles[0]) / pitch)
    top, half = float(median([word.box.top for word in labels])), min(pitch, MAX_SIZE * sheet.height) / 2
    are_capitals = all(len(word.text) == 1 and word.text.isupper() for word in labels)
    found = list(labels)
    for place in middles[0] + pitch * np.setdiff1d(np.arange(first, last + 1), steps):
        cell = Box(place - half, top - ROOM[0] * sheet.height, place + half, top + ROOM[1] * sheet.height)
        if word := _read(sheet, cell, are_capitals, engine):
            found.append(word)
    return sorted(found, key=lambda word: word.box.centre[0])


def unread_signs(sheet: Sheet, line: float, extent: Span) -> list[Word]:
    """Rows of plus and minus signs under an x axis, which the text stage passes over as markers and dashes."""
    near, far = line + np.multiply(SIGN_ROWS, sheet.height)
    rows, columns = Box(extent[0], near, extent[1], far).slices
    if not (ink := sheet.drawn[rows, columns]).any():
        return []
    blots, signs = components(np.ascontiguousarray(ink)), []
    for number, (left, top, width, height, _) in enumerate(blots.stats.tolist()):
        if number and MIN_DASH < width / sheet.height < MAX_SIGN:
            text = _sign(blots.labels[top : top + height, left : left + width] == number)
            box = Box(left, top, left + width, top + height).moved(columns.start, rows.start)
            signs += [Word(text, box, sheet.height)] * bool(text)
    return signs if len(signs) > 1 and any(word.text == "+" for word in signs) else []


def _sign(ink: np.ndarray) -> str:
    height, width = ink.shape
    if width > FLAT * height:
        return "-"
    corners = ink[: height // 4, : width // 4], ink[::-1, ::-1][: height // 4, : width // 4]
    has_arms = ink.all(axis=0).any() and ink.all(axis=1).any() and not any(corner.any() for corner in corners)
    return "+" if has_arms and min(height, width) > 3 and abs(height - width) < width / 2 else ""


def _read(sheet: Sheet, cell: Box, is_capital: bool, engine: Engine) -> Word | None:
    """The ink in the middle of a cell, unless it runs on past the cell's sides."""
    rows, columns = cell.slices
    ink = sheet.drawn[rows, columns]
    if not ink.any() or ink[:, [0, -1]].any() or ink[-1].any() and ink[0].any():
        return None
    left, top, width, height = cv2.boundingRect(ink.astype(np.uint8))
    box = Box(left, top, left + width, top + height).moved(columns.start, rows.start)
    if abs(box.centre[0] - cell.centre[0]) > OFF_CENTRE * sheet.height:
        return None
    if box.height < sheet.height / 2:
        is_dash = top > 0 and box.width > max(MIN_DASH * sheet.height, FLAT * (box.height - 1))
        return Word("-", box, sheet.height) if is_dash else None
    if is_capital and width < NARROW * height:
        has_hook = ink[top + height - 2 : top + height].any(axis=0).sum() > ink[top : top + 2].any(axis=0).sum()
        return Word("J" if has_hook else "I", box, sheet.height)
    word = read_alone(sheet.picture, box, sheet.drawn[box.slices], 0, engine)
    return word if word and word.confidence > SURE else None
