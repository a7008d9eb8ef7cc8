import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[1]


def test_the_notebook_fits_the_laws_of_the_points_that_were_drawn(monkeypatch):
    monkeypatch.chdir(ROOT / "docs")
    plt.switch_backend("agg")
    names = {}
    for cell in json.loads(Path("scaling-law.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    plt.close("all")
    laws, drawn = names["laws"], pd.read_csv(ROOT / "figures/values.csv").query("x_label == 'FLOPs'")
    panels = drawn[~drawn.series_name.str.contains("=")].groupby(["panel_title", "y_label"], sort=False)
    exponents = [np.polyfit(np.log(rows.x), np.log(rows.y), 1)[0] for _, rows in panels]
    assert (names["table"].source.nunique(), set(laws.points), set(laws.agrees)) == (3, {6}, {"yes"})
    assert np.allclose(laws.b, exponents, atol=0.001)
