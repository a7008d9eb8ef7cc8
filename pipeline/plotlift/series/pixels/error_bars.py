"""The ends of the error bars on a series' points."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, widened
from plotlift.series.pixels.links import columns_of
from plotlift.series.pixels.paths import Trail
from plotlift.series.pixels.spots import find_peaks
from plotlift.series.pixels.stems import LEAST_BARE, follow_stem

END_FLOOR = 0.12  # probability from which a peak may be a bar's end
FIRM_END = 0.3
IN_LINE = 1.8  # pixels by which an end may lie beside its point
STEM_ODDS = 0.3  # mean probability of a stem on the way to an end
TIP_STRENGTH = 0.33  # of an end that only the ink shows
USUAL_SHARE = 0.4  # of a series' points must have bars, or some both halves; else those found are someone else's
CAP_PROBES = np.array([-2.5, 2.5])  # pixels beside the stem
CAP_DEPTH = 60  # levels of ink, over the three channels
SAMPLE = 40  # points that tell whether a series has bars
LONGEST_LEVEL = 5  # text heights within which an end suggests a bar in x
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
        sample = points[:: len(points) // SAMPLE + 1]
        for axis, columns in ((1, slice(0, 2)), (0, slice(2, 4))):
            # Level ink beside a point is nearly always its line, so only the network may suggest bars in x.
            if not len(points) or (axis == 0 and not self._suggests_level_bars(sample, radius)):
                continue
            found = np.array([self._pair(point, axis, colour, radius) for point in sample])
            shown = ~np.isnan(found)
            if shown.any(axis=1).mean() >= USUAL_SHARE or shown.all(axis=1).sum() >= max(2, 0.1 * len(sample)):
                is_all = len(sample) == len(points)
                spread[:, columns] = found if is_all else [self._pair(point, axis, colour, radius) for point in points]
        return spread

    def _suggests_level_bars(self, points: Floats, radius: float) -> bool:
        across, down = np.abs(self.ends[self.strength > FIRM_END] - points[:, None]).transpose(2, 0, 1)
        return bool(
            ((down < IN_LINE) & (across > radius) & (across < LONGEST_LEVEL * self.ground.unit)).any(axis=1).mean()
            > 0.3
        )

    def stations(self, trail: Trail, width: float) -> Floats | None:
        """Where error bars cross a line without markers."""
        left, right = trail.span
        x = self.ends[(self.strength > FIRM_END) & (self.ends[:, 0] > left - 3) & (self.ends[:, 0] < right + 3), 0]
        columns = columns_of(x)
        x = np.bincount(columns, x) / np.bincount(columns)
        # The stem may have been traced as a spike, so the height comes from the line on either side of it.
        aside = np.array([-1, 1]) * (width + 4)
        heights = 2 * trail.y_at(x[:, None] + aside) - trail.y_at(x[:, None] + 2 * aside)
        on_line = 1e-6 + ((x[:, None] + 2 * aside > left) & (x[:, None] + 2 * aside < right))
        points = np.column_stack([x, (heights * on_line).sum(axis=1) / on_line.sum(axis=1)])
        points = points[~np.isnan(self.around(points, np.zeros(3), width + 1)[:, :2]).all(axis=1)]
        return points if len(points) >= 3 else None

    def _pair(self, point: Floats, axis: int, colour: Floats, radius: float) -> tuple[float, float]:
        """Both ends are chosen together: most bars are symmetric."""
        sides = [self._ends(point, way * np.eye(2)[axis], colour, radius) for way in (-1, 1)]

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

    def _ends(self, point: Floats, direction: Floats, colour: Floats, radius: float) -> list[tuple[float, float]]:
        """How far the bar may reach on one side, each with a score: where the network sees an end, or the ink stops."""
        offsets = self.ends - point
        reaches = offsets @ direction
        in_line = (np.abs(offsets @ direction[::-1]) < IN_LINE) & (reaches > 0.8 * radius)
        ground, ends = self.ground, [(np.nan, NO_END)]
        stem = follow_stem(ground, point, direction, colour, radius)
        peaks = list(zip(reaches[in_line], self.strength[in_line], strict=True))
        tips = [(tip, TIP_STRENGTH) for tip in stem.tips() if all(abs(tip - reach) > 3 for reach, _ in peaks)]
        for reach, strength in peaks + tips:
            end = point + reach * direction
            seen = self.stems[ground.ink.cells(np.linspace(point, end, 12)[4:])].mean()
            is_inked = reach < len(stem.bare) + 2
            is_stem = stem.bare[: int(reach) + 1].sum() >= LEAST_BARE and is_inked
            is_bar = is_stem or (
                strength > FIRM_END and (is_inked or seen > STEM_ODDS) and not ground.in_marker[ground.ink.cells(end)]
            )
            if is_bar and ground.depth_inside(end) > 1.5:
                last = min(int(reach), len(stem.bare))
                own_colour = stem.own_colour[max(last - 3, 0) : last].max(initial=0)
                ends.append((float(reach), float(strength + 0.5 * own_colour - 0.02 * min(reach / ground.unit, 4))))
        return ends


def find_whiskers(ground: Ground) -> Whiskers:
    ends, strength = find_peaks(ground.ink.maps["end"], END_FLOOR)
    return Whiskers(ground, ends, strength, widened(ground.ink.maps["stem"]))
