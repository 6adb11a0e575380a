"""The labelling page, in a real browser."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from requal.config.rubric import Criterion
from support.browser import PHONE, download, label_page, linger, open_file, press
from support.labelling_page import written
from support.packets import CORRECT, packet, plain_entries, read_answers, token

THREE = packet(plain_entries(["one", "two", "three"]), [CORRECT])


def labels(path):
    return {answer.token: answer.label for answer in read_answers(path)}


def test_every_design_is_labelled_by_keyboard_and_comes_back(browser, tmp_path):
    words = {"The Limmat.": "pass", "Calls find_order": "2", "new bicycle": "both unacceptable", "60 days": "fail"}

    def decide(text):
        (word,) = (word for sign, word in words.items() if sign in text)
        return word

    answers = read_answers(label_page(written(packet(), tmp_path), decide, browser))
    assert [(answer.token, answer.label) for answer in answers] == list(
        zip(map(token, range(4)), words.values(), strict=True)
    )
    for answer in answers:
        assert answer.annotator == "labeller-1"
        assert abs(datetime.now(UTC) - answer.labelled_at) < timedelta(minutes=5)


def test_every_level_of_a_wide_scale_has_its_own_key(browser, tmp_path):
    levels = [str(level) for level in range(-2, 11)]
    wide = Criterion(id="correct", question="How good?", design="ordinal", labels=dict.fromkeys(levels, ""), pass_at=5)
    path = written(packet(plain_entries(f"<{level}>" for level in levels), [wide]), tmp_path)
    assert list(labels(label_page(path, lambda text: text.split("<")[1].split(">")[0], browser)).values()) == levels


def test_notes_moves_and_corrections_survive_a_reload(browser, tmp_path):
    with open_file(written(THREE, tmp_path), browser, clock=True) as visit:
        page = visit.page
        press(page, "n")
        page.keyboard.type("pfc dun")
        expect(page.locator("#count")).to_contain_text("0 of 3")
        press(page, "Escape", "p", "ArrowRight", "c")
        page.reload()
        expect(page.locator(".output")).to_contain_text("two")
        press(page, "ArrowLeft")
        expect(page.locator("#choices [aria-pressed=true]")).to_contain_text("pass")
        expect(page.locator("#note")).to_have_value("pfc dun")
        press(page, "F", "p")
        expect(page.locator("#done")).to_be_visible()
        page.click("#clear")
        press(page, "ArrowRight", "u")
        expect(page.locator(".output")).to_contain_text("two")
        found = [(answer.token, answer.label, answer.notes) for answer in read_answers(download(page, tmp_path))]
    assert found == [(token(0), "fail", "pfc dun"), (token(2), "cannot tell", None)]
    assert (visit.errors, visit.requests) == ([], [])


def test_two_tabs_share_progress_and_two_packets_do_not(browser, tmp_path):
    path = written(THREE, tmp_path)
    with open_file(path, browser, clock=True) as visit:
        first, second = visit.page, visit.page.context.new_page()
        second.goto(path.as_uri())
        press(first, "p")
        expect(second.locator("#count")).to_contain_text("1 of 3")
        press(second, "u", "f")
        expect(first.locator("#count")).to_contain_text("2 of 3")
        second.goto(written(replace(THREE, annotator="labeller-2"), tmp_path / "other").as_uri())
        expect(second.locator("#count")).to_contain_text("0 of 3")


def test_without_storage_the_page_says_so_and_still_works(browser, tmp_path):
    path = written(THREE, tmp_path)
    with open_file(path, browser, clock=True) as visit:
        expect(visit.page.locator("#unsaved")).to_be_hidden()
    blocked = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})"
    with open_file(path, browser, clock=True, before=blocked) as visit:
        expect(visit.page.locator("#unsaved")).to_be_visible()
        press(visit.page, "f")
        assert labels(download(visit.page, tmp_path)) == {token(0): "fail"}
    assert visit.errors == []


def test_work_continues_from_a_download_and_the_later_answer_stands(browser, tmp_path):
    path = written(THREE, tmp_path)
    earlier = label_page(path, lambda text: None if "three" in text else "pass", browser)
    with open_file(path, browser, clock=True) as visit:
        page = visit.page
        press(page, "f")
        page.set_input_files("#file", path)
        expect(page.locator("#loaded")).to_contain_text("no answers to this packet")
        page.set_input_files("#file", earlier)
        expect(page.locator(".output")).to_contain_text("three")
        assert labels(download(page, tmp_path / "later")) == {token(0): "fail", token(1): "pass"}


def test_a_long_packet_can_be_labelled_on_a_phone(browser, tmp_path):
    path = written(packet(plain_entries(["x" * 2000] * 5000), [CORRECT]), tmp_path)
    with open_file(path, browser, clock=True, viewport=PHONE, has_touch=True, is_mobile=True) as visit:
        page = visit.page
        assert page.evaluate("[document.body, main].every((node) => node.scrollWidth <= node.clientWidth)")
        page.tap("#toggle")
        expect(page.get_by_text(CORRECT.rules[0])).to_be_in_viewport()
        page.tap("#toggle")
        page.fill("#position", "5000")
        press(page, "Enter")
        for control in page.locator("header button, footer button:visible").all():
            expect(control).to_be_in_viewport(ratio=1)
        linger(page)
        page.tap("#choices [value=fail]")
        assert labels(download(page, tmp_path)) == {token(4999): "fail"}
    assert (visit.errors, visit.requests) == ([], [])


def test_an_item_number_moves_the_page_only_with_enter(browser, tmp_path):
    with open_file(written(THREE, tmp_path), browser, clock=True) as visit:
        page = visit.page
        linger(page)
        page.fill("#position", "3")
        page.click("#choices [value=fail]")
        expect(page.locator("#position")).to_have_value("2")
        page.fill("#position", "3")
        press(page, "Enter", "p")
        assert labels(download(page, tmp_path)) == {token(0): "fail", token(2): "pass"}
