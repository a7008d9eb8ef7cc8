"""Finding each known value in a reading, and what the reading has besides. Distances are shares of the axis span."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from plotlift.output.check.expected import HEIGHTS, Expected
from plotlift.output.check.traces import Trace, days_of, key_of, traces_of
from plotlift.output.folder import OutputFolder, require_results
from plotlift.output.record import load_record

ALIASES = {"figure": "source", "panel": "panel_title", "series": "series_name"}  # what else a column may hold
BETWEEN = -1  # in place of a point's index: on a line, between two
SHOWN_POINTS = 20  # of a series' surplus


@dataclass(slots=True)
class Comparison:
    faults: list[str] = field(default_factory=list)  # a sentence for each known row that the reading lacks
    surplus: list[str] = field(default_factory=list)  # one for each series that has what no known row has


@dataclass(frozen=True, slots=True)
class _Match:
    off: float  # how far off the worst of the row's values is
    fault: str
    trace: Trace | None = None
    points: tuple[int, ...] = ()  # those of the trace that the row may mean


def compare(out: Path, expected: list[Expected], tolerance: float, complete: bool = False) -> Comparison:
    """Where the known values are `complete`, one marker cannot stand for two of them."""
    by_figure = _traces_by_figure(out, {_figure_of(row) for row in expected})
    chosen: dict[tuple[tuple[str, str], ...], list[Trace] | str] = {}
    meant: list[list[_Match]] = []  # for each row, all that agree with it, or else the nearest
    for row in expected:
        if row.selectors not in chosen:
            chosen[row.selectors] = _select(by_figure[_figure_of(row)], row)
        found = chosen[row.selectors]
        tried = [_Match(np.inf, found)] if isinstance(found, str) else [_match(each, row, tolerance) for each in found]
        tried.sort(key=lambda match: match.off)
        meant.append([match for match in tried if match.off <= tolerance] or tried[:1])
    result, partners = Comparison(), _pair_off(meant)
    for row, (best, *_), partner in zip(expected, meant, partners, strict=True):
        where = f"line {row.line} ({', '.join([*(text for _, text in row.selectors), f'x = {row.x_text}'])})"
        if best.off > tolerance:
            result.faults.append(f"{where}: {best.fault}")
        elif complete and partner is None:
            result.faults.append(f"{where}: the point that was read here stands for another line")
    figures = {_figure_of(row) for row in expected} - {""}
    figures |= {best.trace.names["figure"] for best, *_ in meant if best.trace}
    near = (trace for traces in by_figure.values() for trace in traces)
    traces = [t for t in dict.fromkeys(near) if complete or figures & {t.names["figure"], t.names["source"]}]
    result.surplus = list(_surplus(traces, set(filter(None, partners))))
    return result


def _figure_of(row: Expected) -> str:
    return key_of(dict(row.selectors).get("figure", ""))


def _traces_by_figure(out: Path, wanted: set[str]) -> dict[str, list[Trace]]:
    require_results(out)
    by_figure: dict[str, list[Trace]] = defaultdict(list)
    for record in (load_record(out / figure) for figure in OutputFolder(out).names()):
        if names := wanted & {"", key_of(record.figure), key_of(Path(record.source).name)}:
            traces = list(traces_of(record))
            for name in sorted(names):
                by_figure[name] += traces
    return by_figure


def _select(traces: list[Trace], row: Expected) -> list[Trace] | str:
    """Those that the row's columns name, or which column named none."""
    is_annotation = "annotation" in dict(row.selectors)
    traces = [trace for trace in traces if ("annotation" in trace.names) == is_annotation]
    for column, text in row.selectors:
        traces = [t for t in traces if key_of(text) in (t.names.get(column), t.names.get(ALIASES.get(column, "")))]
        if not traces:
            return f"no {'annotation' if is_annotation else 'series'} was read with the {column} {text!r}"
    return traces or "no series was read"


