"""Pages in a real Chromium."""

import os
import shutil
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import Page, sync_playwright

# The first is the same engine without the browser's windows, and opens a new profile in a quarter of the time.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
DESKTOP = {"width": 1366, "height": 800}
PHONE = {"width": 375, "height": 700}
# Playwright's own clock also moves the date, which answers are stamped with.
HELD_TIMERS = """{
    const timers = new Map();
    let now = 0, lastId = 0;
    window.setTimeout = (run, wait = 0) => (timers.set(++lastId, [now + wait, run]), lastId);
    window.clearTimeout = (id) => timers.delete(id);
    window.passTime = (wait) => {
        now += wait;
        for (const [id, [due, run]] of [...timers]) if (due <= now && timers.delete(id)) run();
    };
}"""


@dataclass
class Visit:
    """`errors` has console errors and uncaught exceptions; `requests`, all that was asked for but the file itself."""

    page: Page
    errors: list = field(default_factory=list)
    requests: list = field(default_factory=list)


@contextmanager
def chromium():
    """A running browser. Without one the test is skipped, except in CI, where it fails."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def open_page(address, browser=None, *, viewport=DESKTOP, before=None, clock=False, **options):
    """A Visit to `address` in a new profile. Pass a `browser` from `chromium()` to save starting one.

    `before` is a script to run ahead of the page's own. With `clock`, the page's timers run only when `linger` says.
    `options` go to Playwright's `new_context`.
    """
    with (
        nullcontext(browser) if browser else chromium() as running,
        running.new_context(viewport=viewport, **options) as context,
    ):
        if before:
            context.add_init_script(before)
        if clock:
            context.add_init_script(HELD_TIMERS)
        visit, own = Visit(context.new_page()), address.partition("#")[0]
        visit.page.on("console", lambda message: message.type == "error" and visit.errors.append(message.text))
        visit.page.on("pageerror", lambda error: visit.errors.append(str(error)))
        visit.page.on("request", lambda request: request.url != own and visit.requests.append(request.url))
        visit.page.goto(address)
        yield visit


def open_file(path, browser=None, **options):
    """A Visit to `path`, offline."""
    return open_page(path.resolve().as_uri(), browser, offline=True, **options)


def linger(page, milliseconds=1000):
    """Let time pass on a page that was opened with `clock`, as a labeller does who reads it."""
    page.evaluate("(milliseconds) => passTime(milliseconds)", milliseconds)


def settle(page):
    """Wait until a labelling page has saved the last answer, and shows an item or says that it has none."""
    settled = "body:not([aria-busy]) :is(#item > section, #done:not([hidden]))"
    if not page.evaluate("(selector) => Boolean(document.querySelector(selector))", settled):
        page.wait_for_selector(settled, state="attached")


def press(page, *keys):
    """On a labelling page that was opened with `clock`, press each key after a look at the item."""
    for key in keys:
        linger(page)
        page.keyboard.press(key)
        settle(page)


def download(page, folder):
    """Download a packet page's answers into `folder`, by keyboard."""
    with page.expect_download() as started:
        page.keyboard.press("d")
    saved = folder / started.value.suggested_filename
    started.value.save_as(saved)
    return saved


def label_page(path, decide, browser=None, *, folder=None):
    """Label a packet page by keyboard, and return the download, saved in `folder` or else beside the page.

    `decide` gets the visible text of an item and its question, without the codebook. It returns one of the words
    on offer ("pass", "3", "cannot tell"), or None to skip the item.
    """
    with open_file(path, browser, clock=True) as visit:
        for _ in range(int(visit.page.inner_text("#total"))):
            _answer(visit.page, decide)
        saved = download(visit.page, folder or path.parent)
        assert (visit.errors, visit.requests) == ([], [])
    return saved


def label_served(link, decide, browser=None, *, limit=None):
    """Label at a served page as `label_page` does, until it has no item or `limit` is reached. Returns how many."""
    with open_page(link, browser, clock=True) as visit:
        settle(visit.page)
        count = 0
        while count != limit and visit.page.is_hidden("#done"):
            assert _answer(visit.page, decide), "A served item cannot be skipped."
            assert visit.page.is_hidden("#unsaved"), visit.page.inner_text("#unsaved")
            count += 1
        assert visit.errors == []
    return count


def _answer(page, decide):
    text, keys = page.evaluate("""() => (passTime(1000), [
        ["item", "question"].map((id) => document.getElementById(id).innerText).join("\\n"),
        Object.fromEntries([...document.querySelectorAll("#choices button")].map((b) => [b.value, b.dataset.keys])),
    ])""")
    word = decide(text)
    if word is None:
        page.keyboard.press("ArrowRight")
        return False
    page.keyboard.type(keys[word])
    if sum(other.startswith(keys[word]) for other in keys.values()) > 1:
        page.keyboard.press("Enter")
    settle(page)
    return True


def assert_sound(visit):
    """Of a report: no error, no request, no planted markup, and nothing wider than the window."""
    visit.page.evaluate("document.querySelectorAll('details').forEach((details) => { details.open = true; })")
    assert (visit.errors, visit.requests) == ([], [])
    assert visit.page.locator("#planted, img, iframe").count() == 0
    assert visit.page.locator("script").count() == 1
    assert visit.page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0
