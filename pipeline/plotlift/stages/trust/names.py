"""Whether the series have the right names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from plotlift.model.legend import Entry, Legend
from plotlift.model.reading import Reading
from plotlift.model.series import Plot, Series
from plotlift.model.text import Text
from plotlift.stages.trust.drawing import Drawing, Drawn, is_exact
from plotlift.stages.trust.findings import Finding, called, colour_name, excess, place
from plotlift.stages.trust.ink import Floats, body_tint, fill_distance, tint_distance

BETTER_SAMPLE = 0.15  # tint distance by which another entry's sample must suit a series better
UNLIKE_SAMPLE = 0.55  # tint distance between a series and its own sample
WORD_GAP = 0.8, 1.3  # text heights: a wide space, and a gap that is none
SURE_NAME, SURE_NUMBER = 0.85, 0.92  # the recogniser's confidence
LONG_NAME = 7  # letters; among so many, a reader sees through one that is wrong
UPRIGHTS = "Il1|"
STRAY_SIGN = re.compile(r"[A-Za-z],(?![ \w])|,$|[(\[][,.]?[)\]]|^[,;:'’·]")


def bears(series: Series, entry: Entry) -> bool:
    """A name may join the entries of two legends, and an entry may stand for one category of a series."""
    if not series.name:
        return any(mark.label == entry.name for mark in series.marks if mark.colour)
    return f", {entry.name}, " in f", {series.name}, "


def wrong_colours(drawing: Drawing) -> Iterator[Finding]:
    for legend in drawing.scene.legends:
        entries = [entry for entry in legend.entries if entry.sample]
        samples = np.array([sample_tints(entry, drawing) for entry in entries])
        for drawn in drawing.series:
            own = np.array([entry.name == drawn.series.name for entry in entries])
            if own.any() and not drawn.is_exact:
                distances = min(_distances(drawn, samples), key=lambda each: each[own].min())
                gap, nearest = distances[own].min(), entries[int(distances.argmin())]
                weight = (gap - distances.min()) / BETTER_SAMPLE
                colour = colour_name(drawing.ink.colour(drawn.tint))
                text = f"{called(drawn.series)} is {colour}, "
                yield Finding(weight, text + f'like the legend\'s sample for "{nearest.name}"', drawn.box, drawn.series)
                yield Finding(gap / UNLIKE_SAMPLE, text + "unlike its sample in the legend", drawn.box, drawn.series)


def sample_tints(entry: Entry, drawing: Drawing) -> Floats:
    """As a stroke or a marker, and as a swatch."""
    assert entry.sample
    inside = entry.sample.grown(-0.25 * min(entry.sample.width, entry.sample.height))
    whole, fill = (drawing.ink.tint(drawing.scene.picture.pixels[box.slices]) for box in (entry.sample, inside))
    return np.array([body_tint(whole.reshape(-1, 3)), fill.mean(axis=(0, 1))])


def _distances(drawn: Drawn, samples: Floats) -> list[Floats]:
    """To each sample, by each way of measuring the series' colour."""
    if drawn.bars:
        return [fill_distance(samples[:, 1], drawn.tint)]
    return [tint_distance(samples[:, 0], tint) for tint in (drawn.tint, drawn.face)]


def odd_names(drawing: Drawing) -> Iterator[Finding]:
    counts = Counter((drawn.series.name, drawn.series.kind) for drawn in drawing.series)
    entries = drawing.scene.entries
    has_names = entries or any(name for name, _ in counts)
    for drawn in drawing.series:
        series, where = drawn.series, place(drawn.box, drawing.area)
        if drawn.is_exact or series.doubts:
            continue
        if STRAY_SIGN.search(series.name):
            text = f'the name "{series.name}" has a stray sign, which may be a subscript or a part of its sample'
            yield Finding(1, text, drawn.box, series, is_hunch=True)
        if not series.name and has_names:
            yield Finding(
                1, f"{called(series)} {where} has no name, though others have", drawn.box, series, is_hunch=True
            )
        elif series.name and entries and not drawing.scene.colour_bars and not any(bears(series, e) for e in entries):
            yield Finding(1, f'the name "{series.name}" {where} is not in the legend', drawn.box, series, is_hunch=True)
        elif series.name and counts[series.name, series.kind] > 1:
            yield Finding(1, f'more than one series is named "{series.name}"', drawn.box, series)


