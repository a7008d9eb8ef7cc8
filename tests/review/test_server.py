from queue import SimpleQueue

import pytest
from click.testing import CliRunner

from batches import Here, put, run, table
from plotlift.batch.urls import path_of
from plotlift.cli import main
from plotlift.hints import apply_edits
from plotlift.model.doubt import Doubt
from plotlift.output.folder import OutputFolder
from plotlift.review import figure
from plotlift.review.app import create_app
from plotlift.review.folder import ReviewFolder
from readings import plot_of, record_of, series_at, write_results

MOVE = {"do": "move-point", "at": [200, 200], "to": [200, 150]}
TICK = {"do": "set-tick", "panel": [250, 200], "axis": "x", "at": [100, 350]}


class Review:
    """A folder with one figure, read by a stand-in for the stages, and a client of its server."""

    def __init__(self, root):
        self.source, self.out, self.reads = put(root / "in/fig.png"), root / "out", 0
        self.edits = self.out / "fig/edits.toml"
        self.digitize()
        self.restart()

    def read(self, picture, hints, options):
        """Two series that share a point; the second is named by the hinted ticks."""
        self.reads += 1
        name = " ".join(tick.text for tick in hints.ticks) or "b"
        plot = plot_of(series_at((100, 300), (200, 200), name="a"), series_at((200, 200), (300, 100), name=name))
        return apply_edits(record_of(plot, status="review", doubts=(Doubt("faint"),)).reading, hints)

    def digitize(self, **settings):
        run(self.source.parent, self.out, Here(self.read), **settings)

    def restart(self):
        self.reviewed = ReviewFolder(self.out, self.read, Here(self.read))
        self.client = create_app(self.reviewed, "key").test_client()

    def view(self):
        return self.client.get("/key/api/figures/fig").json

    def post(self, route, **body):
        response = self.client.post(f"/key/api/figures/fig/{route}", json={"revision": self.view()["revision"], **body})
        self.reviewed.join_tables()
        return response

    def edit(self, entry, **body):
        return self.post("change", entry=entry, **body)

    def tick(self, value):
        """A hint, as earlier releases wrote them."""
        with self.edits.open("a") as file:
            file.write(f'[[tick]]\naxis = "x"\nat = [100, 350]\nvalue = "{value}"\n')
        self.view()
        self.reviewed.join_tables()

    def add(self, name, content, content_type="application/octet-stream", **more):
        return self.client.post(
            "/key/api/files", query_string={"name": name}, data=content, content_type=content_type, **more
        )

    def rows(self, *columns):
        return table(self.out, "data")[list(columns)].to_numpy().tolist()


@pytest.fixture
def review(tmp_path):
    return Review(tmp_path)


def test_a_point_edit_is_saved_without_reading_again_and_survives_force(review):
    review.edit(MOVE, series=[0, 1])
    expected = [["a", 5, "seen"], ["a", 15, "seen"], ["b", 20, "edited"], ["b", 25, "seen"]]
    assert (review.rows("series_name", "y", "evidence"), review.reads) == (expected, 1)
    saved, data = review.edits.read_bytes(), (review.out / "data.csv").read_bytes()
    review.digitize(force=True)
    assert (review.edits.read_bytes(), (review.out / "data.csv").read_bytes()) == (saved, data)


def test_a_hint_reads_the_figure_again_and_earlier_edits_stay(review):
    review.edit(MOVE, series=[0, 0])
    review.source.unlink()
    review.tick("7")
    assert review.rows("series_name", "y")[1:3] == [["a", 20], ["7", 15]]


def test_the_list_starts_with_the_least_confident_figure_in_review(tmp_path):
    figures = ("a", "ok", 0.99), ("b", "review", 0.7), ("c", "ok", 0.95), ("d", "review", 0.2)
    write_results(tmp_path, *(record_of(plot_of(), figure=name, status=s, confidence=c) for name, s, c in figures))
    assert [row["figure"] for row in ReviewFolder(tmp_path, None, Here()).figures()] == ["d", "b", "c", "a"]


def test_undo_and_redo(review):
    before = (review.out / "data.csv").read_bytes()
    review.edit(MOVE)
    review.edit(TICK | {"label": "7"})
    after = (review.out / "data.csv").read_bytes()
    review.post("undo")
    assert not review.post("undo").json["canUndo"]
    assert (review.out / "data.csv").read_bytes() == before
    review.post("redo")
    assert not review.post("redo").json["canRedo"]
    assert ((review.out / "data.csv").read_bytes(), review.reads) == (after, 1)


