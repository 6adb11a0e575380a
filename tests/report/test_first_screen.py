"""The opening of the report and of the terminal: it never recommends what the gate refuses, and says what to do."""

import json
import re
import shlex
import shutil
from urllib.parse import parse_qs

import pandas as pd
import pytest

import requal
from requal.cli.main import main
from requal.config.policy import ROLES
from support.browser import open_file
from support.monitoring import START, day, edit, model_project, recorded_project
from support.projects import JUDGES, command, make_project, sums, write_csv

CODE = f"""{JUDGES}

def skimmer(packet):
    return "pass" if len(packet.output) > 20 else adder(packet)
"""
REVOKED = {"by": "ada", "reason": "passes invented sums"}


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """`adder` waits for approval and is the cheapest, `skimmer` falls for padding, and `pushover` passes all."""
    judges = [
        {"name": name, "type": "python", "function": f"judges:{name}", "price": {"call": price}}
        for name, price in (("adder", 0.001), ("skimmer", 0.002), ("pushover", 0))
    ]
    folder = make_project(tmp_path_factory.mktemp("opening") / "project", sums(300), code=CODE, judges=judges)
    requal.run(folder, now=START)
    return folder


@pytest.fixture
def copy(audited, tmp_path):
    return shutil.copytree(audited, tmp_path / "copy")


def saved(project):
    return requal.RunAudit.model_validate_json((project / "reports/report.json").read_bytes())


def views(project, audit):
    page = (project / "reports/report.html").read_text()
    return [page[page.index("<header") : page.index("</header>")], audit.to_markdown(), audit._repr_html_(), str(audit)]


def assert_agrees_with_gate(project, audit, now):
    for answer in audit.answers:
        allowed = [role for role in ROLES if requal.gate(project, judge=answer.judge, role=role, now=now).granted]
        assert answer.usable_for == allowed[-1]
    assert list(audit.table()["usable_for"]) == [answer.usable_for for answer in audit.answers]
    for best in (best for choice in audit.choices for best in choice.cheapest):
        assert requal.gate(project, judge=best.judge, role=best.role, now=now).granted


def test_a_role_that_waits_for_approval_is_not_offered_until_it_is_approved(copy):
    audit = saved(copy)
    assert audit.result("adder").role == "release_blocking"
    assert audit.headline == ["The judge adder may be used today for comparing and tuning systems (optimization)."]
    assert '"requal approve --judge adder' in audit.next_steps[0]
    assert "The cheapest judge for comparing and tuning systems is adder" in audit.to_markdown()
    assert_agrees_with_gate(copy, audit, START)

    requal.approve(copy, judge="adder", by="ada", reason="read them", now=START)
    audit = saved(copy)
    assert audit.headline == ["The judge adder may be used today for deciding what ships (release blocking)."]
    assert "--role release_blocking" in audit.next_steps[0] and "approve" not in str(audit.next_steps)


@pytest.mark.parametrize("then", ["nothing", "report", "run"])
def test_a_revocation_leads_with_who_and_why(copy, then):
    requal.revoke(copy, judge="adder", now=START, **REVOKED)
    if then != "nothing":
        shutil.rmtree(copy / "reports")
        {"report": requal.write_report, "run": requal.run}[then](copy, now=day(1))
    audit = saved(copy)
    assert audit.headline == [
        "The judge skimmer may be used today for tracking quality over time (monitoring).",
        "Do not use adder: ada revoked it on 2030-01-01: passes invented sums.",
    ]
    assert audit.next_steps[0].startswith("use skimmer in place of adder")
    for text in views(copy, audit):
        assert "ada revoked it on 2030-01-01: passes invented sums" in text
        assert not re.search(r"approve|optimization granted|is adder|adder may be|Nothing is waiting", text)
    assert_agrees_with_gate(copy, audit, day(1))


def test_revoking_one_role_leaves_those_below_and_a_public_report_public(copy):
    requal.write_report(copy, public=True, now=START)
    requal.revoke(copy, judge="adder", role="optimization", now=START, **REVOKED)
    audit = saved(copy)
    assert audit.public and not audit.disagreements
    assert audit.headline[1].startswith("Do not use adder for comparing and tuning systems: ada revoked")
    assert "in place of" not in str(audit.next_steps)
    assert_agrees_with_gate(copy, audit, START)


def new_version(project):
    (project / "judges.py").write_text(CODE + "# edited\n")


