import io
import json

import numpy as np
import pytest
from matplotlib.figure import Figure

from training.corpus import store
from training.corpus.__main__ import main
from training.corpus.page import load_page

X = np.linspace(0, 10, 400)
CELLS = [[0.1, 0.5], [0.9, 0.3]]


@pytest.fixture
def drawn(tmp_path, monkeypatch):
    """A corpus of one figure, and its plot areas in pixels, a little off."""
    figure = Figure(figsize=(9, 6), layout="constrained")
    bars, curve, boxes, heat = figure.subplots(2, 2).flat
    bars.barh(["a", "b"], [3, 5], xerr=[[0, 0], [1, 0.5]], color="#ff0000")
    curve.plot(X, 10 ** np.sin(X), color="#00ff00")
    curve.fill_between(X, 10 ** np.sin(X) / 2, 10 ** np.sin(X) * 3, color="#0000ff", lw=0)
    curve.set(yscale="log", xlim=(0, 8))
    boxes.boxplot([[1, 2, 4, 5, 7]], patch_artist=True, boxprops={"facecolor": "#ffff00"})
    scale = figure.colorbar(heat.pcolormesh(CELLS[::-1], vmin=0, vmax=1)).ax
    (tmp_path / "valid").mkdir()
    figure.savefig(tmp_path / "valid" / "f.pdf")
    (tmp_path / "sources.csv").write_text("id,part,repo,commit,path,page,how,licence\nf,valid,r,c,p,1,h,CC0\n")
    monkeypatch.setenv("PLOTLIFT_CORPUS", str(tmp_path))
    monkeypatch.setenv("PLOTLIFT_LABELS", str(tmp_path / "work"))
    size = load_page("f").size * 2
    places = (each.get_position() for each in (bars, curve, boxes, heat, scale))
    return [tuple((np.array([p.x0, 1 - p.y1, p.x1, 1 - p.y0]) * size + 3).tolist()) for p in places]


def group(colour):
    return next(f"g{number}" for number, shapes in load_page("f").groups.items() if shapes[0].colour == colour)


def apply(patch, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(patch))
    return main(["apply"])


def test_a_patch_gives_the_values_that_were_drawn(drawn, tmp_path, monkeypatch):
    patch = f"""== v1
panel({drawn[0]}, cats('b|a'), lin(0, 4), h=True).bars('{group("#ff0000")}').err()
panel({drawn[1]}, lin(0, 8), log(0.1, 10)).line('{group("#00ff00")}', 'sine').band('{group("#0000ff")}')
panel({drawn[2]}, cats('1'), lin(1, 7)).boxes('{group("#ffff00")}')
heat({drawn[3]}, 'r|s', 'c|d', {drawn[4]}, lin(0, 1))
"""
    assert apply(patch, monkeypatch) == 0
    store.pack("valid", tmp_path / "packed")
    assert store.unpack("valid", tmp_path / "out", tmp_path / "packed") == ["f"]
    panels = json.loads((tmp_path / "out" / "f.json").read_text())["panels"]
    bars, curve, box = (panel["series"][0] for panel in panels[:3])
    assert bars["x"] == ["b", "a"] and "y_low" not in bars
    assert bars["y"] + bars["y_high"] == pytest.approx([5, 3, 5.5, 4], abs=0.005)
    assert (curve["name"], curve["x"][0], curve["x"][-1]) == ("sine", 0, pytest.approx(8, abs=0.02))
    for key, factor in ("y", 1), ("y_low", 0.5), ("y_high", 3):
        assert curve[key] == pytest.approx(factor * 10 ** np.sin(curve["x"]), rel=0.01)
    assert [box[key][0] for key in ("y_low", "y_q1", "y", "y_q3", "y_high")] == pytest.approx(
        [1, 2, 4, 5, 7], abs=0.005
    )
    assert np.allclose([series["y"] for series in panels[3]["series"]], CELLS, atol=0.008)


def test_a_failed_patch_leaves_its_figure_unfinished(drawn, monkeypatch, capsys):
    assert apply("== v1\naside('diagram')\n", monkeypatch) == 0
    assert store.finished("f").suffix == ".aside"
    assert apply(f"== v1\n\npanel({drawn[1]}, lin(0, 77), log(0.1, 10))\n", monkeypatch) == 1
    assert "line 2" in capsys.readouterr().out
    assert store.finished("f") is None
