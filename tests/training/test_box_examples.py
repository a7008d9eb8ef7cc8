import numpy as np

from plotlift.model.geometry import Box
from plotlift.stages.series.boxes.maps import CELL, LOWER_QUARTILE, MEDIAN, UPPER_QUARTILE
from training.boxes.examples import draw_example
from training.boxes.panels import Panel


def test_the_maps_of_an_example_lie_on_its_box_however_it_is_stretched_or_mirrored():
    pixels = np.full((300, 200, 3), 255, np.uint8)
    pixels[80:200, 70:130], pixels[108:112, 70:130] = 170, 0
    box = [100, 60, 80, 80, 110, 200, 200, np.nan]
    panel = Panel(pixels, Box(20, 20, 180, 280), np.array([box]), np.empty((0, 2)), is_clean=False)
    rng = np.random.default_rng(0)
    for _ in range(12):
        example = draw_example(rng, panel)
        column = example.pixels[:, CELL * example.levels[MEDIAN].sum(0).argmax(), 0]
        inked = np.flatnonzero(column < 215)
        rows = example.levels[[UPPER_QUARTILE, MEDIAN, LOWER_QUARTILE]].sum(2).argmax(1)
        assert np.abs(rows - [inked[0], np.flatnonzero(column < 90).mean(), inked[-1]]).max() <= 1.5
