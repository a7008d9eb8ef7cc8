"""The steps from the paths in a plot area to its series. Each takes out the parts that it explains."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.geometry import Box
from plotlift.model.legend import Legend
from plotlift.model.scene import Scene
from plotlift.model.series import Plot
from plotlift.stages.axes.numbers import parse
from plotlift.stages.series.vector.arrows import take_arrows
from plotlift.stages.series.vector.asides import annotation_of, set_aside
from plotlift.stages.series.vector.bands import area_trace, attach_bands, band_of, take_stack
from plotlift.stages.series.vector.bars import take_bars
from plotlift.stages.series.vector.boxes import take_boxes
from plotlift.stages.series.vector.censoring import censor_ticks_to_markers, is_eventless_arm, is_survival_curve
from plotlift.stages.series.vector.connectors import join_connectors
from plotlift.stages.series.vector.doubts import doubt_names, unexplained, unmatched_entries
from plotlift.stages.series.vector.flattening import is_flattened
from plotlift.stages.series.vector.furniture import strip_furniture, strip_label_boxes
from plotlift.stages.series.vector.likeness import MISSING, colour_distance, looks_of_samples, style_distance
from plotlift.stages.series.vector.linking import MOST, StyleKey, link, mark_covered
from plotlift.stages.series.vector.naming import Key, name_by_hints, name_by_legend
from plotlift.stages.series.vector.parts import SAME_COLOUR, TOUCH, Marker, Paint, Parts
from plotlift.stages.series.vector.rectangles import is_bracket, join_sides
from plotlift.stages.series.vector.selection import data_window, parts_in_plot, parts_in_samples
from plotlift.stages.series.vector.strokes import is_rule, join_dashes, join_stretches
from plotlift.stages.series.vector.summaries import crossings_to_markers, lines_to_means, take_diamonds
from plotlift.stages.series.vector.surplus import set_surplus_aside
from plotlift.stages.series.vector.tidying import tidied
from plotlift.stages.series.vector.traces import Look, Trace, series_of
from plotlift.stages.series.vector.violins import BARE_VIOLINS, take_violins
from plotlift.stages.series.vector.whiskers import Stem, attach_stems, means_apart, take_impulses, take_stems

PALETTE = 10  # colours that plotting programs cycle through
MIN_SHADES, SHADE = 5, 25  # colours of a ramp, and levels from each to the next
MAX_COLOURS = 24  # of one shape of marker; with more, colour is a third value and no series


def read_vector(scene: Scene) -> Plot:
    """With no series where the paths do not hold the marks, which are then left to the pixels."""
    panel, unit = scene.panel, scene.text_height
    if is_flattened(scene):
        return Plot(panel)
    window = data_window(scene)
    parts = parts_in_plot(scene, window)
    keys = _keys(scene, parts.markers)
    frame = strip_furniture(parts, panel, unit, [key.look.pen for key in keys if key.look and key.look.pen])
    join_sides(parts)
    boxes = take_boxes(parts, panel, unit)
    has_violins = take_violins(parts, panel)
    bars = take_bars(parts, panel, unit)
    strip_label_boxes(parts, scene.words)
    diamonds = take_diamonds(parts, panel)
    join_connectors(parts)
    arrows = take_arrows(parts, unit)
    if not bars and not boxes:
        lines_to_means(parts, panel)
        crossings_to_markers(parts)
    censor_ticks_to_markers(parts, unit)
    stems = take_stems(parts, bars, unit)
    spread_paints = [*(patch.paint for patch in parts.patches), *(s.stroke.pen.paint for s in stems if s.capped)]
    traces = [*boxes, *bars, *diamonds, *_lines_and_points(parts, keys, scene, window)]
    traces = [part for trace in traces for part in means_apart(trace, stems)]
    traces += _with_stems(traces, [*stems, *map(Stem.of, parts.strokes)])
    traces = _with_fills(traces, parts, scene)
    mark_covered(traces)

    name_by_legend(traces, keys)
    set_surplus_aside(traces, scene)
    doubts = name_by_hints(traces, scene.hints, unit)
    series = tidied([trace for trace in traces if not trace.is_aside])
    asides = [trace for trace in traces if trace.is_aside]

    doubt_names(series, keys)
    doubts += [
        *[BARE_VIOLINS] * (has_violins and not series),
        *unmatched_entries(keys, series, spread_paints),
        *unexplained(scene, window, series, asides, parts.patches),
    ]
    annotations = [*(each for trace in asides if (each := annotation_of(trace, unit))), *arrows]
    return Plot(panel, tuple(map(series_of, series, _sides(series, frame))), tuple(annotations), tuple(doubts))


def _with_stems(traces: list[Trace], stems: list[Stem]) -> list[Trace]:
    """Gives the traces their error bars, and returns what the other stems are."""
    impulses, rules = take_impulses(attach_stems(stems, traces))
    return [*impulses, *(Trace.of_stroke(rule.stroke, is_aside=True) for rule in rules)]


def _with_fills(traces: list[Trace], parts: Parts, scene: Scene) -> list[Trace]:
    """The traces with their bands, and the areas, in drawing order. An area is data only where nothing else is."""
    bands = {patch: band for patch in parts.patches if patch.fill and (band := band_of(patch))}
    parts.patches = [patch for patch in parts.patches if patch not in bands]
    traces, loose = take_stack(list(bands.values()), traces)
    traces, free = attach_bands(loose, traces)
    set_aside(traces, scene)
    areas = [area for band in free if (area := area_trace(band))]
    if not all(trace.is_aside for trace in traces):
        for area in areas:
            area.is_aside = True
    return sorted([*traces, *areas], key=lambda trace: trace.order)


def _keys(scene: Scene, markers: list[Marker]) -> list[Key]:
    keys: list[Key] = []
    nearest = min(scene.legends, key=lambda legend: scene.panel.box.distance_to(legend.box.centre), default=None)
    for legend in scene.legends:
        looks = looks_of_samples(legend.entries, parts_in_samples(scene, legend), scene.text_height)
        if _is_scale_of_sizes(legend, looks, markers):
            continue
        for entry, look in zip(legend.entries, looks, strict=True):
            keys.append(Key(entry, legend, look, len(keys), legend is nearest))
    return keys


def _is_scale_of_sizes(legend: Legend, looks: Sequence[Look | None], markers: list[Marker]) -> bool:
    """Unless the markers have only the sizes that it shows, which then are classes."""
    shown = [look.marker for look in looks if look and look.marker]
    if len(shown) < len(looks) or len({marker.look for marker in shown}) > 1 or not markers:
        return False
    gaps = np.abs(np.subtract.outer([marker.size for marker in markers], [marker.size for marker in shown])).min(axis=1)
    return np.mean(gaps < TOUCH / 3) < MOST and all(parse(entry.name) for entry in legend.entries) and len(shown) > 1


def _lines_and_points(parts: Parts, keys: list[Key], scene: Scene, window: Box) -> list[Trace]:
    """Leaves in `parts.strokes` the level and upright ones that carry no markers."""
    samples = [key.look for key in keys if key.look]
    brackets = set(filter(is_bracket, parts.strokes))
    strokes = join_dashes([stroke for stroke in parts.strokes if stroke not in brackets], scene.text_height)
    curves = join_stretches([stroke for stroke in strokes if not is_rule(stroke)])
    curves += [stroke for stroke in parts.strokes if stroke in brackets]
    level = [stroke for stroke in strokes if is_rule(stroke) and stroke.is_level]
    upright = [stroke for stroke in strokes if is_rule(stroke) and not stroke.is_level]
    markers = _plausible(parts.markers, samples)
    style = _marker_style(markers, samples, bool(scene.colour_bars))
    steps = [curve for curve in curves if is_survival_curve(curve, markers, scene.panel)]
    eventless = [stroke for stroke in level if is_eventless_arm(stroke, steps, markers)]
    lines = [stroke for stroke in (*curves, *level) if stroke not in steps and stroke not in eventless]
    marked, bare = link(lines, markers, style, lambda look: _apart(look, samples), window)
    bare += steps
    parts.strokes = [*upright, *(stroke for stroke in bare if is_rule(stroke))]
    unmarked = [Trace.of_stroke(stroke) for stroke in bare if not is_rule(stroke)]
    unmarked += [replace(Trace.of_stroke(stroke), role="measured") for stroke in eventless]
    return [*unmarked, *_labelled_singly(marked, scene)]


def _labelled_singly(traces: list[Trace], scene: Scene) -> list[Trace]:
    """Where each point has a label and a colour of its own, two that share a colour have only run out of them."""
    loose = [trace for trace in traces if trace.markers and not trace.look.pen]
    singles = sum(len(trace.points) == 1 for trace in loose)
    pairs = [trace for trace in loose if len(trace.points) == 2]
    if singles + len(pairs) < PALETTE or scene.entries or len(scene.words) < singles + len(pairs):
        return traces
    apart = (Trace.of_markers([marker]) for trace in pairs for marker in trace.markers)
    return [*(trace for trace in traces if trace not in pairs), *apart]


def _plausible(markers: list[Marker], samples: list[Look]) -> list[Marker]:
    """Without white ones, which blank out what is under them, and without lone shapes that have no name."""
    counts = Counter((marker.look, round(marker.size)) for marker in markers if not marker.shape)
    keyed = {sample.marker.look for sample in samples if sample.marker}
    named = (m for m in markers if m.shape or counts[m.look, round(m.size)] > 2 or m.look in keyed)
    return [marker for marker in named if not marker.paint.is_white]


def _marker_style(markers: list[Marker], samples: list[Look], has_colour_bar: bool) -> StyleKey:
    """What tells the markers of one series from another's. Size does so only where the legend says it does."""
    keyed = [sample.marker for sample in samples if sample.marker]
    sizes = {one.look: sorted({round(two.size) for two in keyed if two.look == one.look}) for one in keyed}
    looks = {marker.look for marker in markers}
    unkeyed = {
        look for look in looks if not any(p and p.distance(s.paint) < SAME_COLOUR for p in look[1:] for s in samples)
    }
    colours = Counter(look[0] for look in unkeyed)

    counts = Counter(marker.shape for marker in markers)
    ramps = {shape for shape in colours if _is_ramp([look[1] or look[2] for look in unkeyed if look[0] == shape])}

    def style(marker: Marker) -> Hashable:
        is_scale = has_colour_bar and colours[marker.shape] > max(counts[marker.shape] / 3, 3)
        if is_scale or marker.shape in ramps or colours[marker.shape] > MAX_COLOURS:
            return marker.shape
        is_ringed = marker.fill is not None and marker.edge is not None and marker.edge.colour == marker.fill.colour
        look = (marker.shape, marker.fill, None) if is_ringed else marker.look
        return look, min(sizes.get(marker.look, [0]), key=lambda size: abs(size - marker.size))

    return style


def _is_ramp(paints: list[Paint | None]) -> bool:
    """Whether most colours lie so close to another that no reader could tell series apart by them."""
    colours = np.array(list({paint.on_white for paint in paints if paint}))
    return len(colours) >= MIN_SHADES and bool(np.median(KDTree(colours).query(colours, 2)[0][:, 1]) < SHADE)


def _apart(look: Look, samples: list[Look]) -> bool:
    def has_entry(part: Look) -> bool:
        return any(colour_distance(part, s) < SAME_COLOUR and style_distance(part, s) < MISSING for s in samples)

    return has_entry(Look(pen=look.pen)) and has_entry(Look(marker=look.marker)) and not has_entry(look)


def _sides(series: list[Trace], frame: list[int]) -> list[int]:
    """With two y axes, many programs draw one plot whole and then the other: axes part the series in two."""
    layers = np.searchsorted(frame, [trace.order for trace in series]).tolist()
    return [0 if len(set(layers)) != 2 else 1 if layer == max(layers) else -1 for layer in layers]
