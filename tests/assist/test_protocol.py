import base64
import json
import pickle
import socket
import sys
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from batches import Here, contents, put, run, table, use_runner
from chat_server import TRICKLE, ChatServer, completion, error
from plotlift import cli
from plotlift.assist.request import answer_schema, make_request
from plotlift.batch.job import read_picture
from plotlift.batch.options import Assistant
from plotlift.batch.stored import reopen
from plotlift.hints import HintsFile, check_hints
from plotlift.model.doubt import Doubt
from readings import plot_of, record_of, series_at

KEY = "sk-test-0123456789abcdef"
CLEAR = 10  # the shade of a picture that needs no help
AREA = 20  # and of an area chart
AXIS = {"ticks": [{"value": 0, "pixel": 125}, {"value": 1, "pixel": 875}]}
SERIES = {"name": "theirs", "kind": "points", "colour": "#000000", "points": [[0.5, 0.5]]}
ANSWER = {"panel": [{"box": [125, 125, 875, 875], "x": AXIS, "y": {}, "series": [SERIES]}]}
GOOD = completion(json.dumps(ANSWER))


def read_stated(picture, hints, options):
    """Stands in for the stages: doubtful, unless a panel is stated. Its point is the stated box's corner."""
    if hints.panels:
        panel = hints.panels[0]
        if panel.title == "fault":
            raise ZeroDivisionError
        return record_of(plot_of(series_at(panel.box[2:], name=panel.series[0].name)), proposed=True).reading
    shade = int(picture.pixels[0, 0, 0])
    reading = record_of(plot_of(series_at((200, 100), name="ours", kind="area" if shade == AREA else "points"))).reading
    doubted = replace(reading, status="review", doubts=(Doubt("a curve was missed"),), confidence=shade / 255)
    return reading if shade == CLEAR else doubted


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    put(tmp_path / "in/a.png")
    put(tmp_path / "in/clear.png", CLEAR)
    with ChatServer() as server:
        server.script = [GOOD]
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        use_runner(monkeypatch, read_stated)
        yield server


@pytest.fixture
def digitize(tmp_path):
    def call(*flags, status=0):
        result = CliRunner().invoke(cli.main, ["digitize", f"{tmp_path}/in", "--out", f"{tmp_path}/out", *flags])
        assert result.exit_code == status, result.output
        return result.output

    return call


def row(tmp_path, figure="a"):
    return table(tmp_path / "out").set_index("figure").loc[figure]


def test_only_the_doubtful_figure_is_sent_with_its_picture_and_doubts(server, digitize, tmp_path):
    output = digitize("--assist", "org/seer:1")
    (request,) = server.requests
    assert (request["path"], request["key"], request["model"]) == (
        "/v1/chat/completions",
        f"Bearer {KEY}",
        "org/seer:1",
    )
    image, prompt = request["messages"][0]["content"]
    assert Image.open(BytesIO(base64.b64decode(image["image_url"]["url"].split(",")[1]))).size == (24, 24)
    assert "a curve was missed" in prompt["text"] and "thousandths" in prompt["text"] and "a.png" not in str(request)
    assert request["response_format"]["json_schema"]["schema"] == answer_schema()
    assert list(row(tmp_path)[["status", "assisted_by", "assist"]]) == ["ok", "org/seer:1", "used"]
    assert list(row(tmp_path, "clear")[["assisted_by", "assist"]]) == ["", ""]
    assert table(tmp_path / "out", "data").pixel_x[0] == 7  # 875 thousandths of its width
    assert "1 figure sent, 1200 tokens (1000 in, 200 out)" in output and "unchanged" not in output


def test_without_the_flag_nothing_is_sent(server, digitize, tmp_path, monkeypatch):
    """With the real stages, a key and a server at hand, and a figure that is left in review."""
    from matplotlib.figure import Figure

    figure = Figure((3, 2))
    figure.subplots(subplot_kw={"yticks": []}).plot([0, 1, 3])
    figure.savefig(tmp_path / "in/a.png")
    tried = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: tried.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: tried.append(address))
    use_runner(monkeypatch, read_picture)
    digitize()
    assert row(tmp_path).status == "review"
    assert not tried and not server.requests


