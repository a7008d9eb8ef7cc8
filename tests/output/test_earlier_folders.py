"""Output folders that earlier releases really wrote; `earlier/make.py` says how."""

import shutil
import tarfile
from pathlib import Path

import pandas as pd
import pytest

from batches import Here, read_shade, run, table
from plotlift.assist.reply import panels_of, stored_replies
from plotlift.batch.options import Assistant
from plotlift.errors import UsageError
from plotlift.output.export import export
from plotlift.output.folder import OutputFolder
from plotlift.review.app import create_app
from plotlift.review.folder import ReviewFolder

MENDED = ["assisted", "mended", "typed", "vector"]


@pytest.fixture(params=["c98542c", "31a0d25"])
def out(request, tmp_path):
    with tarfile.open(Path(__file__).parent / f"earlier/{request.param}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "out"


def mended_rows(out):
    data = pd.read_csv(out / "data.csv", dtype=str, keep_default_na=False)
    return data[data.figure.isin(MENDED)].reset_index(drop=True)


@pytest.mark.parametrize("has_state", [True, False])
def test_mended_values_stay_under_a_reader_that_reads_otherwise(out, has_state):
    before, hints = mended_rows(out), []
    if not has_state:
        shutil.rmtree(out / ".plotlift")

    def read(picture, given, options):
        hints.extend(tick.text for tick in given.ticks)
        return read_shade(picture, given, options)

    summary = run(out.parent / "in", out, Here(read))
    assert sorted(set(before.figure)) == MENDED and (before.evidence == "edited").sum() == 3
    assert mended_rows(out)[before.columns].equals(before)
    assert (hints, summary.mended, summary.notes) == (["0", "50"], 4, [])


def test_review_and_export_open_it_with_no_run(out):
    before = mended_rows(out)
    assert export(out, "csv").files == 6
    reviewed = ReviewFolder(out, read=None, runner=None)
    client = create_app(reviewed, "key").test_client()
    view = client.get("/key/api/figures/mended").json
    body = {"revision": view["revision"], "entry": {"do": "rename-series", "name": "oats"}}
    assert client.post("/key/api/figures/mended/change", json=body | {"series": [0, 0]}).status_code == 200
    reviewed.join_tables()
    before.loc[before.figure == "mended", "series_name"] = "oats"
    assert mended_rows(out)[before.columns].equals(before)


def test_a_table_changed_by_hand_before_the_upgrade_is_kept(out):
    for path in (out / "series.csv", out / "mended/data.csv"):
        path.write_text(path.read_text().replace("rye", "oat"))
    run(out.parent / "in", out)
    for pattern in ("series.changed-*.csv", "mended/data.changed-*.csv"):
        assert "oat" in next(out.glob(pattern)).read_text()
    assert "oat" not in set(table(out, "data").series_name)


def test_an_edit_typed_since_the_upgrade_is_not_passed_over(out):
    x, y = table(out, "data").set_index("figure").loc["replied"].iloc[0][["pixel_x", "pixel_y"]]
    (out.parent / "in/replied.hints.toml").write_text(f'[[edit]]\ndo = "delete-point"\nat = [{x}, {y}]')
    assert run(out.parent / "in", out).mended == 4
    assert "delete-point" in table(out).set_index("figure").reason["replied"]


@pytest.mark.parametrize("out", ["31a0d25"], indirect=True)
def test_a_stored_reply_is_used_again_in_its_own_units(out, monkeypatch):
    monkeypatch.setattr("plotlift.batch.second_reader._Requests", None)
    summary = run(out.parent / "in", out, assistant=Assistant("seer"))
    assert (summary.assist.sent, table(out).set_index("figure").assisted_by["replied"]) == (0, "seer")
    (panel,) = panels_of(stored_replies(out, ["replied"], "seer")["replied"], (260, 190))
    assert panel.box[2] == pytest.approx(255.8, abs=1)


def test_a_folder_of_a_later_release_is_refused(tmp_path):
    (tmp_path / ".plotlift").mkdir()
    (tmp_path / ".plotlift/format").write_text('{"format": 99}')
    with pytest.raises(UsageError, match="newer plotlift"), OutputFolder(tmp_path):
        pass
