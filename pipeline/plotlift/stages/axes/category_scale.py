"""Whether the labels of an axis are categories, though they may look like numbers."""

import re

import numpy as np

from plotlift.arrays.ranks import median
from plotlift.model.axes import Axis, Scale, Tick
from plotlift.model.text import Word
from plotlift.stages.axes.dissent import LEGIBLE, SURE, believed, count_literal, zero_dose
from plotlift.stages.axes.fit import Fit
from plotlift.stages.axes.numbers import LETTERS_FOR_DIGIT, parse, readings, value_of
from plotlift.stages.axes.ticks import Ticks

MIN_AGREEING = 0.6  # share of the labels; with fewer they are no numbers of one scale
MENDED_THREE = 1.8  # score of a fit to three labels, of which two were mended
MIN_CONTRARY = 0.25  # share of the numbers that must disagree with every scale
EVEN = 0.12  # of the step: how unevenly categories may be spaced


def are_categories(ticks: Ticks, fit: Fit | None) -> bool:
    numbers = [value_of(word.text) for word in ticks.labels]
    wordy = sum(not readings(word.text, word.alternatives) and word.confidence > 0.8 for word in ticks.labels)
    if len(numbers) == 1 and numbers[0] is not None and (ticks.direction == "y" or "^" in ticks.labels[0].text):
        return False
    if fit and zero_dose(ticks, fit).any() and ticks.match.marks and len(ticks.match.marks.places) > 2 * len(numbers):
        return False  # minor ticks show a log scale
    if fit and ticks.under_bars and believed(ticks, fit).any() and len(numbers) > 2:
        return True
    if fit and ticks.direction == "x" and (_are_steps_of_their_own(ticks, fit) or _are_too_even(ticks, fit)):
        return True
    if fit and fit.score > MENDED_THREE and fit.agrees.all() and len(numbers) > 2 and not _named_end(ticks):
        steps = np.diff([number for number in numbers if number is not None])
        in_order = (steps > 0).all() or (steps < 0).all()  # as categories are; a lost sign upsets the order
        return bool(in_order and believed(ticks, fit).any() and _is_even(ticks))
    if fit is None or numbers.count(None) > 0.5 * len(numbers):
        return bool(numbers)
    if not _is_even(ticks):
        return fit.count < 3 and len(numbers) > 3
    odd = believed(ticks, fit)
    agreeing = np.flatnonzero(fit.agrees)
    at_ends = odd[: agreeing[0] + 1].any() or odd[agreeing[-1] :].any()
    return bool(
        at_ends
        or odd.sum() > 0.25 * len(odd)
        or fit.count < MIN_AGREEING * len(odd)
        or (wordy and fit.count < 4)
        or _named_end(ticks)
    )


def _are_steps_of_their_own(ticks: Ticks, fit: Fit) -> bool:
    """Whether evenly spaced numbers fit a scale only if several are taken as misread, though nothing says they are.

    A lost sign or point upsets their order, and a file's own text is not misread.
    """
    pairs = [(word, value) for word in ticks.labels if (value := value_of(word.text)) is not None]
    steps, gaps = np.diff([value for _, value in pairs]), np.diff(ticks.match.places)
    if len(pairs) < 4 or not gaps.min() > 0:
        return False
    is_exact = all(word.confidence == 1 for word, _ in pairs) and np.ptp(np.abs(steps)) > 1e-6 * abs(steps[0])
    pitches = gaps / median(gaps)  # some labels may have been missed
    is_regular = np.abs(pitches - np.maximum(pitches.round(), 1)).max() < 2 * EVEN
    contrary = len(pairs) - count_literal(ticks, fit)
    return bool(is_regular and (is_exact or (steps > 0).all()) and contrary >= max(2, MIN_CONTRARY * len(pairs)))


def _are_too_even(ticks: Ticks, fit: Fit) -> bool:
    """Whether numbers such as 10, 20, 50, 100 stand at even steps, where they only nearly fit a log scale."""
    places, printed = ticks.match.places, [parse(word.text) for word in ticks.labels]
    if not (fit.log and len(places) > 3 and fit.agrees.all() and all(printed)):
        return False
    units = np.array([own[0].unit for own in printed])
    are_rounded = (np.abs(np.geomspace(fit.values[0], fit.values[-1], len(places)) - fit.values) <= units / 2).all()
    return not are_rounded and bool(np.ptp(np.diff(places)) + 1 < np.ptp(np.diff(fit.pixel(fit.values))) / 3)


def _named_end(ticks: Ticks) -> bool:
    """Whether a word such as "Control" or ">10" stands in line with the numbers."""
    ends = (ticks.labels[0], ticks.labels[-1])
    return any(
        word.confidence >= (LEGIBLE if re.search(r"\d", word.text) else SURE)
        and _is_no_number(word)
        and re.search(r"^[<>≤≥]|\d\+$|∞|[^\W\d]{2}", word.text)
        for word in ends
    )


def category_weakness(ticks: Ticks) -> str:
    """Numbers count as categories because they fit no scale; that is only believable at even ticks."""
    numbers = sum(value_of(word.text) is not None for word in ticks.labels)
    if numbers >= 0.5 * len(ticks.labels) and not _is_even(ticks):
        return "has numbers that fit no scale, and were taken as categories"
    if sum("10^" in word.text and not parse(word.text) for word in ticks.labels) > 0.25 * len(ticks.labels):
        return "has powers that could not be read, and were taken as categories"
    return ""


def _is_even(ticks: Ticks) -> bool:
    steps = np.diff(ticks.match.places)
    return len(steps) < 2 or bool(np.ptp(steps) <= max(EVEN * steps.mean(), 0.5 * ticks.text_height))


def _is_no_number(word: Word) -> bool:
    return not parse(word.text) and not LETTERS_FOR_DIGIT.fullmatch(word.text)


def category_axis(ticks: Ticks) -> Axis:
    places = ticks.match.places
    keep = np.r_[True, np.diff(places) > 0]
    found = tuple(
        Tick(float(place), word.text, value_of(word.text), word.box if word.box.area else None)
        for place, word, kept in zip(places, ticks.labels, keep, strict=True)
        if kept
    )
    return Axis(Scale.counting([tick.pixel for tick in found], ticks.extent[1] - ticks.extent[0]), found)
