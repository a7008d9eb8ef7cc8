"""Finding and reading all the text in a picture's pixels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.arrays.runs import runs
from plotlift.model.geometry import Box
from plotlift.model.picture import Picture, Pixels
from plotlift.model.text import Text, Word
from plotlift.stages.text.agreement import agreed
from plotlift.stages.text.blocks import rows_of_column, split_block
from plotlift.stages.text.completion import complete_words
from plotlift.stages.text.engine import Engine
from plotlift.stages.text.fractions import with_fractions
from plotlift.stages.text.glyphs import Blots, chains, find_blots, guess_height, height_by_size
from plotlift.stages.text.lines import NUMBER, is_text, join_decimals, join_lines, usual_height
from plotlift.stages.text.regions import Region, detect_regions
from plotlift.stages.text.samples import split_at_samples
from plotlift.stages.text.strips import Strip, cut_strip
from plotlift.stages.text.words import Read, read_either_way, read_strips

MAX_STRIPS = 1200  # a chart has fewer lines of text; bounds the time on a page of print
FEW_LABELS = 4  # two axes have at least so many
MAX_STRAYS = 24  # lone blots tried; more are markers
CHAIN_CONFIDENCE = 0.9  # for text that the detector did not see
MAX_BLOCK = 16  # text heights across a region; a larger one is no block of labels
THICKNESSES = 0.35, 4.5  # text heights of ink that may be one line of text
ALIGNED = 0.2  # text heights between the edges of labels on one axis


def search_text(pixels: Pixels, engine: Engine) -> Text:
    blots = find_blots(pixels)
    guess, usual = guess_height(blots, pixels.shape), height_by_size(pixels.shape)
    text = _search_at(pixels, blots, guess, engine)
    if len(text.words) >= FEW_LABELS or 0.7 < guess / usual < 1.4:
        return text
    # A crowd of markers can pass for the letters, and give their height instead.
    return max(text, _search_at(pixels, blots, usual, engine), key=lambda found: len(found.words))


def _search_at(pixels: Pixels, blots: Blots, height: float, engine: Engine) -> Text:
    reads = read_regions(pixels, detect_regions(pixels, height), height, engine)
    height = usual_height([word for _, word in reads], height)
    words = [word for _, word in reads if is_text(word, height)]
    left = _unclaimed(blots, words, pixels.shape, height)
    missed = read_regions(pixels, chains(left, height), height, engine)
    found = [read for read in missed if read[1].confidence >= CHAIN_CONFIDENCE and len(read[1].text) > 2]
    left = _unclaimed(left, [word for _, word in reads + found], pixels.shape, height)
    strays = read_regions(pixels, _strays(left, words, height), height, engine)
    words = _turn_like_neighbours(reads + found + strays, height, engine)
    spare = _unclaimed(blots, [word for word in words if len(word.text) > 1], pixels.shape, height)
    words = complete_words(pixels, words, blots, spare, engine)
    words = agreed(join_lines(join_decimals([word for word in words if is_text(word, height)])))
    words = with_fractions(Picture(pixels), words, blots, height, engine)
    return Text(tuple(sorted(words, key=lambda word: (word.box.top, word.box.left))), height)


def read_regions(pixels: Pixels, regions: Sequence[Region], height: float, engine: Engine) -> list[Read]:
    regions = [region for region in regions if min(region.length, region.thickness) < MAX_BLOCK * height]
    strips = [strip for region in regions[:MAX_STRIPS] if (strip := cut_strip(pixels, region))]
    strips = [line for strip in strips for line in split_block(pixels, strip, height)]
    strips = _without_overlaps([strip for strip in strips if strip.region.thickness < THICKNESSES[1] * height], pixels)
    strips = [piece for strip in strips for piece in split_at_samples(strip)]
    sized = [strip for strip in strips if THICKNESSES[0] < strip.region.thickness / height < THICKNESSES[1]]
    return [each for read in read_either_way(sized, engine) for each in _as_column(pixels, read, height, engine)]


def _as_column(pixels: Pixels, read: Read, height: float, engine: Engine) -> list[Read]:
    """The numbers that a turned word is made of, if they read more surely."""
    strip, word = read
    rows = read_strips(rows_of_column(pixels, strip, height), engine) if abs(word.angle) == 90 else []
    least = min((row.confidence * bool(NUMBER.fullmatch(row.text)) for _, row in rows), default=0)
    return rows if least > min(word.confidence, CHAIN_CONFIDENCE) else [read]


def _without_overlaps(strips: list[Strip], pixels: Pixels) -> list[Strip]:
    """Where two regions took the same letters, one strip for both."""
    slanted = [strip for strip in strips if strip.region.angle % 90]
    square = sorted((strip for strip in strips if not strip.region.angle % 90), key=lambda strip: -strip.region.length)
    boxes = np.zeros((len(square), 4))
    merged: list[Strip] = []
    for strip in square:
        box = strip.region.box
        left, top, right, bottom = boxes[: len(merged)].T
        for i in np.flatnonzero((left < box.right) & (right > box.left) & (top < box.bottom) & (bottom > box.top)):
            first = merged[i].region
            both = Region.of(box.union(first.box), first.angle)
            if both.thickness < 1.35 * first.thickness:
                if both.length > first.length + 1:
                    merged[i] = cut_strip(pixels, both.loosened()) or merged[i]
                    boxes[i] = _edges(both.box)
                break
        else:
            boxes[len(merged)] = _edges(box)
            merged.append(strip)
    return slanted + merged


def _unclaimed(blots: Blots, words: list[Word], shape: tuple[int, ...], height: float) -> Blots:
    claimed = np.zeros(shape[:2], bool)
    for word in words:
        claimed[word.box.grown(0.2 * height).slices] = True
    x, y = ((blots[:, :2] + blots[:, 2:4]) // 2).astype(int).T
    return np.asarray(blots[~claimed[y, x]])


def _strays(blots: Blots, words: list[Word], height: float) -> list[Region]:
    """Lone characters that the detector missed, in line with short labels that it found."""
    short = np.array([_edges(word.box) for word in words if len(word.text) <= 6 and not word.angle % 90]).reshape(-1, 4)
    width, tall = (blots[:, 2] - blots[:, 0]) / height, (blots[:, 3] - blots[:, 1]) / height
    found: list[Region] = []
    sized = (np.abs(np.maximum(width, tall) - 1) < 0.33) & (np.minimum(width, tall) < 0.9 * np.maximum(width, tall))
    candidates = blots[sized & (tall > 0.3)]
    if len(short) < FEW_LABELS:  # then lone digits must vouch for each other
        digits = _lone_digits(candidates, blots, height)
        short, candidates = np.vstack([short, digits[:, :4]]), digits if len(digits) >= FEW_LABELS else candidates
    for left, top, right, bottom, _ in candidates[:MAX_STRIPS]:
        near = np.abs(short - (left, top, right, bottom)) < ALIGNED * height + 1
        upright = bottom - top > right - left
        in_line = near[:, 1] & near[:, 3], near[:, 0] | near[:, 2] if upright else near[:, 0] & near[:, 2]
        if max(in_line[0].sum() * upright, in_line[1].sum()) >= 2:
            reach = 0.6 * height * upright
            found.append(Region.of(Box(left - reach, top, right + reach, bottom).grown(0.3 * height)))
    return found[:MAX_STRAYS]


def _lone_digits(candidates: Blots, blots: Blots, height: float) -> Blots:
    """Upright, thin of stroke, and clear of other ink."""
    width, tall = (candidates[:, 2:4] - candidates[:, :2]).T
    thin = candidates[(tall > width) & ((candidates[:, 4] < 0.75 * width * tall) | (width < 0.4 * tall))]
    centres = [(each[:, :2] + each[:, 2:4]) / 2 for each in (blots, thin)]
    return np.asarray(thin[KDTree(centres[0]).query(centres[1], k=2)[0][:, 1] > 1.3 * height])


def _edges(box: Box) -> tuple[float, float, float, float]:
    return box.left, box.top, box.right, box.bottom


def _turn_like_neighbours(reads: list[Read], height: float, engine: Engine) -> list[Word]:
    """A lone character shows little direction: it is tried in that of the turned text in its column or row."""
    words = [word for _, word in reads]
    turned = [w for w in words if abs(w.angle) == 90 and len(w.text) > 1 and w.confidence > 0.9 and is_text(w, height)]
    edges = np.array([_edges(word.box) for word in turned]).reshape(-1, 4)
    again: dict[int, Strip] = {}
    for i, (strip, word) in enumerate(reads):
        if word.angle != 0 or len(word.text) > 2 or word.box.height > 1.7 * word.box.width:
            continue
        near = np.abs(edges - _edges(word.box)) < ALIGNED * height + 0.5
        as_thick = np.abs(edges[:, 2] - edges[:, 0] - word.box.width) < 0.35 * height
        inside = (edges[:, 0] - 1 < word.box.left) & (word.box.right < edges[:, 2] + 1)
        adjoining = inside & (np.maximum(edges[:, 1] - word.box.bottom, word.box.top - edges[:, 3]) < 1.5 * height)
        in_row = as_thick & near[:, 1] & (word.box.width > word.box.height)
        if (fellows := np.flatnonzero((near[:, 0] & near[:, 2]) | adjoining | in_row)).size:
            again[i] = strip.turned(int(turned[fellows[0]].angle))
        elif _is_lying_digit(strip, word, height):
            again[i] = strip.turned(90)
    for i, (_, word) in zip(again, read_strips(list(again.values()), engine), strict=True):
        lying = _is_lying_digit(*reads[i], height) and word.text[-1:].isdigit()
        if word.confidence > words[i].confidence - (0.2 if len(word.text) == 1 or lying else 0.02):
            words[i] = word
    return [replace(w, text="∞", angle=0, alternatives=()) if _is_infinity(w, words) else w for w in words]


def _is_infinity(word: Word, words: Sequence[Word]) -> bool:
    """An 8 on its side, with no other turned text in its column or its row."""
    if word.text != "8" or abs(word.angle) != 90:
        return False
    others = (other for other in words if other.angle and other is not word)
    return not any(np.abs(np.subtract(_edges(other.box), _edges(word.box))).min() < word.height / 2 for other in others)


def _is_lying_digit(strip: Strip, word: Word, height: float) -> bool:
    """One character as wide as a digit is high, and flatter than any upright one."""
    is_one = len(word.text.strip(".,")) <= 1 and word.text not in ("m", "w", "n", "∞") or word.confidence < 0.7
    if not (is_one and 0.8 < word.box.width / height < 1.3):
        return False
    return max(stop - start for start, stop in runs(strip.mask.max(axis=1))) < 0.85 * strip.columns
