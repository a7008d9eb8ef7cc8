"""Whether the series have the right names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry, Legend
from plotlift.model.reading import Reading
from plotlift.model.series import Plot, Series
from plotlift.model.text import Text, Word
from plotlift.stages.series.other_keys import censor_entries, size_entries
from plotlift.stages.trust.drawing import Drawing, Drawn, is_exact
from plotlift.stages.trust.findings import CERTAIN, Finding, called, colour_name, place
from plotlift.stages.trust.ink import Floats, body_tint, fill_distance, tint_distance

LONG_NAME = 7  # letters; among so many, a reader sees through one that is wrong
UPRIGHTS = "Il1|"
SYMBOL = re.compile(r"[^A-Za-z0-9 .()=%-]")
STRAY_SIGN = re.compile(r"[A-Za-z],(?![ \w])|,$|[(\[][,.]?[)\]]|^[,;:'’·]")
CUT_FORMULA = re.compile(r"=(.* \+)?\s*$")  # as where a stacked fraction follows


def bears(series: Series, entry: Entry) -> bool:
    """A name may join the entries of two legends, and an entry may stand for one category of a series."""
    if not series.name:
        return any(mark.label == entry.name for mark in series.marks if mark.colour)
    return f", {entry.name}, " in f", {series.name}, "


def _categories(panel: Panel) -> set[str]:
    return {tick.text for axis in (panel.across, panel.up) if axis.is_category for tick in axis.ticks}


def _unexplained(legend: Legend, plots: Sequence[Plot], legends: Sequence[Legend]) -> list[Entry]:
    """The entries that stand for no series, nor for categories, sizes, bands, censor marks or numbers at risk."""
    series = [each for plot in plots for each in plot.series]
    if any(plot.series and {entry.name for entry in legend.entries} <= _categories(plot.panel) for plot in plots):
        return []
    if size_entries(legend) and not any(bears(each, entry) for each in series for entry in legend.entries):
        return []
    is_censored = any(each.survival and each.annotations for each in series)
    marks = censor_entries([entry for each in legends for entry in each.entries]) if is_censored else []
    counts = [note.start for each in series for note in each.annotations if note.kind == "at-risk"]
    return [
        entry
        for entry in legend.entries
        if entry not in marks and not any(map(entry.text_box.contains, counts))
        if not any(bears(each, entry) or each.spread_words == entry.name for each in series)
    ]


def _absent(legend: Legend, drawing: Drawing) -> list[Entry]:
    return _unexplained(legend, list({id(d.plot): d.plot for d in drawing.series}.values()), drawing.scene.legends)


def wrong_colours(drawing: Drawing) -> Iterator[Finding]:
    for legend in drawing.scene.legends:
        entries = [entry for entry in legend.entries if entry.sample]
        samples = np.array([sample_tints(entry, drawing) for entry in entries])
        for drawn in drawing.series:
            own = np.array([entry.name == drawn.series.name for entry in entries])
            if own.any() and not drawn.is_exact:
                distances = min(_distances(drawn, samples), key=lambda each: each[own].min())
                gap, nearest = distances[own].min(), entries[int(distances.argmin())]
                colour = colour_name(drawing.ink.colour(drawn.tint))
                text = f"{called(drawn.series)} is {colour}, "
                like = f'like the legend\'s sample for "{nearest.name}"'
                yield Finding("other colour", gap - distances.min(), text + like, drawn.box, drawn.series)
                yield Finding("unlike sample", gap, text + "unlike its sample in the legend", drawn.box, drawn.series)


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
    has_names = any(name for name, _ in counts) or any(_absent(legend, drawing) for legend in drawing.scene.legends)
    has_groups = any(kind == "boxes" for _, kind in counts)
    for drawn in drawing.series:
        series, where = drawn.series, place(drawn.box, drawing.area)
        is_aside = series.role == "outliers" or series.kind == "points" and has_groups  # legends seldom list these
        if not (series.name or is_aside) and has_names and not any(bears(series, entry) for entry in entries):
            text = f"{called(series)} {where} has no name, though others have"
            yield Finding("no name", 1, text, drawn.box, series, is_hunch=True)
        elif series.name and entries and not drawing.scene.colour_bars and not any(bears(series, e) for e in entries):
            text = f'the name "{series.name}" {where} is not in the legend'
            yield Finding("unlisted name", 1, text, drawn.box, series, is_hunch=True)
        elif series.name and not entries and series.kind != "cells":  # an axis names a heat map's rows
            text = f'"{series.name}" {where} may be no name of a series'
            yield Finding("name without legend", 1, text, drawn.box, series, is_hunch=True)
        if CUT_FORMULA.search(series.name):
            yield Finding(CERTAIN, 1, f'the formula "{series.name}" was not read to its end', drawn.box, series, True)
        if series.name:
            text = f'more than one series is named "{series.name}"'
            yield Finding("namesakes", counts[series.name, series.kind] - 1, text, drawn.box, series)


def unread_names(plot: Plot, spare: Sequence[Word], reading: Reading) -> Iterator[Finding]:
    """Series that look different have names somewhere, and spare words are the likely place."""
    nameless = Counter((series.kind, series.role) for series in plot.series if not series.name)
    area, count = plot.panel.box, max(nameless.values(), default=0) - 1
    if count < 1:
        return
    yield Finding("nameless", count, f"{count + 1} series have no name, and may be parted wrongly", area)
    names = [word for word in spare if sum(map(str.isalnum, word.text)) > 1]
    if nearest := min(names, key=lambda word: area.distance_to(word.box.centre), default=None):
        where = place(nearest.box, Box(0, 0, *reading.size))
        text = f'series have no name, but "{nearest.text}" {where} may be part of a legend'
        yield Finding("unread legend", len(names), text, nearest.box)


def unused_entries(legend: Legend, reading: Reading) -> Iterator[Finding]:
    """Those found in none of the legend's panels."""
    plots = [plot for plot in reading.plots if plot.panel.box in legend.plot_areas]
    unused = _unexplained(
        legend, plots, [each for each in reading.keys.legends if each.plot_areas == legend.plot_areas]
    )
    for entry in unused:
        text = f'no series was found for the legend entry "{entry.name}"'
        yield Finding("unused entries", len(unused), text, entry.text_box)


