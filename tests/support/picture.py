"""The README's picture of a report's first screen. The PNG carries a digest of what it shows."""

import struct
import zlib

from requal.hashing import digest
from support.browser import open_file
from support.shown_output import lasting_words

FIRST_SCREEN = "#answer"
VIEWPORT = {"width": 1216, "height": 800}
# Only what is the same with any font, so that the digest holds on every machine.
LOOKS = """(screen) => [screen, ...screen.querySelectorAll("*")].map((element) => {
    const style = getComputedStyle(element);
    const names = "display color background-color border font-size font-weight padding gap text-align";
    return [element.tagName, ...names.split(" ").map((name) => style.getPropertyValue(name))];
})"""
HEADER_BYTES = 33
"""A PNG's signature and first chunk, after which a text chunk may stand."""


def renewed_picture(picture, report, browser):
    """The bytes of `picture` if it shows this report's first screen, and else those of a new one."""
    with open_file(report, browser, viewport=VIEWPORT, color_scheme="light") as visit:
        screen = visit.page.locator(FIRST_SCREEN)
        chunk = _text_chunk("Shows", digest(lasting_words(screen.inner_text()), screen.evaluate(LOOKS)))
        if picture[HEADER_BYTES:].startswith(chunk):
            return picture
        box = screen.bounding_box()
        area = {"x": 0, "y": 0, "width": VIEWPORT["width"], "height": box["y"] + box["height"]}
        taken = visit.page.screenshot(clip=area, full_page=True)
    return taken[:HEADER_BYTES] + chunk + taken[HEADER_BYTES:]


def _text_chunk(key, text):
    content = f"{key}\0{text}".encode()
    return struct.pack(">I", len(content)) + b"tEXt" + content + struct.pack(">I", zlib.crc32(b"tEXt" + content))
