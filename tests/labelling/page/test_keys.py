"""Keys and clicks on the labelling page: each answer is the one meant, for an item that was seen."""

from playwright.sync_api import expect

from requal.config.rubric import Criterion
from support.browser import PHONE, linger, press, settle
from support.packets import CORRECT, packet, plain_entries, token

FIVE = packet(plain_entries(["one", "two", "three", "four", "five"]), [CORRECT])


def rated(levels):
    scale = Criterion(id="correct", question="How good?", design="ordinal", labels=dict.fromkeys(levels, ""), pass_at=2)
    return packet(FIVE.entries, [scale])


def type_out(page, text, gap=120):
    """As a typist does, after a look at the item."""
    linger(page)
    for character in text:
        page.keyboard.type(character)
        settle(page)
        linger(page, gap)


def test_every_design_is_labelled_by_keyboard(opened):
    with opened(packet()) as work:
        press(work.page, "P", "2", "x", "c")
        assert list(work.labels().values()) == ["pass", "2", "both unacceptable", "cannot tell"]
        expect(work.page.locator("#done")).to_be_visible()


def test_a_level_is_typed_in_full_however_slowly(opened):
    with opened(rated(range(-2, 11))) as work:
        type_out(work.page, "-2")
        type_out(work.page, "10", gap=5000)
        type_out(work.page, "1")
        expect(work.page.locator("#status")).to_contain_text("Press Enter for 1")
        press(work.page, "Enter", "1", "Escape", "0")
        work.page.keyboard.press("-")  # Before the item has been seen: the 2 that follows is still not +2.
        type_out(work.page, "2")
        assert list(work.labels().values()) == ["-2", "10", "1", "0", "-2"]


def test_a_number_that_is_not_on_the_scale_records_nothing(opened):
    with opened(rated(range(1, 6))) as work:
        for number in ("10", "-2", "2.5", "0"):
            type_out(work.page, number)
            expect(work.page.locator("#count")).to_contain_text("0 of 5")
        type_out(work.page, "+3")
        assert work.labels() == {token(0): "3"}


def test_enter_stays_in_the_note(opened):
    with opened(FIVE) as work:
        type_out(work.page, "nWrong.\nProof is off")
        expect(work.page.locator("#count")).to_contain_text("0 of 5")
        press(work.page, "Escape", "f")
        assert work.answers() == {token(0): ("fail", "Wrong.\nProof is off")}


def test_a_note_typed_outside_its_box_labels_nothing(opened):
    with opened(FIVE) as work:
        for note, gap in (("Proof is off", 120), ("Proof is off", 500), ("off, pff", 400), ("Fun fact", 120)):
            type_out(work.page, note, gap)
            expect(work.page.locator("#status")).to_contain_text("press N first")
            expect(work.page.locator("#count")).to_contain_text("0 of 5")
        press(work.page, "c")
        assert work.answers() == {token(0): ("cannot tell", None)}


def test_a_quick_or_held_key_a_double_click_or_a_shortcut_answers_nothing_unseen(opened):
    with opened(FIVE) as work:
        page = work.page
        type_out(page, "pfffff")
        for _ in range(3):
            linger(page)
            page.keyboard.down("f")
            settle(page)
        page.keyboard.up("f")
        linger(page)
        page.dblclick("#choices [value=pass]")
        settle(page)
        page.click("#choices [value=fail]", force=True)
        press(page, "Control+c", "Enter", "Space")
        assert work.labels() == {token(0): "pass", token(1): "fail", token(2): "pass"}


def test_no_key_answers_an_item_that_the_codebook_covers(opened):
    with opened(FIVE, viewport=PHONE) as work:
        work.page.click("#toggle")
        press(work.page, "p")
        assert work.labels() == {}


def test_undo_goes_back_through_answers_corrections_and_clearings(opened):
    with opened(FIVE) as work:
        page = work.page
        press(page, "p", "f", "ArrowLeft", "c", "ArrowLeft")
        page.click("#clear")
        assert work.labels() == {token(0): "pass"}
        for key, label in (("z", "cannot tell"), ("Control+z", "fail"), ("z", None)):
            press(page, key)
            expect(page.locator(".output")).to_contain_text("two")
            assert work.labels().get(token(1)) == label
        page.click("#undo")
        expect(page.locator(".output")).to_contain_text("one")
        expect(page.locator("#undo")).to_be_disabled()
        assert work.labels() == {}
