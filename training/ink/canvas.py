"""A drawing surface that records, beside each stroke, what the network should say about it."""

import cv2
import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike, NDArray

from plotlift.stages.series.pixels import channels
from training.styles import Floats, Marker, Pen

SIDE = 144  # pixels
SHIFT = 4  # fractional bits of OpenCV's coordinates
END_SIGMA = 1.3  # pixels


def _fixed(points: ArrayLike, scale: float = 1.0) -> NDArray[np.int32]:
    return np.round((np.asarray(points) * scale - 0.5) * 2**SHIFT).astype(np.int32)


class Canvas:
    def __init__(self, paper: Floats, zoom: int) -> None:
        self.zoom, self.paper = zoom, paper
        self.renderer = RendererAgg(SIDE * zoom, SIDE * zoom, 72)
        self.rgba = np.asarray(self.renderer.buffer_rgba())
        self.rgba[:] = (*(paper * 255), 255)
        self.to_device = Affine2D().scale(zoom, -zoom).translate(0, SIDE * zoom)
        self.maps = {name: np.zeros((SIDE, SIDE), np.uint8) for name in channels.MAPS}
        # Which row of `traits` owns each block of 2 x 2 pixels; 0 for none.
        self.line_owner = np.zeros((SIDE // 2, SIDE // 2), np.uint8)
        self.marker_owner = self.line_owner.copy()
        self.traits = [np.zeros(channels.TRAITS, np.float32)]

    def _context(self, colour: Floats, width: float, opacity: float) -> GraphicsContextBase:
        context = self.renderer.new_gc()
        context.set_foreground((*colour, opacity), isRGBA=True)
        context.set_linewidth(width * self.zoom)
        context.set_snap(False)
        return context

    def stroke(self, points: ArrayLike, pen: Pen) -> None:
        """Ink that is no data."""
        context = self._context(pen.colour, pen.width, pen.opacity)
        if pen.pattern:
            context.set_dashes(0, [length * self.zoom for length in pen.pattern])
        self.renderer.draw_path(context, Path(np.asarray(points, float)), self.to_device)

    def fill(self, points: ArrayLike, colour: Floats, opacity: float = 1.0, label: str | None = None) -> None:
        face = (*colour, opacity)
        self.renderer.draw_path(self._context(colour, 0, 1), Path(np.asarray(points, float)), self.to_device, face)
        if opacity == 1:
            for name, target in self.maps.items():
                if name != label:
                    cv2.fillPoly(target, [_fixed(points)], 0, cv2.LINE_8, SHIFT)
            for owner in (self.line_owner, self.marker_owner):
                cv2.fillPoly(owner, [_fixed(points, 0.5)], 0, cv2.LINE_8, SHIFT)
        if label:
            cv2.fillPoly(self.maps[label], [_fixed(points)], 255, cv2.LINE_8, SHIFT)

    def _seen(self, colour: Floats, opacity: float) -> Floats:
        return colour * opacity + self.paper * (1 - opacity)

    def line(self, points: ArrayLike, pen: Pen) -> None:
        self.stroke(points, pen)
        cv2.polylines(self.maps["line"], [_fixed(points)], False, 255, 1, cv2.LINE_AA, SHIFT)
        traits = np.zeros(channels.TRAITS, np.float32)
        traits[channels.LINE_COLOUR] = self._seen(pen.colour, pen.opacity)
        traits[channels.LINE_WIDTH] = np.log(pen.width)
        traits[channels.LINE_DASH][channels.DASHES.index(pen.dash)] = 1
        cv2.polylines(self.line_owner, [_fixed(points, 0.5)], False, len(self.traits), 1, cv2.LINE_8, SHIFT)
        self.traits.append(traits)

    def markers(self, points: Floats, marker: Marker, countable: bool = True) -> None:
        points = points[(np.abs(points - SIDE / 2) < SIDE / 2 + marker.size).all(axis=1)]
        if not len(points):
            return
        context = self._context(marker.edge, marker.edge_width, marker.opacity if marker.edge_width < 1.2 else 1)
        face = None if marker.face is None else (*marker.face, marker.opacity)
        for point in points:  # one by one, since draw_markers snaps to whole pixels
            outline = Path(marker.outline.vertices * (marker.size, -marker.size) + point, marker.outline.codes)
            self.renderer.draw_path(context, outline, self.to_device, face)
        if not countable:
            return
        traits = np.zeros(channels.TRAITS, np.float32)
        inside = marker.edge if marker.face is None or marker.hollow else marker.face
        traits[channels.MARKER_FACE] = self._seen(inside, marker.opacity)
        traits[channels.MARKER_EDGE] = self._seen(marker.edge, context.get_rgb()[3])
        traits[channels.MARKER_SIZE] = np.log(marker.size + marker.edge_width)
        traits[channels.MARKER_HOLLOW] = marker.hollow
        traits[channels.MARKER_SHAPE][channels.SHAPES.index(marker.shape)] = 1
        for x, y in points:
            self._peak("marker", x, y, float(np.clip(0.13 * marker.size, 1.05, 1.9)))
            column, row = round(x / 2), round(y / 2)
            self.marker_owner[max(row - 1, 0) : max(row + 1, 0), max(column - 1, 0) : max(column + 1, 0)] = len(
                self.traits
            )
        self.traits.append(traits)

    def error_bar(self, centre: Floats, end: Floats, pen: Pen, cap: float) -> None:
        self.stroke([centre, end], pen)
        if cap:
            across = np.array([cap, 0]) if centre[0] == end[0] else np.array([0, cap])
            self.stroke([end - across, end + across], pen)
        cv2.polylines(self.maps["stem"], [_fixed([centre, end])], False, 255, 1, cv2.LINE_AA, SHIFT)
        self._peak("end", end[0], end[1], END_SIGMA)

    def _peak(self, name: str, x: float, y: float, sigma: float) -> None:
        columns, rows = (np.arange(max(int(v) - 5, 0), min(int(v) + 6, SIDE)) for v in (x, y))
        if len(columns) and len(rows):
            bump = np.exp(-((columns + 0.5 - x) ** 2 + (rows[:, None] + 0.5 - y) ** 2) / (2 * sigma**2)) * 255
            window = self.maps[name][rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            np.maximum(window, bump.astype(np.uint8), out=window)

    def write(self, ink: NDArray[np.uint8], x: float, y: float, colour: Floats) -> None:
        """Put a rendered text with its top left corner at (x, y)."""
        left, top = int(x), int(y)
        ink = ink[max(-top, 0) : max(SIDE - top, 0), max(-left, 0) : max(SIDE - left, 0)]
        if not ink.size:
            return
        left, top, z = max(left, 0), max(top, 0), self.zoom
        self.maps["text"][top : top + ink.shape[0], left : left + ink.shape[1]] = 255
        share = cv2.resize(ink, None, fx=z, fy=z, interpolation=cv2.INTER_CUBIC)[..., None] / 255
        window = self.rgba[top * z : top * z + share.shape[0], left * z : left * z + share.shape[1], :3]
        window[:] = window * (1 - share) + colour * 255 * share
