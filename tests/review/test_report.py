from dataclasses import replace

from playwright.sync_api import expect

from plotlift.model.doubt import Doubt
from readings import plot_of, record_of, series_at, write_results

MARKUP = "</script><img src=x onerror=alert(1)>"


def test_the_report_puts_doubtful_figures_first_and_filters(person, tmp_path):
    page = person.page
    plot = plot_of(series_at((100, 300), (200, 250)))
    doubtful = replace(record_of(plot, figure="z", status="review", doubts=(Doubt("faint"),)), caption="=" + MARKUP)
    write_results(tmp_path, *(record_of(plot, figure=f"fine-{number}") for number in range(30)), doubtful)
    page.goto((tmp_path / "report.html").as_uri())
    cards = page.locator("article")
    expect(cards.first.locator("h2, li, .caption")).to_have_text(["z", "faint", "=" + MARKUP])
    expect(cards.first.locator("img")).to_have_count(3)
    for picture in cards.first.locator("img").all():
        assert picture.evaluate("picture => picture.decode().then(() => picture.naturalWidth)") > 0
    page.get_by_role("button", name="ok 30").click()
    page.keyboard.press("End")
    expect(cards).to_have_count(30)
    page.get_by_label("Filter by text").fill("FINE-29")
    expect(cards.locator("h2")).to_have_text(["fine-29"])
    page.goto((tmp_path / "z/picture.png").as_uri())
    page.go_back()
    expect(cards.locator("h2")).to_have_text(["fine-29"])
    expect(page.get_by_role("button", name="ok 30")).to_have_attribute("aria-pressed", "true")


def test_within_a_status_the_least_confident_figure_comes_first(person, tmp_path):
    figures = ("a", "ok", 0.99), ("b", "review", 0.7), ("c", "ok", 0.95), ("d", "review", 0.2)
    write_results(tmp_path, *(record_of(plot_of(), figure=name, status=s, confidence=c) for name, s, c in figures))
    person.page.goto((tmp_path / "report.html").as_uri())
    expect(person.page.locator("article h2")).to_have_text(["d", "b", "c", "a"])
    expect(person.page.locator("article .counts").first).to_contain_text("confidence 0.20")
