"""The text of a marked line: what the text stage read there if it fits, and a fresh reading otherwise."""

from collections.abc import Sequence
from dataclasses import replace

from plotlift.arrays.ranks import median_colour
from plotlift.model.geometry import Box
from plotlift.model.picture import Picture
from plotlift.model.text import Word
from plotlift.stages.legend.detections import Detection
from plotlift.stages.legend.patch import RULE_LENGTH_DOWN, Patch
from plotlift.stages.text import Engine, read_box

# In text heights.
FIT = 0.45  # between the ends of a word and those of a marked line
MARGIN = 0.35  # kept around a line that is read afresh
ABOVE, BELOW = 0.1, 0.25  # that letters reach beyond the height of a digit
CONTEXT = 2.0


def read_name(
    picture: Picture, found: Detection, samples: Sequence[Box], words: Sequence[Word], engine: Engine
) -> Word | None:
    if formula := next((w for w in words if w.stacked and w.box.contains(found.lines[0].centre)), None):
        return formula
    lines = [word for line in found.lines if (word := _read_line(picture, line, samples, words, engine))]
    return joined(lines) if lines else None


def joined(words: Sequence[Word]) -> Word:
    if len(words) == 1:
        return words[0]
    box = Box.around(corner for w in words for corner in ((w.box.left, w.box.top), (w.box.right, w.box.bottom)))
    confidence = min(word.confidence for word in words)
    text = " ".join(word.text for word in words)
    return replace(words[0], text=text, box=box, confidence=confidence, alternatives=(), parts=())


def _read_line(
    picture: Picture, line: Box, samples: Sequence[Box], words: Sequence[Word], engine: Engine
) -> Word | None:
    unit = line.height
    own = [w for w in words if not w.angle and line.top < w.box.centre[1] < line.bottom and w.box.shared_area(line)]
    own = [w for w in own if not any(o.box.left < w.box.left < w.box.right < o.box.right for o in own)]  # accents
    own.sort(key=lambda word: word.box.left)
    if own and picture.words:
        return joined([part for word in own for part in _parts_between(word, line, samples)])
    if picture.words and not any(map(line.shared_area, (*picture.images, *(each.box for each in picture.lettering)))):
        return None  # the file has no text there: a row of markers may look like letters
    line = _inked(picture, line)
    if len(own) == 1 and _fits(own[0].box, line, samples):
        return own[0]
    span = replace(line, top=line.top - ABOVE * unit, bottom=line.bottom + BELOW * unit)
    return _read_afresh(picture, span, samples, engine, unit) or (joined(own) if own else None)


def _inked(picture: Picture, line: Box) -> Box:
    """The network may run on to a frame, or to the grid beyond it."""
    patch = Patch.of(picture.pixels, line.grown(RULE_LENGTH_DOWN * line.height), line, line.height)
    spans = patch.column_runs(line, patch.threshold(line))
    return replace(line, right=min(line.right, spans[-1][1])) if spans else line


def _fits(word: Box, line: Box, samples: Sequence[Box]) -> bool:
    unit = line.height
    clear = not any(word.shared_area(sample.grown(-1)) for sample in samples)
    return (
        clear
        and abs(word.left - line.left) < FIT * unit
        and word.right > line.right - FIT * unit
        and word.height < 2 * unit
    )


def _read_afresh(picture: Picture, span: Box, samples: Sequence[Box], engine: Engine, unit: float) -> Word | None:
    """With the samples painted over."""
    rows, columns = span.grown(CONTEXT * unit).slices
    pixels = picture.pixels[rows, columns].copy()
    x, y = columns.start, rows.start
    paper = median_colour(pixels[span.grown(MARGIN * unit).moved(-x, -y).slices])
    for sample in samples:
        pixels[sample.moved(-x, -y).slices] = paper
    word = read_box(Picture(pixels), span.moved(-x, -y), engine)
    return replace(word, box=word.box.moved(x, y), parts=()) if word else None


def _parts_between(word: Word, line: Box, samples: Sequence[Box]) -> Sequence[Word]:
    """The entries of a tight row may have come as one word."""
    is_row = any(word.box.contains(sample.centre) for sample in samples)
    return [part for part in word.parts if is_row and part.box.shared_area(line) > part.box.area / 4] or [word]
