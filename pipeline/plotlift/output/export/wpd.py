"""A figure as a project that WebPlotDigitizer opens."""

import tarfile
from bisect import bisect
from collections.abc import Container, Iterator
from dataclasses import replace
from datetime import timedelta
from io import BytesIO
from itertools import count
from typing import Any, NamedTuple

import msgspec
from PIL import Image

from plotlift.marks import kind_of
from plotlift.model.axes import Scale, Turn
from plotlift.model.geometry import Point
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.model.series import Mark, Plot, Series
from plotlift.model.status import series_reasons
from plotlift.output.canvas import to_png
from plotlift.stages.axes.skew import straightened
from plotlift.stages.load.raster import to_pixels
from plotlift.stages.load.wpd.archive import Info
from plotlift.stages.load.wpd.datasets import PanelNotes, SeriesNotes
from plotlift.stages.load.wpd.project import DATE_FORMAT, OWN_KEY, Axes, CalibrationPoint, DataPoint, Dataset, Project
from plotlift.stages.values import Row, axes_of, marks_of_rows, rows_of
from plotlift.stages.values.ruler import EPOCH, Ruler

FOLDER = "project"  # it ignores a tar whose members lie in no folder


class _Frame(NamedTuple):
    """One straight stretch of each axis: a broken axis needs several. None along the categories, or where unread."""

    across: Scale | None
    up: Scale | None


def project_archive(reading: Reading, picture: bytes) -> bytes:
    if reading.turn.projection:  # WebPlotDigitizer's axes are straight, so it gets the straightened picture
        flat = straightened(Picture(to_pixels(Image.open(BytesIO(picture)))), reading.turn)
        reading, picture = replace(reading, turn=Turn()), to_png(flat.pixels)
    members = {
        "info.json": msgspec.json.encode(Info([4, 0], "wpd.json", ["picture.png"])),
        "wpd.json": msgspec.json.encode(_project(reading)),
        "picture.png": picture,
    }
    buffer = BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(f"{FOLDER}/{name}")
            member.size = len(content)
            archive.addfile(member, BytesIO(content))
    return buffer.getvalue()


def _project(reading: Reading) -> Project:
    axes: dict[str, Axes] = {}
    datasets: dict[str, Dataset] = {}
    for number, plot in enumerate(reading.plots, 1):
        names: dict[_Frame, str] = {_Frame(None, None): ""}
        for index, series in enumerate(plot.series or [Series("points", ())], 1):
            for frame, points in _by_frame(plot, series, reading.turn).items():
                if frame not in names:
                    names[frame] = name = _unused(plot.panel.title or f"panel {number}", axes)
                    axes[name] = _axes(name, plot, frame, reading.turn)
                if points:
                    prefix = f"panel {number}: " if len(reading.plots) > 1 else ""
                    flag = " (review)" if series_reasons(reading, number, series) else ""
                    name = _unused(prefix + (series.name or f"series {index}") + flag, datasets)
                    datasets[name] = _dataset(name, names[frame], plot, series, frame, points, reading.turn)
    return Project(version=[4, 2], axes_coll=list(axes.values()), dataset_coll=list(datasets.values()))


def _unused(name: str, taken: Container[str]) -> str:
    return name if name not in taken else next(each for n in count(2) if (each := f"{name} ({n})") not in taken)


def _by_frame(plot: Plot, series: Series, turn: Turn) -> dict[_Frame, list[tuple[Mark, Row]]]:
    panel, x_axis = plot.panel, axes_of(plot, series)[0]
    scales = [None if axis is x_axis and axis.is_category else Ruler(axis).scale for axis in (panel.across, panel.up)]
    if scales.count(None) > x_axis.is_category or not kind_of(plot, series).is_cartesian:
        scales = [None, None]
    frames: dict[_Frame, list[tuple[Mark, Row]]] = {}
    for mark, row in zip(marks_of_rows(plot, series), rows_of(plot, series, turn), strict=True):
        frames.setdefault(_Frame(_stretch(scales[0], mark.x), _stretch(scales[1], mark.y)), []).append((mark, row))
    return frames or {_Frame(_stretch(scales[0], panel.box.left), _stretch(scales[1], panel.box.bottom)): []}


def _stretch(scale: Scale | None, pixel: float) -> Scale | None:
    if scale is None:
        return None
    end = bisect(scale.pixels, pixel, 1, len(scale.pixels) - 1) + 1
    return replace(scale, pixels=scale.pixels[end - 2 : end], values=scale.values[end - 2 : end])


