"""One browser and one server for all the page's tests, and a person who uses them."""

import re
import shutil
import threading
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright
from waitress import create_server

from batches import Here
from plotlift.batch.job import read_picture
from plotlift.output.record import load_record
from plotlift.review.app import create_app
from plotlift.review.folder import ReviewFolder
from readings import table_of

PATIENCE = 120_000  # milliseconds, for a busy machine


class Server:
    """Serves one folder at a time. Changes wait while `quick` is clear, and fail as `failing` says."""

    def __init__(self):
        self.quick, self.failing, self.reviewed, self._starts = threading.Event(), "", None, count()
        self._server = create_server(self._answer, host="127.0.0.1", port=0)
        threading.Thread(target=self._server.run, daemon=True).start()

    def start(self, out):
        secret = f"key{next(self._starts)}"
        self.reviewed, self.failing = ReviewFolder(out, read_picture, Here(read_picture)), ""
        self._app = create_app(self.reviewed, secret)
        self.quick.set()
        return f"http://127.0.0.1:{self._server.effective_port}/{secret}/"

    def _answer(self, request, start_response):
        if request["REQUEST_METHOD"] == "POST":
            self.quick.wait()
            if self.failing == "after saving":
                self._app(request, lambda *_: None)
            if self.failing:
                start_response("502 Bad Gateway", [])
                return []
        return self._app(request, start_response)


class Person:
    """Places are the picture's pixels. `actions` counts clicks, drags, keys and typed values."""

    def __init__(self, page, server):
        self.page, self.server, self.actions = page, server, 0

    def open(self, out, figure=""):
        self.out, self.actions = out, 0
        self.page.goto(f"{self.server.start(out)}#{figure}")
        expect(self.page.locator("#picture:visible, body.empty")).to_be_visible()
        self.wait()

    def wait(self):
        """For the server, unless it is being held up."""
        self.page.evaluate("new Promise(done => setTimeout(done))")
        if self.server.quick.is_set():
            expect(self.page.locator("body.busy")).to_have_count(0)

    def did(self):
        self.actions += 1
        self.wait()

    def on_screen(self, x, y):
        left, top, zoom = self.page.evaluate(
            "(box = picture.getBoundingClientRect(), [box.x, box.y, box.width / picture.naturalWidth])"
        )
        return left + x * zoom, top + y * zoom

    def click(self, x, y):
        self.page.mouse.click(*self.on_screen(x, y))
        self.did()

    def drag(self, start, end):
        self.drag_on_screen(self.on_screen(*start), self.on_screen(*end))

    def drag_on_screen(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()
        self.did()

    def press(self, key, typed=""):
        if typed:
            self.page.keyboard.insert_text(typed)
        self.page.keyboard.press(key)
        self.did()

    def ticks(self, axis, *ticks):
        self.press(axis)
        for place, typed in ticks:
            self.click(*place)
            self.press("Enter", typed)

    def control(self, name):
        return self.page.get_by_label(name, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def push(self, name):
        self.button(name).click()
        self.did()

    def pick(self, name, choice):
        self.control(name).hover()
        self.page.dispatch_event("body", "pointerdown")
        self.control(name).select_option(choice)
        self.did()

    def write(self, name, text):
        self.control(name).fill(text)
        self.press("Enter")

    def type_cell(self, row, column, text):
        self.page.locator("#table .row").nth(row).locator(f"[data-column={column}]").dblclick()
        self.press("Enter", text)

    def record(self):
        return load_record(self.out / self.page.locator("#name").text_content())

    def saved(self, *columns, table="data"):
        rows = table_of(self.record(), table)
        return [row[columns[0]] if len(columns) == 1 else tuple(row[each] for each in columns) for row in rows]

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)


@pytest.fixture(scope="session")
def server():
    return Server()


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium: apt install chromium")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="package")
def tab(browser):
    permissions = ["clipboard-read", "clipboard-write"]
    page, faults = browser.new_page(viewport={"width": 1366, "height": 768}, permissions=permissions), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.type), dialog.accept()))
    page.on(
        "request", lambda sent: re.match("file:|data:|blob:|http://127.0.0.1:", sent.url) or faults.append(sent.url)
    )
    return page, faults


@pytest.fixture
def person(tab, server):
    page, faults = tab
    faults.clear()
    yield Person(page, server)
    server.quick.set()
    if server.reviewed:
        server.reviewed.join_tables()
    assert not faults
