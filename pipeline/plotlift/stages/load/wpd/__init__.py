"""A WebPlotDigitizer project as pictures that bring their reading with them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import ceil

import numpy as np

from plotlift.errors import InputError
from plotlift.model.axes import Axis, Turn
from plotlift.model.doubt import Doubt
from plotlift.model.picture import Picture, Pixels
from plotlift.model.reading import Reading
from plotlift.model.series import Plot
from plotlift.stages.load.wpd.archive import Archive, is_tar, open_archive
from plotlift.stages.load.wpd.calibration import Calibration, calibrate
from plotlift.stages.load.wpd.datasets import plot_of
from plotlift.stages.load.wpd.project import Axes, Dataset, decode_project

JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*("version"\s*:\s*\[[\d\s,]*\]\s*,\s*)?"(wpd|axesColl)"')
TEXT_HEIGHT = 0.02  # of the picture's mean side; nothing is read that could measure it
BLANK_MARGIN, MAX_BLANK_SIDE = 40, 4000  # pixels of the empty sheet behind a project that has no picture
NO_AXES = Axes(type="")
UNCALIBRATED = Doubt("the project gives these datasets no axes")

Sheet = tuple[int, int]  # which file of the project, and which page of it


def is_project(head: bytes) -> bool:
    """By a file's first few thousand bytes, which in a project's archive name one of its two JSON files."""
    return bool(re.search(rb"/(info|wpd)\.json\0", head) if is_tar(head) else JSON_START.match(head))


def load_project(data: bytes) -> Iterator[Picture]:
    """A picture for each set of panels that lie alike on one sheet, and a failed one for axes that are not read."""
    archive = open_archive(data) if is_tar(data) else Archive(data)
    project = decode_project(archive.project)
    known = {axes.name: axes for axes in project.axes_coll}
    groups: dict[tuple[str | None, Sheet], list[Dataset]] = {}
    for dataset in project.dataset_coll:
        name = dataset.axes_name if dataset.axes_name in known else None
        if dataset.data:
            groups.setdefault((name, (dataset.file or 0, dataset.page or 1)), []).append(dataset)
    if not groups:
        raise InputError("the WebPlotDigitizer project holds no points")
    figures: dict[tuple[Sheet, Turn], tuple[str, list[Plot]]] = {}
    refused = []
    for (name, sheet), datasets in groups.items():
        try:
            turn, plot = _plot(NO_AXES if name is None else known[name], datasets)
            figures.setdefault((sheet, turn), (name or "no-axes", []))[1].append(plot)
        except InputError as error:
            refused.append(_refusal(name or "", str(error)))
    pictures = (_picture(archive, sheet, turn, name, plots) for (sheet, turn), (name, plots) in figures.items())
    for source in (pictures, refused):
        for picture in source:
            yield picture if len(figures) + len(refused) > 1 else replace(picture, label="")


def _plot(axes: Axes, datasets: list[Dataset]) -> tuple[Turn, Plot]:
    if axes is NO_AXES:
        return Turn(), replace(plot_of(axes, Calibration(Turn(), Axis(), Axis()), datasets), doubts=(UNCALIBRATED,))
    calibration = calibrate(axes)
    return calibration.turn, plot_of(axes, calibration, datasets)


def _picture(archive: Archive, sheet: Sheet, turn: Turn, name: str, plots: list[Plot]) -> Picture:
    pixels = archive.pixels(*sheet)
    if pixels is None:
        pixels = _blank(plots, turn)
    height, width = pixels.shape[:2]
    reading = Reading((width, height), TEXT_HEIGHT * (width + height) / 2, tuple(plots), turn=turn, status="ok")
    if any(plot.doubts for plot in plots):
        reading = replace(reading, status="review")
    return Picture(pixels, label=name, reading=reading)


def _blank(plots: list[Plot], turn: Turn) -> Pixels:
    farthest = turn.to_picture([(plot.panel.box.right, plot.panel.box.bottom) for plot in plots]).max(axis=0)
    width, height = (min(ceil(max(side, 0)) + BLANK_MARGIN, MAX_BLANK_SIDE) for side in farthest)
    return np.full((height, width, 3), 255, np.uint8)


def _refusal(name: str, reason: str) -> Picture:
    reading = Reading((1, 1), 1.0, status="failed", doubts=(Doubt(reason),))
    return Picture(np.full((1, 1, 3), 255, np.uint8), label=name, reading=reading)
