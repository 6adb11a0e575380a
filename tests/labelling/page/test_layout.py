"""What is in view on the labelling page, on a desktop and on a phone."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from requal.config.rubric import Criterion
from requal.content import Content
from requal.labels.packet import Entry, Opinion
from support.browser import linger, press
from support.packets import CLAIMS, ENTRIES, packet, token

MEANINGS = {1: "Not at all.", 2: "Barely: it misses the point.", 3: "In part.", 4: "Mostly.", 5: "Fully."}
RATING = Criterion(
    id="rating",
    question="How far does the assistant solve the customer's problem?",
    design="ordinal",
    labels=MEANINGS,
    pass_at=4,
)
LONG = "Free returns for 30 days. " * 600


@pytest.mark.parametrize(("width", "height"), [(320, 568), (568, 320)])
def test_on_a_small_phone_ratings_have_words_and_leave_room_for_the_item(opened, width, height):
    sent = packet([Entry(token(0), "rating", Content("Why?", LONG))], [RATING])
    with opened(sent, viewport={"width": width, "height": height}, has_touch=True, is_mobile=True) as work:
        page = work.page
        cut_off = """(nodes) => nodes.map((node) => [node.textContent, node.getBoundingClientRect()])
            .filter(([, box]) => box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight)"""
        assert page.locator("button:visible").evaluate_all(cut_off) == []
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.locator("#choices small:visible").all_inner_texts() == list(MEANINGS.values())
        footer = page.locator("footer").bounding_box()
        assert footer["width"] * footer["height"] <= 0.35 * width * height
        page.tap("#annotate")
        page.keyboard.type("ok")
        linger(page)
        page.tap("#choices [value='4']")
        assert work.answers() == {token(0): ("4", "ok")}


def test_the_claim_is_in_view_from_the_start_and_while_its_item_is_read(opened):
    content = Content(output="Send it back.", context=LONG, claims=CLAIMS)
    with opened(packet([Entry(token(i), "grounded", content, claim.text) for i, claim in enumerate(CLAIMS)])) as work:
        for claim in CLAIMS:
            expect(work.page.get_by_text(claim.text)).to_be_in_viewport(ratio=1)
            work.page.locator(".output").scroll_into_view_if_needed()
            expect(work.page.get_by_text(claim.text)).to_be_in_viewport(ratio=1)
            press(work.page, "p")


def test_an_adjudicator_sees_earlier_answers_and_which_note_has_a_and_b_swapped(opened):
    said = (Opinion("first", "A", "B is kinder.", True), Opinion("second", "abstain", "A is odd.", False))
    with opened(packet([replace(ENTRIES[2], opinions=said)], purpose="adjudication")) as work:
        first, second = work.page.locator(".opinion").all_inner_texts()
        assert '"B" is Output A' in first and first.endswith("B is kinder.")
        assert second.split("\n") == ["second cannot tell", "A is odd."]
        expect(work.page.locator("#codebook")).to_contain_text("give the final one")