def buried_entries(drawing: Drawing) -> Iterator[Finding]:
    """A panel that shows some entries of a shared legend may have the rest too."""
    for legend in drawing.scene.legends:
        if len(legend.plot_areas) > 1 and (absent := _absent(legend, drawing)):
            text = f'"{absent[0].name}" was not found, and may lie under another series'
            yield Finding("absent entries", 1 - len(absent) / len(legend.entries), text, drawing.area, is_hunch=True)


def doubtful_spelling(plot: Plot, legends: Sequence[Legend], text: Text) -> Iterator[Finding]:
    for entry in (entry for legend in legends if plot.panel.box in legend.plot_areas for entry in legend.entries):
        if bearers := [series for series in plot.series if bears(series, entry)]:
            for measure, size, fault in _spelling(entry, legends, text, is_exact(bearers[0])):
                yield from (
                    Finding(measure, size, f'the name "{entry.name}" {fault}', entry.text_box, s) for s in bearers
                )


def _spelling(entry: Entry, legends: Sequence[Legend], text: Text, exact: bool) -> Iterator[tuple[str, float, str]]:
    name = entry.name
    yield "faint digits" if any(map(str.isdigit, name)) else "faint letters", 1 - entry.confidence, "may be misread"
    if other := _rival_reading(entry, text):
        yield "rival name", 1, f'could also be read as "{other}"'
    if entry.confidence < 1 or not exact:
        yield "symbols", len(SYMBOL.findall(name)), "has symbols that may be misread"
        yield "short name", max(LONG_NAME - len(name), 0), "is short, and may be misread"
        yield "stray sign", bool(STRAY_SIGN.search(name)), "has a stray sign, which may be a subscript"
        yield "stray sign", _has_lone_minus(entry, legends), "has a minus that may be a dash of its sample"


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
