"""Makes a scan of each PDF in a folder: its pages as tilted, noisy JPEGs. Score a run on them with score_papers.py."""

from pathlib import Path

import click
import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter

MAX_TILT = 1.5  # degrees
BLUR = 0.5  # pixels
PAPER, INK, NOISE = 245, 20, 6  # grey levels


def scanned(page, dpi, random):
    image = page.render(scale=dpi / 72).to_pil().convert("RGB")
    image = image.rotate(random.uniform(-MAX_TILT, MAX_TILT), Image.Resampling.BICUBIC, fillcolor="white")
    levels = INK + np.asarray(image.filter(ImageFilter.GaussianBlur(BLUR)), np.float32) * ((PAPER - INK) / 255)
    levels += NOISE * random.standard_normal((image.height, image.width, 1), np.float32)
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


@click.command(help=__doc__)
@click.argument("papers", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--dpi", default=200, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(papers, out, dpi, seed):
    out.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(seed)
    for path in sorted(papers.glob("*.pdf")):
        first, *rest = (scanned(page, dpi, random) for page in pdfium.PdfDocument(path))
        first.save(out / path.name, save_all=True, append_images=rest, resolution=dpi, quality=80)


if __name__ == "__main__":
    main()
