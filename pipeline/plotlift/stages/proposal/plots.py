"""One stated plot area, measured: what the ink bears out, and what of our own reading it leaves unexplained."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.picture import Picture
from plotlift.model.scene import Scene
from plotlift.model.series import Plot, Series
from plotlift.model.text import Text
from plotlift.stages.proposal.bars import snap_bars, with_bars_joined
from plotlift.stages.proposal.boxes import snap_boxes
from plotlift.stages.proposal.ink import AreaInk, Measured
from plotlift.stages.proposal.lines import course_of, places_of, resampled, snap_line
from plotlift.stages.proposal.markers import snap_markers
from plotlift.stages.proposal.notes import drawn_notes
from plotlift.stages.proposal.panels import Claim, Frame
from plotlift.stages.proposal.scales import Floats
from plotlift.stages.proposal.spread import with_spread
from plotlift.stages.proposal.wording import is_name_printed, is_printed

# Shares of a series.
INVENTED = 0.5  # without ink, from which it is dropped
BARE = 0.08  # without ink, from which it is doubted
LEAST_SEEN = 0.3  # that must show its own ink, and not another's
ACCOUNTED = 0.6  # of one of ours, lying along the proposal, from which it is a surplus copy

FAR = 0.45  # reaches; what was so far off may have found other ink, or be wrong where it is covered
LABEL_PAD = 0.5  # text heights around a label that its backing may hide
COLOUR_PROBES = 100  # places at which a series' colour is measured
FEWEST_POINTS = {"line": 2, "points": 1, "bars": 1, "boxes": 1}


@dataclass(frozen=True, slots=True)
class Area:
    plots: tuple[Plot, ...]  # one for each y axis
    borne_out: float  # the share of the stated series that have their ink and their name
    is_whole: bool  # whether it accounts for nearly all that we read there


def measure_area(frames: Sequence[Frame], picture: Picture, text: Text, own: Sequence[Plot]) -> Area:
    """`own` are our plots in that place."""
    claims = [c for frame in frames for c in frame.claims if len(c.points) >= FEWEST_POINTS[c.stated.kind]]
    ours = [series for plot in own for series in plot.series if series.marks]
    scene = Scene(picture, frames[0].panel, text.height)
    inks = AreaInk.of(scene, _covers(frames, text), [claim.colour for claim in claims])
    courses = [resampled(c.points, inks.pixel) if c.stated.kind == "line" else c.points for c in claims]
    inks = inks.with_colours_at([course[:: len(course) // COLOUR_PROBES + 1] for course in courses])
    kept: dict[Claim, Series] = {}
    borne_out = 0
    for index, (claim, each) in enumerate(zip(claims, _snapped(inks, scene, claims, courses, ours), strict=True)):
        bare = 1 - (1 - each.bare) * len(claim.points) / len(claim.stated.points)  # with points outside the plot area
        if bare < INVENTED:
            measured = replace(each, series=with_spread(inks, index, claim, each.series, ours), bare=bare)
            kept[claim] = _judged(claim, measured, ours, text)
            borne_out += bare <= BARE and is_name_printed(claim.stated.name.strip(), text.words)
    plots = [_plot(frame, kept, inks, text) for frame in frames]
    accounted = dict(zip(ours, _accounted(ours, plots, inks), strict=True))
    names = {series.name for series in kept.values() if series.name}
    for plot in own:
        passed_over = (s for s in plot.series if s.marks and accounted[s] < ACCOUNTED and s.name not in names)
        place = min(plot.panel.second, len(plots) - 1)
        plots[place] = replace(plots[place], series=(*plots[place].series, *_unclaimed(passed_over)))
    is_whole = all(accounted[series] >= ACCOUNTED for series in ours if not series.doubts)
    return Area(tuple(plots), borne_out / max(sum(len(frame.claims) for frame in frames), 1), is_whole)


def _covers(frames: Sequence[Frame], text: Text) -> list[Box]:
    """Legends, and text that both readers see."""
    notes = [note.text for frame in frames for note in frame.notes if note.text]
    labels = [word for word in text.words if any(is_printed(note, [word]) for note in notes)]
    return [
        *(box for frame in frames for box in frame.legends),
        *(w.box.grown(LABEL_PAD * text.height) for w in labels),
    ]


def _snapped(
    inks: AreaInk, scene: Scene, claims: list[Claim], courses: list[Floats], ours: list[Series]
) -> list[Measured]:
    def of_kind(kind: str) -> dict[int, Claim]:
        return {index: claim for index, claim in enumerate(claims) if claim.stated.kind == kind}

    measured = snap_markers(inks, of_kind("points"), ours) | snap_boxes(scene, of_kind("boxes"), inks.reach)
    measured |= snap_bars(inks, scene.picture.pixels, of_kind("bars"), ours)
    lines = of_kind("line")
    for index, claim in lines.items():
        rivals = [
            course_of(measured[other].series, inks.pixel) if other < index else courses[other]
            for other in lines
            if other != index and inks.is_alike(index, other)
        ]
        measured[index] = snap_line(inks, index, claim, ours, rivals)
    return [measured[index] for index in range(len(claims))]


def _called(claim: Claim) -> str:
    return f'the proposed series "{claim.stated.name}"' if claim.stated.name else "a proposed series"


def _judged(claim: Claim, measured: Measured, ours: Sequence[Series], text: Text) -> Series:
    name, series, faults = claim.stated.name.strip(), measured.series, []
    namesakes = [each for each in ours if name and each.name == name and not each.doubts]
    if measured.bare > BARE and len(namesakes) == 1:
        series = namesakes[0]
        faults.append("is unlike ours, which was kept")
    elif measured.bare > BARE:
        faults.append("has no ink in places")
    elif measured.seen < LEAST_SEEN:
        faults.append("shows too little ink of its own")
    elif measured.moved > FAR:
        faults.append("lay well off the ink that it was moved to")
    if not claim.stated.complete:
        faults.append("has more markers than could be counted")
    if not is_name_printed(claim.stated.name.strip(), text.words):
        faults.append("has a name that was not found in the picture")
    box = Box.around(claim.points.tolist()).grown(text.height / 2)
    return replace(series, name=name, doubts=tuple(Doubt(f"{_called(claim)} {fault}", box) for fault in faults))


def _plot(frame: Frame, kept: dict[Claim, Series], inks: AreaInk, text: Text) -> Plot:
    dropped = (claim for claim in frame.claims if claim not in kept)
    doubts = (Doubt(f"{_called(claim)} is not in the picture, and was dropped", frame.panel.box) for claim in dropped)
    series = with_bars_joined([kept[claim] for claim in frame.claims if claim in kept], frame.panel)
    return Plot(frame.panel, series, tuple(drawn_notes(frame.notes, inks, text)), tuple(dict.fromkeys(doubts)))


def _accounted(ours: Sequence[Series], proposed: Sequence[Plot], inks: AreaInk) -> Iterator[float]:
    """The share of each of our series that lies along the proposal's series and notes."""
    notes = (np.array([n.start, n.end]) for each in proposed for n in each.annotations if n.end and n.kind != "region")
    courses = [course_of(series, inks.pixel) for each in proposed for series in each.series]
    tree = KDTree(np.vstack([np.empty((0, 2)), *courses, *(resampled(note, inks.pixel) for note in notes)]))
    for series in ours:
        course = course_of(series, inks.pixel)
        yield float(((tree.query(course)[0] < inks.reach) | inks.is_covered(course)).mean())


def _unclaimed(passed_over: Iterable[Series]) -> Iterator[Series]:
    """Those that had a name or no doubt stay, for a person to judge."""
    for series in passed_over:
        if series.name or not series.doubts:
            doubt = Doubt("a series that we read is not in the proposal", Box.around(places_of(series).tolist()))
            yield replace(series, doubts=(*series.doubts, doubt))
