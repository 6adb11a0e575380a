"""From a sample to adjudicated labels."""

import json
import re
import zipfile

import numpy as np
import pytest
from scipy.stats import kstest

import requal
from requal.stats.sampling import raised_rates
from requal.store.database import Database
from support.browser import chromium, label_page
from support.labelling import answered, right_answer
from support.projects import RUBRIC, command, command_json, files_in, make_project, read_csv, stored, sums, write_csv
from support.provider import Provider
from support.steps import decided

PUSHOVER = {"name": "pushover", "type": "python", "function": "judges:pushover"}


def filled(project, packet, answer=right_answer, name="done.csv"):
    return write_csv(project / name, answered(project / "packets" / f"{packet}.csv", answer))


def test_the_whole_loop_in_a_browser(tmp_path):
    sampling = {"annotators": ["first", "second"], "overlap": 0.25, "size": 64}
    project = make_project(tmp_path, sums(200), labels=[], sampling=sampling)
    assert requal.run(project).status == "awaiting_labels"
    pages = sorted((project / "packets").glob("*.html"))
    with chromium() as browser:
        requal.import_labels(label_page(pages[0], right_answer, browser), kind="program", project=project)
        lenient = label_page(pages[1], lambda text: "pass", browser)
        disputed = requal.import_labels(lenient, kind="program", project=project).unresolved
        assert disputed > 0
        assert decided(project)[0].support.unresolved == disputed

        (packet,) = requal.adjudicate(project, annotator="third").packets
        assert packet.entries == disputed
        ruling = label_page(project / "packets" / f"{packet.name}.html", right_answer, browser)
        assert requal.import_labels(ruling, kind="program", project=project).unresolved == 0
    audit = requal.run(project)
    support = audit.result("adder").support
    assert (support.labelled, support.unresolved, support.not_blind, support.selection_unknown) == (64, 0, 0, 0)
    assert audit.labellers[0].alpha.denominator == 16
    rulings = [row for row in stored(project, "annotations") if row["purpose"] == "adjudication"]
    assert {(row["annotator"], row["label"]) for row in rulings} == {("third", "fail")}


def test_no_marker_reaches_a_packet_or_a_judge(tmp_path):
    hidden = {
        "system": "MARK-system",
        "stratum": "MARK-stratum",
        "gold_answer": "MARK-gold",
        "rule_reason": "MARK-rule",
    }
    rows = [
        row | hidden | {"id": f"MARK-{row['id']}", "old": f"MARK-{row['label']}", "why": "MARK-why"} for row in sums(40)
    ]
    values = {"MARK-pass": "pass", "MARK-fail": "fail"}
    with Provider() as provider:
        judges = [
            {"name": "MARK-judge", "type": "column", "column": "old", "rationale": "why", "values": values},
            {"name": "mini", "type": "openai", "model": "m", "base_url": provider.url},
        ]
        source = {"columns": {"system": "system"}, "slices": ["stratum"]}
        sampling = {"formats": ["html", "xlsx", "csv", "label-studio"]}
        project = make_project(tmp_path, rows, labels=[], judges=judges, source=source, sampling=sampling)
        requal.run(project)
        done = [row | {"notes": "MARK-note"} for row in read_csv(filled(project, "round-1-labeller"))]
        requal.import_labels(write_csv(project / "done.csv", done), kind="program", project=project)
        requal.run(project)
    texts = [json.dumps(asked.body) for asked in provider.requests]
    for path in (project / "packets").iterdir():
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                texts.append("".join(book.read(name).decode() for name in book.namelist()))
        else:
            texts.append(path.name + path.read_text())
    assert sum("What is " in text for text in texts) >= 44
    assert not any("MARK-" in text for text in texts)
    order = [int(re.search(r"What is (\d+)", " ".join(row.values()))[1]) for row in done]
    assert abs(np.corrcoef(order, range(40))[0, 1]) < 0.5


