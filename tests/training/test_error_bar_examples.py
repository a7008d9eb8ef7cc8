import numpy as np

from plotlift.model.geometry import Box
from plotlift.stages.series.error_bars.strips import ACROSS
from training.error_bars import painting
from training.error_bars.examples import draw_example
from training.series.panels import Drawn, Panel

NONE = np.empty((0, 4))


def test_a_painted_error_bar_ends_where_the_example_says(monkeypatch):
    monkeypatch.setattr(painting.Pen, "random", lambda _: painting.Pen(2, 0, 0, 0, 0))
    points = np.column_stack([np.arange(60.0, 400, 60), np.full(6, 200.0)])
    series = Drawn("points", (0, 0, 0), (), None, points, NONE, [], NONE, None)
    panel = Panel(np.full((400, 440, 3), 255, np.uint8), Box(20, 20, 420, 380), 10, [series], [], is_clean=False)
    rng, misses = np.random.default_rng(0), []
    for _ in range(12):
        example = draw_example(rng, panel, is_turned=False, is_painted=True)
        inked = (example.strips[:, : len(ACROSS)].max(1) > 0.7).sum(-1)
        misses += np.abs(inked - example.reaches)[example.reaches < example.strips.shape[3] - 3].tolist()
    assert len(misses) > 50 and np.percentile(misses, 80) < 1.2
