"""Names for the traces: from the legends and from hints."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist

import numpy as np
from scipy.optimize import linear_sum_assignment

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.hints import SeriesHint
from plotlift.model.legend import Entry, Legend
from plotlift.stages.series.vector.likeness import CLASH, MISSING, colour_distance, marker_distance, style_distance
from plotlift.stages.series.vector.parts import SAME_COLOUR
from plotlift.stages.series.vector.traces import Look, Trace

NEAR_COLOUR = 50  # distance in RGB up to which a sample may stand for a series that has no exact one
ROUGH_COLOUR = 150  # and where both are left over
HINT_COLOUR = 60  # the same, to a colour that a person picked
NO_MATCH = 100.0
LENT = 0.1  # the cost of an entry that speaks for other panels too, beside one of this panel's own
MAX_LINE_WIDTH = 5.0  # pixels; a thicker line in a legend may stand for bars
TIE = 0.02  # costs this close are one style


@dataclass(eq=False, slots=True)
class Key:
    entry: Entry
    legend: Legend
    look: Look | None  # None where the sample holds nothing that could be read
    rank: int
    is_nearest: bool = True  # whether no other legend is nearer the panel than its own
    used: bool = False


def name_by_legend(traces: list[Trace], keys: list[Key]) -> None:
    looks = {key: key.look for key in keys if key.look}
    modifiers = _modifiers(looks, traces)
    main = {key: look for key, look in looks.items() if key not in modifiers}
    if traces and main:
        _match(traces, main)
    _match_leftovers(traces, [key for key in keys if not key.used and key not in modifiers])
    for trace in traces:
        if not trace.is_aside:
            _add_modifiers(trace, modifiers)


def _modifiers(looks: dict[Key, Look], traces: list[Trace]) -> dict[Key, Look]:
    """Grey samples that stand for a dash, a marker or a hatch in every colour."""
    modifiers = {}
    for key, look in looks.items():
        if not all(paint.is_grey for paint in look.paints):
            continue
        twins = [other for other, each in looks.items() if each.paint.distance(look.paint) < SAME_COLOUR]
        own = [t for t in traces if not t.is_aside and t.look.paint.distance(look.paint) < SAME_COLOUR]
        legend_of_one_colour = sum(twin.legend is key.legend for twin in twins) == len(key.legend.entries) > 1
        drawn_as_is = any(
            colour_distance(t.look, look) < SAME_COLOUR and style_distance(t.look, look) < MISSING for t in traces
        )
        stands_for_none = len(twins) > 1 and not own and not drawn_as_is
        if stands_for_none or legend_of_one_colour and len(own) < len(traces) / 2:
            modifiers[key] = look
    return modifiers


def _match(traces: list[Trace], looks: dict[Key, Look]) -> None:
    keys, samples = list(looks), list(looks.values())
    colours = np.array([[colour_distance(trace.look, sample) for sample in samples] for trace in traces])
    styles = np.array([[style_distance(trace.look, sample) for sample in samples] for trace in traces])
    # Where a colour has one entry, it alone names a series; where it has several, the style must agree as well.
    alone = np.array([sum(one.paint.distance(two.paint) < SAME_COLOUR for two in samples) == 1 for one in samples])
    aside = np.array([trace.is_aside for trace in traces])[:, None]
    colours[np.array([[_is_barred(trace, sample) for sample in samples] for trace in traces])] = NO_MATCH
    lent = np.array([len(key.legend.plot_areas) > 1 for key in keys])
    if any(trace.kind in ("bars", "boxes") for trace in traces):  # their observations are often black, whatever else is
        alone &= ~(lent & [sample.paint.is_grey and not sample.patch for sample in samples])
    nearest = colours <= colours.min(axis=1, keepdims=True) + SAME_COLOUR / 2
    exact = colours < SAME_COLOUR
    allowed = nearest & np.where(exact & alone & ~aside, True, (styles < CLASH) & (colours < NEAR_COLOUR))
    # A marker that only one entry of its colour has names a series too, whatever the dash.
    marked = exact & [[_same_marker(trace.look, sample) for sample in samples] for trace in traces]
    allowed |= marked & (marked.sum(axis=1, keepdims=True) == 1) & (marked.sum(axis=0) == 1)
    allowed &= ~np.array([trace.is_bracket for trace in traces])[:, None]
    allowed &= ~aside | exact & (styles < 1.5 * MISSING)
    far = lent * (1 + np.array([not key.is_nearest for key in keys]) / 2)
    costs = np.where(allowed, colours / SAME_COLOUR + styles + 0.3 * aside + LENT * far, NO_MATCH)
    pairs = zip(*linear_sum_assignment(costs + _out_of_order(costs.shape)), strict=True)
    chosen = {i: k for i, k in pairs if allowed[i, k]}
    for i, trace in enumerate(traces):
        k = chosen.get(i, int(costs[i].argmin()))
        is_twin = costs[i, k] <= costs[:, k].min() + TIE
        if i in chosen or allowed[i, k] and not trace.is_aside and (exact[i, k] or is_twin):
            trace.name, trace.rank = keys[k].entry.name, keys[k].rank
            trace.is_aside, trace.shares_entry = False, i not in chosen
            keys[k].used = True


def _same_marker(look: Look, sample: Look) -> bool:
    return look.marker is not None and sample.marker is not None and marker_distance(look.marker, sample.marker) < CLASH


def _is_barred(trace: Trace, sample: Look) -> bool:
    """Grey is everywhere, so a grey line names no bars, and a grey marker no bare line."""
    if sample.patch or not sample.paint.is_grey:
        return False
    if trace.look.patch and trace.kind in ("bars", "boxes"):
        return sample.pen is not None and 0 < sample.pen.width < MAX_LINE_WIDTH
    return trace.kind == "line" and sample.pen is None


def _match_leftovers(traces: list[Trace], keys: list[Key]) -> None:
    """A legend that was redrawn, or converted for print, has only roughly the colours and patterns of its series."""
    unnamed = [trace for trace in traces if not (trace.name or trace.is_aside)]
    is_own = any(trace.name for trace in traces)
    looks = {key: key.look for key in keys if key.look and (is_own or len(key.legend.plot_areas) == 1)}
    if not (unnamed and looks):
        return

    def cost(look: Look, sample: Look) -> float:
        if look.patch and sample.patch and look.patch.texture and sample.patch.texture:
            return 1 / 2 + style_distance(look, sample) / 10
        is_alike = look.paint.is_grey == sample.paint.is_grey and style_distance(look, sample) < MISSING
        return min(colour_distance(look, sample) / ROUGH_COLOUR, 1) if is_alike else 1

    costs = np.array([[cost(trace.look, sample) for sample in looks.values()] for trace in unnamed])
    for i, k in zip(*linear_sum_assignment(costs + _out_of_order(costs.shape)), strict=True):
        if costs[i, k] < 1:
            key, trace = list(looks)[k], unnamed[i]
            trace.name, trace.rank, key.used = key.entry.name, key.rank, True
            trace.doubts.append(Doubt(f'"{trace.name}" looks only roughly like its legend entry', key.entry.text_box))


def _out_of_order(shape: tuple[int, ...]) -> np.ndarray:
    """Of two series that look the same, the one drawn first has the first entry. Spare entries are the last."""
    traces, keys = (np.linspace(0, 1, count) for count in shape)
    return np.asarray((np.subtract.outer(traces, keys) ** 2 + 3 * keys) * TIE / 40)


def _add_modifiers(trace: Trace, modifiers: dict[Key, Look]) -> None:
    """Colour first, then the entries for its marker and its dash."""
    look, chosen = trace.look, []
    for part in (Look(marker=look.marker), Look(pen=look.pen), Look(patch=look.patch)):
        costs = {}
        for key, sample in modifiers.items():
            same_part = Look(part.pen and sample.pen, part.marker and sample.marker, part.patch and sample.patch)
            if same_part.paints:
                costs[key] = style_distance(part, same_part) + style_distance(look, sample) / 10
        best = min(costs, key=lambda key: (costs[key], key.used), default=None)  # of equals, each in its turn
        if best and costs[best] < CLASH and best not in chosen and style_distance(look, modifiers[best]) < CLASH:
            chosen.append(best)
    for key in chosen:
        key.used = True
        trace.name = ", ".join(filter(None, [trace.name, key.entry.name]))
        trace.rank = key.rank if trace.rank == np.inf else trace.rank + key.rank / 1000


def name_by_hints(traces: list[Trace], hints: Sequence[SeriesHint], unit: float) -> list[Doubt]:
    """A hint names its trace, and makes a series of what would be an annotation."""
    doubts = []
    for hint in hints:
        costs = {trace: cost for trace in traces if (cost := _hint_cost(hint, trace, unit)) < 1}
        if costs:
            trace = min(costs, key=lambda each: costs[each] + 0.1 * (hint.kind not in (None, each.kind)))
            trace.name, trace.is_aside = trace.name if hint.name is None else hint.name, False
            if hint.kind and not {hint.kind, trace.kind} & {"bars", "boxes"}:
                trace.kind = hint.kind
        elif hint.through:
            x, y = hint.through[0]
            where = Box.around(hint.through).grown(unit)
            doubts.append(Doubt(f"no series passes ({x:.0f}, {y:.0f}), which a hint gives", where))
    return doubts


def _hint_cost(hint: SeriesHint, trace: Trace, unit: float) -> float:
    """Below 1 where the hint may mean this trace."""
    costs = [_distance_to(trace, point) / unit for point in hint.through]
    if hint.colour:
        paints = trace.look.paints
        costs.append(min(dist(hint.colour, c) for p in paints for c in (p.colour, p.on_white)) / HINT_COLOUR)
    return max(costs, default=0.0)


def _distance_to(trace: Trace, point: tuple[float, float]) -> float:
    starts = trace.points
    steps = np.diff(starts, axis=0, append=starts[-1:]) * (trace.look.pen is not None)
    share = ((point - starts) * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-9)
    return float(np.hypot(*(starts + share.clip(0, 1)[:, None] * steps - point).T).min())
