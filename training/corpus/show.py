"""What a labeller sees: the truth's values drawn back over the page, and listings of truth and shapes."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from training.corpus.axes import Axis, labels_beside, number_of
from training.corpus.figure import Figure, Table
from training.corpus.page import Page, Rect, Shape, inside
from training.corpus.truth import problem_of

BORDER = 30  # pixels to the right and below, for coordinates
FADE = 0.5
LISTED = 40  # series of a panel; more would crowd out the next figures' listings
FRAME, TICKS, SPREAD, BAR = "#00a000", "#d000d0", "#0050ff", "#ff0000"


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(find_spec("matplotlib").origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size)


class Canvas:
    def __init__(self, page: Page, region: Rect | None, fade: float) -> None:
        view, self.zoom = page.view(region)
        self.region = region or (0, 0, *page.size)
        self.image = Image.new("RGB", (view.width + BORDER, view.height + BORDER // 2), "white")
        self.image.paste(view.point(lambda level: round(255 - (255 - level) * (1 - fade))))
        self.pen, self.texts = ImageDraw.Draw(self.image), []
        step = next(s for s in (5, 10, 20, 50, 100) if s * self.zoom >= 45)
        for k, (low, high) in enumerate((self.region[::2], self.region[1::2])):
            for at in range(int(-(-low // step) * step), int(high), step):
                along = (at - low) * self.zoom
                x, y = (view.width, along) if k else (along, view.height)
                self.pen.line([(x - 6 * k, y - 6 * (1 - k)), (x + 2 * k, y + 2 * (1 - k))], "#008080")
                self.pen.text((x + 3 * k, y + 2 * (1 - k)), str(at), "#008080", _font(10), "lm" if k else "mt")

    def at(self, points: np.ndarray) -> np.ndarray:
        return np.clip((np.array(points, float) - self.region[:2]) * self.zoom - 0.5, -9999, 9999)

    def line(self, points: np.ndarray, colour: str, width: int = 1) -> None:
        points = self.at(points)
        for run in np.split(points, np.flatnonzero(np.isnan(points).any(axis=1))):
            self.pen.line(run[~np.isnan(run).any(axis=1)].round().ravel().tolist(), colour, width)

    def dots(self, points: np.ndarray, colour: str, radius: int = 3) -> None:
        for x, y in self.at(points[~np.isnan(points).any(axis=1)]).round().tolist():
            self.pen.ellipse((x - radius, y - radius, x + radius, y + radius), colour, "black")

    def frame(self, box: Rect, colour: str) -> None:
        self.line(np.array(box)[[[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]]], colour)

    def text(self, point: tuple, text: str, colour: str, anchor: str = "lb", size: int = 12) -> None:
        if inside(point, self.region):
            self.texts.append((tuple(self.at(point)), text.replace("\n", " "), colour, _font(size), anchor))

    def save(self, path: Path) -> Path:
        for text in self.texts:
            self.pen.text(*text, stroke_width=2, stroke_fill="white")
        self.image.save(path, compress_level=1)
        return path


def _ink(colour: str) -> str:
    """A series' colour, dark enough to show on the faded page."""
    rgb = np.array(ImageColor.getrgb(colour or "#000000"))
    return "#" + bytes((rgb * min(0.85, 120 / max(rgb.mean(), 1))).astype(np.uint8)).hex()


def axis_of(panel: dict, key: str, size: list[int]) -> Axis:
    """The map between a truth's values and the pixels of a picture of the whole page, of this size."""
    told, way = panel[key], (key == "y") != panel.get("horizontal", False)
    if panel["box"] and told["range"]:  # as the referee does
        ends = np.array(panel["box"])[[3, 1] if way else [0, 2]] * size[way]
        days = [np.datetime64(v).astype(float) / 86400 if isinstance(v, str) else v for v in told["range"]]
        return Axis(told["scale"], days, ends.tolist())
    return Axis(told["scale"], [v for v, _ in told["places"]], [at * size[way] for _, at in told["places"]])


