"""Glyphs joined into words: runs on one baseline, with their superscripts and subscripts."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import groupby
from statistics import median

from plotlift.model.geometry import Box
from plotlift.model.picture import UNNAMED
from plotlift.model.text import Word
from plotlift.stages.load.vector.glyphs import Glyph

# Lengths are in font sizes.
SPACE = 0.17  # a wider gap is a space; TeX's thinnest is 0.167
WORD_GAP = 0.7  # a wider gap ends a word
LABEL_GAP = 0.4  # a wider gap between two strings of one font parts two labels
SCRIPT_GAP = 0.6  # up to a script that is set next; a font may be narrower than the one that it was placed for
MAX_OVERLAP = 0.35  # kerning, and accents
OVERHANG = 0.1  # of an f, past its advance
SAME_BASELINE = 0.1
SCRIPT_SIZE = 0.87  # a script is smaller than this
RAISED, LOWERED = (0.2, 0.85), (-0.6, -0.05)
DIGIT_HEIGHT = 0.7
ROW = 4.0  # points: height of the rows by which open runs are looked up

TALL = re.compile("[0-9A-PR-Zbdhk]")  # as tall as a digit, and on the baseline
DIGITS = re.compile(r"[\d.,%]")
PLAIN = str.maketrans(dict.fromkeys("−‐‑‒–\xad", "-") | {"∗": "*", "´": "'", "∆": "Δ"})
RAISED_DIGITS = re.compile("[⁰¹²³⁴-⁹⁺⁻]+")
LOWERED_DIGITS = re.compile("[₀-₉]+")


@dataclass(slots=True)
class _String:
    """Glyphs that one object sets side by side."""

    glyphs: list[Glyph]
    start: float
    end: float
    base: float
    text: str
    spaced: bool = False  # a space character stands before it
    spaced_after: bool = False

    @property
    def first(self) -> Glyph:
        return self.glyphs[0]


@dataclass(slots=True)
class _Run:
    main: _String  # the last string on the run's own baseline
    end: float
    parts: list[tuple[_String, int, bool]] = field(default_factory=list)  # with its level, and if a space precedes


def join_words(glyphs: Iterable[Glyph]) -> list[Word]:
    """The words, in the glyphs' own units."""
    by_angle = defaultdict(list)
    for string in _strings(glyphs):
        by_angle[string.first.angle].append(string)
    runs = [run for strings in by_angle.values() for run in _link(strings)]
    return [_word(run) for run in sorted(runs, key=lambda run: run.main.first.source)]


def _strings(glyphs: Iterable[Glyph]) -> Iterator[_String]:
    string, space = None, None
    for glyph in glyphs:
        if glyph.char.isspace() or not glyph.box.area:
            space = glyph
            if string and string.first.source == glyph.source:
                string.spaced_after = True
            continue
        start, base = glyph.along_and_up(glyph.origin)
        # Ink is about centred in a glyph's advance, which PDFium does not give at every angle.
        end = 2 * glyph.along_and_up(glyph.box.centre)[0] - start - OVERHANG * glyph.size * (glyph.char == "f")
        if string and not space and _continues(string, glyph, start, base):
            string.glyphs.append(glyph)
            string.text += glyph.char
            string.end = max(string.end, end)
            continue
        if string:
            yield string
        spaced = space is not None and space.source == glyph.source
        string, space = _String([glyph], start, end, base, glyph.char, spaced), None
    if string:
        yield string


def _continues(string: _String, glyph: Glyph, start: float, base: float) -> bool:
    ligature = glyph.origin == string.glyphs[-1].origin
    near = ligature or -2 * MAX_OVERLAP * glyph.size < start - string.end < SPACE * glyph.size
    return near and glyph.source == string.first.source and abs(base - string.base) < SAME_BASELINE * glyph.size


def _link(strings: list[_String]) -> list[_Run]:
    """Sweep along the text's direction; each string joins the open run that it follows most closely."""
    runs: list[_Run] = []
    rows: dict[int, list[_Run]] = defaultdict(list)
    for string in sorted(strings, key=lambda string: string.start):
        size, row = string.first.size, round(string.base / ROW)
        offers = []
        reach = min(int(1.5 * size / ROW) + 1, 50)
        for near in range(row - reach, row + reach + 1):
            if near in rows:
                rows[near] = [run for run in rows[near] if string.start - run.end < WORD_GAP * run.main.first.size]
                offers += [(run, level) for run in rows[near] if (level := _level(run, string)) is not None]
        if not offers:
            runs.append(_Run(string, string.end, [(string, 0, False)]))
            rows[row].append(runs[-1])
            continue
        # Between two close lines, a script belongs to the one that was set just before it.
        run, level = min(offers, key=lambda offer: abs(_set_after(offer[0], string) - 0.25))
        has_space = string.spaced or run.parts[-1][0].spaced_after  # a slanted letter leans over most of it
        run.parts.append((string, level, string.start - run.end > (0 if has_space else SPACE * run.main.first.size)))
        run.end = max(run.end, string.end)
        if level == 0:
            run.main = string
    return runs


