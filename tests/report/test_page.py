"""The report, in a real Chromium."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

import requal
from requal.records.grants import Standing
from requal.records.monitoring import Bridge, CheckResult, Trend, TrendPoint
from requal.store.history import last_audit
from requal.store.store import Store
from support.browser import DESKTOP, PHONE, assert_sound, open_file
from support.marked_up import CRITERION, JUDGE, marked
from support.projects import command, command_json, make_project, sums, write_csv

ITEM_TEXT = re.compile("PRIVATE|RATIONALE|SEALED")


@pytest.fixture
def audit(project):
    return last_audit(Store(project / "store"))


def test_nq301_shows_the_judge_that_favours_its_own_model(tmp_path, public_data, browser):
    judges = [word for judge in ("gpt4", "davinci", "bem", "exact_match") for word in ("--judge", judge)]
    columns = ["--system", "system", "--cluster", "question", "--text", "answer", "--score", "bem=bem_score"]
    file = tmp_path / "report.html"
    command_json("compare", public_data / "nq301/nq301.csv", "--label", "human", *judges, *columns, "--html", file)
    for viewport in (DESKTOP, PHONE):
        with open_file(file, browser, viewport=viewport) as visit:
            page = visit.page
            assert page.inner_text("h1").startswith("gpt4 is the best judge")
            assert "35 of 87" in page.inner_text("#judges")
            assert "✕ 40.2% (29.9% to 51.3%)" in page.inner_text("#slices tr:has-text('davinci-zeroshot')")
            assert page.inner_text("#confusion tbody tr").split()[:3] == ["fail", "893", "181"]
            assert page.locator("#calibration svg").count() == 2
            assert_sound(visit)


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_markup_stays_text_in_every_section(audit, tmp_path, browser, viewport):
    about = {"judge": JUDGE, "criterion": CRITERION}
    check = {"judge_version": "a", "check": "sentinel", "outcome": "failed", "time": audit.time}
    audit.checks.append(CheckResult(**about, **check, reason=marked("drift")))
    table = {"pass": {"pass": 8, "fail": 1}, "fail": {"fail": 1}}
    counts = {"items": 10, "changed": 1, "labelled": 10, "fixed": 1, "broken": 0}
    audit.bridges.append(Bridge(**about, old_version="a", new_version="b", table=table, **counts))
    with open_file(audit.to_html(tmp_path / "report.html"), browser, viewport=viewport) as visit:
        assert_sound(visit)
        page = visit.page
        assert page.title().startswith(marked("name"))
        expected = {
            "answer": JUDGE,
            "authority": JUDGE,
            "confusion": JUDGE,
            "slices": marked("en"),
            "rankings": JUDGE,
            "probes": marked("PRIVATE"),
            "labellers": marked("ada"),
            "calibration": JUDGE,
            "cost": JUDGE,
            "together": marked("panel"),
            "trends": marked("drift"),
            "disagreements": marked("PRIVATENOTE"),
            "provenance": CRITERION,
        }
        assert [name for name, text in expected.items() if text not in page.text_content(f"#{name}")] == []
        assert any(text.startswith(JUDGE[:30]) for text in page.locator("#intervals svg text").all_text_contents())


def test_an_interval_is_drawn_where_its_figures_put_it(tmp_path, browser):
    rows = [row | {"lax": "pass" if n % 12 == 0 else row["label"]} for n, row in enumerate(sums(600))]
    audit = requal.compare(write_csv(tmp_path / "t.csv", rows), label="label", judges="lax")
    with open_file(audit.to_html(tmp_path / "report.html"), browser) as visit:
        boxes = "(paths) => paths.map((path) => [path.getBBox().x, path.getBBox().x + path.getBBox().width])"
        chart = visit.page.locator("#intervals svg").first
        (at_5, _), _, (at_25, _) = chart.locator("path.limit:not(.own)").evaluate_all(boxes)
        (ends,) = chart.locator("path.span").evaluate_all(boxes)
        assert chart.locator(".glyph.open").count() == 1
    rate = audit.result("lax").false_pass
    assert [0.05 + 0.2 * (x - at_5) / (at_25 - at_5) for x in ends] == pytest.approx([rate.lower, rate.upper], abs=1e-3)


def test_no_line_joins_two_versions(audit, tmp_path, browser):
    figures = {name: getattr(audit.result(JUDGE), name) for name in ("false_pass", "agreement")}
    points = [TrendPoint(run="r", time=audit.time, judge_version=version, **figures) for version in "aabbb"]
    audit.trends = [Trend(judge=JUDGE, criterion=CRITERION, points=points)]
    with open_file(audit.to_html(tmp_path / "report.html"), browser) as visit:
        lines = visit.page.locator("#trends path.trace").all()
        assert [line.get_attribute("d").count("L") + 1 for line in lines] == [2, 3]


def test_a_suspended_grant_is_on_the_first_screen_and_in_the_markdown(audit, tmp_path, browser):
    scope = {"judge": JUDGE, "judge_version": audit.result(JUDGE).judge_version, "criterion": CRITERION, "slice": {}}
    audit.grants = [Standing(**scope, role="monitoring", state="suspended", reason="it has drifted")]
    with open_file(audit.to_html(tmp_path / "report.html"), browser) as visit:
        assert "Do not use it for monitoring: it has drifted" in visit.page.inner_text("#judges")
    assert "monitoring suspended" in audit.to_markdown()


def test_disagreements_can_be_filtered(project, audit, browser):
    with open_file(project / "reports/report.html", browser) as visit:
        page, shown = visit.page, visit.page.locator("#cases > li:visible")
        assert shown.count() == 8
        page.click("#more")
        assert shown.count() == 40
        (unsealed,) = (case for case in audit.disagreements if case.judge == JUDGE)
        sought = unsealed.input[unsealed.input.index("What is") : unsealed.input.index("+") + 1]
        page.fill("input[name=search]", sought.upper())
        assert 1 <= shown.count() == sum(sought in case.input for case in audit.disagreements) < 40
        page.select_option("select[name=judge]", JUDGE)
        assert shown.count() == 1
        assert marked("RATIONALE") in shown.inner_text()
        page.select_option("select[name=kind]", "abstained")
        assert (shown.count(), page.inner_text("#matches")) == (0, "None matches.")


def test_acceptance_items_are_in_no_report(project):
    texts = [path.read_text() for path in (project / "reports").iterdir()]
    assert len(texts) == 3
    assert not any("SEALED" in text for text in texts)


@pytest.mark.parametrize("verb", ["run", "report"])
def test_public_drops_all_item_text_and_can_be_undone(project, audit, tmp_path, verb):
    assert any(probe.examples for probe in audit.probes)
    folder = shutil.copytree(project, tmp_path / "copy")
    printed = command_json(verb, "--project", folder, "--public")
    assert printed["public"]
    assert printed["results"][0]["false_pass"] == audit.to_dict()["results"][0]["false_pass"]
    for text in (json.dumps(printed), *(path.read_text() for path in (folder / "reports").iterdir())):
        assert not ITEM_TEXT.search(text)
    assert command("report", "--project", folder).exit_code == 0
    assert "PRIVATE" in (folder / "reports/report.html").read_text()


def test_public_drops_the_steps_of_an_older_run_as_they_can_quote_a_provider(audit):
    audit.next_steps = ['mini could not finish, and "requal run" resumes it. It said: cannot read PRIVATE']
    older = type(audit).model_validate_json(audit.model_dump_json(exclude={"private_details"}))
    assert older.next_steps and older.redacted().next_steps == []


def test_compare_can_be_public_and_spares_its_table(tmp_path):
    table = write_csv(tmp_path / "t.csv", [row | {"id": f"PRIVATE{row['id']}", "judge": "pass"} for row in sums(40)])
    words = ["compare", table, "--label", "label", "--judge", "judge", "--id", "id", "--text", "id", "--html"]
    for flags, leaks in (([], True), (["--public"], False)):
        printed = json.dumps(command_json(*words, tmp_path / "r.html", *flags))
        assert ("PRIVATE" in printed, "PRIVATE" in (tmp_path / "r.html").read_text()) == (leaks, leaks)
    assert command(*words, table).exit_code == 2
    assert table.read_text().startswith("id,")


def test_markdown_and_notebook_keep_markup_as_text(project, audit, tmp_path, browser):
    text = command("report", "--project", shutil.copytree(project, tmp_path / "copy"), "--markdown").stdout
    assert not ITEM_TEXT.search(text)
    for html in (MarkdownIt("commonmark").enable("table").render(text), audit._repr_html_()):
        (tmp_path / "shown.html").write_text(f"<meta charset=utf-8>{html}")
        with open_file(tmp_path / "shown.html", browser) as visit:
            assert visit.page.locator("img, a, script, em").count() == 0
            assert visit.page.locator("tbody td:first-child").all_inner_texts() == [a.judge for a in audit.answers]


def test_prefect_gets_the_summary_and_the_tables(project, audit, tmp_path, prefect_environment):
    from prefect.client.orchestration import SyncPrefectClient

    requal.run(shutil.copytree(project, tmp_path / "copy"), prefect=True)
    with SyncPrefectClient(prefect_environment["PREFECT_API_URL"]) as client:
        found = {a.key.rpartition("-")[2]: a.data for a in client.read_artifacts() if "planted" in (a.key or "")}
    assert found["summary"].startswith("## Judge audit")
    assert [row["judge"] for row in json.loads(found["judges"])] == [answer.judge for answer in audit.answers]
    assert "flagged" in found["probes"]
    assert not ITEM_TEXT.search(json.dumps(found))


def test_a_project_without_labels_is_told_what_to_do(tmp_path, browser):
    folder = make_project(tmp_path / "new", labels=[])
    assert "requal run" in command("report", "--project", folder).stderr
    requal.run(folder)
    with open_file(folder / "reports/report.html", browser) as visit:
        assert "requal labels import" in visit.page.text_content("#next")
        assert_sound(visit)


@pytest.mark.parametrize(("design", "words"), [("ordinal", "12345"), ("pairwise", ["A", "B", "tie"])])
def test_other_designs_and_several_criteria(tmp_path, browser, design, words):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.choice(list(words), 300) for name in ("label", "noise")})
    frame = frame.assign(copy=frame["label"], silent=None, about=["a", "b"] * 150, part=["x", "y", "z"] * 100)
    columns = {"label": "label", "judges": ["copy", "noise", "silent"], "criterion": "about", "slices": "part"}
    audit = requal.compare(frame, **columns, design=design)
    with open_file(audit.to_html(tmp_path / "report.html"), browser, viewport=PHONE) as visit:
        assert visit.page.locator(".matrix").count() == 6
        assert ("False pass" in visit.page.inner_text("#intervals")) == (design == "ordinal")
        assert_sound(visit)


def test_a_million_judgments_stay_under_5_mb_and_the_worst_slice_is_kept(tmp_path, browser):
    rng, rows = np.random.default_rng(1), 84_000
    label, part = rng.random(rows) < 0.7, rng.integers(200, size=rows)
    wrong = {f"judge {n}": (rng.random(rows) < 0.05) | ((n == 7) & (part == 199)) for n in range(12)}
    frame = pd.DataFrame({judge: label ^ flipped for judge, flipped in wrong.items()}).assign(label=label, part=part)
    audit = requal.compare(frame, label="label", judges=list(wrong), slices="part")
    for found in audit.disagreements:  # the longest that they can be, in the character that escaping grows most
        found.input = found.output = found.rationale = found.notes = '"' * 1500
    file = audit.to_html(tmp_path / "report.html")
    assert file.stat().st_size < 5_000_000
    assert len(audit.to_markdown()) < 65_536
    with open_file(file, browser) as visit:
        assert visit.page.inner_text("#slices tbody th") == "part=199"
        assert re.search(r"\d+ of 200 slices", visit.page.inner_text("#left-out"))
        assert (visit.errors, visit.requests) == ([], [])