def test_import_is_idempotent_all_or_nothing_and_keeps_corrections(tmp_path):
    project = make_project(tmp_path, labels=[])
    requal.sample(project, size=20)
    rows = read_csv(filled(project, "round-1-labeller"))
    partly = write_csv(project / "partly.csv", rows[:12] + [row | {"label": ""} for row in rows[12:]])

    def imported(file):
        found = command_json(
            "labels", "import", file, "--kind", "program", "--annotator", "script", "--project", project
        )
        return found["added"], found["corrected"], found["unchanged"]

    assert (imported(partly), imported(partly)) == ((12, 0, 0), (0, 0, 12))
    bad = write_csv(project / "bad.csv", [*rows[:19], rows[19] | {"label": "pas"}])
    before = files_in(project)
    refused = command("labels", "import", bad, "--kind", "program", "--project", project)
    assert (refused.exit_code, files_in(project)) == (2, before)
    assert 'bad.csv, row 21: "pas"' in refused.stderr

    rows[0]["label"] = "Cannot tell"
    assert imported(write_csv(project / "all.csv", rows)) == (8, 1, 11)
    assert imported(partly) == (0, 0, 12)
    kept = stored(project, "annotations")
    assert (len(kept), [row["label"] for row in kept if row["sequence"] == 2]) == (21, ["abstain"])
    assert all(row["labelled_at"] and row["rubric_version"] == 1 and row["kind"] == "program" for row in kept)
    support = decided(project)[0].support
    assert (support.labelled, support.unknown) == (19, 1)


def test_a_plain_table_is_imported_once_and_goes_stale_with_its_text_or_rubric(tmp_path):
    rows = sums(30)
    project = make_project(tmp_path, rows, labels=[])
    table = write_csv(project / "ours.csv", [{"ID": row["id"], "Verdict": row["label"]} for row in rows])
    options = {"kind": "program", "project": project, "columns": {"label": "verdict"}}
    assert (requal.import_labels(table, **options).added, requal.import_labels(table, **options).added) == (30, 0)
    rows[0]["output"] = "It is 2, I think."
    write_csv(project / "items.csv", rows)
    assert requal.import_labels(table, **options).stale == 1
    assert requal.import_labels(table, reconfirm=True, **options).stale == 0

    changed = RUBRIC | {"version": 2, "criteria": [RUBRIC["criteria"][0] | {"question": "Is it exact?"}]}
    make_project(project, rows, labels=[], rubric=changed)
    assert requal.import_labels(table, **options).stale == 30
    make_project(project, rows, labels=[], rubric=changed | {"labels_from": 1})
    assert requal.import_labels(table, **options).stale == 0


def test_weights_undo_a_sample_that_favours_high_risk_and_survive_a_top_up(tmp_path):
    risky = [row | {"risk": "high"} for row in sums(40, wrong_every=1)]
    rows = risky + [row | {"risk": "low"} for row in sums(760, start=40, wrong_every=10)]
    settings = {"source": {"slices": ["risk"]}, "high_risk": {"risk": "high"}, "judges": [PUSHOVER]}
    project = make_project(tmp_path, rows, labels=[], **settings)
    first = requal.sample(project, size=100)
    chosen = {row["item"] for row in stored(project, "samples") if row["selected"]}
    assert first.selected == len(chosen) > 130
    requal.import_labels(filled(project, "round-1-labeller"), kind="program", project=project)

    second = requal.sample(project, size=100)
    assert (second.added, second.packets[0].entries) == (100, 100)
    assert chosen < {row["item"] for row in stored(project, "samples") if row["selected"]}
    for returned in (False, True):
        if returned:
            requal.import_labels(filled(project, "round-2-labeller"), kind="program", project=project)
        audit = requal.run(project)
        assert audit.result("pushover", slice={"risk": "high"}).support.labelled == 40
        low = audit.result("pushover", slice={"risk": "low"}).support
        drawn = [row for row in stored(project, "samples") if row["round"] == 2]
        low_weight = (second.selected - 40) / min(row["rate"] for row in drawn)
        expected = (40 + low_weight * low.failures / low.labelled) / (40 + low_weight)
        assert low.labelled == (second.selected if returned else first.selected) - 40
        assert audit.result("pushover").prevalence.value == pytest.approx(expected)
        assert low_weight == pytest.approx(760, rel=0.15)