def _set_after(run: _Run, string: _String) -> int:
    """By how many of the file's objects."""
    return string.first.source - run.parts[-1][0].first.source


def _level(run: _Run, string: _String) -> int | None:
    """0 if the string carries the run on, 1 as a superscript, -1 as a subscript; None if it is no part of it."""
    size = run.main.first.size
    gap, rise = (string.start - run.end) / size, (string.base - run.main.base) / size
    if abs(rise) < SAME_BASELINE:
        return 0 if gap > -MAX_OVERLAP and not _parts_labels(run, string, gap) else None
    is_loose = run.parts[-1][1] != 0 or run.main.text.endswith("10")  # MATLAB sets its exponents apart
    reach = SCRIPT_GAP if _set_after(run, string) == 1 else LABEL_GAP if is_loose else 1.5 * SPACE
    # In TeX's smallest size, an exponent is as large as its base.
    is_power = run.main.text.endswith("10") and rise > 0 and gap < SPACE and 0 <= _set_after(run, string) <= 1
    if string.first.size > (1 / SCRIPT_SIZE if is_power else SCRIPT_SIZE) * size or gap > reach:
        return None
    if string.start < run.main.end - MAX_OVERLAP * size:
        return None
    return 1 if RAISED[0] < rise < RAISED[1] else -1 if LOWERED[0] < rise < LOWERED[1] else None


def _parts_labels(run: _Run, string: _String, gap: float) -> bool:
    """Whether a gap on one baseline lies between two labels, such as crowded ticks."""
    last = run.parts[-1][0]
    same_source = last.first.source == string.first.source
    if same_source and (string.spaced or last.spaced_after):
        return False
    numbers = bool(DIGITS.match(last.text[-1]) and re.match(r"[-−]?[\d.]", string.text)) and last.text[-1] != ","
    whole_strings = not same_source and last.first.font == string.first.font and len(last.text) > 1 < len(string.text)
    if numbers:
        all_numeric = not any(char.isalpha() for part, *_ in run.parts for char in part.text)
        if all_numeric and not same_source and len(last.text) > 1 and gap < -OVERHANG:
            return True  # the ticks of neighbouring panels overlap; digits are not kerned
        return gap > (SPACE if all_numeric else LABEL_GAP) or whole_strings and not (string.spaced or last.spaced_after)
    if string.first.colour != last.first.colour:
        return gap > LABEL_GAP
    return whole_strings and gap > LABEL_GAP


def _word(run: _Run) -> Word:
    cuts = [i for i, (_, level, spaced) in enumerate(run.parts) if spaced and level == 0]
    spans = zip([0, *cuts], [*cuts, len(run.parts)], strict=True)
    parts = tuple(_spelt(run.parts[start:end]) for start, end in spans) if cuts else ()
    unnamed = (glyph for string, *_ in run.parts for glyph in string.glyphs if glyph.char == UNNAMED)
    glyphs = tuple(Word(UNNAMED, glyph.box, DIGIT_HEIGHT * glyph.size, float(glyph.angle)) for glyph in unnamed)
    return replace(_spelt(run.parts), parts=glyphs or parts)


def _spelt(parts: list[tuple[_String, int, bool]]) -> Word:
    text, before = "", 0
    for string, level, spaced in _unstacked(parts):
        mark = "^" if level > 0 else "_"
        text += (mark if level and level != before else " " * spaced) + string.text
        before = level
    text = LOWERED_DIGITS.sub(r"_\g<0>", RAISED_DIGITS.sub(r"^\g<0>", text.lstrip()))
    text = unicodedata.normalize("NFKC", text.translate(PLAIN)).translate(PLAIN)
    box = reduce(Box.union, (glyph.box for string, *_ in parts for glyph in string.glyphs))
    on_line = [glyph for string, level, _ in parts if level == 0 for glyph in string.glyphs]
    first = on_line[0]
    confidence = 1 - text.count(UNNAMED) / len(text)
    return Word(text, box, _digit_height(on_line), float(first.angle), confidence, colour=first.colour)


def _unstacked(parts: list[tuple[_String, int, bool]]) -> Iterator[tuple[_String, int, bool]]:
    """A subscript and a superscript that stand over each other, one after the other."""
    for _, group in groupby(parts, lambda part: part[1] == 0):
        scripts = list(group)
        yield from sorted(scripts, key=lambda part: part[1] != scripts[0][1])


def _digit_height(glyphs: list[Glyph]) -> float:
    heights = [2 * glyph.rise for glyph in glyphs if TALL.fullmatch(glyph.char)]
    return abs(median(heights)) if heights else DIGIT_HEIGHT * glyphs[0].size