def unused_entries(legend: Legend, reading: Reading) -> Iterator[Finding]:
    """Those found in none of the legend's panels, unless a reader has said so already."""
    plots = [plot for plot in reading.plots if plot.panel.box in legend.plot_areas]
    series = [each for plot in plots for each in plot.series]
    doubted = {doubt.box for plot in plots for doubt in plot.doubts}
    for entry in legend.entries:
        if entry.text_box not in doubted and not any(bears(each, entry) for each in series):
            yield Finding(1, f'no series was found for the legend entry "{entry.name}"', entry.text_box)


def buried_entries(drawing: Drawing) -> Iterator[Finding]:
    """A panel that shows most entries of a shared legend may have the rest too, covered entirely."""
    if any(drawn.is_exact or drawn.bars for drawn in drawing.series):
        return
    for legend in drawing.scene.legends:
        absent = [entry for entry in legend.entries if not any(bears(d.series, entry) for d in drawing.series)]
        if len(legend.plot_areas) > 1 and 0 < 2 * len(absent) < len(legend.entries):
            yield Finding(
                1, f'"{absent[0].name}" was not found, and may lie under another series', drawing.area, is_hunch=True
            )


def doubtful_spelling(plot: Plot, legends: Sequence[Legend], text: Text) -> Iterator[Finding]:
    for entry in (entry for legend in legends if plot.panel.box in legend.plot_areas for entry in legend.entries):
        for series in plot.series:
            if bears(series, entry):
                weight = excess(_widest_gap(entry, text), *WORD_GAP)
                yield Finding(weight, f'the name "{entry.name}" may run on into other text', entry.text_box, series)
                if other := _rival_reading(entry, text):
                    yield Finding(1, f'the name "{entry.name}" could also be read as "{other}"', entry.text_box, series)
                if _has_lone_minus(entry, legends) and not is_exact(series):
                    why = f'the sign before the name "{entry.name}" may be a dash of its sample'
                    yield Finding(1, why, entry.text_box, series)
                has_digits = any(map(str.isdigit, entry.name))
                weight = (1 - entry.confidence) / (1 - (SURE_NUMBER if has_digits else SURE_NAME))
                what = "digits" if has_digits else "letters"
                yield Finding(weight, f'the {what} in the name "{entry.name}" may be misread', entry.text_box, series)


def _widest_gap(entry: Entry, text: Text) -> float:
    """Between the words of a name, in their height."""
    words = (part for word in text.words if entry.text_box.contains(word.box.centre) for part in word.parts or (word,))
    row = sorted(words, key=lambda word: word.box.left)
    ends = np.maximum.accumulate([word.box.right for word in row])
    return max(((word.box.left - end) / word.height for word, end in zip(row[1:], ends, strict=False)), default=0.0)


def _rival_reading(entry: Entry, text: Text) -> str:
    """Another reading of the name that has one digit for another or, in a short name, one upright stroke."""
    words = (word for word in text.words if word.alternatives and word.text == entry.name)
    is_short = len(entry.name.replace(" ", "")) < LONG_NAME
    for other in (other for word in words for other in word.alternatives if len(other) == len(entry.name)):
        swaps = (a + b for a, b in zip(entry.name, other, strict=True) if a != b)
        if any(swap.isdigit() or is_short and not swap.strip(UPRIGHTS) for swap in swaps):
            return other
    return ""


def _has_lone_minus(entry: Entry, legends: Sequence[Legend]) -> bool:
    """Whether a number is negative, with no other sign, no zero and no opposite in its legend."""
    others = [each.name for legend in legends if entry in legend.entries for each in legend.entries if each != entry]
    if not re.match(r"-\d", entry.name) or any(name[:1] in "+-0" for name in others):
        return False
    return entry.name[1:] not in others
