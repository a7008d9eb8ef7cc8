"""Kaplan-Meier curves: which lines are such, their censor marks, and their numbers at risk."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.marks.kind import SLACK
from plotlift.model.axes import Panel
from plotlift.model.geometry import Box, Point
from plotlift.model.outlines import Points
from plotlift.model.picture import Picture, Pixels
from plotlift.model.series import Annotation, Mark, Plot, Series
from plotlift.model.text import Text, Word
from plotlift.stages.series.censor_marks import find_censor_marks
from plotlift.stages.series.risk_table import find_rows, has_heading, with_counts
from plotlift.stages.series.traced_steps import as_monotone, edges_of

SQUARE = 0.1  # the slope, or its inverse, up to which a stretch is level or upright
STEPPED = 0.8  # share of a curve's width, and of its height
AT_WHOLE = 0.02  # share by which a curve's first value may miss 1 or 100
HEADROOM = 1.3  # of that value, the top of the axis
ON_CURVE = 0.35  # text heights between a censor mark's middle and its curve
FINE = 0.25  # pixels between the places at which a curve is measured
MOST = 0.8  # share of a series' markers that lie on the curves, if they are censor marks
HIDDEN_START = 0.35  # of the plot area's height
INKED = 60  # levels between a line and its ground
MIN_EVENTS = 4  # markers; fewer may all stand at drops by chance
TICKS = "plus", "dash"
CROSSES = re.compile(r"[+|]+")  # R draws its censor marks as text


def is_staircase(points: Points, slope: float = SQUARE, share: float = STEPPED) -> bool:
    """Whether a line runs in steps, and only down or only up."""
    steps = np.abs(np.diff(points, axis=0))
    square = np.where(steps[:, ::-1] <= slope * steps, steps, 0).sum(axis=0)  # the way across when level, and down
    is_stepped = (square > np.maximum(share * steps.sum(axis=0), SLACK)).all()
    return len(points) > 3 and bool(is_stepped) and _is_monotone(points)


def _is_monotone(points: Points) -> bool:
    ways = np.where(points[-1] >= points[0], 1, -1)
    return bool((np.maximum.accumulate(points * ways) - points * ways).max() <= SLACK)


def with_survival(plots: Sequence[Plot], picture: Picture, text: Text) -> list[Plot]:
    """A table of numbers at risk that was taken for a panel is one no longer."""
    drawn = [plot.panel.box for plot in plots if plot.series and not plot.panel.up.is_category]
    read = [
        _read(plot, text, drawn)
        if picture.paths and not plot.is_traced
        else _read_traced(plot, picture.pixels, text, drawn)
        for plot in plots
    ]
    counts = [note.start for plot in read for s in plot.series for note in s.annotations if note.kind == "at-risk"]
    tables = [plot for plot in read if plot.panel.box not in drawn and any(map(plot.panel.box.contains, counts))]
    boxes = tuple(box for table in tables for box in (table.panel.box, *table.panel.text_boxes))
    return [
        replace(plot, panel=replace(plot.panel, text_boxes=plot.panel.text_boxes + boxes)) if boxes else plot
        for plot in read
        if not any(plot is table for table in tables)
    ]


def _read_traced(plot: Plot, pixels: Pixels, text: Text, drawn: Sequence[Box]) -> Plot:
    """A trace wobbles, and takes censor marks for error bars. That is mended only if it then is a survival plot."""
    lines = {i: s for i, s in enumerate(plot.series) if s.kind == "line" and len(s.marks) > 1}
    mended = {i: curve for i, series in lines.items() if (curve := as_monotone(series, text.height))}
    if 2 * len(mended) < len(lines):
        return plot
    stepped = {i for i, curve in mended.items() if (edges := edges_of(curve, pixels, text.height)) and edges.is_stepped}
    if stepped:
        first = min(mended, key=lambda i: mended[i].marks[0].y)
        mended[first] = _up_the_ink(mended[first], pixels, plot.panel, text.height)
    for i in sorted(mended, key=lambda i: mended[i].marks[0].x + mended[i].marks[0].y):
        mended[i] = _from_start(mended[i], list(mended.values()), text.height)
    mended = {i: _from_corner(arm, list(mended.values()), plot.panel, text.height) for i, arm in mended.items()}
    tried = replace(plot, series=tuple(mended.get(i, series) for i, series in enumerate(plot.series)))
    read = _read(tried, text, drawn, stepped)
    if read is tried:
        return plot

    def with_marks(arm: Series) -> Series:
        if arm.kind != "line" or not (arm.survival or arm.annotations):
            return arm
        others = (note for note in arm.annotations if note.kind != "censored")
        return replace(arm, annotations=(*others, *find_censor_marks(arm, pixels, plot.panel.box, text.height)))

    return replace(read, series=tuple(map(with_marks, read.series)))


def _up_the_ink(arm: Series, pixels: Pixels, panel: Panel, unit: float) -> Series:
    """Where all arms fall steeply together, censor marks may hide their start from the network."""
    across, up, first = panel.across.scale, panel.up.scale, arm.marks[0]
    if not (across and up) or across.kind != "linear" or starts_whole(points_of(arm), panel):
        return arm
    whole = 1 if up.to_value(first.y) < 1 else 100
    corner = np.array([across.to_pixel(0), up.to_pixel(whole)], float)
    run, drop = (first.x, first.y) - corner
    if not (panel.box.grown(SLACK).contains(tuple(corner)) and ON_CURVE * unit < corner[0] - panel.box.left):
        return arm
    if not 0 <= run < drop < HIDDEN_START * panel.box.height or arm.marks[-1].y < first.y:
        return arm
    near = (
        pixels[Box(x, y, x, y).grown(ON_CURVE * unit).slices] for x, y in np.linspace(corner, (first.x, first.y), 9)
    )
    if min(np.ptp(each, axis=(0, 1)).max() for each in near) < INKED:
        return arm
    return replace(arm, marks=(Mark(corner[0], corner[1], first.sigma, "hidden"), *arm.marks))


def _from_start(arm: Series, arms: Sequence[Series], unit: float) -> Series:
    """All arms start together, so one that first shows where it leaves another has run beneath that."""
    first, start = arm.marks[0], points_of(arm)[:1]
    way = np.sign(sum(each.marks[-1].y - each.marks[0].y for each in arms))  # a level arm has none of its own
    hosts = (each for each in arms if each.marks[0].x + way * each.marks[0].y < first.x + way * first.y - SLACK)
    leads = [lead for host in hosts if len(lead := _lead_up(points_of(host), first, way))]
    gaps = [gaps_to(start, lead)[0] for lead in leads]
    if min(gaps, default=np.inf) > 2 * ON_CURVE * unit:
        return arm
    lead = leads[int(np.argmin(gaps))]
    return replace(arm, marks=(*(Mark(x, y, first.sigma, "hidden") for x, y in lead.tolist()), *arm.marks))


def _from_corner(arm: Series, arms: Sequence[Series], panel: Panel, unit: float) -> Series:
    """The frame or an axis may hide an arm's first tread or drop."""
    starts, first = [each.marks[0] for each in arms if starts_whole(points_of(each), panel)], arm.marks[0]
    if not starts:
        return arm
    zero = float(scale.to_pixel(0)) if (scale := panel.across.scale) and scale.kind == "linear" else -np.inf
    x, y = zero if zero > panel.box.left - SLACK else min(mark.x for mark in starts), min(mark.y for mark in starts)
    gaps = first.x - x, first.y - y
    if max(gaps) < ON_CURVE * unit or min(gaps) > unit or arm.marks[-1].y < first.y - SLACK:
        return arm
    lead = ((min(x, first.x), min(y, first.y)), (first.x, min(y, first.y)))
    return replace(arm, marks=(*(Mark(*place, first.sigma, "hidden") for place in dict.fromkeys(lead)), *arm.marks))


