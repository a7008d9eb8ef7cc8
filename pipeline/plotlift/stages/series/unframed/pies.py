"""Pies and doughnuts: the names and printed shares of their slices, however those were found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import dist

import numpy as np

from plotlift.arrays.components import components
from plotlift.arrays.planes import distance_from
from plotlift.arrays.ranks import median, median_colour
from plotlift.marks.kind import agrees
from plotlift.marks.shapes import on_circle
from plotlift.marks.slices import SHARES
from plotlift.model.axes import Axis, Panel
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Colour, Point
from plotlift.model.picture import Pixels
from plotlift.model.series import Mark, Plot, Series
from plotlift.model.text import Text, Word
from plotlift.stages.series.labels.texts import Label, to_labels
from plotlift.stages.series.unframed.samples import Sample, pair_up

MIN_RADIUS = 2.5  # text heights
EXPLODED = 0.3  # of the radius: how far a slice may be pulled out
NAME_REACH = 0.6  # of the radius, from a slice's arc or its leader's end to its name
INKED = 25  # levels from the paper
SAME_COLOUR = 45  # levels between a slice and its sample; JPEG pales a small sample
PERCENT = re.compile(r"(\d+(?:[.,]\d+)?) ?%")
AMOUNTS = re.compile(r"[,;:]? ?[(\[]?(?:n ?= ?)?[~<]?\d[\d.,]* ?%[)\]]?|[,;:] [\d.,]+\b")
NUMBER = re.compile(r"[$€£]?\d[\d., ]*[kKMB]?")


@dataclass(frozen=True, slots=True)
class Slice:
    middle: float  # degrees clockwise from the top
    sweep: float
    colour: Colour
    reach: float  # pixels from the pie's centre to the middle of its arc


@dataclass(frozen=True, slots=True)
class Pie:
    centre: Point
    radius: float
    slices: tuple[Slice, ...]
    sigma: float  # pixels: standard error of a slice's edge
    doubts: tuple[Doubt, ...] = ()

    @property
    def box(self) -> Box:
        return Box.around([self.centre]).grown(self.radius)

    def slice_towards(self, point: Point) -> int:
        angle = np.degrees(np.arctan2(point[0] - self.centre[0], self.centre[1] - point[1]))
        return int(np.argmin([abs((angle - each.middle + 180) % 360 - 180) - each.sweep / 2 for each in self.slices]))


def read_pie(pie: Pie, pixels: Pixels, text: Text, samples: Sequence[Sample]) -> Plot | None:
    """None where no slice has a name or a printed share: it is then a drawing."""
    keyed = _samples_of(pie, [each for each in samples if dist(each.name_box.centre, pie.centre) > pie.radius])
    legend = [box for sample in keyed.values() for box in (sample.box, sample.name_box)]
    labels = to_labels([word for word in text.words if not any(box.shared_area(word.box) for box in legend)])
    gaps = _gaps(pie, labels, _leader_ends(pie, pixels, text.words, text.height))
    are_names = np.array([bool(_name_in(label.text)) for label in labels], bool)
    named = pair_up(np.where(are_names, gaps, np.inf), NAME_REACH)
    numbered = pair_up(np.where([bool(_share_in(label.text)) for label in labels], gaps, np.inf), NAME_REACH)
    marks, used = [], legend
    for i, each in enumerate(pie.slices):
        name = keyed[i].name if i in keyed else _name_in(labels[named[i]].text) if i in named else ""
        printed = _printed(labels[numbered[i]].text, each) if i in numbered else None
        place = on_circle(pie.centre, each.middle, pie.radius)
        marks.append(Mark(*place, pie.sigma, sweep=each.sweep, colour=each.colour, category=name, printed=printed))
        used += [labels[pairs[i]].box for pairs in (named, numbered) if i in pairs]
    if not any(mark.category or mark.printed for mark in marks):
        return None
    used += [word.box for word in text.words if pie.box.contains(word.box.centre)]
    panel = Panel(pie.box, Axis(), Axis(), text_boxes=tuple(used), centre=pie.centre)
    return Plot(panel, (Series("slices", tuple(marks)),), doubts=pie.doubts)


def _samples_of(pie: Pie, samples: Sequence[Sample]) -> dict[int, Sample]:
    """By slice. Of two legends in the same colours, the nearer is this pie's."""
    colours = np.array([each.colour for each in pie.slices])
    gaps = np.linalg.norm(colours[:, None] - np.reshape([sample.fill for sample in samples], (-1, 3)), axis=2)
    gaps += [2 * pie.box.distance_to(sample.box.centre) / pie.radius for sample in samples]
    pairs = pair_up(gaps, SAME_COLOUR)
    return {i: samples[k] for i, k in pairs.items()} if 2 * len(pairs) > len(colours) else {}


def _leader_ends(pie: Pie, pixels: Pixels, words: Sequence[Word], unit: float) -> dict[int, Point]:
    """By slice: the far end of a line that starts at its arc."""
    rows, columns = pie.box.grown(pie.radius).slices
    window = pixels[rows, columns]
    ink = distance_from(window, median_colour(window[[0, -1]])) > INKED
    for word in words:
        ink[word.box.grown(1).slices_from(columns.start, rows.start)] = False
    y, x = np.ogrid[: ink.shape[0], : ink.shape[1]]
    radii = np.hypot(x + columns.start + 0.5 - pie.centre[0], y + rows.start + 0.5 - pie.centre[1])
    rim = max(pie.radius, median([each.reach for each in pie.slices])) + unit / 4 + 2
    parts, ends = components(ink & (radii > rim)), {}
    for label in np.unique(parts.labels[radii < rim + unit / 2])[1:]:
        down, across = np.nonzero(parts.labels == label)
        places = np.column_stack([across + columns.start + 0.5, down + rows.start + 0.5])
        start = places[radii[down, across].argmin()]
        end = places[np.hypot(*(places - start).T).argmax()]
        # It is thin and runs outward, unlike the edge of a slice that is pulled out.
        if len(places) < dist(start, end) * (unit / 4 + 2) and np.ptp(radii[down, across]) > dist(start, end) / 3:
            ends[pie.slice_towards(start)] = float(end[0]), float(end[1])
    return ends


def _gaps(pie: Pie, labels: Sequence[Label], leaders: dict[int, Point]) -> np.ndarray:
    """In radii, from each slice to each label. One that is written on a slice is no other's."""
    ends = [leaders.get(i) or on_circle(pie.centre, each.middle, each.reach) for i, each in enumerate(pie.slices)]
    gaps = np.reshape([[label.box.distance_to(end) for label in labels] for end in ends], (len(ends), -1)) / pie.radius
    for k, label in enumerate(labels):
        depth = dist(label.box.centre, pie.centre) / pie.radius
        if depth < 1:
            gaps[:, k] = np.inf
            gaps[pie.slice_towards(label.box.centre), k] = (1 - depth) * NAME_REACH if depth > 0.2 else np.inf
    return gaps


def _name_in(label: str) -> str:
    name = AMOUNTS.sub("", label).strip()
    return "" if NUMBER.fullmatch(name) or not any(map(str.isalnum, name)) else name


def _share_in(label: str) -> str:
    found = PERCENT.search(label) or re.fullmatch(r"(\d+(?:\.\d+)?)", label)
    return found[1].replace(",", ".") if found else ""


def _printed(label: str, own: Slice) -> float | None:
    """A number with no percent sign may be a count, so it is a share only if the slice bears it out."""
    share = float(_share_in(label))
    return share if "%" in label or "." in label and agrees(share, own.sweep, SHARES.scale) else None
