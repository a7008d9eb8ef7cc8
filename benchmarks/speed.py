"""How fast plotlift is beside a plain OCR pass, and how its time and memory grow. Run it on a quiet machine."""

import os

os.environ.update(ORT_DISABLE_TELEMETRY="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import asyncio
import compileall
import random
import resource
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import psutil
from matplotlib.figure import Figure
from PIL import Image

import plotlift
from mcp import Client, StdioServerParameters
from plotlift.batch.inputs import Input, find_inputs
from plotlift.batch.job import make_job, run_job
from plotlift.batch.options import Options

PARTS = "ocr", "cold", "mcp", "workers", "help", "scaling", "files"
SAMPLING = 0.02  # seconds between looks at the parent's memory
# The command, and then what the system counted for its workers: watching them would take time from them.
COUNTED = """
import atexit, resource, sys
from plotlift.cli import main

@atexit.register
def tell():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)

main()
"""
ONE_THREAD = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
OCR_SETTINGS = {**ONE_THREAD, "Global.log_level": "critical"}
COLD_OCR = f"import sys, rapidocr; print(rapidocr.RapidOCR(params={OCR_SETTINGS})(sys.stdin.buffer.read()).txts)"


@dataclass
class Cost:
    seconds: float  # by the clock
    parent: float  # peak megabytes
    work: float  # CPU seconds of all workers
    worker: float  # peak megabytes of the largest


def cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def read(path):
    """All that a worker does for one file, pictures and tables included."""
    run_job(make_job(Input(str(path), path.name), "figure", Options(), ()))


def command(*arguments):
    parent, start = 0, time.perf_counter()
    process = psutil.Popen([sys.executable, "-c", COUNTED, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    while process.poll() is None:
        with suppress(psutil.Error):
            parent = max(parent, process.memory_info().rss)
        time.sleep(SAMPLING)
    seconds = time.perf_counter() - start
    if process.returncode not in (0, 1):
        raise SystemExit(f"plotlift ended with status {process.returncode}")
    return Cost(seconds, parent / 1e6, *map(float, process.communicate()[0].split()[-2:]))


def beside_ocr(paths):
    from rapidocr import RapidOCR

    ocr = RapidOCR(params=OCR_SETTINGS)
    read(paths[0]), ocr(paths[0])  # loads the models
    compare("a figure", paths, [(cpu_seconds(read, path), cpu_seconds(ocr, path)) for path in paths])


def compare(what, paths, pairs, names=("plotlift", "RapidOCR")):
    ours, theirs = np.array(pairs).T
    print(f"CPU seconds {what}, over {len(paths)}: mean, median, most")
    for name, times in zip(names, (ours, theirs), strict=True):
        print(f"  {name}  {times.mean():.2f}  {np.median(times):.2f}  {times.max():.2f}")
    print(f"  {names[0]} takes {ours.sum() / theirs.sum():.2f} times as long, and longer on {sum(ours > theirs)}")
    print(f"  slowest: {paths[ours.argmax()].name}")


def cold_start(paths):
    """A new process for each picture, which comes down a pipe."""

    def piped(path, *arguments):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, *arguments], input=path.read_bytes(), capture_output=True, check=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    compileall.compile_dir(Path(plotlift.__file__).parent, quiet=1)  # as pip does; a checkout may have no bytecode
    ours, theirs = ("-m", "plotlift", "-", "--format", "json"), ("-c", COLD_OCR)
    pairs = [(piped(path, *ours), piped(path, *theirs)) for path in (paths[0], *paths)]
    compare("from a cold start", paths, pairs[1:])  # the first pair fills the disk's cache


async def warm_calls(paths):
    """The server's CPU time for `read_file`, against a batch's worker on the same file."""
    folders = {str(path.resolve().parent) for path in paths}
    server = StdioServerParameters(command=sys.executable, args=["-m", "plotlift", "mcp", *folders], env={**os.environ})
    async with Client(server) as client:
        (process,) = psutil.Process().children()
        pairs = []
        for path in paths[0], *paths:
            before = sum(process.cpu_times()[:2])
            if (result := await client.call_tool("read_file", {"path": str(path.resolve())})).is_error:
                raise SystemExit(result.content[0].text)
            pairs.append((sum(process.cpu_times()[:2]) - before, cpu_seconds(read, path)))
    compare("a warm call", paths, pairs[1:], ("MCP", "batch"))  # the first pair loads the models


def workers(paths, scratch):
    """What two workers lack of twice the speed is start-up, idle time, or cores that slow each other."""
    first = chart(scratch / "first.png", 20, "o-")
    start = min(command("digitize", first, "--out", scratch / "first", "--force").seconds for _ in range(2))
    one, two = (command("digitize", *paths, "--out", scratch / f"jobs-{jobs}", "--jobs", jobs) for jobs in (1, 2))
    print(f"{len(paths)} files: one worker {one.seconds:.1f} s, two {two.seconds:.1f} s")
    print(f"  two are {one.seconds / two.seconds:.2f} times as fast; a run on one small chart takes {start:.1f} s")
    print(f"  busy: {one.work / one.seconds:.0%} of the time alone, {two.work / two.seconds / 2:.0%} side by side")
    print(f"  side by side, the same work takes {two.work / one.work:.2f} times the CPU time")
    print(f"peak memory: a worker {max(one.worker, two.worker):.0f} MB, the parent {two.parent:.0f} MB")


def help_time():
    print(f"--help: {statistics.median(command('--help').seconds for _ in range(5)):.2f} s")


def chart(path, points, style, dpi=100):
    x = np.linspace(0, 10, points)
    noise = np.random.default_rng(0).normal(0, 0.2, (2, points))
    figure = Figure((6, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(x, np.sin(x) + noise[0], style, x, np.cos(x) + 3 + noise[1], style, markersize=3)
    axes.legend(["sine", "cosine"], loc="upper right")
    figure.savefig(path, dpi=dpi)
    return path


def scaling(scratch):
    cases = {
        "pixels, from 0.5 million": ("png", (20, "o-", 150), (20, "o-", 150 * 10**0.5)),
        "markers in a picture, from 100": ("png", (50, "o"), (500, "o")),
        "markers in a PDF, from 2,000": ("pdf", (1000, "o"), (10_000, "o")),
        "vertices in a PDF, from 2,000": ("pdf", (1000, "-"), (10_000, "-")),
    }
    read(chart(scratch / "warm.png", 20, "o-"))
    for name, (suffix, *sizes) in cases.items():
        small, large = (cpu_seconds(read, chart(scratch / f"chart.{suffix}", *size)) for size in sizes)
        print(f"ten times the {name}: {small:.2f} to {large:.2f} CPU s, {large / small:.1f} times")


def files(most, scratch):
    """Blank pictures, so that what is measured is the batch and not the reading."""
    (folder := scratch / "many").mkdir()
    for count in (most // 10, most):
        for number in range(count):
            Image.new("L", (32, 32), 255).save(folder / f"{number}.png")
        first, again = (command("digitize", folder, "--out", scratch / f"many-{count}") for _ in range(2))
        print(f"{count} files: {first.seconds:.1f} s, the parent {first.parent:.0f} MB; a rerun {again.seconds:.1f} s")


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("figures", type=click.Path(exists=True, path_type=Path))
@click.option("--sample", type=click.IntRange(1), help="Use this many of the pictures, drawn with a fixed seed.")
@click.option("--files", "most", type=click.IntRange(10), default=10_000, help="The larger batch of the part 'files'.")
@click.option("--only", type=click.Choice(PARTS), multiple=True, default=PARTS, help="The parts to run.")
def main(figures, sample, most, only):
    paths = [Path(each.source) for each in find_inputs([figures]).inputs]
    paths = sorted(random.Random(0).sample(paths, min(sample or len(paths), len(paths))))
    with TemporaryDirectory() as name:
        scratch = Path(name)
        parts = {
            "ocr": lambda: beside_ocr(paths),
            "cold": lambda: cold_start(paths),
            "mcp": lambda: asyncio.run(warm_calls(paths)),
            "workers": lambda: workers(paths, scratch),
            "help": help_time,
            "scaling": lambda: scaling(scratch),
            "files": lambda: files(most, scratch),
        }
        for part in only:
            parts[part]()


if __name__ == "__main__":
    main()
