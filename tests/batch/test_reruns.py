import errno
import shutil
from itertools import count

import pytest

from batches import RAISE, Here, contents, put, put_pages, read_shade, redone, run, table
from plotlift.batch.options import Options
from plotlift.batch.stored import reopen, store
from plotlift.errors import InputError, PlotliftError, UsageError
from plotlift.hints import parse_hints
from plotlift.output import folder
from plotlift.output.folder import OutputFolder

TICK = '[[tick]]\naxis = "x"\nat = [1, 2]\nvalue = "7"\n'


@pytest.fixture
def source(tmp_path):
    put(tmp_path / "in/a.png", 100)
    put(tmp_path / "in/b.png", 110)
    return tmp_path / "in"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_a_rerun_does_only_what_changed(source, out):
    assert redone(source, out) == ["a", "b"]
    first = contents(out)
    assert redone(source, out) == []
    assert redone(source, out, force=True) == ["a", "b"]
    assert contents(out) == first
    put(source / "b.png", 120)
    assert redone(source, out) == ["b"]
    assert list(table(out, "data").pixel_y) == [100, 120]


@pytest.mark.parametrize("file", ["in/a.hints.toml", "out/a/edits.toml"])
def test_new_hints_or_edits_are_applied_and_kept(source, out, file):
    run(source, out)
    (out.parent / file).write_text(TICK)
    assert redone(source, out) == ["a"]
    run(source, out, force=True)
    assert list(table(out, "data").series_name) == ["7", ""]
    assert (out.parent / file).read_text() == TICK


def test_options_shared_hints_and_version_each_redo_all(source, out, monkeypatch):
    run(source, out)
    (hints := out.parent / "all.toml").write_text(TICK)
    assert redone(source, out, hints=hints) == ["a", "b"]
    assert redone(source, out, hints=hints, options=Options(pixels=True)) == ["a", "b"]
    monkeypatch.setattr("plotlift.batch.plan.build_id", lambda: "9.9")
    assert redone(source, out, hints=hints, options=Options(pixels=True)) == ["a", "b"]


@pytest.mark.parametrize("spoil", [lambda path: path.unlink(), lambda path: path.write_bytes(b"")])
def test_a_lost_result_is_made_again(source, out, spoil):
    run(source, out)
    first = contents(out)
    spoil(out / "b/overlay.png")
    assert redone(source, out) == ["b"]
    assert contents(out) == first


def test_moved_inputs_are_not_read_again(source, out, tmp_path):
    run(source, out)
    moved = source.rename(tmp_path / "moved")
    assert redone(moved, out) == []
    run(moved, tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh")


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_run_stopped_at_any_write_leaves_whole_files_and_is_made_good(source, out, tmp_path, monkeypatch, fault):
    run(source, old := tmp_path / "old")
    put(source / "a.png", 130)
    put(source / "c.png", 140)
    run(source, clean := tmp_path / "clean")
    before, after, write = contents(old), contents(clean), folder._write
    for stop in count():
        writes = count()

        def failing(path, chunks, stop=stop, writes=writes):
            if next(writes) == stop:
                write(path, [b"half"])
                raise fault
            write(path, chunks)

        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(old, out)
        with monkeypatch.context() as patch:
            patch.setattr(folder, "_write", failing)
            try:
                run(source, out)
                break
            except (KeyboardInterrupt, PlotliftError) as error:
                assert isinstance(error, KeyboardInterrupt) or "No space left" in str(error)
        for name, content in contents(out).items():
            assert name.startswith(".plotlift") or content in (before.get(name), after[name])
        assert "b" not in redone(source, out)
        assert contents(out) == after
    assert stop > 20


def test_bad_inputs_cost_a_row_each(source, out):
    (source / "empty.png").touch()
    put(source / "fault.png", RAISE)
    (source / "gone.png").symlink_to("nowhere")
    (source / "b.hints.toml").write_text("tic = 1")
    summary = run(source, out)
    figures = table(out).set_index("figure")
    assert summary.statuses == {"ok": 1, "failed": 4}
    for name, cause in [("empty", "empty"), ("fault", "on purpose"), ("gone", "No such file"), ("b", "`tic`")]:
        assert cause in figures.reason[name]
    assert list(table(out, "data").figure) == ["a"]


def test_a_file_past_the_size_limit_is_refused_unread(source, out):
    with (source / "a.png").open("ab") as file:
        file.truncate(600_000_000)
    run(source, out)
    assert "500 MB" in table(out).reason[0]


def test_figures_that_an_input_no_longer_gives_are_removed_but_not_their_edits(source, out):
    put_pages(source / "t.tif", 1, 2, 3, 4)
    run(source, out)
    (out / "t-p3/edits.toml").write_text(TICK)
    put_pages(source / "t.tif", 5, 6)
    run(source, out)
    assert list(table(out).figure) == ["a", "b", "t-p1", "t-p2"]
    assert not (out / "t-p4").exists()
    assert [path.name for path in (out / "t-p3").iterdir()] == ["edits.toml"]


def test_inputs_left_out_keep_their_folders(source, out):
    run(source, out)
    assert run(source / "a.png", out).left_out == 1
    assert list(table(out).figure) == ["a"]
    assert redone(source, out) == []


def test_a_second_run_on_a_busy_folder_is_refused(source, out):
    with OutputFolder(out), pytest.raises(UsageError, match="another plotlift"):
        run(source, out)
    assert redone(source, out) == ["a", "b"]


def test_only_a_few_files_are_in_flight(source, out):
    for number in range(10):
        put(source / f"{number}.png")

    class Watched(Here):
        def submit(self, job):
            assert len(self.done) - len(list(out.glob("*/figure.json"))) < self.capacity()
            return super().submit(job)

    assert run(source, out, Watched()).statuses == {"ok": 12}


def test_a_figure_stored_outside_a_batch_follows_its_edits_file(source, out):
    run(source, out)
    first = contents(out)
    opened = reopen(out, "a")
    with OutputFolder(out) as writer:
        store(writer, opened.read(parse_hints(TICK.encode(), "edits"), read_shade), opened.picture.pixels)
        writer.join_tables(writer.names())
    assert list(table(out, "data").series_name) == ["7", ""]
    assert redone(source, out) == ["a"]
    assert contents(out) == first


def test_reopening_tells_a_changed_source_from_one_that_has_gone(source, out):
    run(source, out)
    put(source / "a.png", 1)
    (source / "b.png").unlink()
    with pytest.raises(InputError, match="has changed"):
        reopen(out, "a")
    assert reopen(out, "b").picture.pixels[0, 0, 0] == 110
