"""Local pages in a real Chromium."""

import os
import shutil
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import Page, sync_playwright

DESKTOP = {"width": 1366, "height": 800}
PHONE = {"width": 375, "height": 700}


@dataclass
class Visit:
    """`errors` has console errors and uncaught exceptions; `requests`, all that was asked for but the file itself."""

    page: Page
    errors: list = field(default_factory=list)
    requests: list = field(default_factory=list)


@contextmanager
def chromium():
    """A running browser. Without one the test is skipped, except in CI, where it fails."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def open_file(path, browser=None, *, viewport=DESKTOP, before=None, **options):
    """A Visit to `path`, offline and in a new profile. Pass a `browser` from `chromium()` to save starting one.

    `before` is a script to run ahead of the page's own. `options` go to Playwright's `new_context`.
    """
    address = path.resolve().as_uri()
    with (
        nullcontext(browser) if browser else chromium() as running,
        running.new_context(viewport=viewport, offline=True, **options) as context,
    ):
        if before:
            context.add_init_script(before)
        visit = Visit(context.new_page())
        visit.page.on("console", lambda message: message.type == "error" and visit.errors.append(message.text))
        visit.page.on("pageerror", lambda error: visit.errors.append(str(error)))
        visit.page.on("request", lambda request: request.url != address and visit.requests.append(request.url))
        visit.page.goto(address)
        yield visit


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
    look = """() => [
        ["item", "question"].map((id) => document.getElementById(id).innerText).join("\\n"),
        Object.fromEntries([...document.querySelectorAll("#choices button")].map((b) => [b.value, b.ariaKeyShortcuts])),
    ]"""
    with open_file(path, browser) as visit:
        page = visit.page
        for _ in range(int(page.inner_text("#total"))):
            text, keys = page.evaluate(look)
            word = decide(text)
            page.keyboard.press("ArrowRight" if word is None else keys[word])
        saved = download(page, folder or path.parent)
        assert (visit.errors, visit.requests) == ([], [])
    return saved


def assert_sound(visit):
    """Of a report: no error, no request, no planted markup, and nothing wider than the window."""
    visit.page.evaluate("document.querySelectorAll('details').forEach((details) => { details.open = true; })")
    assert (visit.errors, visit.requests) == ([], [])
    assert visit.page.locator("#planted, img, iframe").count() == 0
    assert visit.page.locator("script").count() == 1
    assert visit.page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0
