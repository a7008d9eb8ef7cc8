"""PDF and SVG files to pictures, with their words and paths."""

from plotlift.stages.load.vector.pdf import load_pdf
from plotlift.stages.load.vector.svg import load_svg

__all__ = ["load_pdf", "load_svg"]
