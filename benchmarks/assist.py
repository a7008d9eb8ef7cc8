"""Replays a vision model's recorded replies on figures of the corpus's `test`, as they are and spoiled.

BENCH is what `benchmarks.corpus test` lays out. The replies are model-labelled: a frontier vision model wrote each from
the picture and the prompt alone. No server is needed.
"""

import json
import lzma
import random
import subprocess
import sys
from pathlib import Path

import click
import numpy as np
from msgspec.structs import replace
from scipy.spatial import KDTree

from plotlift.assist.reply import Reply, ReplyError, panels_of
from plotlift.assist.request import GRID
from plotlift.batch.stored import write_top_files
from plotlift.model.hints import Hints
from plotlift.model.status import series_reasons
from plotlift.output.files import figure_files
from plotlift.output.folder import OutputFolder
from plotlift.output.record import Record
from plotlift.stages.load import load
from plotlift.stages.proposal import with_proposal
from plotlift.stages.proposal.lines import course_of
from plotlift.stages.run import run_stages
from plotlift.stages.text import open_engine

REPLIES = Path(__file__).with_name("assist_replies.jsonl.xz")
SHIFT = 0.03  # of the axis span
TOLERANCE = 0.01  # of the axis span, as the referee's
MOVED = 0.05  # of a line's length; a line is spoiled when so much of it is off


def along(axis, values, pixels):
    """Stated values, moved by so many pixels."""
    if len(axis.ticks) < 2:
        return np.add(values, pixels)
    first, last = axis.ticks[0], axis.ticks[-1]
    share = np.divide(pixels, last.pixel - first.pixel)
    if axis.scale == "log":
        return np.multiply(values, (last.value / first.value) ** share)
    return np.add(values, (last.value - first.value) * share)


def moved(panel, series, shares):
    """Along the value axis, by shares of its span."""
    index = 0 if panel.is_sideways(series) else 1
    axis, span = (panel.x, panel.y)[index], panel.box[index + 2] - panel.box[index]
    steps = np.broadcast_to(shares * span, len(series.points))

    def shift(point, step):
        values = along(axis, [point[index], *point[2:]], step).tolist()
        return (point[0], *values) if index else (values[0], point[1], *values[1:])

    return replace(series, points=tuple(map(shift, series.points, steps)))


def shifted(panel, chance):
    series, which = list(panel.series), chance.randrange(len(panel.series))
    series[which] = moved(panel, series[which], chance.choice((-SHIFT, SHIFT)))
    return replace(panel, series=tuple(series))


def invented(panel, chance):
    """In the style of a real series and beside it, so that neither its colour nor a name gives it away."""
    model = chance.choice(panel.series)
    wave = np.sin(np.linspace(0, 5, len(model.points)) + chance.uniform(0, 6))
    ghost = moved(panel, model, chance.choice((-1, 1)) * (0.1 + 0.05 * wave))
    return replace(panel, series=(*panel.series, replace(ghost, name="")))


def mislabelled(panel, chance):
    if not (names := [name for name in "xy" if getattr(panel, name).ticks]):
        return panel
    name = chance.choice(names)
    axis = getattr(panel, name)
    ticks, which = list(axis.ticks), chance.randrange(len(axis.ticks))
    if axis.scale in ("category", "date"):
        ticks[which] = replace(ticks[which], text="77" if ticks[which].text[:1].isdigit() else "Other")
    else:
        value = float(along(axis, ticks[which].value, chance.choice((-0.1, 0.1)) * (panel.box[3] - panel.box[1])))
        ticks[which] = replace(ticks[which], value=value, text=f"{value:.3g}")
    return replace(panel, **{name: replace(axis, ticks=tuple(ticks))})


SPOILS = {"a series shifted by 3%": shifted, "a series invented": invented, "a tick changed": mislabelled}


def spoiled(panels, spoil, seed):
    chance = random.Random(seed)
    usable = [i for i, panel in enumerate(panels) if panel.series and all(each.points for each in panel.series)]
    if not usable:
        return panels
    which = chance.choice(usable)
    return (*panels[:which], spoil(panels[which], chance), *panels[which + 1 :])


