"""The stages in order."""

from plotlift.axes import find_panels, straighten
from plotlift.legend import read_keys
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.series import read_plots
from plotlift.text import Engine, read_text
from plotlift.verify import verify


def read_figure(picture: Picture, hints: Hints, engine: Engine) -> Reading:
    picture, turn = straighten(picture)
    text = read_text(picture, engine)
    panels = find_panels(picture, text, hints, engine)
    keys = read_keys(picture, text, panels, engine)
    plots = read_plots(picture, text, panels, keys, hints)
    height, width = picture.pixels.shape[:2]
    return verify(picture, text, Reading((width, height), text.height, plots, keys, turn))