def test_a_rerun_is_free_and_gives_the_same_bytes(server, digitize, tmp_path):
    digitize("--assist", "seer")
    first = contents(tmp_path / "out")
    assert "2 files unchanged" in digitize("--assist", "seer")
    assert "0 figures sent" in digitize("--assist", "seer", "--force")
    assert contents(tmp_path / "out") == first
    digitize()
    assert row(tmp_path).status == "review"
    digitize("--assist", "seer")
    assert contents(tmp_path / "out") == first
    assert len(server.requests) == 1


def test_another_picture_or_model_is_asked_afresh(server, digitize, tmp_path):
    digitize("--assist", "one/seer")
    digitize("--assist", "other/seer")
    digitize("--assist", "one/seer")
    assert len(server.requests) == 2
    put(tmp_path / "in/a.png", 101)
    digitize("--assist", "one/seer")
    assert len(server.requests) == 3 and row(tmp_path).assist == "used"


def test_the_limit_counts_earlier_replies(server, digitize, tmp_path):
    for name in "bcd":
        put(tmp_path / f"in/{name}.png")
    assert "2 figures not sent" in digitize("--assist", "seer", "--assist-limit", "2")
    digitize("--assist", "seer", "--assist-limit", "2")
    assert len(server.requests) == 2
    digitize("--assist", "seer", "--assist-limit", "3")
    assert [row(tmp_path, name).status for name in "abcd"] == ["ok", "ok", "ok", "review"]


def test_the_least_confident_is_asked_about_first_and_an_area_chart_never(server, digitize, tmp_path):
    for name, shade in (("b", 50), ("c", 150), ("d", AREA)):
        put(tmp_path / f"in/{name}.png", shade)
    assert "2 figures not sent" in digitize("--assist", "seer", "--assist-limit", "1")
    assert [row(tmp_path, name).assisted_by for name in "abcd"] == ["", "seer", "", ""]


@pytest.mark.parametrize(
    ("answer", "reason", "is_kept"),
    [
        (completion("A lovely chart."), "not JSON", True),
        (completion("{" * 100_000 + "}"), "not JSON", True),
        (completion(None), "not JSON", True),
        (completion('{"panel": [{"box": [1, 2]}]}'), "does not follow the schema", True),
        (completion(json.dumps(ANSWER | {"edit": [{"do": "accept"}]})), "unknown field `edit`", True),
        (completion(json.dumps({"panel": [ANSWER["panel"][0] | {"series": [SERIES] * 99}] * 6})), "more than", True),
        (completion('{"panel": []}'), "sees no chart", True),
        (completion(json.dumps(ANSWER)[:40], "length"), "cut off", True),
        (completion("", "content_filter"), "content filter", True),
        (completion(None, refusal="I \x1b[2Jcannot."), "refused: I [2Jcannot.", True),
        (completion(json.dumps({"panel": [ANSWER["panel"][0] | {"title": "fault"}]})), "ZeroDivisionError", True),
        ((200, b"<html>Sign in</html>"), "no chat completion", False),
        ((200, {"choices": []}), "no chat completion", False),
        (completion(json.dumps(ANSWER)[:40], "error"), "the server failed", False),
        ((200, {"error": {"message": f"busy, {KEY}"}}), "the server failed: busy, [key]", False),
        (error(401, f"wrong key {KEY[:9]}..."), "refused the key (HTTP 401)", False),
        (error(404, f"no such model for {KEY}"), "HTTP 404: no such model for [key]", False),
        (error(429), "HTTP 429", False),
        (error(500), "HTTP 500", False),
        (TRICKLE, "no answer within 0.2 s", False),
    ],
)
def test_a_fault_leaves_our_reading_with_the_reason(server, digitize, tmp_path, answer, reason, is_kept):
    server.script = [answer]
    output = digitize("--assist", "seer", *(["--timeout", "0.2"] if answer is TRICKLE else []))
    assert list(row(tmp_path)[["status", "reason", "assisted_by"]]) == ["review", "a curve was missed", "seer"]
    assert reason in row(tmp_path).assist
    assert table(tmp_path / "out", "data").series_name[0] == "ours"
    assert not any(KEY[:9].encode() in data for data in (output.encode(), *contents(tmp_path / "out").values()))
    server.script = [GOOD]
    digitize("--assist", "seer")
    assert row(tmp_path).status == ("review" if is_kept else "ok")