def _round_values(axis: Axis, ends: np.ndarray) -> list[float]:
    low, high = sorted(axis.value(ends))
    if axis.scale == "log" and high > 20 * low:
        powers = np.arange(np.ceil(np.log10(low) - 0.01), np.log10(high) + 0.01)
        return (10 ** powers[:: 1 + len(powers) // 8]).tolist()
    unit = 10 ** np.floor(np.log10((high - low) / 8))
    step = next(m * unit for m in (1, 2, 5, 10) if m * unit >= (high - low) / 8)
    return (np.arange(np.ceil(low / step - 0.02), high / step + 0.02) * step + 0.0).tolist()


def _draw_axes(canvas: Canvas, panel: dict, axes: list[Axis], box: np.ndarray, second: bool) -> None:
    for k, axis in enumerate(axes):
        way = k != panel.get("horizontal", False)
        named = axis.scale == "category"
        values = axis.values if named or not panel["box"] else _round_values(axis, box[[way + 0, way + 2]])
        for value, at in zip(values, axis.pixels if named else axis.pixel(values), strict=True):
            text = (
                value[:12] if named else str(np.datetime64(int(value), "D")) if axis.scale == "date" else f"{value:g}"
            )
            side, inward = (box[2], -7) if way and second else (box[0], 7) if way else (box[3], -7)
            ends = [(side, at), (side + inward, at)] if way else [(at, side), (at, side + inward)]
            canvas.line(ends, TICKS, 2)
            canvas.text(ends[1], text, TICKS, "rm" if way and second else "lm" if way else "mb", 10)


def _draw_series(canvas: Canvas, panel: dict, series: dict, axes: list[Axis], size: list[int]) -> None:
    order, ink = [1, 0] if panel.get("horizontal") else [0, 1], _ink(series["colour"])
    u = np.array(series["at"]) * size[order[0]] if "at" in series else axes[0].pixel(series["x"])
    base = np.nan_to_num(np.array(series.get("base", 0), float))
    v = {k: axes[1].pixel(np.array(series[k], float) + base) for k in series if k == "y" or k.startswith("y_")}
    points = np.column_stack([u, v["y"]])[:, order]

    def rungs(heights: np.ndarray, half: float, colour: str, width: int) -> None:
        for at, height in zip(u, heights, strict=True):
            canvas.line(
                np.array([(at - half / canvas.zoom, height), (at + half / canvas.zoom, height)])[:, order],
                colour,
                width,
            )

    for key in [key for key in v if key != "y"]:
        if series["kind"] in ("line", "area") or len(u) > 150:
            canvas.line(np.column_stack([u, v[key]])[:, order], SPREAD)
        else:
            rungs(v[key], *((9, FRAME) if "q" in key else (4, SPREAD)), 2)
            for at, a, b in zip(u, v["y"], v[key], strict=True):
                canvas.line(np.array([(at, a), (at, b)])[:, order], SPREAD)
    if series["kind"] in ("line", "area"):
        canvas.line(points, ink, 1 if series.get("optional") else 2)
    else:
        if series["kind"] != "points":
            rungs(v["y"], 7, BAR, 2)
        canvas.dots(points, series["colour"], 2 if len(u) > 150 or series.get("optional") else 3)
    if "base" in series and series["kind"] == "bars":
        for at, a, b in zip(u, v["y"], axes[1].pixel(base), strict=True):
            canvas.line(np.array([(at, a), (at, b)])[:, order], ink)
    if "censored" in series:
        at = axes[0].pixel(series["censored"])
        canvas.dots(np.column_stack([at, np.interp(at, *points[~np.isnan(u)].T)]), BAR, 2)
    seen = [point for point in points if inside(point, canvas.region)]
    if seen:
        x, y = seen[int(len(seen) * ((0.618 * series["number"] + 0.2) % 1))]
        tip = x + 9 / canvas.zoom, y - 11 / canvas.zoom
        canvas.line([(x, y), tip], "black")
        canvas.text(tip, f"{series['number']}{'?' * series.get('optional', False)} {(series['name'] or '')[:16]}", ink)


def draw_truth(figure: Figure, truth: dict, region: Rect | None) -> Canvas:
    canvas, size = Canvas(figure.page, region, FADE), truth["size"]
    for number, panel in figure.panels.items():
        canvas.frame(panel.box, FRAME)
        corner = panel.box[2 if getattr(panel, "second", False) else 0], panel.box[1]
        canvas.text(corner, f"p{number}", FRAME, "mb" if corner[1] > 18 else "mt", 16)
    for box in figure.unlabelled:
        canvas.frame(box, BAR)
    for panel in truth["panels"]:
        own = figure.panels[panel["number"]]
        box = np.array(own.box)
        if not isinstance(own, Table):
            axes = [axis_of(panel, key, size) for key in "xy"]
            _draw_axes(canvas, panel, axes, box, own.second)
            for series in panel["series"]:
                _draw_series(canvas, panel, series, axes, size)
        elif own.kind == "cells":
            for i, j in np.ndindex(len(own.rows), len(own.columns)):
                at = box[:2] + (box[2:] - box[:2]) * ((j + 0.5) / len(own.columns), (i + 0.5) / len(own.rows))
                canvas.text(at, f"{np.array(own.rows[i][1][j], float):.2g}", TICKS, "mt", 9)
    return canvas


def _brief(value: object) -> str:
    return f"{value:.5g}" if isinstance(value, float) else str(value)


def _whole(numbers: tuple) -> str:
    return ",".join(f"{number:.0f}" for number in numbers)


def _agreement(page: Page, panel: dict, key: str, box: Rect, second: bool) -> str:
    """How many of the numbers printed beside the axis lie where it puts them."""
    axis, way = axis_of(panel, key, page.size), int((key == "y") != panel.get("horizontal", False))
    words = labels_beside(page, box, way, second and key == "y")
    words = [(gap, n, at) for gap, text, at in words if gap < 55 and (n := number_of(text)) is not None]
    words = [word for word in words if word[0] < words[0][0] + 6]
    agree = sum(abs(axis.pixel([n])[0] - at) < 7 for _, n, at in words)
    return f" (labels agree {agree}/{len(words)})" if words else " (check by eye)"


def list_truth(figure: Figure, truth: dict) -> list[str]:
    lines, told = [], {panel["number"]: panel for panel in truth["panels"]}
    for number, own in figure.panels.items():
        head = f"p{number} ({_whole(own.box)})" + " horizontal" * getattr(own, "horizontal", False)
        if not (panel := told.get(number)):
            lines.append(f"{head} {'' if isinstance(own, Table) else problem_of(own)} !!")
            series = {} if isinstance(own, Table) else own.series
            lines += [f"  {n} {s.kind} {s.name!r} {s.colour} n={len(s.rows)}" for n, s in series.items()]
            continue
        lines.append(f"{head} title={panel['title']!r}")
        for key in "xy":
            axis = panel[key]
            text = (
                "..".join(map(_brief, axis["range"]))
                if axis["range"]
                else "|".join(v for v, _ in axis.get("places", []))
            )
            if axis["scale"] in ("linear", "log") and "places" in axis:
                text += _agreement(figure.page, panel, key, own.box, own.second)
            lines.append(f"  {key} {axis['label']!r} {axis['scale']} {text}")
        for s in panel["series"][:LISTED]:
            ys = [y for y in s["y"] if y is not None]
            text = f"y={' '.join(map(_brief, ys))}" if len(ys) <= 6 else f"y={min(ys):.4g}..{max(ys):.4g}"
            if "at" in s and len(set(s["x"])) < len(s["x"]):
                text += f" in {len(set(s['x']))} categories"
            counts = [
                (key, sum(v is not None for v in s[key])) for key in s if key in ("y_low", "y_high", "base", "censored")
            ]
            text += "".join(f" {key}:{count}" for key, count in counts) + " OPTIONAL" * s.get("optional", False)
            text += f" gaps:{len(s['y']) - len(ys)}" * (len(ys) < len(s["y"]))
            lines.append(f"  {s['number']} {s['kind']} {s['name']!r} {s.get('colour', '')} n={len(ys)} {text}")
        if len(panel["series"]) > LISTED:
            lines.append(f"  and {len(panel['series']) - LISTED} more series")
    return lines


def groups_in(page: Page, region: Rect | None, most: int) -> tuple[list[list[Shape]], int]:
    """The groups with the most ink that may be data, and how many more there are."""
    groups = [[s for s in group if not region or inside(s.centre, region)] for group in page.groups.values()]
    groups = [group for group in groups if group]

    def weight(group: list[Shape]) -> float:
        return sum(max(s.box[2] - s.box[0], s.box[3] - s.box[1], 15) for s in group[:50])

    ranked = sorted(groups, key=weight, reverse=True)
    letters = [group for group in ranked if group[0].kind == "glyph"][: most // 10]
    chosen = [group for group in ranked if group[0].kind != "glyph"][:most] + letters
    return sorted(chosen, key=lambda group: group[0].group), len(groups) - len(chosen)


def list_groups(page: Page, region: Rect | None, most: int, members: int) -> list[str]:
    groups, more = groups_in(page, region, most)
    lines = []
    for group in groups:
        first, boxes = group[0], np.array([shape.box for shape in group])
        where = f"({_whole((*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)))})"
        if 1 < len(group) <= members and (region or first.kind in ("line", "fill", "rect")):
            large = first.kind in ("line", "fill", "rect", "h", "v")
            where = " ".join(f"[{s.index}]{_whole(s.box if large else s.centre)}" for s in group)
        elif len(group) < len(page.groups[first.group]):
            where += f" [{first.index}]..[{group[-1].index}]"
        vertices = f" {max(len(s.points) for s in group)}v" * (first.kind in ("line", "fill"))
        lines.append(f"g{first.group} {len(group)}x {first.kind}{vertices} {first.style} {where}")
    return lines + [f"({more} lesser groups: see `paths` with a box)"] * bool(more)


def draw_groups(page: Page, region: Rect | None, most: int) -> Canvas:
    canvas = Canvas(page, region, 0.25)
    for group in groups_in(page, region, most)[0]:
        few = len(group) <= 8 and group[0].kind in ("line", "fill", "rect")
        for shape in [] if group[0].kind == "glyph" else group if few else [group[len(group) // 3]]:
            along = (0.618 * (shape.group + shape.index)) % 0.8 + 0.1
            at = shape.points[int(along * len(shape.points))] if shape.kind in ("line", "fill") else shape.centre
            tip = np.array(at) + np.array([8, -8]) / canvas.zoom
            canvas.line([at, tip], BAR)
            canvas.text(tip, f"g{shape.group}" + f"[{shape.index}]" * (few and len(page.groups[shape.group]) > 1), BAR)
    return canvas
