"""Lays out a labelled part of the corpus as a benchmark: OUT/truth, OUT/vector, and OUT/images rendered by Poppler."""

import json
import random
import shutil
import subprocess
from pathlib import Path
from statistics import median

import click
import pypdfium2 as pdfium
from PIL import Image

from training.corpus import store

DIGIT = 8, 16  # pixels: the range of a digit's height, as in published pictures
SIDE = 500, 2000  # pixels along the longer side
JPEG_SHARE, JPEG_QUALITY = 0.25, 80


def render(source: Path, folder: Path, seed: str = "", jpeg_share: float = JPEG_SHARE) -> None:
    """At a size and in a format drawn by the file's name, so that every run scores the same picture."""
    chance, page = random.Random(source.stem + seed), pdfium.PdfDocument(source)[0]
    text, side = page.get_textpage(), max(page.get_size())
    digits = [text.get_charbox(i) for i in range(text.count_chars()) if text.get_text_range(i, 1).isdigit()]
    heights = [max(top - bottom, right - left) for left, bottom, right, top in digits]
    wanted = chance.uniform(*DIGIT) * side / (median(heights or [0]) or side / 70)
    form = ["-jpeg", "-jpegopt", f"quality={JPEG_QUALITY}"] if chance.random() < jpeg_share else ["-png"]
    size = str(round(min(max(wanted, SIDE[0]), SIDE[1])))
    command = ["pdftoppm", "-singlefile", "-cropbox", "-scale-to", size, *form, source, folder / source.stem]
    subprocess.run(command, check=True, stderr=subprocess.DEVNULL)


def add_picture(source: Path, out: Path) -> None:
    """Render a figure, unless that is done, and give its truth the picture's size."""
    images, truth = out / "images", out / "truth" / f"{source.stem}.json"
    images.mkdir(exist_ok=True)
    if not any(images.glob(f"{source.stem}.*")):
        render(source, images)
    with Image.open(next(images.glob(f"{source.stem}.*"))) as picture:
        truth.write_text(json.dumps(json.loads(truth.read_bytes()) | {"size": picture.size}), "utf-8")


@click.command(help=__doc__)
@click.argument("part", type=click.Choice(list(store.COUNTS)))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def main(part: str, out: Path) -> None:
    (out / "vector").mkdir(parents=True, exist_ok=True)
    for name in store.unpack(part, out / "truth"):
        source = store.corpus() / part / f"{name}.pdf"
        shutil.copyfile(source, out / "vector" / source.name)
        add_picture(source, out)


if __name__ == "__main__":
    main()
