"""Going on with a packet: from a download, in a rewritten page, and from the first release's page."""

import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import requal
from support.browser import PHONE, download, open_file, press
from support.labelling import labels_and_doubts, sampled_project
from support.labelling_page import labelling
from support.packets import CORRECT, packet, plain_entries, token

FOUR = packet(plain_entries(["one", "two", "three", "four"]), [CORRECT])
FIRST_RELEASE = Path(__file__).parents[2] / "fixtures" / "first_packet" / "project.zip"


def load(page, file):
    with page.expect_file_chooser() as asked:
        page.get_by_role("button", name="Continue from a download").click()
    asked.value.set_files(file)
    expect(page.locator("#loaded")).to_contain_text(file.name)
    return page.inner_text("#loaded")


def imported(project, file):
    return requal.import_labels(file, kind="program", project=project)


def rewrite(project):
    (project / "packets" / "round-1-first.html").unlink()
    requal.sample(project, formats=["html"])


def test_edited_notes_and_cleared_answers_travel_between_two_browsers(browser, tmp_path):
    with (
        labelling("offline", FOUR, browser, tmp_path) as desk,
        labelling("offline", FOUR, browser, tmp_path, viewport=PHONE) as phone,
    ):
        press(desk.page, "n", "a", "Escape", "p", "n", "b", "Escape", "p", "f")
        first = download(desk.page, tmp_path / "1")
        assert load(phone.page, first) == f"Loaded 3 answers, 2 notes from {first.name}."
        press(phone.page, "ArrowLeft")
        phone.page.click("#clear")
        for note in ("", "edited"):
            press(phone.page, "ArrowLeft")
            phone.page.fill("#note", note)
            press(phone.page, "Escape")
        second = download(phone.page, tmp_path / "2")
        press(desk.page, "c")
        assert load(desk.page, second).startswith("Loaded 1 cleared answer, 2 notes")
        assert load(desk.page, first).endswith("Kept this browser's work on 4 items, where the file has none or older.")
        expect(desk.page.locator("#loaded")).to_contain_text("Nothing is new")
        assert desk.answers() == {
            token(0): ("pass", "edited"),
            token(1): ("pass", None),
            token(3): ("cannot tell", None),
        }


def test_a_download_that_was_tampered_with_loads_what_it_can_and_says_so(browser, tmp_path):
    at = "2030-01-01T00:00:00.000Z"
    given = [("pass", at, ""), ("maybe", at, ""), ("fail", "soon", ""), ("fail", at, {"a": 1})]
    rows = [{"packet_id": token(i), "label": a, "labelled_at": b, "notes": c} for i, (a, b, c) in enumerate(given)]
    (file := tmp_path / "edited.json").write_text(json.dumps([None, *rows], indent=1), encoding="utf-8-sig")
    with labelling("offline", FOUR, browser, tmp_path) as work:
        assert load(work.page, file) == "Loaded 1 answer from edited.json. Could not read 3 answers."
        assert work.labels() == {token(0): "pass"}


def test_a_rewritten_packet_keeps_the_progress_and_its_downloads_withdraw_nothing(browser, tmp_path):
    project, _ = sampled_project(tmp_path, size=6, sampling={"formats": ["csv", "html"]})
    with open_file(project / "packets" / "round-1-first.html", browser, clock=True) as visit:
        page = visit.page
        press(page, "p", "p")
        imported(project, download(page, project / "1"))
        press(page, "f", "f")
        rewrite(project)
        page.reload()
        expect(page.locator("#count")).to_contain_text("2 of 4")
        imported(project, download(page, project / "2"))
        press(page, "f")
        assert imported(project, download(page, project / "3")).withdrawn == 0
    labels, doubts = labels_and_doubts(project)
    assert (sorted(labels.values()), doubts) == (["fail"] * 3 + ["pass"] * 2, {})


@pytest.mark.parametrize("shortened", [False, True])
def test_work_on_the_first_releases_page_imports_and_goes_on_in_todays(browser, tmp_path, shortened):
    with zipfile.ZipFile(FIRST_RELEASE) as archive:
        archive.extractall(tmp_path)
    path = tmp_path / "packets" / "round-1-first.html"
    with open_file(path, browser, clock=True) as visit:
        page = visit.page
        press(page, "p")
        if shortened:
            assert imported(tmp_path, download(page, tmp_path / "1")).added == 1
        press(page, "n", "x", "Escape", "f", "f")
        released = download(page, tmp_path / "2")
        rewrite(tmp_path)
        page.reload()
        if shortened:
            page.get_by_role("button", name="Use those answers").click()
        expect(page.locator("#count")).to_contain_text("2 of 5" if shortened else "3 of 6")
        press(page, "p")
        assert imported(tmp_path, download(page, tmp_path / "3")).added == 4 - shortened
    with open_file(path, browser, clock=True) as elsewhere:
        assert load(elsewhere.page, released).startswith(f"Loaded {3 - shortened} answers, 1 note")
    assert (imported(tmp_path, released).unchanged, len(labels_and_doubts(tmp_path)[0])) == (3, 4)
