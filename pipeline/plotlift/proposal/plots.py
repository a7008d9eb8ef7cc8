"""One stated plot area, measured: what the ink bears out, and what of our own reading it leaves unexplained."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.picture import Picture
from plotlift.model.scene import Scene
from plotlift.model.series import Annotation, Plot, Series
from plotlift.model.text import Text
from plotlift.proposal.bars import snap_bars, with_bars_joined
from plotlift.proposal.lines import course_of, resampled, snap_line
from plotlift.proposal.markers import snap_markers
from plotlift.proposal.panels import Claim, Frame
from plotlift.proposal.scales import Floats
from plotlift.proposal.sight import Measured, Sight
from plotlift.proposal.spread import with_spread
from plotlift.proposal.wording import is_printed, pieces_of

# Shares of a series.
INVENTED = 0.5  # without ink, from which it is dropped
BARE = 0.08  # without ink, from which it is doubted
LEAST_SEEN = 0.3  # that must show its own ink, and not another's
ACCOUNTED = 0.6  # of one of ours, lying along the proposal, from which it is a surplus copy

LABEL_PAD = 0.5  # text heights around a label that its backing may hide
FEWEST_POINTS = {"line": 2, "points": 1, "bars": 1}


@dataclass(frozen=True, slots=True)
class Area:
    plots: tuple[Plot, ...]  # one for each y axis
    stated: int  # series
    borne_out: int  # of those, how many have their ink


def measure_area(frames: Sequence[Frame], picture: Picture, text: Text, own: Sequence[Plot]) -> Area:
    """`own` are our plots in that place."""
    claims = [c for frame in frames for c in frame.claims if len(c.points) >= FEWEST_POINTS[c.stated.kind]]
    ours = [series for plot in own for series in plot.series if series.marks]
    covers = [legend for frame in frames for legend in frame.legends]
    labels = (n for frame in frames for n in frame.notes if n.kind == "text" and is_printed(n.text, text.words))
    covers += [Box.around([n.start, n.end]).grown(LABEL_PAD * text.height) for n in labels if n.end]
    sight = Sight.of(Scene(picture, frames[0].panel, text.height), covers, [claim.colour for claim in claims])
    courses = [resampled(c.points, sight.pixel) if c.stated.kind == "line" else c.points for c in claims]
    sight = sight.with_colours_at([course[:: len(course) // 100 + 1] for course in courses])
    measured = _snapped(sight, picture, claims, courses, ours)
    kept = {
        claim: _judged(claim, replace(each, series=with_spread(sight, index, claim, each.series, ours)), sight, text)
        for index, (claim, each) in enumerate(zip(claims, measured, strict=True))
        if each.bare < INVENTED
    }
    for claim, each in zip(claims, measured, strict=True):
        namesakes = [series for series in ours if series.name == claim.stated.name != "" and not series.doubts]
        if claim in kept and each.bare > BARE and len(namesakes) == 1:
            kept[claim] = replace(namesakes[0], doubts=(Doubt(f"{_called(claim)} is unlike ours, which was kept"),))
    plots = [_plot(frame, kept, text) for frame in frames]
    for plot in own:
        place = min(plot.panel.second, len(plots) - 1)
        plots[place] = replace(plots[place], series=plots[place].series + tuple(_unclaimed(plot, plots, sight)))
    borne_out = sum(each.bare <= BARE for each in measured)
    return Area(tuple(plots), sum(len(frame.claims) for frame in frames), borne_out)


def _snapped(
    sight: Sight, picture: Picture, claims: list[Claim], courses: list[Floats], ours: list[Series]
) -> list[Measured]:
    def of_kind(kind: str) -> dict[int, Claim]:
        return {index: claim for index, claim in enumerate(claims) if claim.stated.kind == kind}

    measured = snap_markers(sight, of_kind("points"), ours) | snap_bars(sight, picture.pixels, of_kind("bars"), ours)
    lines = of_kind("line")
    for index, claim in lines.items():
        rivals = [
            course_of(measured[other].series, sight.pixel) if other < index else courses[other]
            for other in lines
            if other != index and sight.is_alike(index, other)
        ]
        measured[index] = snap_line(sight, index, claim, ours, rivals)
    return [measured[index] for index in range(len(claims))]


def _called(claim: Claim) -> str:
    return f'the proposed series "{claim.stated.name}"' if claim.stated.name else "a proposed series"


def _judged(claim: Claim, measured: Measured, sight: Sight, text: Text) -> Series:
    name, faults = claim.stated.name.strip(), []
    lost = 1 - len(claim.points) / len(claim.stated.points)  # outside the plot area
    if measured.bare + lost > BARE:
        faults.append("has no ink in places")
    elif measured.seen < LEAST_SEEN:
        faults.append("shows too little ink of its own")
    if not claim.stated.complete:
        faults.append("has more markers than could be counted")
    words = list(pieces_of(text.words))
    if name and not (is_printed(name, words) or all(is_printed(part, words) for part in name.split(", "))):
        faults.append("has a name that was not found in the picture")
    box = Box.around(claim.points.tolist()).grown(sight.unit / 2)
    doubts = tuple(Doubt(f"{_called(claim)} {fault}", box) for fault in faults)
    return replace(measured.series, name=name, doubts=doubts)


def _plot(frame: Frame, kept: dict[Claim, Series], text: Text) -> Plot:
    dropped = (claim for claim in frame.claims if claim not in kept)
    doubts = (Doubt(f"{_called(claim)} is not in the picture, and was dropped", frame.panel.box) for claim in dropped)
    series = with_bars_joined([kept[claim] for claim in frame.claims if claim in kept], frame.panel)
    return Plot(frame.panel, series, tuple(_notes(frame, text)), tuple(dict.fromkeys(doubts)))


def _notes(frame: Frame, text: Text) -> Iterator[Annotation]:
    for note in frame.notes:
        if note.kind != "text":
            yield note
        elif note.end and is_printed(note.text, text.words):
            yield replace(note, start=Box.around([note.start, note.end]).centre, end=None)


def _unclaimed(plot: Plot, proposed: Sequence[Plot], sight: Sight) -> Iterator[Series]:
    """Our series that were verified, and that the proposal passes over. They stay, for a person to judge."""
    notes = (np.array([n.start, n.end]) for each in proposed for n in each.annotations if n.end and n.kind != "region")
    courses = [course_of(series, sight.pixel) for each in proposed for series in each.series]
    tree = KDTree(np.vstack([np.empty((0, 2)), *courses, *(resampled(note, sight.pixel) for note in notes)]))
    names = {series.name for each in proposed for series in each.series}
    for series in plot.series:
        if series.marks and not (series.name and series.name in names):
            course = course_of(series, sight.pixel)
            is_accounted = (tree.query(course)[0] < sight.reach) | sight.is_covered(course)
            if is_accounted.mean() < ACCOUNTED and (series.name or not series.doubts):
                doubt = Doubt("a series that we read is not in the proposal", Box.around(course.tolist()))
                yield replace(series, doubts=(*series.doubts, doubt))