def test_undo_reaches_the_changes_of_an_earlier_day(review):
    review.edit({"do": "rename-series", "name": 'one\n[[edit]]\n"'}, series=[0, 0])
    review.edit({"do": "delete-series"}, series=[0, 0])
    review.restart()
    assert [series["name"] for series in review.post("undo").json["series"]] == ['one\n[[edit]]\n"', "b"]
    assert [series["name"] for series in review.post("undo").json["series"]] == ["a", "b"]
    assert review.reads == 1


def test_a_point_may_be_added_beside_one_that_is_in_sight(review):
    review.edit({"do": "add-point", "at": [201, 200]}, series=[0, 0])
    review.edit({"do": "accept"})
    review.digitize(force=True)
    assert review.rows("series_name", "status").count(["a", "ok"]) == 3


def test_accepting_reaches_the_tables_and_the_report_and_lasts(review):
    review.edit(MOVE)
    review.edit({"do": "accept"})
    assert '"status":"ok"' in (review.out / "report.html").read_text(encoding="utf-8")
    review.digitize(force=True)
    assert table(review.out)[["status", "reason"]].to_numpy().tolist() == [["ok", ""]]


def test_lines_typed_by_hand_are_applied_and_kept(review):
    typed = '[[edit]]\ndo = "rename-series"  # see table 2\nseries = [100, 300]\nname = "typed"\n'
    review.view()
    review.edits.write_bytes(("\ufeff# mine\n" + typed).replace("\n", "\r\n").encode())
    assert review.edit(MOVE).json["series"][0]["name"] == "typed"
    text = review.edits.read_text(encoding="utf-8")
    assert text.startswith("# mine\nsource_sha256") and typed in text
    review.edits.unlink()
    assert review.view()["series"][0]["name"] == "a"


def test_a_mistake_in_the_edits_is_shown_and_the_file_left_alone(review):
    review.edits.write_text("[[tick]]\naxis = 3")
    assert "edits.toml: tick 1: axis" in review.view()["problem"]
    assert review.edit(MOVE).status_code == 400 and review.edits.read_text() == "[[tick]]\naxis = 3"


@pytest.mark.parametrize("choice, y, kept_aside", [("keep-edits", 20, 0), ("set-edits-aside", 15, 1)])
def test_edits_to_a_file_that_has_changed_wait_for_a_choice(review, choice, y, kept_aside):
    review.edit(MOVE, series=[0, 1])
    old = review.edits.read_bytes()
    put(review.source, 101)
    review.restart()
    assert "has changed since it was read" in review.view()["problem"]
    review.digitize()
    assert "the input file has changed since its edits were made" in table(review.out).reason[0]
    assert review.view()["stale"] and review.rows("y")[2] == [15]
    assert review.edit(MOVE).status_code == 400 and review.edits.read_bytes() == old
    assert not review.post(choice).json["stale"] and review.rows("y")[2] == [y]
    assert [path.read_bytes() for path in review.edits.parent.glob("edits-*.toml")] == [old] * kept_aside


def test_a_change_made_on_an_outdated_page_is_refused(review):
    seen = review.view()["revision"]
    review.edit({"do": "delete-series"}, series=[0, 0])
    assert review.edit({"do": "delete-series"}, series=[0, 0], revision=seen).status_code == 409
    assert review.rows("series_name") == [["b"], ["b"]]


@pytest.mark.parametrize(
    "entry, body, message",
    [
        (MOVE | {"at": [150, 20]}, {}, "no series passes at (150, 20)"),
        (MOVE | {"to": [1]}, {}, "to: expected [x, y]"),
        ({"do": "delete-series"}, {"series": [0, -1]}, "no such series"),
        (MOVE, {"series": "a"}, "Expected `array"),
        (TICK | {"label": "high"}, {}, "is no number"),
        (TICK | {"label": "40 m"}, {}, "a unit or a multiple"),
        (TICK | {"label": "1,500"}, {}, "may be 1500 or 1.5"),
        (TICK | {"label": "1/2/2020"}, {}, "more than one date"),
        (TICK | {"label": "0", "kind": "log"}, {}, "a log axis has no 0"),
        ({"do": "set-value", "at": [100, 300], "column": "n", "text": "2.5"}, {"series": [0, 0]}, "whole number"),
        ({"do": "set-panel", "box": [10, 10, 12, 300]}, {}, "from one corner"),
    ],
)
def test_a_change_that_cannot_be_made_says_why_and_saves_nothing(review, entry, body, message):
    response = review.edit(entry, **body)
    assert response.status_code == 400 and message in response.json["error"] and not review.edits.exists()


