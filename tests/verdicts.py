"""Small charts, read once, and what the trust stage makes of a changed reading of them."""

import io
from dataclasses import replace
from functools import cache

import matplotlib.pyplot as plt
import numpy as np

from plotlift.model.hints import Hints
from plotlift.model.status import reasons
from plotlift.stages.load import load
from plotlift.stages.run import run_stages
from plotlift.stages.text import open_engine
from plotlift.stages.trust import verify
from plotlift.stages.trust.evidence import drawings_of, gather_evidence, largest

X = np.linspace(0, 10, 60)


def curves(figure):
    axes = figure.subplots()
    for name, colour, y in (("alder", "tab:blue", 2 + X), ("birch", "tab:red", 14 + X), ("cedar", "tab:green", 26 + X)):
        axes.plot(X, y + np.sin(X), color=colour, label=name)
    axes.set_ylim(0, 50)
    axes.legend(loc="upper left")


def lone_curve(figure):
    figure.subplots().plot(X, 5 + np.sin(X), color="tab:green")


def markers(figure):
    axes = figure.subplots()
    axes.errorbar(range(10), np.arange(10) % 4 + 2, 0.5, fmt="o", color="tab:purple", capsize=3)
    axes.grid(color="0.4")


def bars(figure):
    axes = figure.subplots()
    axes.bar(np.arange(3) - 0.2, [3, 5, 4], 0.4, label="alder")
    axes.bar(np.arange(3) + 0.2, [2, 6, 3], 0.4, label="birch")
    axes.set_xticks(range(3), ["north", "south", "west"])
    axes.legend()


def two_panels(figure):
    for axes in figure.subplots(1, 2):
        axes.plot(X, 5 + np.sin(X))


@cache
def read(draw, form="png"):
    figure = plt.figure(figsize=(6, 4), layout="constrained")
    draw(figure)
    figure.savefig(file := io.BytesIO(), format=form, dpi=100)
    plt.close(figure)
    return run_stages(next(load(file.getvalue())), Hints(), open_engine("ppocr"))


def verdict(draw, form="png", **changes):
    """After changes to the only plot."""
    working = read(draw, form)
    assert working.reading.status == "ok", reasons(working.reading)
    plots = (replace(plot_of(draw, form), **changes),)
    return verify(working.picture, working.text, replace(working.reading, plots=plots))


def findings(working):
    picture, text, reading = working.picture, working.text, working.reading
    return gather_evidence(picture, text, reading, drawings_of(picture, text, reading, Hints())).all()


def worsened(working, **changes):
    """The sentences of the findings that grow with these changes to the picture, text or reading."""
    before = largest(findings(working))
    after = findings(replace(working, **changes))
    return "; ".join(each.text for each in after if each.size > 2 * before.get(each.measure, 0))


def changed(draw, form="png", **changes):
    """The same for changes within the reading."""
    working = read(draw, form)
    return worsened(working, reading=replace(working.reading, **changes))


def spoiled(draw, form="png", **changes):
    """And within its only plot."""
    return changed(draw, form, plots=(replace(plot_of(draw, form), **changes),))


def plot_of(draw, form="png"):
    return read(draw, form).reading.plots[0]
