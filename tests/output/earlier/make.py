"""Writes the archive of an output folder, with its inputs, as an earlier release leaves it. In an empty folder:

git -C CHECKOUT archive COMMIT pipeline | tar -x
PYTHONPATH=pipeline:CHECKOUT/tests python CHECKOUT/tests/output/earlier/make.py COMMIT.tar.xz
"""

import json
import os
import subprocess
import sys
import tarfile
from importlib.util import find_spec
from pathlib import Path

from matplotlib.figure import Figure
from plotlift.review.desk import Desk

from chat_server import ChatServer, completion
from plotlift.batch.job import read_picture
from plotlift.review.app import create_app


def draw(name, ys, **style):
    figure = Figure((2.6, 1.9), layout="constrained")
    axes = figure.subplots(subplot_kw=style)
    axes.plot([1, 2, 3, 4], ys, "o", label="wheat")
    axes.legend()
    figure.savefig(f"in/{name}")
    return axes, lambda x, y: [(at := axes.transData.transform((x, y)).round(2).tolist())[0], round(190 - at[1], 2)]


def mend(figure, *entries):
    for entry in entries:
        view = client.get(f"/api/figures/{figure}").json
        x, y = view["series"][0]["marks"][1]["at"]
        body = {"entry": entry, "table": "edit", "revision": view["revision"]}
        body |= {"series": [0, 0]} if entry["do"] != "accept" else {}
        entry |= {"at": [x, y], "to": [x, y + 9]} if entry["do"] == "move-point" else {}
        assert client.post(f"/api/figures/{figure}/change", json=body).status_code == 200


Path("in").mkdir()
draw("vector.pdf", [10, 25, 30, 45])
draw("mended.png", [10, 20, 35, 40])
_, at = draw("typed.png", [10, 30, 35, 40])
Path("in/typed.hints.toml").write_text(f'[[edit]]\ndo = "delete-point"\nat = {at(3, 35)}\n')
for name, first in (("hinted", 10), ("assisted", 12), ("replied", 14)):
    axes, at = draw(f"{name}.png", [first, 20, 30, 40], yticks=[], ylim=(0, 50))
ticks = (f'[[tick]]\naxis = "y"\nat = {at(axes.get_xlim()[0], y)}\nvalue = {y}\n' for y in (0, 50))
Path("in/hinted.hints.toml").write_text("".join(ticks))

zoomed = [[3 * pixel for pixel in at(*place)] for place in zip(axes.get_xlim(), (50, 0), strict=True)]
panel = {
    "box": [*zoomed[0], *zoomed[1]],
    "x": {"ticks": [{"value": x, "pixel": 3 * at(x, 0)[0]} for x in (1, 2, 3, 4)]},
    "y": {"ticks": [{"value": y, "pixel": 3 * at(1, y)[1]} for y in (0, 50)]},
    "series": [
        {"name": "wheat", "kind": "points", "colour": "#1f77b4", "points": [[1, 13], [2, 20], [3, 30], [4, 40]]}
    ],
}
with ChatServer() as server:
    server.script = [completion(json.dumps({"panel": [panel]}))]
    flags = ["--assist", "seer"] if find_spec("plotlift.assist") else []
    settings = os.environ | {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "none", "no_proxy": "127.0.0.1"}
    subprocess.run([sys.executable, "-m", "plotlift", "digitize", "in", "-o", "out", "-j", "1", *flags], env=settings)

desk = Desk(Path("out"), read_picture)
client = create_app(desk).test_client()
for name in ("mended", "vector", "assisted"):
    mend(name, {"do": "move-point"}, {"do": "rename-series", "name": "rye"}, {"do": "accept"})
desk.join_tables()
with tarfile.open(sys.argv[1], "w:xz") as archive:
    for name in ("in", "out"):
        archive.add(name)
