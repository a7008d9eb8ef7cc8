"""One example: some marks of a panel, and how far each one's error bar reaches."""

from dataclasses import astuple, dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from plotlift.model.geometry import Box
from plotlift.stages.series.error_bars.stations import find_stations
from plotlift.stages.series.error_bars.strips import (
    ACROSS,
    PAST,
    STANDS_OUT,
    WAYS,
    Ground,
    Holder,
    cut_strips,
    rows_needed,
)
from plotlift.stages.series.prompted.prompts import resized
from plotlift.stages.series.prompted.zoom import MARGIN, working_zoom
from training.error_bars.painting import Pen, paint, random_reaches, rule
from training.series.crops import degraded
from training.series.panels import Drawn, Floats, Panel
from training.series.samples import main_colour

MOST_SERIES, MOST_MARKS = 4, 6
AS_LINE = 0.12  # of the series with markers on a line: a reader may miss small ones
ON_STEM = 2.0, 4.0  # pixels across and along, from a mark to the start of its error bar
LONGEST = 160  # rows; longer strips cost more, and teach nothing else
MARKS_STEP, ROWS_STEP = 6, 32  # PyTorch prepares its convolutions anew for each size
MOST_PAINTED, PAINTED_REACH = 120, (4, 45)  # marks in a panel; and the pixels that their error bars usually reach
LEFT_BARE = 0.12  # of the series in a panel that is painted
RULED, MOST_RULES = 0.22, 14  # of the panels get grid lines through their marks, which look like stems
TOO_SHORT = 4  # pixels of stem within a bar, of which none need show


class Example(NamedTuple):
    strips: NDArray[np.float32]
    fellows: NDArray[np.float32]
    reaches: Floats  # by way and mark; NaN where there is no end


@dataclass(frozen=True)
class _Marks:
    """A series in working pixels, turned so that the error bars in question are upright."""

    kind: str
    points: Floats
    line: Floats | None  # from left to right
    stems: Floats
    colour: Floats
    radius: float  # within which its own ink hides an end