def new_policy(project):
    edit(project / "requal.yaml", lambda config: config.update(policy={"grant_days": 20}))


@pytest.mark.parametrize(
    ("change", "now", "reason", "step"),
    [
        (lambda project: None, day(31), "the grant expired on 2030-01-31", '"requal nightly"'),
        (new_version, START, "the judge's version has changed", '"requal run"'),
        (new_policy, START, "the policy has changed", '"requal run"'),
    ],
    ids=["expiry", "version", "policy"],
)
def test_report_follows_the_gate_without_a_run(copy, change, now, reason, step):
    change(copy)
    audit = requal.write_report(copy, now=now)
    assert audit.headline[0] == "No judge may be used today."
    assert audit.headline[1].startswith(f"Do not use adder: {reason}") and step in audit.next_steps[0]
    assert not [grant for grant in audit.grants if grant.state in ("live", "awaiting_approval")]
    assert not any(re.search("granted until|cheapest|clearly ahead", text) for text in views(copy, audit))
    assert_agrees_with_gate(copy, audit, now)


def test_a_lock_that_the_gate_cannot_read_allows_nothing(copy):
    (copy / "requal.lock").write_text("<<<<<<< ours")
    lines = command("report", "--project", copy).stdout.splitlines()
    assert lines[0] == "No judge may be used today." and "The gate refuses every judge" in lines[1]


def test_without_the_lock_nothing_may_be_used_until_the_next_run(copy):
    (copy / "requal.lock").unlink()
    audit = requal.write_report(copy, now=START)
    assert audit.headline == ["No judge may be used today."] and audit.next_steps[0].startswith('run "requal run"')
    assert_agrees_with_gate(copy, audit, START)


def test_a_run_that_an_older_requal_stored_is_held_to_the_gate_too(copy):
    requal.revoke(copy, judge="adder", now=START, **REVOKED)
    (file,) = copy.glob("store/runs/*/result.json")
    newer = ("authority", "revocations", "as_of", "gate_error", "run_steps", "background")
    file.write_text(json.dumps({key: value for key, value in json.loads(file.read_text()).items() if key not in newer}))
    audit = requal.write_report(copy, now=START)
    assert audit.headline[0].startswith("The judge skimmer may be used") and "approve" not in str(audit.next_steps)


@pytest.mark.parametrize("swapped_by", ["the provider", "the config"])
def test_a_role_lost_to_a_model_swap_is_on_the_second_line(tmp_path, provider, model, flows, swapped_by):
    project = model_project(tmp_path, provider)
    assert flows.run(project, START).headline == [
        "The judge mini may be used today for tracking quality over time (monitoring)."
    ]
    model.name, model.wrong = "adder-2", lambda n: n % 2
    if swapped_by == "the config":
        edit(project / "requal.yaml", lambda config: config["judges"][0].update(model="other"))
    audit = (flows.run if swapped_by == "the config" else flows.nightly)(project, day(1))
    assert audit.headline[0].startswith("No judge")
    assert audit.headline[1].startswith("mini has lost" if swapped_by == "the config" else "Do not use mini")
    assert ("requal tune" if swapped_by == "the config" else "the model behind mini has changed") in audit.next_steps[0]
    assert_agrees_with_gate(project, audit, day(1))


def test_a_synthetic_grant_is_a_trial_and_nothing_unpriced_is_the_cheapest(tmp_path):
    rows = [row | {"verdict": row["label"]} for row in sums(180)]
    judges = [{"name": name, "type": "column", "column": "verdict", "version": name} for name in ("one", "two")]
    project = make_project(tmp_path, rows, source={"synthetic": True}, judges=judges)
    printed, audit = command("run", "--project", project).stdout, saved(project)
    assert printed.splitlines()[0].endswith("but only as a trial, since the data is synthetic.")
    gate = re.search(r'"requal (gate [^"]*)"', audit.next_steps[0])[1]
    assert "--allow-synthetic" in gate and command(*shlex.split(gate), "--project", project).exit_code == 0
    assert "one is not clearly ahead of two: " in printed and audit.choices[0].cheapest
    assert "cheapest" not in (printed + audit.to_markdown() + (project / "reports/report.html").read_text()).lower()