def test_nothing_changes_while_a_batch_holds_the_folder(review, monkeypatch):
    monkeypatch.setattr(figure, "LOCK_WAIT", 0)
    with OutputFolder(review.out):
        response = review.edit(MOVE)
    assert response.status_code == 503 and "another plotlift is writing" in response.json["error"]
    assert not review.view()["canUndo"] and not review.edits.exists()


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "plots.example"}, 400),
        ({"Host": "localhost.example"}, 400),
        ({"Origin": "http://plots.example"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_only_its_own_page_is_answered(review, headers, status):
    body = {"revision": review.view()["revision"], "entry": MOVE}
    assert review.client.get("/key/api/figures", headers=headers).status_code == status
    assert review.client.post("/key/api/figures/fig/change", json=body, headers=headers).status_code == status
    assert review.add("new.png", review.source.read_bytes(), headers=headers).status_code == status
    review.reviewed.join_tables()
    assert review.edits.exists() == (review.out / "new").exists() == (status == 200)


@pytest.mark.parametrize("start", ["", "/kez", "/ke", "/k%C3%A9y"])
def test_nothing_is_answered_without_the_secret(review, start):
    body = {"revision": review.view()["revision"], "entry": MOVE}
    for route in ("/", "/static/main.js", "/api/figures", "/api/figures/fig/picture.png"):
        assert review.client.get(start + route).status_code == 403
    assert review.client.post(f"{start}/api/figures/fig/change", json=body).status_code == 403


def test_the_browser_gets_the_secret_through_a_private_file(review, monkeypatch):
    opened, address = SimpleQueue(), "http://127.0.0.1:1/secret/"

    def serve(out, port, announce):
        announce(address)
        page = path_of(opened.get(timeout=60))
        assert address in page.read_text() and "secret/" not in str(page) and not page.parent.stat().st_mode & 0o077

    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("plotlift.review.serve", serve)
    assert address in CliRunner().invoke(main, ["review", str(review.out)], catch_exceptions=False).output


def test_a_form_cannot_make_a_change(review):
    assert review.client.post("/key/api/figures/fig/undo", data="{}", content_type="text/plain").status_code == 415
    assert review.add("new.png", b"x", "text/plain").status_code == 415


def test_a_change_that_could_not_be_stored_is_made_once_when_sent_again(review, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    sent = {"revision": review.view()["revision"], "token": "t", "series": [0, 0]}
    with monkeypatch.context() as patch:
        patch.setattr(figure, "store", full)
        assert review.edit({"do": "delete-series"}, **sent).status_code == 503
    review.restart()
    assert [len(review.edit({"do": "delete-series"}, **sent).json["series"]) for _ in range(2)] == [1, 1]


def test_added_files_join_the_tables_and_none_replaces_another(review, tmp_path):
    one, other = (put(tmp_path / f"{shade}.png", shade).read_bytes() for shade in (1, 2))
    names = [
        review.add(name, content).json for name, content in [("a.png", one), ("../../a.png", other), ("a.png", one)]
    ]
    assert names == [["a"], ["a-2"], ["a"]]
    assert review.add("fig.png", b"no picture").json == ["fig-png"]
    assert table(review.out)[["figure", "status"]].to_numpy().tolist() == [
        *([name, "review"] for name in ("fig", "a", "a-2")),
        ["fig-png", "failed"],
    ]
    assert (review.out / "added files/a-2.png").read_bytes() == other


def test_a_file_past_the_limit_is_refused_and_a_large_one_below_it_is_not(review, monkeypatch):
    monkeypatch.setattr("plotlift.review.app.MAX_FILE_BYTES", 2_000_000)
    assert "larger than 2 MB" in review.add("a.png", bytes(2_000_001)).json["error"]
    assert not (review.out / "added files").exists()
    assert review.add("a.png", review.source.read_bytes() + bytes(1_000_000)).json == ["a"]


def test_nothing_outside_the_output_folder_is_served(review, tmp_path):
    outside, picture = put(tmp_path / "picture.png"), review.out / "fig/picture.png"
    assert review.client.get("/key/api/figures/fig/picture.png", buffered=True).data == picture.read_bytes()
    for address in ("/key/api/figures/../picture.png", "/key/api/figures/%2e%2e/picture.png", "/key/static/../app.py"):
        assert review.client.get(address).status_code == 404
    picture.unlink()
    picture.symlink_to(outside)
    assert review.client.get("/key/api/figures/fig/picture.png").status_code == 404
