"""One plot area as the series network sees it, and what the network draws there for a prompt.

Positions in this folder are working pixels, until `View.to_picture` maps them back.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from plotlift.model.geometry import Box
from plotlift.model.legend import Entry
from plotlift.model.picture import Pixels
from plotlift.model.scene import Scene
from plotlift.networks import open_network
from plotlift.stages.series.band_keys import has_fill, plain_swatches
from plotlift.stages.series.prompted import channels
from plotlift.stages.series.prompted.hues import INKED, hue_of, ink_at, usual_hue
from plotlift.stages.series.prompted.prompts import Cells, cells_at, cells_in, lay_samples, resized
from plotlift.stages.series.prompted.samples import Sample, crossed, samples_of
from plotlift.stages.series.prompted.zoom import (
    MARGIN,
    THICKEST_STROKE,
    USUAL_STROKE,
    is_dark,
    stroke_width,
    working_zoom,
)

Floats = NDArray[np.floating]
Map = NDArray[np.float32]  # a probability for each pixel, or for each cell

FAINT = 0.1  # probability from which a peak is worth a look
ON_DATA = 0.5  # probability
MOSTLY = 0.5
OBLONG = 1.4  # a swatch's width over its height
SPANS, SOLID = 0.96, 0.75  # of the plot area's side, and of its own box: a region from frame to frame
SURE_WORD = 0.9  # the recogniser's confidence
OVERHANG = 0.3  # text heights by which a mark's centre may lie outside the plot area


@dataclass(frozen=True, eq=False)
class Prompt:
    code: Map
    style: Map
    hue: Floats
    entry: Entry | None = None  # which names its series
    sample: Box | None = None  # in the strip, if the prompt is a legend's sample


@dataclass(frozen=True, eq=False)
class Drawn:
    """What the network drew for one prompt. The first three maps are by pixel, the others by cell."""

    prompt: Prompt
    line: Map
    point: Map
    end: Map
    stem_up: Map
    stem_across: Map
    band: Map
    bar: Map

    @property
    def name(self) -> str:
        return self.prompt.entry.name if self.prompt.entry else ""

    @property
    def kind(self) -> str:
        return channels.KINDS[self.prompt.style[channels.KIND].argmax()]

    @cached_property
    def near_line(self) -> Map:
        return dilated(self.line)

    @cached_property
    def near_point(self) -> Map:
        return dilated(self.point)

    @cached_property
    def peaks(self) -> tuple[Floats, Map]:
        return peaks(self.point, FAINT)


class View:
    @staticmethod
    def of(scene: Scene, closer: float = 1.0) -> "View":
        """At a scale that suits its text or, where its lines are thicker than the network knows, those."""
        view = View(scene, closer * working_zoom(scene.panel.box, scene.text_height))
        if (stroke := stroke_width(view.pixels, view.shared["line"], view.shared["point"])) > THICKEST_STROKE:
            view = View(scene, closer * view.scale * USUAL_STROKE / stroke)
        is_data = np.maximum(view.shared["line"], view.shared["point"]) > ON_DATA
        around = view.pixels.reshape(len(is_data), 2, -1, 2, 3).swapaxes(1, 2)[is_data].reshape(-1, 4, 3)
        samples = crossed(view.samples, around[np.arange(len(around)), around.sum(2).argmin(1)])
        return View(scene, view.scale, samples) if samples else view._without_shading_keys()

    def __init__(self, scene: Scene, scale: float, samples: Sequence[Sample] = ()) -> None:
        area, picture = scene.panel.box, scene.picture.pixels
        self.scale, self.negative = scale, is_dark(picture, area)
        rows, columns = area.grown(MARGIN * scene.text_height).slices
        size = np.array(picture[rows, columns].shape[1::-1])
        width, height = (int(side) for side in np.maximum(np.rint(size * self.scale), 2))
        self._origin, self._zoom = np.array([columns.start, rows.start]), (width, height) / size
        self.scene, self.unit, self.box = scene, scene.text_height * self.scale, self.box_from_picture(area)

        self.samples = list(samples) or samples_of(scene, self.scale, self.negative)
        across, down = channels.SAMPLE_PATCH
        top, breadth = _padded(height), _padded(max(width, across))
        strip = -(-len(self.samples) // (breadth // across)) * down
        self.pixels: Pixels = np.full((_padded(top + strip), breadth, 3), 255, np.uint8)
        shown = resized(picture[rows, columns], (width, height))
        self.pixels[:height, :width] = 255 - shown if self.negative else shown
        laid = lay_samples(self.pixels, top, [(sample.patch, sample.box) for sample in self.samples])
        shared, self._looks, self._salience, *self._features = open_network("series-body").run(
            cv2.dnn.blobFromImage(255 - self.pixels, 1 / 255)
        )
        self.shared = dict(zip(channels.SHARED_MAPS, expit(shared[0]) * self.is_open[::2, ::2], strict=True))
        self.legend_prompts = [
            Prompt(*self._encoded(cells_in(box, self.pixels.shape)), hue_of(255 - sample.colour), sample.entry, box)
            for sample, box in zip(self.samples, laid, strict=True)
        ]

    def _without_shading_keys(self) -> "View":
        """Among samples of lines, the swatch of a band or a shaded region would be given a line that is not its own."""
        swatches = plain_swatches(self.scene)
        others = [sample for sample in self.samples if sample.entry not in swatches]
        if not (swatches and others):
            return self
        trial = View(self.scene, self.scale, others)
        drawings = [trial.draw(prompt, trial.legend_prompts) for prompt in trial.legend_prompts]
        is_band = np.max([drawn.band for drawn in drawings], axis=0) > ON_DATA
        is_taken = dilated(np.max([drawn.line for drawn in drawings], axis=0), 5) > ON_DATA

        def is_shading(prompt: Prompt) -> bool:
            if prompt.entry not in swatches or not prompt.sample:
                return False
            drawn = self.draw(prompt, ())
            if drawn.kind == "points" and prompt.sample.width < OBLONG * prompt.sample.height:  # a large marker
                return False
            is_filled = has_fill(trial.pixels, self.on_light(swatches[prompt.entry])) * trial.is_open
            inner = cv2.erode(is_filled, np.ones((3, 3), np.uint8))  # the rim of any line has pale pixels
            if inner[::2, ::2][is_band].sum() > MOSTLY * inner[::2, ::2].sum():
                return True
            *_, width, height = cv2.boundingRect(inner.astype(np.uint8))
            is_span = max(width / self.box.width, height / self.box.height) > SPANS
            if is_span and inner.sum() > SOLID * width * height:
                return True
            is_line = np.argwhere(drawn.line > ON_DATA)
            is_bars = (drawn.bar > ON_DATA).sum() > (drawn.band > ON_DATA).sum()
            return not is_bars and is_taken[tuple(is_line.T)].sum() >= MOSTLY * len(is_line)

        kept = [each for each, prompt in zip(self.samples, self.legend_prompts, strict=True) if not is_shading(prompt)]
        return trial if kept == others else self if kept == self.samples else View(self.scene, self.scale, kept)

    def to_picture(self, points: ArrayLike) -> Floats:
        return np.asarray(np.asarray(points, float) / self._zoom + self._origin)

    def from_picture(self, points: ArrayLike) -> Floats:
        return np.asarray((np.asarray(points, float) - self._origin) * self._zoom)

    def box_from_picture(self, box: Box) -> Box:
        return Box.around(self.from_picture([(box.left, box.top), (box.right, box.bottom)]).tolist())

    def on_light(self, colour: ArrayLike) -> Floats:
        """A colour of the picture as it is here, and the other way round."""
        return np.asarray(np.abs(np.subtract(255.0 * self.negative, colour)))

    def prompt_at(self, places: Floats) -> Prompt:
        hue = usual_hue(hue_of(ink_at(self.pixels, places)))
        return Prompt(*self._encoded(cells_at(places, self.pixels.shape)), hue)

    def draw(self, prompt: Prompt, rivals: Sequence[Prompt]) -> Drawn:
        codes = np.array([[each.code for each in (prompt, *rivals)]])
        is_rival = np.array([[[0] + [each is not prompt for each in rivals]]], np.float32)
        fine, coarse = open_network("series-head").run(codes, is_rival, self._looks, *self._features)
        line, point, end = fine[0]
        return Drawn(prompt, line * self.is_open, point * self.is_open, end, *coarse[0])

    def _encoded(self, cells: Cells) -> tuple[Map, Map]:
        codes, styles = open_network("series-prompts").run(cells[None], self._looks, self._salience)
        return codes[0], styles[0]

    @cached_property
    def is_worded(self) -> NDArray[np.bool_]:
        """Under words that markers are unlikely to be misread as."""
        is_worded = np.zeros(self.pixels.shape[:2], bool)
        for word in self.scene.words:
            if word.confidence > SURE_WORD and len(set(word.text)) > 1:
                is_worded[self.box_from_picture(word.box).slices] = True
        return is_worded

    @cached_property
    def bare_lines(self) -> tuple[Floats, Floats]:
        """The places on any line that are clear of markers and words, and the ink at each."""
        is_bare = (self.shared["line"] > ON_DATA) & (dilated(self.shared["point"], 5) < ON_DATA)
        places = places_of(is_bare & ~self.is_worded[::2, ::2], 2)
        ink = ink_at(self.pixels, places)
        is_inked = np.linalg.norm(ink, axis=1) > INKED
        return places[is_inked], ink[is_inked]

    @cached_property
    def is_open(self) -> Map:
        """1 where data may lie: in the plot area, and in no legend entry, inset or colour bar."""
        scene, is_open = self.scene, np.zeros(self.pixels.shape[:2], np.float32)
        is_open[self.box.grown(OVERHANG * self.unit).slices] = 1
        entries = (box for entry in scene.entries for box in (entry.sample, entry.text_box) if box)
        for box in (*entries, *scene.insets, *(bar.box for bar in scene.colour_bars)):
            is_open[self.box_from_picture(box).grown(2).slices] = 0
        return is_open


def _padded(side: int) -> int:
    return side + -side % channels.STRIDE


def sampled(odds: cv2.typing.MatLike, points: Floats, cell: int = 1) -> Map:
    """A map or a picture between its pixels, or between its cells of this side."""
    places, shape = (points.reshape(-1, 2) / cell - 0.5).astype(np.float32), points.shape[:-1] + odds.shape[2:]
    if not len(places):
        return np.empty(shape, np.float32)
    grid = np.resize(places, (-(-len(places) // 1024), min(len(places), 1024), 2))  # OpenCV bounds a side
    values = cv2.remap(odds, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR)
    return np.asarray(values.reshape(grid.size // 2, -1)[: len(places)].reshape(shape), np.float32)


def places_of(mask: NDArray[np.bool_], cell: int = 1) -> Floats:
    """The centres of the pixels that are set, or of the cells of this side, from left to right."""
    return np.asarray((np.argwhere(mask.T) + 0.5) * cell)


def dilated(odds: Map, side: int = 3) -> Map:
    return np.asarray(cv2.dilate(odds, np.ones((side, side), np.uint8)), np.float32)


def peaks(odds: Map, floor: float) -> tuple[Floats, Map]:
    """Positions to a fraction of a pixel, by increasing x, and heights."""
    is_peak = (odds >= dilated(odds)) & (odds > floor)
    rows, columns = (places + 1 for places in np.divmod(np.flatnonzero(is_peak[1:-1, 1:-1]), odds.shape[1] - 2))

    def shift(down: int, across: int) -> Floats:
        """To the top of the bell curve through three neighbouring pixels."""
        before, at, after = (np.log(odds[rows + k * down, columns + k * across] + 1e-6) for k in (-1, 0, 1))
        return np.asarray(np.clip((after - before) / np.maximum(2 * (2 * at - before - after), 1e-6), -0.5, 0.5))

    points = np.column_stack([columns + 0.5 + shift(0, 1), rows + 0.5 + shift(1, 0)])
    order = np.argsort(points[:, 0], kind="stable")
    return points[order], odds[rows, columns][order]
