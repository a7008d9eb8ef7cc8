"""Which plot areas each key speaks for."""

from collections.abc import Callable, Sequence
from math import hypot

from plotlift.model.geometry import Box

TOGETHER = 6.0  # text heights; keys this close are read together, as one for colours and one for dashes are
ALIKE = 0.3  # between the shares of two keys' colours that an area shows


def share_out(
    keys: Sequence[tuple[Box, int]],
    plot_areas: Sequence[Box],
    unit: float,
    shown: Callable[[int, Box], float] = lambda key, area: 1.0,
) -> list[tuple[Box, ...]]:
    """The plot areas of each key, given its box and its number of entries.

    A key speaks for the area that it is in or nearest to. An area with no key of its own borrows the nearest
    of those whose colours it shows best: `shown` is the share of a key's colours in an area.
    A lone entry, such as the equation of a fit, is not key enough to keep an area from borrowing a longer legend.
    """
    if not plot_areas:
        return [() for _ in keys]
    homes = [min(plot_areas, key=lambda area: (round(_distance(area, box)), area.area)) for box, _ in keys]
    inside = [home.contains(box.centre) for home, (box, _) in zip(homes, keys, strict=True)]
    outer = [i for i in range(len(keys)) if not inside[i]]
    shared = all(_distance(keys[i][0], keys[outer[0]][0]) < 3 * TOGETHER * unit for i in outer)
    spoken: list[list[Box]] = [[] for _ in keys]
    for area in plot_areas:
        chosen = {i for i, home in enumerate(homes) if home == area} | {i for i in outer if shared and shown(i, area)}
        own = [i for i in chosen if keys[i][1] > 1]
        others = [i for i in range(len(keys)) if i not in chosen and (keys[i][1] > 1 or not chosen)]
        if others and not any(inside[i] for i in own):
            shares = {i: shown(i, area) for i in others}
            least = max(max(shares.values()) - ALIKE, 0, *(shown(i, area) + ALIKE for i in own))
            lenders = [i for i in others if shares[i] > least]
            first = _nearest(area, lenders, keys, homes)
            chosen |= {i for i in shares if first is not None and _are_together(i, first, keys, homes, unit)}
        for i in sorted(chosen):
            spoken[i].append(area)
    return [tuple(areas) for areas in spoken]


def _nearest(area: Box, lenders: list[int], keys: Sequence[tuple[Box, int]], homes: Sequence[Box]) -> int | None:
    return min(lenders, key=lambda i: (not _in_row(area, homes[i]), _distance(area, keys[i][0])), default=None)


def _are_together(a: int, b: int, keys: Sequence[tuple[Box, int]], homes: Sequence[Box], unit: float) -> bool:
    return homes[a] == homes[b] or _distance(keys[a][0], keys[b][0]) < TOGETHER * unit


def _in_row(a: Box, b: Box) -> bool:
    return a.top < b.centre[1] < b.bottom


def _distance(a: Box, b: Box) -> float:
    return hypot(max(a.left - b.right, b.left - a.right, 0), max(a.top - b.bottom, b.top - a.bottom, 0))
