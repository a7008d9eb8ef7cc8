"""Sharing the series of one plot area between its y axes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import dist

import numpy as np

from plotlift.model.axes import Axis, Panel
from plotlift.model.doubt import Doubt
from plotlift.model.scene import Scene
from plotlift.model.series import Annotation, Plot, Series

COLOURED = 45  # levels of chroma from which an axis has a colour of its own
SAME_COLOUR = 110  # levels between a series and the thin text of its axis
ARROW_REACH = 3.0  # text heights from an arrow's tail to its curve
FIRST_SIDE = re.compile(r"\b(left|lhs|primary)\b|←", re.IGNORECASE)
SECOND_SIDE = re.compile(r"\b(right|rhs|secondary)\b|→", re.IGNORECASE)
STEM = 5  # letters that two words must share


def split_axes(scene: Scene, plot: Plot, further: Sequence[Panel]) -> list[Plot]:
    """A plot for each y axis. The third takes the series that match it better than both others, by colour or name."""
    if len(further) < 2:
        return list(split_twin(scene, plot, further[0])) if further else [plot]
    second, third = further

    def is_third(series: Series) -> bool:
        rivals = plot.panel.up, second.up
        return all(_by_colour(series, up, third.up) + _by_label(series, up, third.up) > 0 for up in rivals)

    own = tuple(filter(is_third, plot.series))
    if not own:
        doubt = Doubt("the figure does not show which series belong to its third y axis")
        third = replace(third, doubts=(*third.doubts, doubt))
    rest = replace(plot, series=tuple(series for series in plot.series if not is_third(series)))
    return [*split_twin(scene, rest, second), Plot(third, own)]


def split_twin(scene: Scene, plot: Plot, second_panel: Panel) -> tuple[Plot, Plot]:
    """Each clue votes for the second axis (above 0) or the first (below 0)."""
    first, second = plot.panel.up, second_panel.up
    arrows = _by_arrows(plot.series, plot.annotations, scene.text_height)
    votes = [
        3 * _by_side_word(series.name)
        + 2 * arrow
        + 2 * series.drawn_for
        + 2 * _by_colour(series, first, second, plot.series)
        + _by_label(series, first, second)
        for series, arrow in zip(plot.series, arrows, strict=True)
    ]
    shares: tuple[list[Series], list[Series]] = [], []
    for i, (series, vote) in enumerate(zip(plot.series, votes, strict=True)):
        if vote == 0:
            vote, sure = _by_the_others(i, plot.series, votes)
            if not sure:
                doubt = Doubt("the figure does not show which of its two y axes this series belongs to")
                series = replace(series, doubts=(*series.doubts, doubt))
        shares[vote > 0].append(series)
    return replace(plot, series=tuple(shares[0])), Plot(second_panel, tuple(shares[1]))


def _by_side_word(name: str) -> int:
    return bool(SECOND_SIDE.search(name)) - bool(FIRST_SIDE.search(name))


def _by_colour(series: Series, first: Axis, second: Axis, peers: Sequence[Series] = ()) -> int:
    """An axis has the colour of the series that is nearest to it, and of its like."""
    if np.ptp(np.subtract(first.colour, second.colour)) < COLOURED:
        return 0
    axis = min(first, second, key=lambda each: dist(series.style.colour, each.colour))
    gaps = [dist(each.style.colour, axis.colour) for each in (series, *peers)]
    return (1 if axis is second else -1) if gaps[0] < min(SAME_COLOUR, min(gaps) + COLOURED / 2) else 0


def _by_label(series: Series, first: Axis, second: Axis) -> int:
    """The name, or else words of it, that only one axis label has."""
    whole = [re.search(rf"\b{re.escape(series.name)}\b", axis.label, re.IGNORECASE) for axis in (first, second)]
    if series.name and any(whole) and not all(whole):
        return 3 if whole[1] else -3
    name, one, other = (_stems(text) for text in (series.name, first.label, second.label))
    return int(np.sign(len(name & other - one) - len(name & one - other)))


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in re.findall(r"[^\W\d_]+", text.lower())} - {"of", "the", "in", "and", "per"}


def _by_arrows(series: Sequence[Series], annotations: Sequence[Annotation], unit: float) -> list[int]:
    """A level arrow points from a curve to its axis."""
    votes = [0] * len(series)
    for arrow in annotations:
        if arrow.kind != "arrow" or not arrow.end or not series:
            continue
        across, down = np.subtract(arrow.end, arrow.start)
        gaps = [
            min((np.hypot(mark.x - arrow.start[0], mark.y - arrow.start[1]) for mark in each.marks), default=np.inf)
            for each in series
        ]
        if abs(down) < 0.2 * abs(across) and min(gaps) < ARROW_REACH * unit:
            votes[int(np.argmin(gaps))] = int(np.sign(across))
    return votes


def _by_the_others(i: int, series: Sequence[Series], votes: Sequence[int]) -> tuple[int, bool]:
    """The side of a series with no clue of its own, and whether that is more than a guess."""
    sides = {int(np.sign(vote)) for vote in votes if vote}
    if len(sides) == 1:
        return -sides.pop(), votes.count(0) == 1  # an axis is there for some series
    if len({each.kind == "bars" for each in series}) == 2:
        return (-1 if series[i].kind == "bars" else 1), False
    return (1 if i >= (len(series) + 1) // 2 else -1), False
