import numpy as np

from plotlift.stages.series.prompted.zoom import stroke_width


def test_a_thin_line_in_a_band_is_not_as_wide_as_the_band():
    pixels, line = np.full((80, 200, 3), 255, np.uint8), np.zeros((40, 100), np.float32)
    pixels[35:47], pixels[41], line[20] = (190, 210, 240), (20, 60, 160), 1
    assert 0 < stroke_width(pixels, line, 0 * line) < 3
