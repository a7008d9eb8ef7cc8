"""Turns a folder of PDF and SVG figures into cases for the pixel path, with our reading of the paths as their truth.

Writes OUT/images and OUT/truth, for benchmarks/score.sh. Only readings with status `ok` become cases.
"""

import json
import random
from datetime import date, timedelta
from math import ceil
from pathlib import Path

import click
import pypdfium2 as pdfium
from PIL import Image

from plotlift.errors import InputError
from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.svg import svg_as_pdf
from plotlift.stages.load.vector.graphics import drawings_of
from plotlift.stages.load.vector.objects import page_objects
from plotlift.stages.load.vector.pdf import figures_of
from plotlift.stages.load.vector.rendering import render
from plotlift.stages.load.vector.sheet import Sheet, picture_of, picture_scale
from plotlift.stages.run import read_figure
from plotlift.stages.text import open_engine
from plotlift.stages.values import axes_of, place_of, rows_of


def axis_truth(axis, ends):
    if axis.is_category:
        return {"label": axis.label or None, "scale": "category", "range": None}
    values = axis.scale.to_value(ends).tolist()
    if axis.scale.kind == "date":
        values = [(date(1970, 1, 1) + timedelta(days=round(value))).isoformat() for value in values]
    return {"label": axis.label or None, "scale": axis.scale.kind, "range": values}


def series_truth(plot, series, reading):
    by_text = axes_of(plot, series)[0].scale.kind in ("category", "date")
    xs, ys, lows, highs = [], [], [], []
    rows = rows_of(plot, series, reading.turn)
    for before, row in zip([*rows[:1], *rows], rows, strict=False):
        point = row.x_text if by_text else row.x, row.y, row.y_low, row.y_high
        is_gap = series.kind == "line" and not by_text and row.segment != before.segment
        for column, value in zip((xs, ys, lows, highs), point, strict=True):
            column += [None] * is_gap + [value]
    spread = {"y_low": lows, "y_high": highs} if series.spread else {}
    return {"name": series.name or None, "kind": series.kind, "x": xs, "y": ys, **spread}


def reference_lines(plot):
    """A reader of pixels may take these for series, so they are neither required nor counted against it."""
    if plot.panel.across.scale.kind not in ("linear", "log") or plot.panel.up.is_category:
        return
    for line in plot.annotations:
        if line.kind == "line":
            xs, ys = zip(place_of(plot, line.start, 0.01), place_of(plot, line.end, 0.01), strict=True)
            yield {"name": None, "kind": "line", "x": xs, "y": ys, "optional": True}


def panel_truth(plot, reading):
    box, (width, height) = plot.panel.box, reading.size
    ends = {id(plot.panel.across): (box.left, box.right), id(plot.panel.up): (box.bottom, box.top)}
    x, y = axes_of(plot, plot.series[0])
    return {
        "title": plot.panel.title or None,
        "box": [box.left / width, box.top / height, box.right / width, box.bottom / height],
        "x": axis_truth(x, ends[id(x)]),
        "y": axis_truth(y, ends[id(y)]),
        "series": [*(series_truth(plot, series, reading) for series in plot.series), *reference_lines(plot)],
    }


def tags_of(reading):
    series = [each for plot in reading.plots for each in plot.series]
    tags = {
        "multi-panel": len(reading.plots) > 1,
        "bars": any(each.kind == "bars" for each in series),
        "horizontal": any(axes_of(plot, each)[0] is plot.panel.up for plot in reading.plots for each in plot.series),
        "stacked": any(mark.base is not None for each in series for mark in each.marks),
        "band": any(each.spread == "band" for each in series),
        "error-bars": any(each.spread == "bars" for each in series),
    }
    return [tag for tag, holds in tags.items() if holds]


def is_truth(reading):
    """Sure, of the kinds that `series_truth` knows, and with no broken axis, which the referee cannot hold."""
    scales = [axis.scale for plot in reading.plots for axis in (plot.panel.across, plot.panel.up)]
    plain = all(scale and (scale.kind == "category" or len(scale.pixels) == 2) for scale in scales)
    kinds = {series.kind for plot in reading.plots for series in plot.series}
    known = kinds <= {"line", "points", "bars"} and all(plot.series and not plot.panel.centre for plot in reading.plots)
    return reading.status == "ok" and plain and known


def write_case(path, out, digit, quality, engine):
    """False where the file's first figure cannot serve."""
    data = path.read_bytes()
    page = pdfium.PdfDocument(svg_as_pdf(data)[0] if path.suffix.lower() == ".svg" else data)[0]
    objects = page_objects(page)
    sheet = Sheet.read(page, objects)
    figures = figures_of(sheet, drawings_of(objects, Box(0, 0, *page.get_size())))
    picture = picture_of(sheet, figures[0].box, pixels_only=False) if figures else None
    if not picture or not picture.paths or picture.images:
        return False
    reading = read_figure(picture, Hints(), engine)
    if not is_truth(reading):
        return False
    region, zoom = figures[0].box, digit / reading.text_height
    width, height = (ceil(side * zoom) for side in reading.size)
    scale = picture_scale(sheet, region)
    across, down = scale * width / reading.size[0], scale * height / reading.size[1]
    image = Image.fromarray(
        render(page, Matrix(across, 0, 0, down, -region.left * across, -region.top * down), width, height)
    )
    image.save(out / "images" / f"{path.stem}.{'jpg' if quality else 'png'}", quality=quality)
    truth = {
        "truth": "vector",
        "set": "rendered",
        "size": [width, height],
        "tags": tags_of(reading) + ["jpeg"] * bool(quality),
        "panels": [panel_truth(plot, reading) for plot in reading.plots],
    }
    (out / "truth" / f"{path.stem}.json").write_text(json.dumps(truth), "utf-8")
    return True


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("figures", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--digit", type=(float, float), default=(8, 16), help="Resolution: the range of a digit's height in pixels."
)
@click.option("--jpeg", type=click.FloatRange(0, 1), default=0.25, help="The share of cases saved as JPEG.")
@click.option("--quality", type=click.IntRange(1, 100), default=80, help="Of the JPEGs.")
@click.option("--most", type=click.IntRange(1), help="So many cases, from files drawn at random.")
def main(figures, out, digit, jpeg, quality, most):
    for folder in ("images", "truth"):
        (out / folder).mkdir(parents=True, exist_ok=True)
    paths = sorted(path for path in figures.iterdir() if path.suffix.lower() in (".pdf", ".svg"))
    engine, written = open_engine(), 0
    random.Random(0).shuffle(paths)
    for path in paths:
        if written == most:
            break
        chance = random.Random(path.stem)
        try:
            written += write_case(path, out, chance.uniform(*digit), quality * (chance.random() < jpeg), engine)
        except (InputError, pdfium.PdfiumError) as error:
            print(f"{path.name}: {error}")
    print(f"{written} cases from {len(paths)} files")


if __name__ == "__main__":
    main()
