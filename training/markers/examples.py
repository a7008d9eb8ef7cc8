"""The places of a panel, as the series network's drawings give them, and which hold a marker of which drawing."""

import pickle
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from plotlift.model import axes
from plotlift.model.legend import Entry, Legend
from plotlift.model.picture import Picture
from plotlift.model.scene import Scene
from plotlift.stages.series.prompted.discovery import draw_all
from plotlift.stages.series.prompted.lines import trace_lines
from plotlift.stages.series.prompted.markers import Evidence
from plotlift.stages.series.prompted.samples import Sample
from plotlift.stages.series.prompted.view import Floats, View
from training.series.crops import degraded
from training.series.panels import Panel, load_panels
from training.series.samples import APART

TOLERANCE, LEAST_TOLERANCE = 0.01, 2.5  # of the plot area's sides, as the referee has it; and pixels
MOST_PANELS, MOST_MARKERS = 2, 900  # of a figure, and in a panel
UNMARKED, UNNAMED = 0.04, 0.12  # shares of the panels: kept though they have no markers, and read without their legend
STRANGERS, STRANGER = 0.2, "stranger"  # share of the panels that get a sample of no series; and its name
OWNED = 0.3  # of a drawing's peaks that lie on one series, if it stands for that


@dataclass(frozen=True)
class Example:
    packed: bytes  # the evidence, whose maps are large and mostly blank
    is_marker: NDArray[np.bool_]  # by drawing and place
    counts: NDArray[np.intp]  # of the true markers of each drawing's series

    @property
    def evidence(self) -> Evidence:
        return pickle.loads(zlib.decompress(self.packed))


def examples_of(figure: Path) -> list[Example]:
    rng = np.random.default_rng(zlib.crc32(str(figure.relative_to(figure.parents[1])).encode()))
    panels = [panel for panel in load_panels(figure) if _is_wanted(panel, rng.random() < UNMARKED)]
    views = ((panel, _with_stranger(rng, View.of(_scene(rng, panel)))) for panel in panels[:MOST_PANELS])
    return [example for panel, view in views if (example := _example(panel, view))]


def _is_wanted(panel: Panel, even_unmarked: bool) -> bool:
    count = sum(len(series.markers) for series in panel.series)
    return (even_unmarked or count > 0) and count <= MOST_MARKERS and panel.series[0].kind != "boxes"


def _scene(rng: np.random.Generator, panel: Panel) -> Scene:
    entries = tuple(Entry(str(i), each.sample, each.sample) for i, each in enumerate(panel.series) if each.sample)
    if rng.random() < UNNAMED:  # the samples still cover what lies beneath them
        return _scene_with(rng, panel, insets=tuple(entry.text_box for entry in entries))
    return _scene_with(rng, panel, legends=(Legend(entries, panel.area, (panel.area,)),))


def _scene_with(rng: np.random.Generator, panel: Panel, **parts: tuple) -> Scene:
    picture = Picture(degraded(rng, panel.pixels, panel.is_clean))
    return Scene(picture, axes.Panel(panel.area, axes.Axis(), axes.Axis()), panel.text_height, **parts)


def _with_stranger(rng: np.random.Generator, view: View) -> View:
    """A legend that panels share may name a series which one of them lacks."""
    colour = rng.uniform(0, 230, 3)
    if rng.random() > STRANGERS or min((np.abs(s.colour - colour).max() for s in view.samples), default=0) < APART:
        return view
    like = view.samples[rng.integers(len(view.samples))]
    stranger = Sample(replace(like.entry, name=STRANGER), like.painted(colour), like.box)
    return View(view.scene, view.scale, [*view.samples, stranger])


def _example(panel: Panel, view: View) -> Example | None:
    if not (drawings := draw_all(view)):
        return None
    evidence = Evidence(view, drawings, [trace_lines(drawn.line) for drawn in drawings])
    if not evidence.is_judged.any():
        return None
    reach = np.maximum(TOLERANCE * np.array([view.box.width, view.box.height]), LEAST_TOLERANCE)
    alike = [[other.markers for other in panel.series if other.looks_like(each)] for each in panel.series]
    truths = [view.from_picture(np.vstack(markers)) / reach for markers in alike]
    rows, counts = [], []
    for drawn, own, peak in zip(drawings, evidence.places.own, evidence.places.peak, strict=True):
        paired = np.array([_paired(own / reach, truth) for truth in truths])
        shares = paired @ peak**2 / (peak @ peak + 1e-9)
        named = int(drawn.name) if drawn.prompt.sample and drawn.name.isdecimal() else None
        owner = named if named is not None and len(truths[named]) else int(shares.argmax())
        is_owned = owner == named or shares[owner] > OWNED and drawn.name != STRANGER
        rows.append(paired[owner] & is_owned)
        counts.append(len(truths[owner]) * is_owned)
    return Example(zlib.compress(pickle.dumps(evidence), 1), np.array(rows), np.array(counts))


def _paired(places: Floats, truth: Floats) -> NDArray[np.bool_]:
    """Each true marker takes one place, the nearest pairs first."""
    pairs = KDTree(places).sparse_distance_matrix(KDTree(truth), 1, output_type="ndarray")
    is_paired, is_taken = np.zeros(len(places), bool), np.zeros(len(truth), bool)
    for place, marker, _ in np.sort(pairs, order="v").tolist():
        if not (is_paired[place] or is_taken[marker]):
            is_paired[place] = is_taken[marker] = True
    return is_paired