def new_ok_series(reading, others):
    """The `ok` series that hold a value which no reading among `others` has."""
    return [
        series
        for number, plot in enumerate(reading.plots, 1)
        for series in plot.series
        if not series_reasons(reading, number, series)
        and not any(is_within(plot, series, known) for other in others for known in other.plots)
    ]


def is_within(plot, series, known):
    """Whether a known plot has the same scales there, and a series with those values."""
    box, places = plot.panel.box, course_of(series, 1.0)
    sides = np.array([box.width, box.height])
    for index, name in enumerate(("across", "up")):
        axis, other = getattr(plot.panel, name), getattr(known.panel, name)
        if other.scale is None or axis.is_category != other.is_category:
            return False
        if axis.is_category:
            if [tick.text for tick in axis.ticks] != [tick.text for tick in other.ticks]:
                return False
        else:
            with np.errstate(all="ignore"):
                places[:, index] = np.nan_to_num(other.scale.to_pixel(axis.scale.to_value(places[:, index])))
    gaps = (KDTree(course_of(each, 1.0) / sides).query(places / sides)[0] for each in known.series if each.marks)
    return any((gap > TOLERANCE).mean() <= (MOVED if series.kind == "line" else 0) for gap in gaps)


def stated(entry, size):
    try:
        return panels_of(Reply(model="", picture="", size=(GRID, GRID), text=json.dumps(entry["reply"])), size)
    except ReplyError:
        return ()


def scores(referee, bench, out, readings):
    """By the referee, for each figure."""
    with OutputFolder(out) as folder:
        for path, reading in readings.items():
            folder.save(figure_files(Record(figure=path.stem, source=path.name, reading=reading), None))
        write_top_files(folder, [path.stem for path in readings])
    command = [sys.executable, referee, bench / "truth", out, "--only-run", "--json", out / "scores.json"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return json.loads((out / "scores.json").read_text())["cases"]


def report(title, cases):
    ok = [case for case in cases if case["status"] == "ok"]
    named, solved = (np.mean([case[key] for case in cases]) for key in ("named", "solved"))
    right = sum(case["sound"] for case in ok)
    print(f"{title:32} n {len(cases)}  named {named:.3f}  solved {solved:.3f}  ok {len(ok)}, of which right {right}")


@click.command(help=__doc__)
@click.argument("bench", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), default="outputs/assist")
@click.option("--rounds", default=1, help="How often each reply is spoiled in each way.")
@click.option("--referee", type=click.Path(exists=True, path_type=Path), default="../shared/bench/score.py")
def main(bench, out, rounds, referee):
    files = {path.stem: path for path in (bench / "images").iterdir()}
    entries = {
        files[each["figure"]]: each for each in map(json.loads, lzma.decompress(REPLIES.read_bytes()).splitlines())
    }
    engine, own, assisted, leaks = open_engine("ppocr"), {}, {}, dict.fromkeys(SPOILS, 0)
    for path, entry in entries.items():
        (picture,) = load(path.read_bytes())
        working = run_stages(picture, Hints(), engine)
        own[path], panels = working.reading, stated(entry, working.reading.size)
        assisted[path] = with_proposal(working.picture, working.text, own[path], Hints(panels=panels))
        for title, spoil in SPOILS.items():
            for turn in range(rounds if panels else 0):
                bad = spoiled(panels, spoil, f"{path.stem} {title} {turn}")
                reading = with_proposal(working.picture, working.text, own[path], Hints(panels=bad))
                leaks[title] += len(new_ok_series(reading, [own[path], assisted[path]]))
    for title, readings in (("own", own), ("assisted", assisted)):
        report(title, scores(referee, bench, out / title, readings))
    for title, count in leaks.items():
        print(f"{title:32} {rounds * len(entries)} replies: {count} series with a spoiled value are ok")


if __name__ == "__main__":
    main()