def _axes(name: str, plot: Plot, frame: _Frame, turn: Turn) -> Axes:
    box = plot.panel.box
    places = [(pixel, box.bottom) for pixel in frame.across.pixels] if frame.across else []
    places += [(box.left, pixel) for pixel in frame.up.pixels[::-1]] if frame.up else []
    xs, ys = _texts(frame.across), _texts(frame.up)[::-1]
    values = list(zip(xs * 2, ys * 2, strict=True)) if xs and ys else [("0", text) for text in xs or ys]
    points = [
        CalibrationPoint(px=px, py=py, dx=dx, dy=dy)
        for (px, py), (dx, dy) in zip(turn.to_picture(places).tolist(), values, strict=True)
    ]
    log_x, log_y = (scale is not None and scale.kind == "log" for scale in frame)
    notes = {OWN_KEY: PanelNotes(plot.panel.title, plot.panel.across.label, plot.panel.up.label)}
    if xs and ys:
        return Axes(name=name, type="XYAxes", is_log_x=log_x, is_log_y=log_y, calibration_points=points, metadata=notes)
    return Axes(
        name=name, type="BarAxes", is_log=log_x or log_y, is_rotated=True, calibration_points=points, metadata=notes
    )


def _texts(scale: Scale | None) -> list[str]:
    """Its calibration values must be text."""
    if scale is None:
        return []
    if scale.kind == "date":
        return [(EPOCH + timedelta(seconds=round(days * 86400))).strftime(DATE_FORMAT) for days in scale.values]
    return [f"{value:.12g}" for value in scale.values]


def _dataset(
    name: str, axes_name: str, plot: Plot, series: Series, frame: _Frame, points: list[tuple[Mark, Row]], turn: Turn
) -> Dataset:
    sideways = kind_of(plot, series).sideways
    on_bar_axes = frame.count(None) == 1
    places = [{"y": (mark.x, mark.y), **dict(_ends(mark, frame, sideways))} for mark, _ in points]
    groups = list(dict.fromkeys(group for own in places for group in own))
    notes: dict[str, list[Any]] = {
        "label": [row.x_text if on_bar_axes else row.point_label for _, row in points],
        "segment": [row.segment for _, row in points],
    }
    keys = ["label"] * (on_bar_axes or any(notes["label"])) + ["segment"] * (max(notes["segment"]) > 1)
    data = []
    for index, own in enumerate(places):
        for group, (x, y) in zip(own, turn.to_picture(list(own.values())).tolist(), strict=True):
            point = DataPoint(x=x, y=y, metadata={key: notes[key][index] for key in keys} or None)
            if len(groups) > 1:
                point.tuple, point.group = index, groups.index(group)
            data.append(point)
    style = series.style
    own_notes = SeriesNotes(series.name, name, series.kind, style.marker, style.dash, style.size, series.spread)
    return Dataset(
        name=name,
        axes_name=axes_name,
        colour=[*style.colour, 255],
        metadata_keys=keys,
        group_names=groups if len(groups) > 1 else msgspec.UNSET,
        data=data,
        metadata={OWN_KEY: own_notes},
    )


def _ends(mark: Mark, frame: _Frame, sideways: bool) -> Iterator[tuple[str, Point]]:
    """The ends of a mark's error bars, a stacked bar's start and a box's ends, each named as its point group."""
    level, upright = ("y", "x") if sideways else ("x", "y")
    for letter, scale, ends in (
        (upright, frame.up, (mark.top, mark.bottom)),
        (level, frame.across, (mark.left, mark.right)),
    ):
        falls = scale is not None and scale.values[-1] < scale.values[0]
        for side, end in zip(("low", "high"), ends[::-1] if falls else ends, strict=True):
            if end is not None:
                yield f"{letter}_{side}", (mark.x, end) if letter == upright else (end, mark.y)
    scale = frame.across if sideways else frame.up
    quartiles = [] if mark.q1 is None or mark.q3 is None else [mark.q1, mark.q3]
    quartiles.sort(reverse=scale is not None and scale.values[-1] < scale.values[0])
    for group, level_at in (("base", mark.base), *zip(("y_q1", "y_q3"), quartiles, strict=False)):
        if level_at is not None:
            yield group, (level_at, mark.y) if sideways else (mark.x, level_at)
