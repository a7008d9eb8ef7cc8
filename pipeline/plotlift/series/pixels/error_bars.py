"""The ends of the error bars on a series' points."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats
from plotlift.series.pixels.links import columns_of
from plotlift.series.pixels.paths import Trail
from plotlift.series.pixels.spots import find_peaks

END_FLOOR = 0.12  # probability from which a peak may be a bar's end
FIRM_END = 0.25
IN_LINE = 1.8  # pixels by which an end may lie beside its point
STEM_SHARE = 0.55  # of the way to an end that must show a stem
USUAL_SHARE = 0.3  # of a series' points must have bars, or those found are someone else's
CAP_PROBES = np.array([-2.5, 2.5])  # pixels beside the stem
CAP_DEPTH = 60  # levels of ink, over the three channels
NO_END = 0.22  # the score of leaving an end out


@dataclass(frozen=True, eq=False)
class Whiskers:
    """Every end and stem in a plot area."""

    ground: Ground
    ends: Floats
    strength: Floats
    stems: Floats

    def around(self, points: Floats, colour: Floats, radius: float) -> Floats:
        """Top, bottom, left and right for each point; NaN where there is none."""
        spread = np.full((len(points), 4), np.nan)
        if not len(points):
            return spread
        for axis, columns in ((1, slice(0, 2)), (0, slice(2, 4))):
            found = np.array([self._pair(point, axis, colour, radius) for point in points]).reshape(-1, 2)
            if (~np.isnan(found)).any(axis=1).mean() >= USUAL_SHARE:
                spread[:, columns] = found
        return spread

    def stations(self, trail: Trail, width: float) -> Floats | None:
        """Where error bars cross a line without markers, if the line runs straight from one to the next."""
        left, right = trail.span
        x = self.ends[(self.strength > FIRM_END) & (self.ends[:, 0] > left - 3) & (self.ends[:, 0] < right + 3), 0]
        columns = columns_of(x)
        x = np.bincount(columns, x) / np.bincount(columns)
        points = np.column_stack([x, trail.y_at(x)])
        points = points[~np.isnan(self.around(points, np.zeros(3), width + 1)[:, :2]).all(axis=1)]
        if len(points) < 3 or np.ptp(points[:, 0]) < 0.9 * (right - left):
            return None
        off = np.abs(trail.points[:, 1] - np.interp(trail.points[:, 0], *points.T))
        return points if np.percentile(off, 85) < 1.5 + width / 2 else None

    def _pair(self, point: Floats, axis: int, colour: Floats, radius: float) -> tuple[float, float]:
        """Both ends are chosen together: most bars are symmetric."""
        in_line = np.flatnonzero(np.abs(self.ends[:, 1 - axis] - point[1 - axis]) < IN_LINE)
        sides: list[list[tuple[float, float]]] = [[(np.nan, NO_END)], [(np.nan, NO_END)]]
        for index in in_line:
            reach = self.ends[index, axis] - point[axis]
            if abs(reach) > 0.8 * radius and (score := self._score(point, index, colour, radius)) is not None:
                sides[int(reach > 0)].append((abs(reach), score))

        def merit(pair: tuple[tuple[float, float], tuple[float, float]]) -> float:
            (first, first_score), (second, second_score) = pair
            even = np.exp(-abs(first - second) / (1.5 + 0.05 * first))
            return first_score + second_score + (0 if np.isnan(even) else 0.7 * even)

        (before, _), (after, _) = max(product(sides[0], sides[1]), key=merit)
        return self._on_cap(point, axis, -before), self._on_cap(point, axis, after)

    def _on_cap(self, point: Floats, axis: int, reach: float) -> float:
        """The middle of the cap's ink, where there is a clean cap on both sides of the stem."""
        end = point[axis] + reach
        if np.isnan(end):
            return np.nan
        along = np.floor(end) + 0.5 + np.arange(-3, 4)
        probes = np.stack(np.broadcast_arrays(along, point[1 - axis] + CAP_PROBES[:, None]), axis=-1)
        ink = self.ground.ink
        depth = (255.0 - ink.pixels[ink.cells(np.roll(probes, axis, axis=-1))]).sum(axis=-1).min(axis=0)
        depth = np.maximum(depth - max(depth[0], depth[-1]), 0)
        return float(depth @ along / depth.sum()) if depth.max() > CAP_DEPTH else float(end)

    def _score(self, point: Floats, index: int, colour: Floats, radius: float) -> float | None:
        end, ink = self.ends[index], self.ground.ink
        length = float(np.hypot(*(end - point)))
        way = np.linspace(point + (end - point) * min(radius / length, 0.9), end, max(int(length - radius), 2))
        stem = self.stems[ink.cells(way)]
        if (stem > 0.2).mean() < STEM_SHARE or not self.ground.box.grown(-1).contains(tuple(end)):
            return None
        tip = 1 - ink.pixels[ink.cells(way[-3:])].mean(axis=0) / 255
        hue = float(tip @ (1.01 - colour) / (np.linalg.norm(tip) * np.linalg.norm(1.01 - colour) + 1e-6))
        own_colour = np.exp(-(1 - hue) / 0.04)
        return float(self.strength[index] + 0.5 * own_colour - 0.02 * length / self.ground.unit)


def find_whiskers(ground: Ground) -> Whiskers:
    ends, strength = find_peaks(ground.ink.maps["end"], END_FLOOR)
    stems = np.asarray(cv2.dilate(ground.ink.maps["stem"], np.ones((3, 3), np.uint8)), np.float32)
    return Whiskers(ground, ends, strength, stems)