def _lead_up(host: Points, first: Mark, way: float) -> Points:
    """The stretch of a curve before a mark, until it passes that mark's height."""
    before = np.vstack([host[host[:, 0] < first.x], (first.x, np.interp(first.x, *host.T))])
    return np.asarray(before[np.logical_and.accumulate(way * (first.y - before[:, 1]) >= 0)])


def _read(plot: Plot, text: Text, drawn: Sequence[Box], traced_steps: set[int] | None = None) -> Plot:
    """`traced_steps` are the series whose pixels show steps; None for a vector file."""
    panel = plot.panel
    if panel.up.is_category or panel.across.is_category:
        return plot
    lines = {i: points_of(s) for i, s in enumerate(plot.series) if s.kind == "line" and s.spread != "bars" and s.marks}
    curves = {i: points for i, points in lines.items() if _is_monotone(points)}
    if not curves or 2 * len(curves) < len(lines):
        return plot
    rows = find_rows(panel, text, drawn)
    falling = {i for i, points in curves.items() if starts_whole(points, panel)}
    stepped = {i for i, points in curves.items() if is_staircase(points) or i in (traced_steps or ())}
    if not (stepped or rows and (falling or traced_steps is not None and has_heading(rows[0], text))):
        return plot
    if falling:
        curves = {i: curves[i] for i in sorted(falling)}
    censored, spent = _censor_marks(plot, curves, text)
    is_ticked = any(censored.values()) and all(plot.series[i].style.marker in TICKS for i in spent if i >= 0)
    if not (rows or falling & stepped or is_ticked):
        return plot
    arms = [
        replace(plot.series[i], survival=i in falling, annotations=(*plot.series[i].annotations, *censored[i]))
        for i in curves
    ]
    series = dict(enumerate(plot.series)) | dict(zip(curves, with_counts(arms, rows, panel, text), strict=True))
    boxes = tuple(word.box for row in rows for word in (*row.label, *row.counts))
    return replace(
        plot,
        panel=replace(panel, text_boxes=panel.text_boxes + boxes),
        series=tuple(each for i, each in series.items() if i not in spent),
    )


