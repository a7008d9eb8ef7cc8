"""Plot areas with the place of every mark: from the generator's truth, or from our reading of a vector file."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.model.reading import Reading
from plotlift.model.series import Plot, Series
from plotlift.output.record import RECORD_FILE, load_record
from plotlift.stages.series.prompted import channels
from plotlift.stages.series.prompted.zoom import is_dark

Floats = NDArray[np.float64]

SAME_COLOUR = 10  # levels in any channel, within which two series cannot be told apart
SURE = 0.75  # confidence of each series of a panel that teaches
INKED = {"solid": 0.97, "": 0.0}  # the share of a line that shows ink, if it runs straight between its markers
BROKEN_INKED = 0.6
MARKERS = dict(zip("osDd^v<>+PxX*⊞⊠⊕⊗⊙✳", [0, 1, 2, 2, 3, 4, 5, 6, 7, 7, 8, 8, 9, 1, 1, 0, 0, 0, 9], strict=True))


@dataclass(eq=False)
class Drawn:
    """One series, in pixels of its picture."""

    kind: str
    colour: tuple[int, ...]
    form: tuple[object, ...]  # all else that tells it from another series
    line: list[Floats] | None  # None where its course is not known
    points: Floats
    stems: Floats  # rows of x, y at the point and x, y at the end
    band: list[Floats]
    bars: Floats
    sample: Box | None
    style: dict[str, float] = field(default_factory=dict)  # what is known of shape, dash, hollow, width and size

    @property
    def markers(self) -> Floats:
        return self.points[:0] if len(self.bars) else self.points

    @property
    def levels(self) -> list[Floats]:
        """The middle part of each bar's far end, or of each box's median."""
        if not len(self.bars):
            return []
        off_middle = np.abs(self.points - (self.bars[:, :2] + self.bars[:, 2:]) / 2).sum(0)
        halves = channels.LEVEL_SHARE / 2 * (self.bars[:, 2:] - self.bars[:, :2]) * np.eye(2)[off_middle.argmin()]
        return list(np.hstack([self.points - halves, self.points + halves]))

    def looks_like(self, other: "Drawn") -> bool:
        return self.form == other.form and np.abs(np.subtract(self.colour, other.colour)).max() <= SAME_COLOUR


@dataclass(eq=False)
class Panel:
    pixels: Pixels  # the whole picture, dark on light
    area: Box
    text_height: float
    series: list[Drawn]
    rules: list[Floats]
    is_clean: bool  # rendered from a vector file, with no wear


def transposed(panel: Panel) -> Panel:
    """With x and y swapped, and so with no legend."""

    def swapped(places: Floats) -> Floats:
        return places.reshape(-1, 2)[:, ::-1].reshape(places.shape)

    series = [
        replace(
            each,
            **{part: swapped(getattr(each, part)) for part in ("points", "stems", "bars")},
            line=each.line and list(map(swapped, each.line)),
            band=list(map(swapped, each.band)),
            sample=None,
            style={part: value for part, value in each.style.items() if part != "shape"},
        )
        for each in panel.series
    ]
    box, rules = panel.area, list(map(swapped, panel.rules))
    area = Box(box.top, box.left, box.bottom, box.right)
    return replace(panel, pixels=panel.pixels.transpose(1, 0, 2), area=area, series=series, rules=rules)


def load_panels(figure: Path) -> list[Panel]:
    panels = _taught(figure.parent) if figure.name == RECORD_FILE else _generated(figure)
    for panel in panels:
        if is_dark(panel.pixels, panel.area):
            panel.pixels = 255 - panel.pixels
            panel.series = [replace(each, colour=tuple(255 - level for level in each.colour)) for each in panel.series]
    return [panel for panel in panels if panel.series and min(panel.area.width, panel.area.height) > 40]


def _picture(path: Path) -> Pixels:
    return cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)


def _generated(path: Path) -> list[Panel]:
    truth = json.loads(path.read_text("utf-8"))
    pixels = _picture(next(each for each in map(path.with_suffix, (".png", ".jpg")) if each.exists()))
    panels: dict[Box, Panel] = {}
    for stated in truth["panels"]:
        if any(series["kind"] not in channels.KINDS for series in stated["series"]):
            continue
        area = Box(*stated["area"])
        panel = panels.setdefault(area, Panel(pixels, area, truth["text_height"], [], [], is_clean=False))
        for series in stated["series"]:
            panel.series += _by_fill(_stated(series, stated, "horizontal" in truth["tags"]), series["drawn"]["style"])
        panel.rules += [np.array(line) for note in stated["annotations"] for line in note.get("line", [])]
    return list(panels.values())


def _stated(series: dict, panel: dict, some_sideways: bool) -> Drawn:
    drawn, look = series["drawn"], series["drawn"]["style"]
    points = np.reshape(drawn.get("markers", []), (-1, 2))
    bars = np.reshape(drawn.get("bars", []) + drawn.get("boxes", []), (-1, 4))
    if levels := drawn.get("medians") or drawn.get("means"):
        points = np.reshape(levels, (-1, 2, 2)).mean(1)
    elif len(bars):
        widths, heights = (bars[:, 2:] - bars[:, :2]).T
        points = _far_ends(bars, panel, some_sideways and np.ptp(heights) <= np.ptp(widths))
    stems = np.reshape(drawn.get("error_bars", []), (-1, 4))
    if series["kind"] == "points" and not len(points):
        points = np.unique(stems[:, :2], axis=0)
    dash, style = tuple(look.get("dash") or ()), {}
    if series["kind"] in ("line", "points"):
        name = "solid" if not dash else "dash-dot" if len(dash) > 2 else "dotted" if dash[0] < 2 else "dashed"
        style["dash"] = channels.DASHES.index(name if "line" in drawn else "")
    if "line" in drawn:
        style["width"] = drawn["width"]
    if "markers" in drawn:
        shape = MARKERS.get(look["marker"], len(channels.SHAPES) - 1)
        is_hollow = look.get("fill") in (None, "#ffffff") and look["marker"] not in "+x✳"
        style |= {"shape": shape, "hollow": is_hollow, "size": drawn["marker_size"]}
    colours = [look.get(part) or "#ffffff" for part in ("colour", "edge", "fill")]
    return Drawn(
        series["kind"],
        tuple(level for colour in colours for level in bytes.fromhex(colour[1:7])),
        (series["kind"], dash, look.get("marker"), look.get("hatch"), round(np.log(drawn.get("width", 1)) / 0.5)),
        [np.array(line) for line in drawn.get("line") or [area[len(area) // 2 :] for area in drawn.get("area", [])]],
        points,
        stems,
        [np.array(outline) for outline in drawn.get("band", []) + drawn.get("area", [])],
        bars,
        drawn.get("sample") and Box(*drawn["sample"]),
        style,
    )


def _by_fill(series: Drawn, look: dict) -> list[Drawn]:
    """Marks coloured by their category are one series in a table, but a prompt stands for one colour."""
    fills = np.array(look.get("fills", []))
    if not 0 < len(fills) == len(series.points):
        return [series]
    owners = fills[KDTree(series.points).query(series.stems[:, :2])[1]]
    return [
        replace(
            series,
            form=(*series.form, fill),
            points=series.points[fills == fill],
            bars=series.bars[fills == fill] if len(series.bars) else series.bars,
            stems=series.stems[owners == fill],
            sample=None,
            style={part: value for part, value in series.style.items() if part != "shape"},
        )
        for fill in np.unique(fills)
    ]


def _far_ends(bars: Floats, panel: dict, sideways: bool) -> Floats:
    (low, high), (left, top, right, bottom) = panel["y"]["range"], panel["area"]
    share = 0 if panel["y"]["scale"] == "log" else np.clip(low / (low - high), 0, 1)
    along, zero = (0, left + share * (right - left)) if sideways else (1, bottom + share * (top - bottom))
    ends, points = bars[:, along::2], (bars[:, :2] + bars[:, 2:]) / 2
    points[:, along] = np.take_along_axis(ends, np.abs(ends - zero).argmax(1)[:, None], 1)[:, 0]
    return points


def _taught(folder: Path) -> list[Panel]:
    """Only plot areas that are likely to be right: the vector reader is the teacher, and it errs."""
    reading, pixels = load_record(folder).reading, None
    by_area: dict[Box, list[Plot]] = {}
    for plot in reading.plots:
        by_area.setdefault(plot.panel.box, []).append(plot)
    panels = []
    for area, plots in by_area.items():
        if any(other != area and other.shared_area(area) > other.area / 2 for other in by_area):
            continue
        if all(map(is_sure, plots)):
            pixels = _picture(folder / "picture.png") if pixels is None else pixels
            series = [_read(each, plot, reading, pixels) for plot in plots for each in plot.series if each.marks]
            series = [each for each in series if not _outlines_band(each, series)]
            notes = [note for plot in plots for note in plot.annotations if note.kind in ("line", "arrow")]
            rules = [np.array([note.start, note.end]) for note in notes if note.end]
            panels.append(Panel(pixels, area, reading.text_height, series, rules, is_clean=True))
    return panels


def _outlines_band(series: Drawn, others: list[Drawn]) -> bool:
    """The teacher takes some of these for series."""
    edges = [outline for other in others if other is not series for outline in other.band]
    if series.sample or not (series.line and edges) or len(series.points):
        return False
    return bool((KDTree(np.vstack(edges)).query(np.vstack(series.line))[0] < 1).mean() > 0.7)


def is_sure(plot: Plot) -> bool:
    is_exact = all(mark.sigma < 0.2 for series in plot.series for mark in series.marks[:1])
    return is_exact and min((series.confidence or 0 for series in plot.series), default=0) > SURE


def _read(series: Series, plot: Plot, reading: Reading, pixels: Pixels) -> Drawn:
    table = np.array([(m.x, m.y, m.segment, m.top, m.bottom, m.left, m.right, m.base) for m in series.marks], float)
    places, look = table[:, :2], series.style
    breaks = np.flatnonzero(np.diff(table[:, 2])) + 1
    line = np.split(places, breaks) if look.dash or series.kind == "line" else []
    if series.kind == "points" and line and _inked(pixels, places) < INKED.get(look.dash, BROKEN_INKED):
        line = None
    stems, band = np.empty((0, 4)), []
    if series.spread == "band":
        for x, _, _, top, bottom, *_ in (part.T for part in np.split(table, breaks)):
            known = ~(np.isnan(top) & np.isnan(bottom))
            top, bottom = np.nan_to_num(top, nan=plot.panel.box.top), np.nan_to_num(bottom, nan=plot.panel.box.bottom)
            band += [np.vstack([np.c_[x, top][known], np.c_[x, bottom][known][::-1]])] * bool(known.sum() > 1)
    else:
        x, y, _, top, bottom, left, right, _ = table.T
        stems = np.vstack([np.c_[x, y, *end] for end in ((x, top), (x, bottom), (left, y), (right, y))])
        stems = stems[~np.isnan(stems).any(1)]
    style: dict[str, float] = {}
    if series.kind != "bars":
        style = {"dash": channels.DASHES.index(look.dash)} | ({"width": look.width} if look.width > 0 else {})
    if (shape := look.marker.removeprefix("hollow ")) and shape in channels.SHAPES and look.size > 0:
        style |= {"shape": channels.SHAPES.index(shape), "hollow": shape != look.marker, "size": look.size}
    entries = [e for legend in reading.keys.legends if plot.panel.box in legend.plot_areas for e in legend.entries]
    samples = [entry.sample for entry in entries if entry.name == series.name]
    # Hatching is not in a series' style, so named bars are taken to differ.
    form = series.kind, look.marker, look.dash, series.name if series.kind == "bars" else ""
    return Drawn(
        series.kind,
        look.colour,
        form,
        line,
        places[:0] if series.kind == "line" else places,
        stems,
        band,
        _bars(series, plot, table) if series.kind == "bars" else np.empty((0, 4)),
        samples[0] if len(samples) == 1 else None,
        style,
    )


def _bars(series: Series, plot: Plot, table: Floats) -> Floats:
    box, scale = plot.panel.box, (plot.panel.across if series.sideways else plot.panel.up).scale
    foot, ends = (box.left, (box.left, box.right)) if series.sideways else (box.bottom, (box.top, box.bottom))
    zero = np.clip(scale.to_pixel(0.0), *ends) if scale and scale.kind == "linear" else foot
    (x, y), base, half = table[:, :2].T, np.nan_to_num(table[:, 7], nan=zero), series.style.size / 2
    if series.sideways:
        return np.c_[np.minimum(x, base), y - half, np.maximum(x, base), y + half]
    return np.c_[x - half, np.minimum(y, base), x + half, np.maximum(y, base)]


def _inked(pixels: Pixels, places: Floats) -> float:
    if len(places) < 2:
        return 1.0
    shares = np.linspace(0.2, 0.8, 13)[:, None, None]
    x, y = (places[:-1] * shares + places[1:] * (1 - shares)).reshape(-1, 2).astype(int).T
    shades = pixels[y.clip(0, len(pixels) - 1), x.clip(0, pixels.shape[1] - 1)].min(1)
    return float((np.abs(shades - np.median(pixels[::8, ::8].min(2))) > 30).mean())
