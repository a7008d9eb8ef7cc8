"""A small piece of a figure, and where its legend entries lie."""

import cv2
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from plotlift.model.geometry import Box
from plotlift.stages.layout.channels import AREA_MAPS, CORE, TICK_MAPS
from training.layout.sketches.wording import DIGIT, ROWS, Ink, width_of
from training.layout.targets import EVERYWHERE, Targets
from training.styles import Floats, Marker, Pen

WIDTH, HEIGHT = 176, 112  # pixels


def corners(box: Box) -> list[tuple[float, float]]:
    ring = [(box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)]
    return [*ring, ring[0]]


class Sheet:
    """Drawn `zoom` times larger than the network sees it, as real figures are."""

    def __init__(self, paper: Floats, zoom: float) -> None:
        self.zoom = zoom
        self.renderer = RendererAgg(round(WIDTH * zoom), round(HEIGHT * zoom), 72)
        self.rgba = np.asarray(self.renderer.buffer_rgba())
        self.rgba.view(np.uint32)[:] = np.array([*(paper * 255), 255], np.uint8).view(np.uint32)
        self.to_device = Affine2D().scale(zoom, -zoom).translate(0, round(HEIGHT * zoom))
        self.targets = Targets(unknown=[(AREA_MAPS + TICK_MAPS, EVERYWHERE)])

    def draw(self, path: Path | ArrayLike, pen: Pen, face: Floats | None = None, hatch: str | None = None) -> None:
        context = self.renderer.new_gc()
        context.set_foreground((*pen.colour, pen.opacity), isRGBA=True)
        context.set_linewidth(pen.width * self.zoom)
        context.set_snap(False)
        context.set_joinstyle("miter")
        if pen.pattern:
            context.set_dashes(0, [length * self.zoom for length in pen.pattern])
        if hatch:
            context.set_hatch(hatch)
            context.set_hatch_color((*pen.colour, 1))
        path = path if isinstance(path, Path) else Path(np.asarray(path, float))
        self.renderer.draw_path(context, path, self.to_device, None if face is None else (*face, pen.opacity))

    def segments(self, ends: ArrayLike, pen: Pen) -> None:
        points = np.asarray(ends, float).reshape(-1, 2)
        if len(points):
            self.draw(Path(points, np.tile([Path.MOVETO, Path.LINETO], len(points) // 2)), pen)

    def fill(self, box: Box, colour: Floats, opacity: float = 1.0) -> None:
        self.draw(corners(box), Pen(colour, 0, opacity=opacity), colour)

    def markers(self, points: ArrayLike, marker: Marker) -> None:
        places, outline = np.asarray(points, float).reshape(-1, 1, 2), marker.outline
        if len(places):
            vertices = (outline.vertices * (marker.size, -marker.size) + places).reshape(-1, 2)
            path = Path(vertices, None if outline.codes is None else np.tile(outline.codes, len(places)))
            self.draw(path, Pen(marker.edge, marker.edge_width, opacity=marker.opacity), marker.face)

    def write(self, ink: Ink, left: float, middle: float, unit: float, colour: Floats, angle: float = 0.0) -> Box:
        """Gives the band along the line."""
        half = CORE * unit / 2
        band = Box(left, middle - half, left + width_of(ink, unit), middle + half)
        scale = unit * self.zoom / DIGIT
        size = max(round(ink.shape[1] * scale), 1), round(ROWS * scale)
        share = cv2.resize(ink, size, interpolation=cv2.INTER_AREA)
        if angle:
            side = max(size)
            turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), angle, 1)
            turn[:, 2] += (side - size[0]) / 2, (side - size[1]) / 2
            share = cv2.warpAffine(share, turn, (side, side))
        x, y = round(band.centre[0] * self.zoom - share.shape[1] / 2), round(middle * self.zoom - len(share) / 2)
        window = self.rgba[max(y, 0) : max(y + len(share), 0), max(x, 0) : max(x + share.shape[1], 0), :3]
        if window.size:
            part = share[max(-y, 0) :, max(-x, 0) :][: len(window), : window.shape[1], None] / np.float32(255)
            window[:] = window + (np.float32(255 * colour) - window) * part
        return band

    def seen(self, rng: Generator) -> NDArray[np.uint8]:
        pixels = cv2.cvtColor(self.rgba, cv2.COLOR_RGBA2RGB)
        if rng.random() < 0.25:
            pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.4, 0.9))
        if rng.random() < 0.55:
            packed = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])[1]
            pixels = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
        how = cv2.INTER_AREA if self.zoom > 1 else cv2.INTER_CUBIC
        return np.asarray(cv2.resize(pixels, (WIDTH, HEIGHT), interpolation=how), np.uint8)
