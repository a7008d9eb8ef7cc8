"""A figure is known by its content, and what a person mended stays."""

import shutil
from dataclasses import replace

import pytest

from batches import Here, put, put_pages, read_shade, run, table
from plotlift.batch.options import Options
from plotlift.model.doubt import Doubt
from plotlift.output.record import load_record
from readings import numeric_axis, plot_of, record_of, series_at

MOVE = '[[edit]]\ndo = "move-point"\nat = [200, 100]\nto = [200, 77]\n'
RENAME = '[[edit]]\ndo = "rename-series"\nseries = [200, 77]\nname = "mine"\n'
TICKS = "".join(f'[[tick]]\naxis = "y"\nat = [50, {y}]\nvalue = {value}\n' for y, value in ((350, 0), (50, 30)))


def read_more(picture, hints, options):
    """A later reader, which finds a second point."""
    return record_of(plot_of(series_at((200, int(picture.pixels[0, 0, 0])), (300, 50)))).reading


@pytest.fixture(autouse=True)
def mended(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(put(tmp_path / "in/a.png").parent, tmp_path / "out")
    (tmp_path / "out/a/edits.toml").write_text(MOVE)
    run(tmp_path / "in", tmp_path / "out")


@pytest.fixture
def again(tmp_path, monkeypatch):
    """Runs, and gives each figure's status and heights."""

    def again(*sources, read=read_shade, upgraded=False, **settings):
        if upgraded:
            monkeypatch.setattr("plotlift.batch.plan.build_id", lambda: "9.9")
        run([tmp_path / name for name in sources or ["in"]], out := tmp_path / "out", Here(read), **settings)
        data = table(out, "data")
        return {row.figure: (row.status, *data.pixel_y[data.figure == row.figure]) for row in table(out).itertuples()}

    return again


def test_an_upgrade_new_options_and_new_hints_leave_it_alone(again, tmp_path):
    put(tmp_path / "in/b.png", 110)
    (tmp_path / "in/a.hints.toml").write_text("[[ignore]]\nbox = [0, 0, 1, 1]")
    found = again(read=read_more, upgraded=True, options=Options(pixels=True))
    assert found == {"a": ("ok", 77), "b": ("ok", 110, 50)}


def test_edits_added_or_taken_back_after_an_upgrade_act_on_the_stored_reading(again, tmp_path):
    for text, name in ((MOVE + RENAME, "mine"), (MOVE, "")):
        (tmp_path / "out/a/edits.toml").write_text(text)
        assert again(read=read_more, upgraded=True) == {"a": ("ok", 77)}
        assert list(table(tmp_path / "out", "data").series_name) == [name]
    (tmp_path / "out/a/edits.toml").unlink()
    assert again(read=read_more) == {"a": ("ok", 100, 50)}


def test_force_reads_it_again_and_a_different_result_needs_review_until_it_is_accepted(again, tmp_path):
    assert again(force=True) == {"a": ("ok", 77)}
    for force in (True, True, False):
        assert again(read=read_more, force=force) == {"a": ("review", 77, 50)}
    (tmp_path / "out/a/edits.toml").write_text(MOVE + '[[edit]]\ndo = "accept"')
    assert again(read=read_more) == {"a": ("ok", 77, 50)}


@pytest.mark.parametrize("lost", ["picture.png", "overlay.png", "data.csv"])
def test_its_lost_files_come_back_with_the_same_values(again, tmp_path, lost):
    (tmp_path / "out/a" / lost).unlink()
    assert again(read=read_more) == {"a": ("ok", 77)}
    assert (tmp_path / "out/a" / lost).exists()


def test_it_follows_a_renamed_file_and_not_the_name(again, tmp_path):
    (tmp_path / "in/a.png").rename(tmp_path / "in/z.png")
    put(tmp_path / "in/a.png", 101)
    assert again() == {"a": ("ok", 77), "a-png": ("ok", 101)}
    assert load_record(tmp_path / "out/a").source.endswith("z.png")


def test_a_copy_has_it_too(again, tmp_path):
    shutil.copy(tmp_path / "in/a.png", tmp_path / "in/0.png")
    assert again("in/0.png", read=read_more) == {"0": ("ok", 77)}
    assert again(read=read_more) == {"0": ("ok", 77), "a": ("ok", 77)}


def test_another_file_of_its_name_does_not_overwrite_one_that_has_gone(again, tmp_path):
    (tmp_path / "in").rename(tmp_path / "away")
    put(tmp_path / "other/a.png", 101)
    assert again("other") == {"a-png": ("ok", 101)}
    assert again("away", "other") == {"a": ("ok", 77), "a-png": ("ok", 101)}


@pytest.mark.parametrize("shade", [100, 101])
def test_files_of_one_name_keep_their_ids_when_moved_and_given_in_another_order(again, tmp_path, shade):
    put(tmp_path / "p/x/f.png", shade)
    put(tmp_path / "p/y/f.png", 101)
    again("p/x", "p/y")
    (tmp_path / "out/f-png/edits.toml").write_text(MOVE.replace("100", "101").replace("77", "66"))
    before = again("p/x", "p/y")
    (tmp_path / "p").rename(tmp_path / "q")
    assert again("q/y", "q/x") == before and before["f-png"] == ("ok", 66)
    assert load_record(tmp_path / "out/f-png").source.endswith("q/y/f.png")


def test_a_replacement_takes_no_edits_and_the_values_return_with_their_content(again, tmp_path):
    put(tmp_path / "in/a.png", 101)
    assert again() == again() == {"a": ("review", 101)}
    put(tmp_path / "in/a.png", 100)
    assert again(read=read_more, upgraded=True) == {"a": ("ok", 77)}


def test_a_page_that_is_now_cut_otherwise_keeps_its_mended_figure(again, tmp_path, monkeypatch):
    from plotlift.batch import job

    put_pages(tmp_path / "t.tif", 100, 2)
    again("t.tif")
    (tmp_path / "out/t-p1/edits.toml").write_text(MOVE)
    load = job.load
    monkeypatch.setattr(job, "load", lambda *given: (replace(p, label=f"{p.label}-new") for p in load(*given)))
    assert again("t.tif", upgraded=True) == {"t-p1": ("ok", 77), "t-p2-new": ("ok", 2)}
    assert again("t.tif", force=True) == {"t-p1": ("review", 77), "t-p1-new": ("ok", 100), "t-p2-new": ("ok", 2)}


def test_edits_typed_beside_a_file_mend_it_too_and_follow_it(again, tmp_path):
    put(tmp_path / "typed/b.png", 101)
    (tmp_path / "typed/b.hints.toml").write_text(MOVE)
    assert again("typed") == {"b": ("ok", 77)}
    (tmp_path / "typed/b.png").rename(tmp_path / "typed/c.png")
    assert again("typed", read=read_more, upgraded=True) == again("typed") == {"b": ("ok", 77)}


@pytest.mark.parametrize("is_renamed", [False, True])
def test_hints_typed_for_one_picture_are_not_applied_to_the_next_at_its_place(again, tmp_path, is_renamed):
    source, hints = put(tmp_path / "typed/b.png", 110), tmp_path / "typed/b.hints.toml"
    hints.write_text(TICKS)
    assert again("typed/b.png") == {"b": ("ok", 110)}
    if is_renamed:
        source.rename(tmp_path / "typed/c.png")
        again("typed/c.png")
    put(source, 120)
    for force in (False, True):
        assert list(again("typed/b.png", force=force).values()) == [("review", 120)]
        assert list(table(tmp_path / "out", "data").series_name) == [""]
    hints.write_text(TICKS.replace("30", "60"))
    assert list(again("typed/b.png").values()) == [("ok", 120)]


@pytest.mark.parametrize(("top", "doubts", "status"), [(30, (), "ok"), (60, (), "review"), (60, (Doubt("?"),), "ok")])
def test_hinted_ticks_that_clear_labels_contradict_need_review(again, tmp_path, top, doubts, status):
    def read(picture, hints, options):
        plot = plot_of(series_at((200, 100)), up=numeric_axis((top, top / 2, 0), (50, 200, 350)))
        plot = plot_of(*plot.series) if hints.ticks else replace(plot, panel=replace(plot.panel, doubts=doubts))
        return record_of(plot).reading

    (hints := tmp_path / "all.toml").write_text(TICKS)
    assert again(put(tmp_path / "b.png", 110), read=read, hints=hints)["b"][0] == status
