"""Arguments and options that several commands take."""

from collections.abc import Callable
from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)
NEEDS_REVIEW = 3  # the exit status under --strict
READING_OPTIONS = (
    click.option("--pages", metavar="LIST", help="Only these pages of each PDF or TIFF, as in 2,5-7,10-"),
    click.option("--pixels", is_flag=True, help="Read PDF and SVG figures from their rendering, not their paths."),
    click.option("--hints", metavar="FILE", type=PATH, help="A hints file for every figure."),
    click.option("--ocr", type=click.Choice(["ppocr", "tesseract"]), default="ppocr", help="What reads the text."),
    click.option("--strict", is_flag=True, help=f"Exit with status {NEEDS_REVIEW} if any figure needs review."),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(READING_OPTIONS):
        command = option(command)
    return command