def test_permanent_random_numbers_are_uniform_and_unrelated_across_purposes():
    with Database() as db:
        draws = db.connection.sql("select uniform(0, 'sample', n) a, uniform(0, 'split', n) b from range(20000) t(n)")
        first, second = (column.to_numpy() for column in draws.to_arrow_table().columns)
    assert kstest(first, "uniform").pvalue > 0.01
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.02


def test_labels_returned_only_where_the_judge_failed_prove_nothing(tmp_path):
    rows = [row | {"logged": row["label"] if n % 2 else "pass"} for n, row in enumerate(sums(600))]
    project = make_project(tmp_path, rows, labels=[], judges=[{"name": "logged", "type": "column", "column": "logged"}])
    requal.sample(project, size=600)
    caught = [row["input"] for row in rows if row["logged"] == "fail"]
    done = filled(project, "round-1-labeller", lambda text: "fail" if any(q in text for q in caught) else "")
    requal.import_labels(done, kind="program", project=project)
    false_pass = decided(project)[0].false_pass
    assert (false_pass.numerator, false_pass.denominator) == (0, 100)
    assert false_pass.upper > 0.5


def test_a_second_round_tops_up_what_is_inconclusive(tmp_path):
    rows = [row | {"logged": "pass" if n % 27 == 0 else row["label"]} for n, row in enumerate(sums(900))]
    project = make_project(tmp_path, rows, labels=[], judges=[{"name": "logged", "type": "column", "column": "logged"}])
    requal.sample(project, size=45)
    assert requal.sample(project).added == 0
    requal.import_labels(filled(project, "round-1-labeller"), kind="program", project=project)
    decision = requal.run(project).result("logged").decisions["monitoring"]
    assert decision.outcome == "inconclusive"
    assert requal.sample(project).added == decision.more_labels


def test_a_review_is_not_blind_and_cannot_raise_a_judge(tmp_path):
    project = make_project(tmp_path, judges=[PUSHOVER])
    before = decided(project)
    (packet,) = requal.review(project, judge="pushover").packets
    assert 10 < packet.entries < 30  # the unsealed half of its 40 misses
    requal.import_labels(filled(project, packet.name, lambda text: "pass"), kind="program", project=project)
    assert decided(project) == before
    assert {row["blind"] for row in stored(project, "annotations") if row["purpose"] == "review"} == {False}


def test_labellers_who_each_saw_one_system_are_reported(tmp_path):
    rows = [row | {"system": row["language"], "who": f"script-{row['language']}"} for row in sums(60)]
    labels = [{"path": "items.csv", "kind": "program", "columns": {"annotator": "who"}}]
    audit = requal.run(make_project(tmp_path, rows, labels=labels, judges=[PUSHOVER], source={"slices": ["system"]}))
    assert audit.labellers[0].confounded
    assert any("confounded" in note for note in audit.notes)


@pytest.mark.parametrize("seed", range(20))
def test_rates_never_fall_never_reach_zero_and_keep_high_risk_on_top(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(50, 3000))
    draws, strata, high_risk = random.random(size), random.integers(0, 9, size) ** 2 // 9, random.random(size) < 0.3
    strata, rates = np.unique(strata, return_inverse=True)[1], np.zeros(size)
    for wanted in random.integers(1, 400, 3):
        part = random.random(size) < random.choice([0.4, 1.0])
        raised = raised_rates(draws, rates, strata, high_risk, [(part, int(wanted))])
        assert (raised >= rates).all() and (raised > 0).all() and (raised <= 1).all()
        assert raised[high_risk].min() >= max(raised[~high_risk].max(), min(1, 300 / high_risk.sum()))
        assert (part & (draws < raised) & (draws >= rates)).sum() >= min(wanted, (part & (draws >= rates)).sum())
        rates = raised