def _match(trace: Trace, row: Expected, tolerance: float) -> _Match:
    found = _near(trace, row, tolerance)
    if isinstance(found, str):
        return _Match(np.inf, found)
    heights, points = found
    gaps = {name: _gaps(trace, heights[:, HEIGHTS.index(name)], name, known) for name, known in row.heights.items()}
    worst = np.max(list(gaps.values()), axis=0)
    best = int(worst.argmin() if worst.min() <= tolerance else gaps["y"].argmin())
    faults = []
    for name, known in row.heights.items():
        if (off := gaps[name][best]) > tolerance:
            value = heights[best, HEIGHTS.index(name)]
            distance = f", {off:.2%} of the axis away" if np.isfinite(off) else ""
            faults.append(f"{name} is {'missing' if np.isnan(value) else f'{value:.6g}'}, not {known:g}{distance}")
    return _Match(worst[best], "; ".join(faults), trace, (points[best], *points[worst <= tolerance].tolist()))


def _gaps(trace: Trace, values: NDArray[np.float64], column: str, known: float) -> NDArray[np.float64]:
    gaps = np.abs(trace.shares(1, values) - trace.shares(1, known))
    is_off_the_axis = column == "y_low" and known <= 0 and trace.is_log(1)  # the frame cuts such an error bar off
    agrees = (values == known) | (np.isnan(values) & is_off_the_axis)
    return np.where(agrees, 0.0, np.nan_to_num(gaps, nan=np.inf, posinf=np.inf))


def _near(trace: Trace, row: Expected, tolerance: float) -> tuple[NDArray[np.float64], NDArray[np.intp]] | str:
    """The heights within the tolerance of the row's x, and their points; or why there are none."""
    scale, heights = trace.axes[0].scale, trace.values[:, 1:]
    if scale is None:
        return "the x axis was not read"
    if scale.kind == "category":
        points = np.flatnonzero(
            (np.array([*map(key_of, trace.texts)]) == key_of(row.x_text)) | (trace.values[:, 0] == row.x)
        )
        near = heights[points]
    elif (x := days_of(row.x_text) if scale.kind == "date" else row.x) is None:
        return f"x must be {'a date such as 2024-12-31' if scale.kind == 'date' else 'a number'} on this axis"
    else:
        offsets = trace.shares(0, trace.values[:, 0]) - trace.shares(0, x)
        crossing = np.flatnonzero(trace.joined & (offsets[:-1] * offsets[1:] < 0))
        part = (offsets[crossing] / (offsets[crossing] - offsets[crossing + 1]))[:, None]
        points = np.flatnonzero(np.abs(offsets) <= tolerance)
        near = np.vstack([heights[points], _between(trace, crossing, part)])
        points = np.append(points, np.full(len(crossing), BETWEEN))
    return (near, points) if len(near) else "no point was read at this x"


def _between(trace: Trace, starts: NDArray[np.intp], part: NDArray[np.float64]) -> NDArray[np.float64]:
    """A line is straight in the picture, whatever its scale."""
    before, after = trace.values[starts, 1:], trace.values[starts + 1, 1:]
    return before * (after / before) ** part if trace.is_log(1) else before + part * (after - before)


def _pair_off(meant: list[list[_Match]]) -> list[tuple[Trace, int] | None]:
    """For each row a marker or bar of its own, as far as there are enough. A line serves any number of rows."""
    columns: dict[tuple[Trace, int], int] = {}
    links = [
        (row, columns.setdefault((match.trace, point if match.trace.is_counted else row), len(columns)))
        for row, matches in enumerate(meant)
        for match in matches
        if match.trace
        for point in match.points
    ]
    if not links:
        return [None] * len(meant)
    graph = csr_array((np.ones(len(links)), np.array(links, np.int32).T), (len(meant), len(columns)))
    points = list(columns)
    return [points[column] if column >= 0 else None for column in maximum_bipartite_matching(graph, "column")]


def _surplus(traces: list[Trace], paired: set[tuple[Trace, int]]) -> Iterator[str]:
    known = {trace for trace, _ in paired}
    for trace in (each for each in traces if "annotation" not in each.names):
        extra = [point for point in range(len(trace.values)) if trace.is_counted and (trace, point) not in paired]
        if trace not in known:
            yield f"{trace.title}: the whole series"
        elif extra:
            more = f" and {len(extra) - SHOWN_POINTS} more" if len(extra) > SHOWN_POINTS else ""
            yield f"{trace.title}: {', '.join(map(trace.shown, extra[:SHOWN_POINTS]))}{more}"