def draw_example(rng: Generator, panel: Panel, is_turned: bool, is_painted: bool) -> Example | None:
    ground, series = _laid_out(rng, panel, is_turned)
    if is_painted and len(ground.marks) > MOST_PAINTED:
        return None
    if rng.random() < RULED and len(ground.marks):
        rule(rng, ground.pixels, ground.box, rng.choice(ground.marks[:, 0], rng.integers(1, MOST_RULES)))
    series = _painted(rng, ground, series) if is_painted else series
    ground = replace(ground, pixels=degraded(rng, ground.pixels, panel.is_clean))
    holders, reaches, shows_some = [], [], False
    unsteady = rng.choice([0.2, 0.45, 0.9], p=[0.4, 0.45, 0.15])
    for each in (series[index] for index in rng.permutation(len(series))[:MOST_SERIES]):
        is_line = each.line is not None and (each.kind == "line" or rng.random() < AS_LINE)
        points = find_stations(ground, each.line) if is_line else each.points
        if len(points := rng.permutation(points)[: rng.integers(MOST_MARKS // 2, MOST_MARKS + 1)]):
            shaken = points + rng.normal(0, unsteady, points.shape)
            colour = np.clip(each.colour + rng.normal(0, 8, 3), 0, 255)
            holders.append(Holder(shaken, colour, "line" if is_line else each.kind))
            reach = np.maximum(WAYS[:, None] * (_ends(points, each.stems) - shaken[:, 1]), 0)
            reaches.append(_shown(ground, points, reach) if each.kind == "bars" else reach)
            shows_some |= (reach > each.radius + 1).any()
    if not holders:
        return None
    spare = -sum(len(holder.points) for holder in holders) % MARKS_STEP
    padded = np.resize(np.arange(len(holders[-1].points)), len(holders[-1].points) + spare)
    holders[-1], reaches[-1] = holders[-1].only(padded), reaches[-1][:, padded]
    # Error bars that are all hidden would teach it to invent some.
    wanted, points = np.where(shows_some, np.hstack(reaches), np.nan), np.vstack([each.points for each in holders])
    enough = np.nan_to_num(wanted).max() + rng.exponential(ROWS_STEP)
    length = min(rows_needed(ground, points), int(enough) + 4, LONGEST)
    length += -length % ROWS_STEP
    room = np.clip([points[:, 1] - ground.box.top, ground.box.bottom - points[:, 1]], 0, length - PAST)
    return Example(*cut_strips(ground, holders, length), np.minimum(wanted, room))


def _laid_out(rng: Generator, panel: Panel, is_turned: bool) -> tuple[Ground, list[_Marks]]:
    zoom = working_zoom(panel.area, panel.text_height) * rng.uniform(*((0.6, 1.1) if panel.is_clean else (0.8, 1.2)))
    rows, columns = panel.area.grown(MARGIN * panel.text_height).slices
    size = np.array(panel.pixels[rows, columns].shape[1::-1])
    width, height = np.rint(size * zoom).astype(int).tolist()
    pixels, is_mirrored = resized(panel.pixels[rows, columns], (width, height)), rng.random() < 0.3

    def placed(points: ArrayLike, order: int = 1) -> Floats:
        points = (np.reshape(points, (-1, 2)) - (columns.start, rows.start)) * (width, height) / size
        return (np.abs(points - (width, 0)) if is_mirrored else points)[:, ::order]

    marks = placed(np.vstack([each.points for each in panel.series]))
    ground = Ground(
        cv2.flip(pixels, 1) if is_mirrored else pixels.copy(), Box.around(placed(astuple(panel.area))), marks
    )
    series, order = [], -1 if is_turned else 1
    for each in panel.series:
        if each.kind in ("line", "points", "bars") and not _lies_across(each, is_turned):
            line = placed(np.vstack(each.line)) if each.line and not is_turned else None
            line = None if line is None else line[np.argsort(line[:, 0], kind="stable")]
            radius = zoom * each.style.get("size", each.style.get("width", 0)) / 2
            stems = placed(each.stems, order).reshape(-1, 4)
            series.append(
                _Marks(each.kind, placed(each.points, order), line, stems, np.array(main_colour(each)), radius)
            )
    return ground.turned() if is_turned else ground, series


def _painted(rng: Generator, ground: Ground, series: list[_Marks]) -> list[_Marks]:
    pen, usual, painted = Pen.random(rng), np.exp(rng.uniform(*np.log(PAINTED_REACH))), []
    sides = np.array([(1, 1), (1, np.nan), (np.nan, 1)])[rng.choice(3, p=[0.85, 0.1, 0.05])]
    stations = np.linspace(0, 1, rng.integers(3, 16))
    for each in series:
        points = each.points
        if each.line is not None and each.kind == "line":
            x = each.line[0, 0] + stations * np.ptp(each.line[:, 0])
            points = np.column_stack([x, np.interp(x, *each.line.T)])
        own_sides = np.array([1, rng.choice([1, np.nan])]) if each.kind == "bars" and not ground.is_turned else sides
        reaches = random_reaches(rng, len(points), usual, own_sides * (np.nan if rng.random() < LEFT_BARE else 1))
        paint(ground.pixels, pen, points, reaches, each.colour, each.radius * (each.kind == "points"))
        stems = np.vstack([np.c_[points, points[:, 0], points[:, 1] + way * reaches[i]] for i, way in enumerate(WAYS)])
        painted.append(replace(each, stems=stems[~np.isnan(stems[:, 3])]))
    return painted


def _lies_across(series: Drawn, is_turned: bool) -> bool:
    """Bars have error bars only along their length."""
    if not len(series.bars):
        return False
    return bool(np.abs(series.points - (series.bars[:, :2] + series.bars[:, 2:]) / 2).sum(0).argmin() != is_turned)


def _ends(points: Floats, stems: Floats) -> Floats:
    """By way and point."""
    ends = np.full((len(WAYS), len(points)), np.nan)
    run, rise = (stems[:, 2:] - stems[:, :2]).T
    for side, way in enumerate(WAYS):
        if len(own := stems[way * rise > np.abs(run)]):
            gaps = (np.abs(points[:, None] - own[:, :2]) / ON_STEM).max(2)
            ends[side] = np.where(gaps.min(1) < 1, own[gaps.argmin(1), 3], np.nan)
    return ends


def _shown(ground: Ground, points: Floats, reach: Floats) -> Floats:
    """Without the halves that a bar of their own colour hides: nothing tells those from a one-sided error bar."""
    x, y = points.T[..., None, None, None]
    along = (WAYS[:, None] * np.nan_to_num(reach)).T[..., None, None] * np.linspace(0.3, 0.8, 3)[:, None]
    colours = ground.at(x + ACROSS[6:-6], y + along).astype(int)
    is_plain = np.ptp(colours, axis=3).max(3).mean(2).T < STANDS_OUT
    is_inked = colours.min(4).mean((2, 3)).T < 255 / 2
    is_hidden = is_plain & is_inked
    is_short = (reach < TOO_SHORT) & (is_hidden & (reach >= TOO_SHORT)).any(1, keepdims=True)
    return np.where(is_hidden & (reach >= TOO_SHORT / 2) | is_short, np.nan, reach)
