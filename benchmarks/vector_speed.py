"""CPU time of a vector figure read from its paths and from its pixels, and of a page that holds no figure."""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import random
import time
from pathlib import Path

import click
import numpy as np
import pypdfium2 as pdfium

from plotlift.batch.inputs import Input
from plotlift.batch.job import make_job, run_job
from plotlift.batch.options import Options
from plotlift.stages.load.vector.pdf import load_pdf

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def figure_seconds(path, pixels):
    """All that a worker does for one file, pictures and tables included."""
    start = time.process_time()
    run_job(make_job(Input(str(path), path.name), "figure", Options(pixels=pixels), ()))
    return time.process_time() - start


def empty_page_seconds(path):
    data = path.read_bytes()
    for page in range(1, len(pdfium.PdfDocument(data)) + 1):
        start = time.process_time()
        if next(load_pdf(data, {page}), None) is None:
            yield time.process_time() - start


@click.command(help=__doc__)
@click.argument("figures", type=FOLDER)
@click.argument("papers", type=FOLDER)
@click.option("--sample", type=click.IntRange(1), help="Use this many of the figures, drawn with a fixed seed.")
def main(figures, papers, sample):
    paths = sorted(path for path in figures.iterdir() if path.suffix.lower() in (".pdf", ".svg"))
    paths = random.Random(0).sample(paths, min(sample or len(paths), len(paths)))
    figure_seconds(paths[0], pixels=True)  # loads the models
    vector, pixels = np.array([[figure_seconds(path, flag) for flag in (False, True)] for path in paths]).T
    pages = np.array([seconds for path in sorted(papers.glob("*.pdf")) for seconds in empty_page_seconds(path)])
    print("CPU seconds: count, mean, median, most")
    for name, times in ("from paths", vector), ("from pixels", pixels), ("page with no figure", pages):
        print(f"  {name:20} {len(times):4}  {times.mean():.3f}  {np.median(times):.3f}  {times.max():.3f}")
    print(f"paths take {vector.sum() / pixels.sum():.2f} of the time of pixels")
    print(f"a page with no figure takes {pages.mean() / vector.mean():.2f} of the time of a vector figure")


if __name__ == "__main__":
    main()
