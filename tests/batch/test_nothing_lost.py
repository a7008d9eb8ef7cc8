"""Narrower and failed reruns, long papers, and tables that people change or hold open."""

import os
from concurrent.futures import Future
from pathlib import Path, PureWindowsPath

import pytest
from click.testing import CliRunner
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from batches import Here, contents, put, put_pages, read_shade, run, table, use_runner
from plotlift.batch.job import lost
from plotlift.batch.options import Options, parse_pages
from plotlift.batch.urls import path_text
from plotlift.cli import main
from plotlift.errors import PlotliftError
from plotlift.model.doubt import Doubt
from plotlift.output.export import export
from readings import plot_of, record_of, series_at


class Slow(Here):
    """Runs out of time on the jobs that `is_slow` picks."""

    def __init__(self, is_slow):
        super().__init__()
        self.is_slow, self.parts = is_slow, []

    def submit(self, job):
        self.parts.append(job.part)
        if not self.is_slow(job):
            return super().submit(job)
        (future := Future()).set_result(lost(job, "too slow"))
        return future


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def paper(tmp_path):
    return put_pages(tmp_path / "t.tif", 1, 2, 3)


def visible(out):
    return {name: data for name, data in contents(out).items() if not name.startswith(".")}


def test_fewer_pages_remove_nothing_and_more_read_only_what_is_missing(paper, out):
    run(paper, out, options=Options(pages=parse_pages("3")))
    run(paper, out, runner := Slow(lambda _: False))
    assert (runner.parts, list(table(out).figure)) == ([(), (1,), (2,)], ["t-p1", "t-p2", "t-p3"])
    before = visible(out)
    run(paper, out, runner := Slow(lambda _: False), options=Options(pages=parse_pages("2")), force=True)
    assert (runner.parts, visible(out)) == ([(), (2,)], before)


@pytest.mark.parametrize("is_slow", [lambda job: True, lambda job: job.part == (2,)])
def test_a_rerun_that_runs_out_of_time_removes_nothing(paper, out, is_slow):
    run(paper, out)
    before = visible(out)
    summary = run(paper, out, Slow(is_slow), force=True)
    assert visible(out) == before and "too slow" in summary.setbacks[0]
    assert run(paper, out).unchanged == 0


@pytest.mark.parametrize("file", ["a.hints.toml", "out/a/edits.toml", None])
def test_a_mistake_in_the_hints_or_a_fault_in_the_reader_removes_nothing(tmp_path, out, file):
    run(source := put(tmp_path / "a.png"), out)
    before = (out / "data.csv").read_bytes()
    if file:
        (tmp_path / file).write_text("tic = 1")
    assert run(source, out, Here(read_shade if file else None), force=True).setbacks
    assert (out / "data.csv").read_bytes() == before


def test_a_broken_download_in_a_file_s_place_does_not_cost_its_results(tmp_path, out):
    run(source := put(tmp_path / "a.png"), out)
    source.write_bytes(b"<html>")
    (note,) = run(source, out).notes
    assert list(table(out).status) == ["failed"]
    assert list(table(out / note.split()[-1], "data").pixel_y) == [100]


@pytest.mark.parametrize("bytes_a_page", [1, 10**9])
def test_each_page_has_its_own_time_and_only_a_slow_one_is_tried_again(paper, out, monkeypatch, bytes_a_page):
    monkeypatch.setattr("plotlift.batch.run.BYTES_A_PAGE", bytes_a_page)
    run(paper, out, Slow(lambda job: len(job.part) > 1 or job.part == (2,)))
    assert table(out)[["page", "status"]].to_numpy().tolist() == [[1, "ok"], [2, "failed"], [3, "ok"]]
    run(paper, out, runner := Slow(lambda _: False))
    assert (runner.parts, list(table(out, "data").pixel_y)) == ([(), (2,)], [1, 2, 3])


