"""The installed fonts."""

from functools import cache
from pathlib import Path

from matplotlib import font_manager


@cache
def font_paths() -> dict[str, str]:
    """By file name, without its ending."""
    return {Path(path).stem: path for path in sorted(font_manager.findSystemFonts(), reverse=True)}