def test_a_slice_whose_grant_was_revoked_is_named(tmp_path, flows):
    project = recorded_project(tmp_path, sums(240), source={"slices": ["language"]})
    flows.run(project, START)
    requal.revoke(project, judge="mini", slice={"language": "tr"}, now=START, **REVOKED)
    audit = requal.write_report(project, now=START)
    assert audit.headline[0].startswith("The judge mini may be used today for tracking quality")
    assert audit.headline[1].startswith("Do not use mini where language=tr: ada revoked it")
    assert "Monitoring is not proven on language=tr." in audit.answers[0].details


def test_each_refusal_and_flagged_probe_has_a_remedy_that_can_be_run(audited):
    audit = saved(audited)
    unmet = [p for r in audit.results for d in r.decisions.values() for p in d.requirements if p.status != "met"]
    flagged = [probe for probe in audit.probes if probe.outcome == "flagged"]
    assert {"failed", "undecided"} == {part.status for part in unmet} and flagged
    assert "it passes 100% of failures, so its agreement beyond chance is only 0.00" in audit.answers[-1].details[0]
    assert all(part.remedy for part in (*unmet, *flagged))
    told = " ".join([*(part.remedy for part in (*unmet, *flagged)), *audit.next_steps])
    commands = set(re.findall(r'"requal ([^"]*)"', told))
    assert {"tune --judge pushover", "probe --judge skimmer --probe length"} <= commands
    for verb, *words in map(shlex.split, commands):
        main.get_command(None, verb).make_context(verb, words)  # It raises on an option that the command lacks.


def test_a_finding_leads_to_its_items_and_an_old_page_says_that_it_is(audited, browser):
    with open_file(audited / "reports/report.html", browser) as visit:
        page = visit.page
        assert page.is_hidden("#outdated")
        assert "length earns nothing" in page.inner_text(".judges li:has-text('skimmer') .remedy")
        page.click(".judges li:has-text('skimmer') a")
        assert parse_qs(page.url.partition("?")[2])["probe"] == ["length"]
        page.click(".judges li:has-text('pushover') a")
        page.wait_for_function("() => document.querySelector('select[name=judge]').value === 'pushover'")
    later = f"Date.now = () => {day(31).timestamp() * 1000}"
    with open_file(audited / "reports/report.html", browser, before=later) as visit:
        assert "ran out on 2030-01-31" in visit.page.inner_text("#outdated:visible")


def test_several_criteria_make_one_table(tmp_path):
    rows = [
        row | {"about": about, "judge": row["label"] if about == "tone" else "pass"}
        for about in ("tone", "facts", "safety")
        for row in sums(90)
    ]
    words = ["compare", write_csv(tmp_path / "t.csv", rows), "--label", "label", "--judge", "judge"]
    text = command(*words, "--criterion", "about").stdout
    assert text.startswith("The figures support a judge on 1 of the 3 criteria.\n")
    assert re.search(r"tone +judge +tracking quality over time +33.3%", text)
    assert len(re.findall(r"none +nothing +33.3%.*low agreement", text)) == 2
    assert "The product fails" not in text and "kappa" not in text
    assert command(*words, "--criterion", "about", "--details").stdout.count("The product fails on") == 3


def test_labellers_who_barely_agree_are_sent_to_the_rubric():
    labels = {"ada": ["pass", "pass", "fail", "fail"] * 40, "ben": ["pass", "fail"] * 80}
    audit = requal.compare(pd.DataFrame(labels | {"judge": "pass"}), label=["ada", "ben"], judges="judge")
    assert audit.next_steps[0].startswith("mend the rubric first")


@pytest.mark.parametrize(("annotators", "opening"), [(["labeller"], "label "), (["ada"], "ask ada to label ")])
def test_a_packet_is_asked_for_in_plain_words(tmp_path, flows, annotators, opening):
    audit = flows.run(make_project(tmp_path, sums(20), labels=[], sampling={"annotators": annotators}))
    assert audit.next_steps[0].startswith(f"{opening}20 items in packets")


def test_it_says_when_the_items_left_to_label_are_too_few(tmp_path, flows):
    rows = [row | {"verdict": "pass" if n % 15 == 0 else row["label"]} for n, row in enumerate(sums(160))]
    audit = flows.run(recorded_project(tmp_path, [*rows[:150], *(row | {"label": ""} for row in rows[150:])]), START)
    assert audit.next_steps[0].startswith("to learn if mini is fit for tracking quality over time, label more items")
    assert "Only 10 items can still be labelled" in audit.next_steps[0]
