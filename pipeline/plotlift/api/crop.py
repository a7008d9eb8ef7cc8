"""Reading a part of each picture. The rest is blanked, not cut off, so that positions and hints keep their meaning."""

import re
from dataclasses import dataclass, replace

import numpy as np

from plotlift.batch.job import read_picture
from plotlift.batch.options import Options
from plotlift.errors import InputError, UsageError
from plotlift.hints import blank_ignored
from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.stages.load.upright import clockwise

SIDE = re.compile(r"(\d{1,9}(?:\.\d*)?)(%|px)?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Crop:
    sides: tuple[tuple[float, bool], ...]  # left, top, right and bottom, each with whether it is in percent

    @staticmethod
    def parse(given: object) -> "Crop":
        """From "40,0,100%,50%", or a sequence of the four."""
        parts = [SIDE.fullmatch(part) for part in re.findall(r"[^\s,;()\[\]']+", str(given))]
        sides = tuple((float(part[1]), part[2] == "%") for part in parts if part)
        if len(parts) != 4 or len(sides) != 4:
            raise UsageError(f"crop: expected left,top,right,bottom, each in pixels or as 50%, not {given!r:.60}")
        for (start, percent), (end, end_percent) in zip(sides[:2], sides[2:], strict=True):
            if percent == end_percent and start >= end:
                raise UsageError("crop: left must be less than right, and top less than bottom (y counts downward)")
        return Crop(sides)

    def box(self, width: int, height: int) -> Box:
        sizes = zip(self.sides, (width, height) * 2, strict=True)
        box = Box(*(round(min(side * size / 100 if percent else side, size)) for (side, percent), size in sizes))
        if box.width <= 0 or box.height <= 0:
            raise InputError(f"the crop holds nothing of the picture, which has {width} by {height} pixels")
        return box

    def read(self, picture: Picture, hints: Hints, options: Options) -> Reading:
        if picture.reading:
            raise InputError("a WebPlotDigitizer project brings its own points, and cannot be cropped")
        height, width = picture.pixels.shape[:2]
        given = (height, width) if picture.turned % 180 else (width, height)  # the crop is of the picture as it came
        box = clockwise(picture.turned, Box(0, 0, *given)).place(self.box(*given))
        part = picture.pixels[box.slices]
        colours, counts = np.unique(np.vstack([part[0], part[-1], part[:, 0], part[:, -1]]), axis=0, return_counts=True)
        pixels = np.full((int(box.bottom), int(box.right), 3), colours[counts.argmax()], np.uint8)
        pixels[box.slices] = part
        if picture.paths or picture.words:
            around = Box(0, 0, width, height).grown(max(width, height))  # paths may run past the page
            outside = [replace(around, right=box.left), replace(around, left=box.right)]
            outside += [replace(around, bottom=box.top), replace(around, top=box.bottom)]
            picture = blank_ignored(picture, outside)
        return read_picture(replace(picture, pixels=pixels), hints, options)
