"""One plot area, made ready for tracing."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median_colour, percentile
from plotlift.model.geometry import Box
from plotlift.model.scene import Scene
from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import Floats, Ink, look_at, marked_cells, widened
from plotlift.stages.series.prompted.view import peaks
from plotlift.stages.series.prompted.zoom import MARGIN, is_dark, working_zoom

RIDGE_FLOOR = 0.22  # probability from which a pixel lies on a line
THICK = 3.0  # pixels across a line whose ink reaches well past its map
GRID_SHARE = 0.25  # of a grid line's length that is inked; it may be dotted
GRID_SHADE = 50  # levels by which a data line must be darker than the grid line under it
WORD_COVER = 0.6  # how surely a line may pass unseen under a word


@dataclass(frozen=True, eq=False)
class PlotInk:
    ink: Ink
    box: Box  # the plot area
    unit: float  # the text height
    is_open: NDArray[np.bool_]  # where data may lie: in the plot area, and in no legend or inset
    is_closed: NDArray[np.bool_]  # in a legend or an inset
    is_worded: NDArray[np.bool_]
    stations: tuple[float, ...]  # x of each tick
    levels: tuple[float, ...]  # y of each tick
    has_categories: bool

    def depth_inside(self, points: Floats) -> Floats:
        """From the nearest edge of the plot area."""
        box, x, y = self.box, points[..., 0], points[..., 1]
        return np.minimum(np.minimum(x - box.left, box.right - x), np.minimum(y - box.top, box.bottom - y))

    @cached_property
    def paper(self) -> NDArray[np.float32]:
        return (median_colour(self.ink.pixels[self.box.slices][::5, ::5]) / 255).astype(np.float32)

    @cached_property
    def shade(self) -> NDArray[np.uint8]:
        """The darkest channel of each pixel."""
        return np.asarray(self.ink.planes.min(axis=0))

    @cached_property
    def grid(self) -> list[dict[float, float]]:
        """The shades of the level and of the upright grid lines, by their places. A grid shows at most ticks."""
        rows, columns = self.box.slices
        grid = []
        for lanes, ticks in ((self.shade[:, columns], self.levels), (self.shade[rows].T, self.stations)):
            lines = {tick: found for tick in ticks if (found := _grid_shade(lanes, tick)) is not None}
            grid.append(lines if len(lines) >= max(3, len(ticks) / 2) else {})
        return grid

    @cached_property
    def near_marker(self) -> NDArray[np.float32]:
        return widened(self.ink.maps["marker"])

    @cached_property
    def strokes(self) -> NDArray[np.float32]:
        """How surely each pixel is part of a line, an error bar or a letter."""
        maps = self.ink.maps
        strokes, (points, traits) = widened(np.maximum(maps["line"], maps["stem"])), self.line_ink
        thick = np.zeros(strokes.shape, np.uint8)
        thick[self.ink.cells(points[traits[:, channels.LINE_WIDTH] > np.log(THICK)])] = 1
        strokes = np.where(cv2.dilate(thick, np.ones((5, 5), np.uint8)), widened(strokes), strokes)
        return np.maximum(2 * strokes, maps["text"]).clip(0, 1)

    @cached_property
    def on_line(self) -> NDArray[np.bool_]:
        odds = self.ink.maps["line"]
        return np.asarray((odds > RIDGE_FLOOR) & (2 * odds > self.ink.maps["stem"]))

    @cached_property
    def line_ink(self) -> tuple[Floats, Floats]:
        """The centres of the pixels on lines, column by column, and their traits."""
        points = np.column_stack(marked_cells(self.on_line & self.is_open)[::-1]) + 0.5
        return points, self.ink.line_traits_at(points)

    @cached_property
    def on_marker(self) -> NDArray[np.bool_]:
        side = 2 * round(self.unit / 2) + 1
        return cv2.dilate((self.ink.maps["marker"] > 0.3).astype(np.uint8), np.ones((side, side), np.uint8)) > 0

    @cached_property
    def in_marker(self) -> NDArray[np.bool_]:
        """Within the outline of a sure marker."""
        inside = np.zeros(self.is_open.shape, np.uint8)
        points, _ = peaks(self.ink.maps["marker"], 0.35)
        sizes = np.exp(self.ink.traits_at(points)[:, channels.MARKER_SIZE])
        for (x, y), size in zip(points.astype(int).tolist(), sizes.tolist(), strict=True):
            cv2.circle(inside, (x, y), round(size / 2 + 0.5), 1, cv2.FILLED)
        return inside > 0

    @cached_property
    def cover(self) -> NDArray[np.float32]:
        """How surely a line could pass each pixel: seen, or beneath something."""
        cover = (1.6 * self.ink.near_line + np.float32(0.8) * self.on_marker).clip(0, 1)
        np.maximum(cover, WORD_COVER, out=cover, where=self.is_worded)
        cover[self.is_closed] = 0.8
        return cover


def _grid_shade(lanes: NDArray[np.uint8], tick: float) -> float | None:
    if not 4 <= (lane := int(tick)) < len(lanes) - 4:
        return None
    line = np.minimum(np.minimum(lanes[lane - 1], lanes[lane]), lanes[lane + 1])
    inked = line[line + GRID_SHADE / 2 < np.minimum(lanes[lane - 4], lanes[lane + 4])]
    return float(percentile(inked, 25)) if len(inked) > GRID_SHARE * len(line) else None


def look_at_plot(scene: Scene) -> Ink:
    area, pixels = scene.panel.box, scene.picture.pixels
    zoom = working_zoom(area, scene.text_height)
    return look_at(pixels, area.grown(MARGIN * scene.text_height), zoom, is_dark(pixels, area))


def prepare_plot(scene: Scene, ink: Ink) -> PlotInk:
    area = scene.panel.box
    unit, box = scene.text_height * ink.scale, ink.box_from_picture(area)

    def mask(boxes: list[Box], margin: float) -> NDArray[np.bool_]:
        inside = np.zeros(ink.pixels.shape[:2], bool)
        for each in boxes:
            inside[ink.box_from_picture(each).grown(margin).slices] = True
        return inside

    samples = [entry.sample for entry in scene.entries if entry.sample]
    names = [entry.text_box for entry in scene.entries]
    closed = mask([*samples, *names, *scene.insets, *(bar.box for bar in scene.colour_bars)], 2)
    worded = mask([word.box for word in scene.words], 1)
    is_open = mask([area], 0.25 * unit) & ~closed
    closed |= mask([legend.box for legend in scene.legends], 0.4 * unit)
    stations = tuple(float(ink.from_picture((tick.pixel, 0))[0]) for tick in scene.panel.across.ticks)
    levels = tuple(float(ink.from_picture((0, tick.pixel))[1]) for tick in scene.panel.up.ticks)
    return PlotInk(ink, box, unit, is_open, closed, worded, stations, levels, scene.panel.across.is_category)
