"""The text of a vector file: its own words, and by OCR only what it draws without naming."""

from dataclasses import replace
from difflib import SequenceMatcher
from math import cos, radians, sin
from statistics import median

import cv2
import numpy as np

from plotlift.model.picture import UNNAMED, Path, Picture, Pixels
from plotlift.model.text import Text, Word
from plotlift.stages.text.engine import Engine
from plotlift.stages.text.lines import join_decimals
from plotlift.stages.text.lone_glyphs import with_drawn_symbols, with_named_symbols
from plotlift.stages.text.regions import Region
from plotlift.stages.text.search import MAX_STRIPS, search_text
from plotlift.stages.text.strips import cut_strip
from plotlift.stages.text.words import read_strips

MIN_WORDS = 4  # two ticks on each axis; with fewer, the text is drawn in some other way, such as by strokes
MIN_IMAGE_SHARE = 0.08  # of the picture; smaller embedded pictures are colour bars and logos
MIN_NAMED = 0.5  # share of a word's glyphs; with fewer, OCR alone reads it
LINE_THICKNESS = 1.35  # digit heights, from the descenders to the ascenders
SUPERSAMPLE = 4


def given_text(picture: Picture, engine: Engine) -> Text:
    words = join_decimals(_without_doubles(picture.words))
    unread = [with_named_symbols(word, picture.pixels) for word in picture.unread[:MAX_STRIPS]]
    words += [word for word in unread if UNNAMED not in word.text]
    words += _completed([word for word in unread if UNNAMED in word.text], picture.pixels, engine)
    letters = list(picture.lettering)
    if len(words) >= MIN_WORDS and 0 < len(letters) <= MAX_STRIPS:
        words, letters = with_drawn_symbols(words, letters, picture.pixels, _usual_height(words))
    rows, columns = picture.pixels.shape[:2]
    pictured = sum(box.area for box in picture.images) > MIN_IMAGE_SHARE * rows * columns
    if pictured or len(words) + len(letters) < MIN_WORDS:
        return _with_found(words, search_text(_without(picture.pixels, words), engine))
    if len(letters) > 1:
        return _with_found(words, search_text(_draw(letters, rows, columns), engine))
    return Text(_from_top(words), _usual_height(words))


def _without_doubles(words: tuple[Word, ...]) -> list[Word]:
    """Some programs draw a text twice in one place."""
    return list({(word.text, round(word.box.left), round(word.box.top)): word for word in words}.values())


def _with_found(words: list[Word], found: Text) -> Text:
    height = _usual_height(words) if len(words) > len(found.words) else found.height
    return Text(_from_top([*words, *found.words]), height)


def _from_top(words: list[Word]) -> tuple[Word, ...]:
    return tuple(sorted(words, key=lambda word: (word.box.top, word.box.left)))


def _usual_height(words: list[Word]) -> float:
    numbers = [word for word in words if word.text[0] in "-.0123456789"]
    return max(median(word.height for word in (numbers if len(numbers) >= MIN_WORDS else words)), 1.0)


def _completed(unread: list[Word], pixels: Pixels, engine: Engine) -> list[Word]:
    strips = {word: strip for word in unread if (strip := cut_strip(pixels, _region(word).loosened()))}
    reads = {word: read for word, (_, read) in zip(strips, read_strips(list(strips.values()), engine), strict=True)}
    words = []
    for word in unread:
        read = reads.get(word, replace(word, text=""))
        text = _filled(word.text, read.text) if word.confidence >= MIN_NAMED else read.text
        if text:
            alternatives = read.alternatives if text == read.text else ()
            words.append(replace(word, text=text, confidence=read.confidence, alternatives=alternatives, parts=()))
    return words


def _region(word: Word) -> Region:
    if not word.angle % 90:
        return Region.of(word.box, word.angle)
    across, down = abs(cos(radians(word.angle))), abs(sin(radians(word.angle)))
    thickness = LINE_THICKNESS * word.height
    length = (word.box.width + word.box.height) / (across + down) - word.height
    return Region(word.box.centre, length, thickness, word.angle)


def _filled(known: str, read: str) -> str:
    """The file's own letters, with what OCR saw in the place of those that have no name."""
    text = ""
    for _, start, end, first, last in SequenceMatcher(None, known, read, autojunk=False).get_opcodes():
        own, seen = known[start:end], read[first:last].strip()
        if UNNAMED in own:
            named = own.replace(UNNAMED, "").strip(" ^_")
            own = own.replace(UNNAMED, "") if named else own.replace(UNNAMED, seen, 1).replace(UNNAMED, "")
        text += own
    return text.strip()


def _without(pixels: Pixels, words: list[Word]) -> Pixels:
    blanked = pixels.copy()
    for word in words:
        patch = blanked[word.box.grown(1).slices]
        patch[:] = np.median(patch.reshape(-1, 3), axis=0)
    return blanked


def _draw(letters: list[Path], rows: int, columns: int) -> Pixels:
    """The outlines alone on white paper, free of the lines that cross them."""
    paper = np.full((rows, columns, 3), 255, np.uint8)
    for letter in letters:
        down, across = letter.box.slices
        patch = paper[down, across]
        if not patch.size or letter.fill is None:
            continue
        mask = np.zeros((patch.shape[0] * SUPERSAMPLE, patch.shape[1] * SUPERSAMPLE), np.uint8)
        outlines = [((piece - (across.start, down.start)) * SUPERSAMPLE).astype(np.int32) for piece in letter.pieces]
        cv2.fillPoly(mask, outlines, 255)
        cover = cv2.resize(mask, patch.shape[1::-1], interpolation=cv2.INTER_AREA)[..., None] / 255
        ink = (0, 0, 0) if min(letter.fill) > 200 else letter.fill
        patch[:] = patch * (1 - cover) + cover * ink
    return paper
