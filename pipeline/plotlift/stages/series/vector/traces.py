"""A series while it is being put together."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.outlines import Points
from plotlift.model.series import Mark, Role, Series, SeriesKind, Spread, Style
from plotlift.stages.series.vector.parts import Marker, Paint, Patch, Pen, Stroke
from plotlift.stages.series.vector.strokes import dash_name, made_by_clip

MOST_COLOURS = 3  # among the markers of a series; with more, each keeps its own
SIGMA = 0.01  # pixels; what a file's own rounding adds shows in the fit of its ticks
ENDS = "top", "bottom", "left", "right", "base", "q1", "q3", "width"
TOP, BOTTOM, LEFT, RIGHT, BASE, Q1, Q3, WIDTH = range(len(ENDS))


@dataclass(frozen=True, slots=True)
class Look:
    """How a series, or a legend's sample, is drawn."""

    pen: Pen | None = None
    marker: Marker | None = None
    patch: Patch | None = None

    @property
    def paints(self) -> list[Paint]:
        """The one that names it comes first."""
        paints = [part.paint for part in (self.marker, self.pen, self.patch) if part]
        # White or black markers on a coloured line take the line's colour.
        return sorted(paints, key=lambda paint: paint.is_white + paint.is_grey)

    @property
    def paint(self) -> Paint:
        return self.paints[0]


@dataclass(eq=False)
class Trace:
    kind: SeriesKind
    points: Points
    look: Look
    order: int
    breaks: tuple[int, ...] = ()
    markers: list[Marker] = field(default_factory=list)  # one for each point, where it has any
    is_aside: bool = False  # marks rather than measures: a series only if something names it
    is_bracket: bool = False  # it compares groups, and no legend names it
    sideways: bool = False
    name: str = ""
    rank: float = np.inf  # its place in the legend
    shares_entry: bool = False  # it has the name of an entry that fits another series better
    spread: Spread = ""
    role: Role = ""
    clip: Box | None = None  # that a line was cut to
    doubts: list[Doubt] = field(default_factory=list)
    ends: NDArray[np.float64] = field(init=False)  # a row a point, TOP to WIDTH; NaN for none
    hidden: NDArray[np.bool_] = field(init=False)

    def __post_init__(self) -> None:
        self.ends = np.full((len(self.points), len(ENDS)), np.nan)
        self.hidden = np.zeros(len(self.points), bool)

    @staticmethod
    def of_stroke(stroke: Stroke, is_aside: bool = False) -> Trace:
        return Trace(
            "line", stroke.points, Look(stroke.pen), stroke.order, stroke.breaks, is_aside=is_aside, clip=stroke.clip
        )

    @staticmethod
    def of_markers(markers: list[Marker], pen: Pen | None = None, breaks: tuple[int, ...] = ()) -> Trace:
        points = np.array([(marker.x, marker.y) for marker in markers])
        usual = sorted(markers, key=lambda marker: marker.size)[len(markers) // 2]
        return Trace("points", points, Look(pen, usual), markers[0].order, breaks, markers)


def merged(traces: list[Trace]) -> Trace:
    """One trace of all their points, from left to right, with the look of the longest."""
    first = max(traces, key=lambda trace: len(trace.points))
    points = np.vstack([trace.points for trace in traces])
    order = np.argsort(points[:, int(first.sideways)], kind="stable")
    whole = Trace(first.kind, points[order], first.look, traces[0].order, sideways=first.sideways, spread=first.spread)
    whole.name, whole.rank = first.name, first.rank
    whole.ends = np.vstack([trace.ends for trace in traces])[order]
    whole.hidden = np.concatenate([trace.hidden for trace in traces])[order]
    return whole


def series_of(trace: Trace, drawn_for: int) -> Series:
    segments = (np.searchsorted(trace.breaks, np.arange(len(trace.points)), side="right") + 1).tolist()
    ends = np.where(np.isnan(trace.ends), None, trace.ends).tolist()  # type: ignore[call-overload]
    evidence = np.where(trace.hidden, "hidden", "seen").astype(object)
    if trace.clip:
        evidence[made_by_clip(trace.points, trace.clip)] = "clipped"
    marks = tuple(
        Mark(x, y, SIGMA, seen, segment, top, bottom, left, right, base, q1=q1, q3=q3, width=width)
        for (x, y), seen, segment, (top, bottom, left, right, base, q1, q3, width) in zip(
            trace.points.tolist(), evidence.tolist(), segments, ends, strict=True
        )
    )
    colours = [marker.paint.on_white for marker in trace.markers]
    if len(colours) == len(marks) and len(set(colours)) > MOST_COLOURS:
        marks = tuple(replace(mark, colour=colour) for mark, colour in zip(marks, colours, strict=True))
    doubts = tuple(trace.doubts)
    return Series(
        trace.kind, marks, _style(trace), trace.name, trace.spread, trace.sideways, doubts, drawn_for, trace.role
    )


def _style(trace: Trace) -> Style:
    pen, marker, patch = trace.look.pen, trace.look.marker, trace.look.patch
    dash, width = (dash_name(pen), pen.width) if pen else ("", 0.0)
    colour = trace.look.paint.on_white
    if marker:
        hollow = marker.is_hollow and marker.shape not in ("plus", "cross", "asterisk", "dash")
        return Style(colour, "hollow " * hollow + (marker.shape or "other"), dash, width, marker.size)
    if patch and trace.kind in ("bars", "boxes"):
        return Style(colour, size=patch.box.height if trace.sideways else patch.box.width)
    return Style(colour, dash=dash or "solid", width=width)
