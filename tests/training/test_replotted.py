"""A reading that is drawn again keeps its geometry."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure

from plotlift.cli import main as plotlift
from training.generator.__main__ import main as generate

X = np.array([0, 1, 2, 4, 8.0])
ROWS = np.array([[1, 3, 4, 6, 7.0], [9, 5, 2, 1.5, 1]])


def test_replots_have_the_places_of_the_reading_or_their_mirror_image(tmp_path):
    axes = Figure(figsize=(4, 3)).subplots()
    for row, marker, name in zip(ROWS, "os", ("rising", "falling"), strict=True):
        axes.plot(X, row, marker=marker, label=name)
    axes.set(xlim=(-1, 9), ylim=(0, 10))
    axes.legend()
    axes.figure.savefig(tmp_path / "chart.pdf")
    CliRunner().invoke(plotlift, ["digitize", str(tmp_path / "chart.pdf"), "--out", str(tmp_path / "read")])
    options = "--count", "3", "--programs", "matplotlib", "--kinds", "replotted", "--replot", str(tmp_path / "read")
    generate([str(tmp_path / "drawn"), *options])
    wanted = np.abs(np.column_stack([np.tile(X + 1, 2), ROWS.ravel()]) / 10 - 0.5)
    panels = [panel for path in tmp_path.glob("drawn/*.json") for panel in json.loads(path.read_bytes())["panels"]]
    assert len(panels) >= 3
    for panel in panels:
        corners = np.reshape(panel["area"], (2, 2))
        places = np.vstack([series["drawn"]["markers"] for series in panel["series"]])
        found = np.abs(places - corners.mean(0)) / np.ptp(corners, axis=0)
        assert np.sort(found, axis=0) == pytest.approx(np.sort(wanted, axis=0), abs=0.002)


def test_replots_need_readings(tmp_path, capsys):
    with pytest.raises(SystemExit):
        generate([str(tmp_path), "--programs", "matplotlib", "--kinds", "replotted"])
    assert "--replot must name" in capsys.readouterr().err
