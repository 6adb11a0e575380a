"""What the served page does that a packet's page does not."""

import threading
from dataclasses import replace

from playwright.sync_api import expect

from support.browser import label_served, linger, open_page, press, settle
from support.label_server import serving as serving_project
from support.label_server import unlabelled_project
from support.labelling import labels_and_doubts
from support.labelling_page import labelling, serving
from support.packets import CORRECT, packet, plain_entries, token
from support.projects import stored, sums

FIVE = packet(plain_entries(["one", "two", "three", "four", "five"]), [CORRECT])


def test_items_come_a_few_at_a_time_and_work_goes_on_from_the_same_link(browser):
    with serving(FIVE) as server:
        assert label_served(server.link, lambda text: "pass", browser, limit=3) == 3
        assert label_served(server.link, lambda text: "cannot tell", browser) == 2
    assert [row["label"] for row in server.posted] == ["pass"] * 3 + ["cannot tell"] * 2
    assert [row["packet_id"] for row in server.posted] == list(map(token, range(5)))


def test_the_page_moves_on_only_once_the_answer_is_saved(browser, tmp_path):
    with labelling("served", FIVE, browser, tmp_path) as work:
        page = work.page
        work.server.faults.append(saved := threading.Event())
        for key in ("p", "f", "ArrowRight"):
            linger(page)
            page.keyboard.press(key)
        expect(page.locator(".output")).to_contain_text("one")
        expect(page.locator("#count")).to_contain_text("0 of 5")
        saved.set()
        expect(page.locator(".output")).to_contain_text("two")
        press(page, "ArrowRight")
        expect(page.locator(".output")).to_contain_text("two")
        assert work.labels() == {token(0): "pass"}


def test_an_answer_is_sent_again_under_its_id_until_it_is_acknowledged(browser, tmp_path):
    with labelling("served", FIVE, browser, tmp_path) as work:
        page = work.page
        work.server.faults += [503, "drop"]
        linger(page)
        page.keyboard.press("f")
        expect(page.locator("#unsaved")).to_contain_text("not saved yet")
        expect(page.locator(".output")).to_contain_text("one")
        for _ in range(1000):
            if "two" in page.inner_text(".output"):
                break
            linger(page)
        expect(page.locator("#unsaved")).to_be_hidden()
        assert work.server.posted == [work.server.posted[0]] * 3
        assert work.labels() == {token(0): "fail"}


def test_a_refused_answer_is_not_counted_and_an_item_that_went_to_another_leaves(browser, tmp_path):
    with labelling("served", FIVE, browser, tmp_path) as work:
        page = work.page
        work.server.faults += [400, 409]
        press(page, "p")
        expect(page.locator("#unsaved")).to_have_text("Not saved. Refused with 400.")
        expect(page.locator(".output")).to_contain_text("one")
        work.server.packet = replace(FIVE, entries=FIVE.entries[2:])
        press(page, "p")
        expect(page.locator(".output")).to_contain_text("three")
        press(page, "f")
        assert work.labels() == {token(2): "fail"}


def test_a_note_edited_after_the_answer_is_saved_too(browser, tmp_path):
    with labelling("served", FIVE, browser, tmp_path) as work:
        press(work.page, "p", "ArrowLeft", "n", "o", "k", "Escape", "ArrowRight", "f")
        assert work.answers() == {token(0): ("pass", "ok"), token(1): ("fail", None)}


def test_an_idle_page_says_why_and_shows_work_that_arrives(browser, tmp_path):
    with labelling("served", replace(FIVE, entries=FIVE.entries[:1]), browser, tmp_path) as work:
        page = work.page
        work.server.message = "There are enough labels."
        press(page, "p", "f")
        expect(page.locator("#done")).to_contain_text("There are enough labels.")
        work.server.packet = FIVE
        linger(page, 10_000)
        expect(page.locator(".output")).to_contain_text("two")
        expect(page.locator("#message")).to_be_visible()
        assert work.labels() == {token(0): "pass"}


def test_a_link_that_was_cut_short_says_so_until_it_is_mended(browser):
    with serving(FIVE) as server, open_page(server.link[:-3], browser) as visit:
        expect(visit.page.locator("#unsaved")).to_contain_text("This link is not valid")
        visit.page.goto(server.link)
        expect(visit.page.locator(".output")).to_contain_text("one")
        settle(visit.page)


def test_an_answer_that_began_a_word_is_taken_back_though_it_was_still_on_its_way(browser, tmp_path):
    with labelling("served", FIVE, browser, tmp_path) as work:
        work.server.faults.append(saved := threading.Event())
        linger(work.page)
        work.page.keyboard.type("Proof is off")
        saved.set()
        expect(work.page.locator("#status")).to_contain_text("Taken back")
        expect(work.page.locator("#raw")).to_have_attribute("aria-pressed", "false")
        assert work.labels() == {}


def test_undo_and_a_later_note_reach_the_store_through_requal_label(browser, tmp_path):
    project = unlabelled_project(tmp_path, sums(2))
    with serving_project(project, "first") as server, open_page(server.links["first"], browser, clock=True) as visit:
        settle(visit.page)
        press(visit.page, "p", "p", "z", "z", "f", "ArrowLeft", "n", "x", "Escape", "ArrowRight", "f")
        expect(visit.page.locator("#done")).to_be_visible()
    labels, doubts = labels_and_doubts(project)
    assert (list(labels.values()), doubts, visit.errors) == (["fail", "fail"], {}, [])
    assert [row["label"] for row in stored(project, "annotations") if row["notes"] == "x"] == ["fail"]
