"""Real processes: ours, and Dask's on loopback."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from matplotlib.figure import Figure

from batches import CRASH, HANG, HOG, WAIT, contents, put, read_shade, redone, run, table, until
from plotlift.batch.ledger import read_entry
from plotlift.batch.options import Bounds
from plotlift.batch.workers import WorkerSettings, local_runner

SETTINGS = WorkerSettings(Bounds(), read_shade)
COMMAND = """
import functools, batches, plotlift.batch.workers as workers, plotlift.cli
workers.WorkerSettings = functools.partial(workers.WorkerSettings, read=batches.read_shade)
plotlift.cli.main()
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts Python in a process group of its own, which ends with the test."""
    monkeypatch.setenv("GATE", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    started = []

    def start(*arguments):
        with (tmp_path / f"log-{len(started)}").open("w") as log:
            started.append(subprocess.Popen([sys.executable, *arguments], stderr=log, start_new_session=True))
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def source(tmp_path):
    for name, shade in zip("abcde", (1, 2, WAIT, 4, 5), strict=True):
        put(tmp_path / f"in/{name}.png", shade)
    return tmp_path / "in"


def waiting(tmp_path):
    """The process that is held at the gate."""
    return int(until(lambda: list(tmp_path.glob("waiting-*")))[0].name.split("-")[-1])


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped only on Linux")
def test_a_crash_a_hang_and_a_hog_cost_a_row_each_and_are_tried_again(tmp_path):
    for name, shade in zip("abcde", (CRASH, 2, HANG, HOG, 5), strict=True):
        put(tmp_path / f"in/{name}.png", shade)
    with local_runner(2, WorkerSettings(Bounds(seconds=4, megabytes=2000), read_shade)) as runner:
        run(tmp_path / "in", out := tmp_path / "out", runner)
    figures = table(out)
    assert list(figures.status) == ["failed", "ok", "failed", "failed", "ok"]
    for row, cause in [(0, "crashed"), (2, "longer than 4 s"), (3, "out of memory")]:
        assert cause in figures.reason[row]
    for name in "acd":
        assert not read_entry(out, name).done


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_takes_its_workers_along_and_goes_on_to_the_same_bytes(tmp_path, source, start, how, status):
    process = start("-c", COMMAND, "digitize", source, "--out", out := tmp_path / "out", "--jobs", "1")
    worker = waiting(tmp_path)
    until(lambda: (entry := read_entry(out, "b")) and entry.done)
    (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
    assert process.wait(60) == status
    until(lambda: has_ended(worker), 60)
    assert "Traceback" not in (tmp_path / "log-0").read_text()
    (tmp_path / "open").touch()
    assert redone(source, out) == ["c", "d", "e"]
    run(source, tmp_path / "clean")
    assert contents(out) == contents(tmp_path / "clean")


def test_the_real_stages_give_the_same_bytes_with_one_worker_and_two(tmp_path, start):
    """The runs differ in what each worker has read before."""
    (source := tmp_path / "in").mkdir()
    figure = Figure((3.6, 2.6))
    axes = figure.subplots()
    axes.plot([1, 2, 3, 4], [20, 45, 35, 70], "o-", label="wheat")
    axes.plot([1, 2, 3, 4], [30, 15, 50, 40], "--", label="rye")
    axes.legend()
    for name in ("a.png", "b.jpg", "c.pdf"):
        figure.savefig(source / name)
    for jobs in "12":
        assert start("-m", "plotlift", "digitize", source, "--out", tmp_path / jobs, "--jobs", jobs).wait(600) == 0
    assert table(tmp_path / "1", "series").groupby("figure").series_name.agg(list).tolist() == [["wheat", "rye"]] * 3
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_a_cluster_that_loses_a_worker_gives_the_bytes_of_a_local_run(tmp_path, source, start):
    from plotlift.batch.cluster import cluster_runner

    file, loopback = tmp_path / "scheduler.json", ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0")
    start("-m", "dask", "scheduler", *loopback, "--port", "0", "--no-dashboard", "--scheduler-file", file)
    until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
    address = json.loads(file.read_text())["address"]
    workers = [start("-m", "dask", "worker", address, *loopback, "--nthreads", "1", "--no-dashboard") for _ in "12"]

    def kill_the_busy_worker():
        try:
            group = os.getpgid(waiting(tmp_path))
            assert group in [worker.pid for worker in workers]
            os.killpg(group, signal.SIGKILL)
        finally:
            (tmp_path / "open").touch()

    with ThreadPoolExecutor() as threads, cluster_runner(address, SETTINGS) as runner:
        killed = threads.submit(kill_the_busy_worker)
        run(source, tmp_path / "cluster", runner)
        killed.result()
    run(source, tmp_path / "local")
    assert contents(tmp_path / "cluster") == contents(tmp_path / "local")
