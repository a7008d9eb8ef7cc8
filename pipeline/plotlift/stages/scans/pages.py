"""A scanned page as the figures on it, each with its caption. Of its text only the captions are read."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.picture import Picture, Pixels
from plotlift.model.text import Word
from plotlift.stages.axes import straighten
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.vector.paper import MIN_PAPER_LINES, PageFigure, find_figures, labels_of
from plotlift.stages.load.vector.prose import FIGURE, OTHER_FLOAT, Paragraph
from plotlift.stages.scans.layout import PAGE_LENGTH, Layout, find_layout
from plotlift.stages.text import Engine

FULL_PAGE_LINES = 20  # of prose; a chart's legend and titles make fewer
# Lengths are in points.
CHARACTER = 4.5  # across one, in running text
LINE_HEIGHTS = 4.0, 16.0
MIN_LINE = 20.0  # across "Fig. 1"
HEAD = 110.0  # of a line: enough for "Supplementary Figure 12."
LEADING = 0.75  # line heights between two lines of a paragraph
REACH = 24.0  # from a drawing to its labels; a scan loses the pale grid that joins them
UNREAD = "x"


def figures_on(picture: Picture, engine: Engine) -> Iterator[Picture]:
    straight = straighten(Picture(picture.pixels))[0].pixels
    layout = find_layout(straight)
    figures = _find(straight, layout, engine)
    if not any(figure.caption for figure in figures) and layout.long_lines < FULL_PAGE_LINES:
        for quarters in (-1, 1) if picture.page is not None else ():  # a landscape page
            turned = np.ascontiguousarray(np.rot90(straight, quarters))
            other = find_layout(turned)
            if not other.long_lines:
                break
            found = _find(turned, other, engine)
            if any(figure.caption for figure in found):
                straight, figures = turned, found
                break
    has_caption = any(figure.caption for figure in figures)
    if picture.page is None and not (has_caption and layout.long_lines >= MIN_PAPER_LINES):
        yield picture  # a picture file is one figure, unless it is plainly a page
    elif not has_caption and (picture.paths or layout.long_lines < FULL_PAGE_LINES):
        yield picture
    else:
        for figure, label in zip(figures, labels_of(figures, picture.page, not picture.label), strict=True):
            pixels = straight[_in_pixels(figure.box, straight).slices].copy()
            yield Picture(pixels, page=picture.page, label=label, caption=figure.caption, doubts=picture.doubts)


def _find(pixels: Pixels, layout: Layout, engine: Engine) -> list[PageFigure]:
    if not layout.drawings:
        return []
    paragraphs: list[Paragraph] = []
    for block in _blocks(layout.lines):
        first = block[0]
        head = _read(pixels, replace(first, right=min(first.right, first.left + HEAD)), engine)
        texts = [UNREAD * round(line.width / CHARACTER) for line in block]
        if FIGURE.match(head):
            texts = [_read(pixels, line, engine) for line in block]
            texts[0] = texts[0] if FIGURE.match(texts[0]) else head
        elif OTHER_FLOAT.match(head) or head.startswith("("):
            texts[0] = head + texts[0][len(head) :]
        paragraphs.append(Paragraph([Word(text, box, box.height) for text, box in zip(texts, block, strict=True)]))
    return find_figures(layout.page, layout.drawings, paragraphs, layout.drawings + layout.lines, REACH)


def _blocks(lines: list[Box]) -> list[list[Box]]:
    """The lines of text that follow each other closely."""
    blocks: list[list[Box]] = []
    for line in (each for each in lines if each.width > MIN_LINE and LINE_HEIGHTS[0] < each.height < LINE_HEIGHTS[1]):
        for block in blocks:
            last = block[-1]
            is_close = 0 < line.centre[1] - last.bottom < (LEADING + 1 / 2) * max(line.height, last.height)
            if is_close and line.left < last.right and last.left < line.right and last.width > line.width / 2:
                block.append(line)
                break
        else:
            blocks.append([line])
    return blocks


def _in_pixels(box: Box, pixels: Pixels) -> Box:
    scale = max(pixels.shape) / PAGE_LENGTH
    return Matrix.scaling(scale, scale).place(box)


def _read(pixels: Pixels, line: Box, engine: Engine) -> str:
    grey = pixels[_in_pixels(line, pixels).grown(1).slices].min(axis=2).astype(np.float32)
    darkest, paper = np.percentile(grey, [1, 75])
    ink = np.clip((paper - grey) / max(paper - darkest, 1), 0, 1).astype(np.float32)
    return engine.read([ink])[0].text.strip()
