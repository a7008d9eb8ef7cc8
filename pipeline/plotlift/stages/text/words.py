"""From strips of ink to words."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from plotlift.model.text import Word
from plotlift.stages.text.engine import Engine, Line
from plotlift.stages.text.samples import trim_marks
from plotlift.stages.text.scripts import find_scripts, levelled, with_carets
from plotlift.stages.text.slashes import with_slashes
from plotlift.stages.text.strips import Strip
from plotlift.stages.text.symbols import with_greek_name

SURE = 0.9  # confidence above which no other direction is tried
POWER = re.compile(r"[-(]?([\d.]* ?[x×·]? ?10|2|e)\^[-+]?\d+(\.\d+)?\)?")
CERTAIN = 0.985  # confidence of a power that is not read a second time, as it stands
MOST_TRIMS = 3  # of one strip; a row of hatching would lose a stroke at a time, and be read again for each
SPACE = 0.3  # letter heights
X_HEIGHT, DESCENT, SUPERSCRIPT = 0.73, 0.27, 0.25  # digit heights, in usual fonts
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
MENDS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    ("[−–—一]", "-"),
    ("℃", "°C"),
    ("(?<=log)1[oO]", "10"),
    (r"(?<![\d.])10 ?[.:]\^", "10^"),
    (r"^10(\d)\^(\d)$", r"10^\1\2"),  # the exponent's first digit touched the base
    (r"(?<![\d.])1\^0(?=-?\d)", "10^"),
    (r"\^-[-^]+", "^-"),
    (r"(?<![\d.])(?!10\^|2\^)(\d+(?:\.\d+)?)\.?\^[0oO°](?![\d.])", r"\1°"),  # no other number is raised to nought
    ("°°", "°"),
    (r"%(?=C[Il]\b)", "% "),
    ("[△∆]", "Δ"),
    (r"\b([α-ω])_?o\b", r"\1_0"),  # a subscript nought is as small as an "o"
    (r"(?<=[a-z])\^(?=[a-z]{2})|(?<=\bp)\^(?=H)|(?<=[a-z][gjpqy])\^(?=\w{3})", ""),  # they only seemed raised
    (r"[1I](?=og(\d|\(|\b))", "l"),
    # Without serifs, "I" and "l" look the same. These places hold no "l".
    (r"(?<=\w )(?:[Il]{2,3}|l[VX]|[VX][Il]{1,3})(?![\w-])", lambda numeral: numeral[0].replace("l", "I")),
    (r"(?<=[b-df-hj-kmnp-tv-xz])(?:lI|Il|ll)[Il]?(?![a-z])", lambda numeral: numeral[0].replace("l", "I")),
    (r"\bl(?=[A-Z]{2}|[A-Z]-?\d|g[AEGM])|(?<=[A-Z][BD-Z])l(?![a-z])|(?<=[BD-Z])l(?=[A-Z])|(?<=% C)l\b", "I"),
    (r"(\^-?\d)[.·]\^(?=\d)", r"\1."),  # a raised point does not end the exponent
    (r"(\^-?\d(?:\.\d+)?)\^(?=\d)", r"\1"),
    (r"(\^-?0)(?=\d\d)", r"\1."),  # so small a point is often lost
    (r"(\d\.\d+)\.(?=[A-Za-z])", r"\1·"),  # a number has one point
    (r"^(-?\d+\.\d+) ?\.$", r"\1"),  # so this one is a short tick mark
)

Read = tuple[Strip, Word]


def read_strips(strips: Sequence[Strip], engine: Engine, trims: int = MOST_TRIMS) -> list[Read]:
    """Read each strip as it lies, leaving out the marks at its ends."""
    scripts = {i: found for i, strip in enumerate(strips) if (found := find_scripts(strip))}
    crops = [levelled(strips[i], found) for i, found in scripts.items()]
    moved: dict[int, Word] = {}
    for i, (crop, spans), line in zip(scripts, crops, engine.read([crop for crop, _ in crops]), strict=True):
        moved[i] = _word(strips[i], with_carets(with_slashes(line, crop), spans).text, line.confidence)
    done = {
        i: (strips[i], word) for i, word in moved.items() if POWER.fullmatch(word.text) and word.confidence > CERTAIN
    }
    rest = [i for i in range(len(strips)) if i not in done]
    trimmed: dict[int, Strip] = {}
    for i, line in zip(rest, engine.read([strips[i].ink for i in rest]), strict=True):
        if trims and (shorter := trim_marks(strips[i], line)) is not strips[i]:
            trimmed[i] = shorter
            continue
        word = _to_word(
            strips[i],
            with_carets(with_slashes(line, strips[i].ink), scripts[i].spans(strips[i].columns) if i in scripts else []),
        )
        done[i] = strips[i], _fuller(word, moved.get(i))
    if trimmed:
        done.update(zip(trimmed, read_strips(list(trimmed.values()), engine, trims - 1), strict=True))
    return [done[i] for i in range(len(strips))]


def _fuller(word: Word, moved: Word | None) -> Word:
    """The reading with the scripts moved, where it recovers characters or is the surer."""
    if moved is None:
        return word
    if moved.text.replace(" ", "") == word.text.replace(" ", ""):  # the gaps around a moved script are no spaces
        moved = replace(moved, text=word.text)
    gained = len(re.sub(r"[\s^_,]", "", moved.text)) - len(
        re.sub(r"[\s^_,]", "", word.text)
    )  # a subscript reads as a comma
    gained += bool(POWER.fullmatch(moved.text)) - bool(POWER.fullmatch(word.text))
    best, other = (
        (moved, word) if moved.confidence + 0.06 * np.clip(gained, -2, 2) > word.confidence + 0.01 else (word, moved)
    )
    return replace(best, alternatives=(other.text, *best.alternatives)) if other.text != best.text else best


def read_either_way(strips: Sequence[Strip], engine: Engine) -> list[Read]:
    """As `read_strips`, but upright text that reads badly is tried downward too."""
    reads = read_strips(strips, engine)
    unsure = [i for i, (_, word) in enumerate(reads) if word.angle == 90 and word.confidence < SURE]
    for i, other in zip(unsure, read_strips([strips[i].turned(180) for i in unsure], engine), strict=True):
        if other[1].confidence > reads[i][1].confidence + (0.03 if len(other[1].text) > 4 else 0.2):
            reads[i] = other
    return reads


def _to_word(strip: Strip, line: Line) -> Word:
    word = _word(strip, _unread_sign(strip, line.text) + line.text, line.confidence)
    alternatives = tuple(dict.fromkeys(_tidy(text) for text in line.alternatives if _tidy(text) != word.text))
    word = replace(word, alternatives=alternatives, parts=_parts(strip, line, word))
    return with_greek_name(word) if "=" in word.text else word


def _unread_sign(strip: Strip, text: str) -> str:
    """The point or minus sign that is drawn before a number but was not read."""
    if not re.fullmatch(r"\d[\d.,]*", text) or len(spans := strip.clusters(1)) < 2:
        return ""
    rows = np.flatnonzero(strip.mask[:, : spans[0][1]].any(axis=1)) / strip.rows
    width, height = spans[0][1] / strip.rows, rows[-1] - rows[0]
    if rows[0] > 0.65 and rows[-1] > 0.85 and width < 0.35 and text.isdigit():
        return "."
    return "-" if rows[0] > 0.3 and rows[-1] < 0.8 and height < 0.25 and width > max(1.3 * height, 0.25) else ""


def _word(strip: Strip, text: str, confidence: float) -> Word:
    region, text = strip.region, _tidy(text)
    height = digit_height(text, region.thickness)
    return Word(text, region.box, height, region.angle, confidence, colour=strip.colour)


@lru_cache(maxsize=1024)  # tick labels recur
def _tidy(text: str) -> str:
    text = text.translate(FULL_WIDTH)
    for pattern, mended in MENDS:
        text = re.sub(pattern, mended, text)
    return " ".join(text.strip("_•").split())


def digit_height(text: str, ink_height: float) -> float:
    """The height of a digit in the font of a text whose ink is this high."""
    above = 1.0 if re.search(r"[^acegmnopqrsuvwxyzαεηικμνπρστυχω.,:=+\-\s]", text) else X_HEIGHT
    below = DESCENT if re.search(r"[gjpqyμβγρ()\[\]{}_@]", text) else 0.12 if re.search("[,;/Q]", text) else 0.0
    return ink_height / (above + below + SUPERSCRIPT * ("^" in text))


def _parts(strip: Strip, line: Line, word: Word) -> tuple[Word, ...]:
    """The text between the strip's wider gaps."""
    spans = strip.clusters(SPACE * strip.letter_height)
    if len(spans) < 2:
        return ()
    cuts = [(before[1] + after[0]) / 2 for before, after in zip(spans, spans[1:], strict=False)]
    texts = [""] * len(spans)
    for letter, place in zip(line.text, line.places, strict=True):
        texts[bisect_left(cuts, place * strip.columns)] += letter
    pieces = zip(spans, texts, strict=True)
    return tuple(
        replace(word, text=_tidy(text), box=strip.between(*span).region.box) for span, text in pieces if text.strip()
    )
