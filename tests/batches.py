"""Tiny inputs, and a stand-in for the reading stages that does what each input's colour says."""

import os
import signal
import time
from concurrent.futures import Future
from contextlib import nullcontext
from pathlib import Path

import numpy as np
from PIL import Image

from plotlift.batch.inputs import find_inputs
from plotlift.batch.job import run_job
from plotlift.batch.run import Batch, run_batch
from readings import plot_of, record_of, series_at

CRASH, HANG, HOG, RAISE, WAIT = range(250, 255)


def put(path, shade=100):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("L", (8, 8), shade).save(path, "PNG")
    return path


def put_pages(path, *shades):
    first, *rest = (Image.new("L", (8, 8), shade) for shade in shades)
    first.save(path, save_all=True, append_images=rest)
    return path


def read_shade(picture, hints, options):
    """One point, whose pixel_y is the picture's shade and whose name lists the hinted ticks."""
    shade = int(picture.pixels[0, 0, 0])
    if shade == CRASH:
        os.kill(os.getpid(), signal.SIGSEGV)
    if shade == HOG:
        np.ones(2**33, np.uint8)
    if shade == RAISE:
        raise ZeroDivisionError("on purpose")
    if shade in (HANG, WAIT):
        _wait_at_gate(shade)
    name = " ".join(tick.text for tick in hints.ticks)
    return record_of(plot_of(series_at((200, shade), name=name))).reading


def _wait_at_gate(shade):
    """Tells the test who waits, and goes on once the test opens the gate."""
    if shade == HANG:
        time.sleep(600)
    gate = Path(os.environ["GATE"])
    (gate / f"waiting-{os.getppid()}-{os.getpid()}").touch()
    until(lambda: (gate / "open").exists())


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


class Here:
    """A runner that works in this process, and notes what it was given."""

    def __init__(self, read=read_shade):
        self.done, self._read = [], read

    def capacity(self):
        return 1

    def submit(self, job):
        self.done.append(job.stem)
        future = Future()
        future.set_result(run_job(job, self._read))
        return future


def use_runner(monkeypatch, read):
    """Has the command line work in this process."""
    monkeypatch.setattr("plotlift.cli.digitize._runner", lambda *_: nullcontext(Here(read)))


def run(source, out, runner=None, **settings):
    runner = runner or Here()
    sources = source if isinstance(source, list) else [source]
    return run_batch(Batch(find_inputs(sources, out).inputs, out, **settings), runner)


def redone(source, out, **settings):
    run(source, out, runner := Here(), **settings)
    return runner.done


def contents(out):
    files = (path for path in out.rglob("*") if path.is_file() and path.name != "lock")
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in files}


def table(out, name="figures"):
    import pandas as pd  # workers load this module too, and do not need it

    return pd.read_csv(out / f"{name}.csv", keep_default_na=False, dtype={"figure": str})