def test_a_server_that_is_down(digitize, tmp_path, monkeypatch):
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.001)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
        assert "1 figure without an answer: the server could not be reached" in digitize("--assist", "seer")
    assert row(tmp_path).status == "review"


def test_a_server_that_keeps_failing_is_left_alone(server, tmp_path):
    server.script = [error(404)]
    for name in "bcde":
        put(tmp_path / f"in/{name}.png")
    counts = run(tmp_path / "in", tmp_path / "out", Here(read_stated), assistant=Assistant("seer")).assist
    assert (counts.sent, counts.unanswered) == (3, 5)
    assert "not sent" in row(tmp_path, "e").assist


def test_a_job_takes_its_reply_to_another_machine_but_not_the_key(tmp_path):
    class Remote(Here):
        def submit(self, job):
            sent.append(pickle.dumps(job))
            return super().submit(pickle.loads(sent[-1]))

    sent = []
    run(tmp_path / "in", tmp_path / "out", Remote(read_stated), assistant=Assistant("seer"))
    assert row(tmp_path).assist == "used"
    assert b"theirs" in sent[-1] and not any(KEY.encode() in job for job in sent)


def test_a_rate_limit_is_waited_out(server, digitize, tmp_path):
    server.script = [error(429), error(503), GOOD]
    digitize("--assist", "seer")
    assert row(tmp_path).assist == "used"


def test_content_may_be_a_list_of_parts(server, digitize, tmp_path):
    text = json.dumps(ANSWER)
    halves = [{"type": "text", "text": half} for half in (text[:9], text[9:])]
    server.script = [completion([{"type": "thinking", "thinking": [], "text": "{"}, *halves])]
    digitize("--assist", "seer")
    assert row(tmp_path).assist == "used"


@pytest.mark.parametrize(("complaint", "asks_again"), [("unknown field response_format", False), ("bad image", True)])
def test_only_a_server_without_structured_output_is_asked_plainly(server, digitize, tmp_path, complaint, asks_again):
    put(tmp_path / "in/b.png")
    fenced = f"<think>{{hm}}</think>Here:\n```json\n{json.dumps(ANSWER)}\n```"
    server.script = [error(400, complaint), completion(fenced)]
    digitize("--assist", "seer", "--jobs", "1")
    assert ["response_format" in request for request in server.requests] == [True, False, asks_again]
    assert row(tmp_path, "b").assist == "used"


def test_a_figure_with_edits_is_left_to_its_editor(server, digitize, tmp_path):
    digitize()
    (tmp_path / "out/a/edits.toml").write_text("[[ignore]]\nbox = [0, 0, 1, 1]\n")
    digitize("--assist", "seer")
    assert not server.requests


def test_the_review_page_reads_a_figure_again_with_its_reply(server, digitize, tmp_path):
    digitize("--assist", "seer")
    record = reopen(tmp_path / "out", "a").read(HintsFile(), read_stated)
    assert (record.assist, record.reading.plots[0].series[0].name, len(server.requests)) == ("used", "theirs", 1)


def test_wrong_calls_are_refused_before_anything_is_written(digitize, tmp_path, monkeypatch):
    assert "needs --assist" in digitize("--assist-limit", "1", status=2)
    monkeypatch.delenv("OPENAI_API_KEY")
    assert "OPENAI_API_KEY" in digitize("--assist", "seer", status=2)
    monkeypatch.setitem(sys.modules, "plotlift.assist.client", None)
    assert "[assist]" in digitize("--assist", "seer", status=2)
    assert not (tmp_path / "out").exists()


def test_the_schema_suits_strict_structured_output():
    schema = answer_schema()
    for table_ in (schema, *schema["$defs"].values()):
        assert table_["required"] == list(table_["properties"]) and table_["additionalProperties"] is False
    assert not any(
        word in json.dumps(schema) for word in ('"default"', "minItems", "prefixItems", "maxLength", "pixels")
    )


def test_an_answer_is_also_a_hints_file():
    assert check_hints(ANSWER).panel[0].series[0].name == "theirs"


@pytest.mark.parametrize(("shape", "size"), [((100, 5000), (1200, 24)), ((2000, 2000), (1049, 1049))])
def test_large_pictures_are_shrunk(shape, size):
    assert Image.open(BytesIO(make_request(np.zeros((*shape, 3), np.uint8), []).png)).size == size