def test_a_stopped_run_keeps_the_pages_that_it_finished(paper, out):
    def stop(job):
        if job.part == (3,):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(paper, out, Slow(stop))
    run(paper, out, runner := Slow(lambda _: False))
    assert runner.parts == [(), (3,)]


def test_a_paper_without_figures_has_one_row_and_is_not_read_twice(tmp_path, out):
    with PdfPages(tmp_path / "text.pdf") as pdf:
        for _ in range(2):
            pdf.savefig(Figure(frameon=False))
    for unchanged in (0, 1):
        assert run(tmp_path / "text.pdf", out).unchanged == unchanged
        assert table(out)[["figure", "status"]].to_numpy().tolist() == [["text", "not-a-chart"]]


@pytest.mark.parametrize("name", ["data.csv", "a/data.csv", "figures.csv", "export/panels/a-panel-1.csv"])
def test_a_file_changed_by_hand_is_kept_as_a_copy_and_not_adopted(tmp_path, out, name):
    run(source := put(tmp_path / "a.png"), out)
    export(out, "csv")
    before = visible(out)
    (out / name).write_bytes(changed := before[name].replace(b",", b";"))
    (note,) = export(out, "csv").notes + run(source, out).notes
    copy = Path(note.split(" kept as ")[1])
    assert visible(out) == before | {copy.relative_to(out).as_posix(): changed}
    assert not run(source, out).notes + export(out, "csv").notes


def test_a_table_that_is_held_open_leaves_the_set_as_it_was(tmp_path, out, monkeypatch):
    run(put(tmp_path / "in/a.png"), out)
    before, move = {path: path.read_bytes() for path in out.glob("*.csv")}, os.replace

    def refuse(source, target):
        if target == out / "figures.csv":
            raise PermissionError(13, "in use")
        move(source, target)

    with monkeypatch.context() as patch, pytest.raises(PlotliftError, match=r"figures\.csv; if a program has it open"):
        patch.setattr(Path, "replace", refuse)
        run(put(tmp_path / "in/b.png", 9).parent, out)
    assert {path: path.read_bytes() for path in out.glob("*.csv")} == before
    assert (run(tmp_path / "in", out).notes, list(table(out).figure)) == ([], ["a", "b"])


@pytest.mark.parametrize("path", [r"\\server\share\my figs\a.png", r"C:\figs\é.png"])
def test_a_windows_path_comes_back_from_its_url(path):
    assert PureWindowsPath(path_text(PureWindowsPath(path).as_uri(), on_windows=True)) == PureWindowsPath(path)


def test_the_summary_names_what_was_skipped_under_any_code_page(tmp_path, out, monkeypatch):
    use_runner(monkeypatch, read_shade)
    for name in ("Loss.png", ".old/b.png"):
        put(tmp_path / "in" / name)
    for name in ("图.eps", "loss.hints.toml", "Loss.hints.toml.txt", "Loss.png.hints.toml"):
        (tmp_path / "in" / name).touch()
    for source, more in (("in", ["\\u56fe.eps", ".old"]), ("in/Loss.png", [])):
        result = CliRunner(charset="cp1252").invoke(main, ["digitize", str(tmp_path / source), "-o", str(out)])
        assert all(name in result.output for name in ["loss.hints.toml matches no", "toml.txt matches no", *more])
        assert result.exit_code == 0 and "png.hints" not in result.output


def test_the_exit_status_tells_of_doubts_under_strict_and_of_a_failed_rerun(tmp_path, out, monkeypatch):
    def status(*flags):
        return CliRunner().invoke(main, ["digitize", str(put(tmp_path / "a.png")), "-o", str(out), *flags]).exit_code

    use_runner(monkeypatch, read_shade)
    assert status("--strict") == 0
    use_runner(
        monkeypatch, lambda *_: record_of(plot_of(series_at((9, 9))), status="review", doubts=(Doubt("?"),)).reading
    )
    assert (status("--force"), status("--strict")) == (0, 3)
    use_runner(monkeypatch, None)
    assert status("--force") == 1
