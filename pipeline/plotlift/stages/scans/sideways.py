"""Whether a chart whose text was read by OCR lies on its side or on its head."""

import re

from plotlift.model.picture import Picture
from plotlift.model.text import Text, Word
from plotlift.stages.load.upright import quarter_turn
from plotlift.stages.text import Engine, read_box

SURE = 0.97  # confidence of a word that was read the right way up
MIN_LEVEL = 0.4  # share of the words that are level and sure; with fewer, the unsure ones are tried upside down
MAX_RETRIED = 24  # words
# These read as well upside down, or are what a number turns into then.
REVERSIBLE = re.compile(r"[^2-57]|0\d.*|[-.,08oOxXIlHNSsZz]+")


def lying_turn(picture: Picture, text: Text, engine: Engine) -> int:
    """Degrees by which the chart is turned anticlockwise. Text that a file stores was turned upright on loading."""
    if 2 * len(picture.words) > len(text.words):
        return 0
    square = [word for word in text.words if not word.angle % 90]
    sure = [word for word in square if _shows_direction(word)]
    unsure = [word for word in square if word.confidence < SURE]
    if sum(not word.angle for word in sure) < MIN_LEVEL * (len(sure) + len(unsure)):
        longest = sorted(unsure, key=lambda word: -len(word.text))[:MAX_RETRIED]
        again = (read_box(picture, word.box, engine, 180 - (-word.angle) % 360) for word in longest)
        sure += [word for word in again if word and _shows_direction(word)]
    rows, columns = picture.pixels.shape[:2]
    return quarter_turn(sure, (columns / 2, rows / 2))


def _shows_direction(word: Word) -> bool:
    return word.confidence >= SURE and not REVERSIBLE.fullmatch(word.text)
