"""Nothing is lost and nothing is done unasked, whatever the server does."""

import pytest
from playwright.sync_api import expect

from plotlift.model.doubt import Doubt
from plotlift.output.record import load_status
from readings import plot_of, record_of, series_at, write_results

MARKUP = "</script><img src=x onerror=alert(1)>"
PLOT = plot_of(
    series_at((100, 300), (200, 250), name="a"),
    series_at((300, 150), (350, 120), name="b"),
    series_at((400, 100), name="c"),
)


@pytest.fixture
def person(person, tmp_path):
    doubtful = {"status": "review", "doubts": (Doubt(MARKUP),)}
    write_results(tmp_path, *(record_of(PLOT, figure=name, **doubtful) for name in ("fig", "next", "last")))
    person.open(tmp_path)
    return person


def test_with_a_slow_server_each_action_lands_on_what_was_selected(person):
    person.server.quick.clear()
    person.drag((100, 300), (100, 280))
    person.press("Shift+Delete")
    person.click(300, 150)
    person.press("Delete")
    person.press("r")
    person.press("Enter", MARKUP)
    person.press("n")
    person.click(150, 100)
    person.click(200, 80)
    person.control("Series name").nth(2).fill("typed meanwhile")
    person.server.quick.set()
    person.wait()
    person.press("Enter")
    assert person.saved("series_name") == [MARKUP, "typed meanwhile", "", ""]
    assert person.saved("y") == pytest.approx([23, 25, 25, 27], abs=0.1)


def test_an_answer_does_not_take_the_selection_back(person):
    person.server.quick.clear()
    person.click(200, 250)
    for _ in range(5):
        person.press("Shift+ArrowUp")
    person.click(350, 120)
    person.server.quick.set()
    person.wait()
    person.press("Delete")
    assert person.saved("y") == [5, 11, 20, 25]


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_double_click_or_a_second_enter_does_nothing_more(person, is_slow):
    page = person.page
    expect(person.button("Accept and next")).to_be_enabled()
    page.evaluate(
        "window.delays = []; window.later = setTimeout; setTimeout = (f, ms) => ms ? delays.push(f) : later(f)"
    )
    if is_slow:
        person.server.quick.clear()
    person.button("Delete the series").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        person.wait()
    page.evaluate("delays.splice(0).forEach(f => f())")  # the page's time passes only here
    person.press("Enter")
    person.press("Enter")
    person.server.quick.set()
    person.sees("#name", "next")
    person.press("Enter")
    assert [load_status(person.out / name) for name in ("fig", "next")] == ["ok", "review"]
    person.press("k")
    person.sees("#name", "fig")
    assert person.saved("series_name") == ["b", "b", "c"]


@pytest.mark.parametrize("failing", ["before saving", "after saving"])
def test_a_failed_save_is_shown_and_made_once_on_retry(person, failing):
    person.server.failing = failing
    person.press("Shift+Delete")
    person.drag((400, 100), (400, 90))
    person.sees("#failure", "2 changes are not saved")
    person.sees("#saving", "Not saved")
    person.server.failing = ""
    person.push("Retry")
    assert person.saved("series_name") == ["b", "b", "c"] and person.saved("y")[2] == pytest.approx(26, abs=0.1)
    expect(person.page.locator("#saving")).to_have_text("Saved")


def test_changes_outlast_a_server_that_is_stopped_and_started_anew(person):
    person.page.route("**/change", lambda route: route.abort(), times=1)
    person.press("Shift+Delete")
    person.click(300, 150)
    person.press("Delete")
    person.sees("#failure", "the server does not answer")
    person.control("The server's new address").fill(person.server.start(person.out))
    expect(person.page.locator("#saving")).to_have_text("Saved")
    assert person.saved("series_name", "y") == [("b", 23), ("c", 25)]


def test_discarded_changes_leave_the_page(person):
    person.server.failing = "before saving"
    person.click(300, 150)
    person.press("Delete")
    expect(person.page.locator("#table .row")).to_have_count(4)
    person.push("Discard")
    expect(person.page.locator("#table .row")).to_have_count(5)


def test_the_merge_list_merges_only_with_its_button(person):
    person.sees("#doubts", MARKUP)
    person.control("The series to merge into").focus()
    person.press("ArrowDown")
    person.press("ArrowDown")
    assert len(set(person.saved("series"))) == 3
    person.push("Merge")
    assert person.saved("series_name") == ["b", "b", "c", "c", "c"]
    person.press("Control+z")
    assert person.saved("series_name") == ["a", "a", "b", "b", "c"]