def points_of(series: Series) -> Points:
    return np.array([(mark.x, mark.y) for mark in series.marks])


def starts_whole(points: Points, panel: Panel) -> bool:
    if panel.up.scale is None:
        return False
    ends = points[[0, -1], 1][:: 1 if points[0, 0] <= points[-1, 0] else -1]
    first, last = panel.up.scale.to_value(ends + (0, SLACK))  # an arm without events is level
    return bool(last <= first and np.isclose(first, (1, 100), rtol=AT_WHOLE).any())


def reaches_whole(panel: Panel) -> bool:
    """Whether its y axis ends at about 1 or 100, as that of a survival plot does."""
    scale = panel.up.scale
    if scale is None or panel.up.is_category or panel.across.is_category:
        return False
    return any(1 - AT_WHOLE < scale.to_value(panel.box.top) / whole < HEADROOM for whole in (1, 100))


def are_all_arms(fewer: Plot, first: Plot, unit: float) -> bool:
    """Whether a reading with fewer names has lost no arm by that: "Stage II" adds an ending to "Stage I" too."""
    arms = [series for series in fewer.series if series.survival]
    if not any(arm.annotations for arm in arms) or len({arm.name for arm in arms} - {""}) < len(arms):
        return False
    named = (points_of(series) for series in first.series if series.name and series.marks)
    gaps = (np.min([gaps_to(places, points_of(arm)) for arm in arms], axis=0) for places in named)
    return all(np.mean(own < 2 * ON_CURVE * unit) > MOST for own in gaps)


def _censor_marks(plot: Plot, curves: dict[int, Points], text: Text) -> tuple[dict[int, list[Annotation]], set[int]]:
    """Those of each curve, and the series of markers that were nothing else."""
    found: dict[int, list[Annotation]] = {i: [] for i in curves}
    spent = set()
    keys = [(i, s.style.colour, points_of(s)) for i, s in enumerate(plot.series) if s.kind == "points" and s.marks]
    words = (word for word in text.words if CROSSES.fullmatch(word.text) and plot.panel.box.contains(word.box.centre))
    for i, colour, places in (*keys, *((-1, word.colour, np.array(list(_crosses(word)))) for word in words)):
        gaps = np.array([gaps_to(places, points) for points in curves.values()]) / text.height
        on = gaps.min(axis=0) < ON_CURVE
        if on.mean() < MOST:
            continue
        spent.add(i)
        hues = np.array([np.linalg.norm(np.subtract(colour, plot.series[k].style.colour)) for k in curves]) / 255
        owners = np.array(list(curves))[np.where(gaps < ON_CURVE, gaps + hues[:, None], np.inf).argmin(axis=0)]
        marks = list(zip(owners[on].tolist(), places[on].tolist(), strict=True))
        if len(marks) > MIN_EVENTS and all(_is_at_drop(x, curves[owner]) for owner, (x, _) in marks[1:-1]):
            continue  # a marker at each event
        for owner, (x, y) in marks:
            found[owner].append(Annotation("censored", "", (x, _height_at(x, y, curves[owner]))))
    return found, spent


def _crosses(word: Word) -> Iterator[Point]:
    box, count = word.box, len(word.text)
    half = min(box.height, box.width / count) / 2 if word.text[0] == "|" else box.height / 2
    return ((x, box.centre[1]) for x in np.linspace(box.left + half, box.right - half, count).tolist())


def gaps_to(places: Points, curve: Points) -> Points:
    """From each place to the curve."""
    reach = np.append(0, np.cumsum(np.hypot(*np.diff(curve, axis=0).T)))
    at = np.arange(0, reach[-1] + FINE, FINE)
    return np.asarray(KDTree(np.column_stack([np.interp(at, reach, side) for side in curve.T])).query(places)[0])


def _is_at_drop(x: float, curve: Points) -> bool:
    drops = curve[1:][np.abs(np.diff(curve[:, 1])) > SQUARE, 0]
    return bool(np.abs(drops - x).min(initial=np.inf) < SLACK / 3)


def _height_at(x: float, y: float, curve: Points) -> float:
    curve = curve[np.argsort(curve[:, 0], kind="stable")]
    sides = np.interp([x - SLACK / 3, x + SLACK / 3], *curve.T)
    return float(sides[np.abs(sides - y).argmin()])
