"""The organiser's link, and a whole session in Chromium."""

import json

from playwright.sync_api import expect

import requal
from support.browser import PHONE, label_served, open_page
from support.label_server import Visitor, serving, unlabelled_project, visitors
from support.labelling import labels_and_doubts, right_answer
from support.projects import sums

ADDER = {"name": "adder", "type": "python", "function": "judges:adder"}
PUSHOVER = {"name": "pushover", "type": "python", "function": "judges:pushover"}


def test_the_labels_left_count_down_to_a_look_that_a_run_then_takes(tmp_path):
    project = unlabelled_project(tmp_path, sums(300), judges=[ADDER])
    with serving(project, "ada", size=None) as server:
        (ada,) = visitors(server)
        at_first = server.progress()
        # A flawless judge needs 13 failures, as 0.75 ** 13 < 0.025, and one item in four is assumed to fail.
        assert at_first.headline.startswith("About 52 more labels until the next counted look")
        ada.work(20)
        assert requal.run(project).result("adder").decisions["monitoring"].look == 0
        while left := server.progress().judges[0].labels_to_look:
            ada.work(max(1, left // 2))
        ready = Visitor(server.organiser).ask("api/progress")
        assert "enough labels for a counted look" in ready["headline"] and not ready["is_settled"]
        assert ready["new_answers"] == ready["labellers"][0]["labelled"] - 20 and ready["per_hour"] > 0
        assert ready["left"] == at_first.left - ready["labellers"][0]["labelled"]
        assert requal.run(project).result("adder").decisions["monitoring"].look == 1
        assert server.progress().headline.startswith("The question is settled for monitoring: adder is qualified")

        # A judge that no run has measured opens the question again.
        config = json.loads((project / "requal.yaml").read_text())
        (project / "requal.yaml").write_text(json.dumps(config | {"judges": [ADDER, PUSHOVER]}))
        assert [judge.outcome for judge in server.progress().judges] == ["qualified", None]
        assert not server.progress().is_settled and ada.ask("api/items", {})["message"] is None


def test_pausing_deals_nothing_new_and_a_sample_drawn_meanwhile_is_dealt(tmp_path):
    project = unlabelled_project(tmp_path)
    with serving(project, "ada", size=8) as server:
        (ada,), organiser = visitors(server), Visitor(server.organiser)
        ada.hand()
        assert organiser.ask("api/orders", {"action": "pause"})["is_paused"]
        assert len(ada.work()) == 5 and "paused" in ada.ask("api/items", {})["message"]
        organiser.ask("api/orders", {"action": "resume"})
        assert len(ada.work()) == 3
        requal.sample(project, size=4)
        assert server.progress().left == len(ada.work()) == 4


def test_a_team_labels_in_chromium_and_stops_once_the_judge_has_failed(tmp_path, browser):
    project = unlabelled_project(tmp_path, sums(300), judges=[PUSHOVER])
    with serving(project, "ada", "<i>ben</i>", overlap=0.2) as server:
        for link in server.links.values():
            assert label_served(link, right_answer, browser, limit=6) == 6
        ada, ben = visitors(server)
        ada.work(20), ben.work(20)

        with open_page(server.organiser, browser, viewport=PHONE) as visit:
            page = visit.page
            expect(page.locator("#labellers")).to_contain_text("<i>ben</i>here26", timeout=20_000)
            # It comes from the survey of the store, which rests for longer the busier the machine is.
            expect(page.locator("#agreement")).to_contain_text("(100%)", timeout=90_000)
            expect(page.locator("#pace")).to_contain_text("an hour")
            page.click("#run")
            expect(page.locator("#run")).to_be_disabled()
            Visitor(server.organiser).ask("api/orders", {"action": "run"}, status=409)
            ada.work(1)
            expect(page.locator("#headline")).to_contain_text("pushover has failed", timeout=90_000)
            assert "What is" not in page.inner_text("body") and "q0" not in page.inner_text("body")
            assert page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0 and visit.errors == []

        with open_page(server.links["ada"], browser) as visit:
            expect(visit.page.locator("body")).to_contain_text("you can stop")
            assert "pushover" not in visit.page.content()
    labels, doubtful = labels_and_doubts(project)
    assert labels.items() < {row["id"]: row["label"] for row in sums(300)}.items() and len(labels) > 40 and not doubtful
