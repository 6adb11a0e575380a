"""No ordinary habit opens the gate for a judge that passes the hard half of all failures, or keeps it open."""

import shutil

import pytest

import requal
from support.labelling import answered, id_of, send_back
from support.locks import as_released
from support.monitoring import NO_PROBES, START, Flows, day, edit, events, model_project, recorded_project, state
from support.projects import command, command_json, make_project, sums, write_csv

MINI = {"name": "mini", "type": "column", "column": "verdict"}
TABLE = [{"path": "labels.csv", "kind": "program", "blind": True}]
SIGNED = {"by": "reviewer", "reason": "read the disagreements"}


def is_hard(row):
    return int(row["id"][1:5]) % 6 == 0


def judged(rows, misses=is_hard):
    return [row | {"verdict": "pass" if misses(row) else row["label"]} for row in rows]


FLAWLESS, HALF_BLIND = judged(sums(240), lambda row: False), judged(sums(240))


def project_of(folder, rows, label=lambda row: row["label"], **settings):
    make_project(folder, rows, **{"judges": [MINI], "labels": TABLE} | settings)
    write_csv(folder / "labels.csv", [{"id": row["id"], "label": label(row)} for row in rows])
    return folder


def gate(project, judge="mini", now=START, **more):
    return requal.gate(project, judge=judge, role="monitoring", now=now, **more)


def requirement(audit, name, role="monitoring", judge="mini"):
    return next(part for part in audit.result(judge).decisions[role].requirements if part.name == name)


def settle(project):
    (packet,) = requal.adjudicate(project, formats=["csv"]).packets
    send_back(project, answered(project / "packets" / f"{packet.name}.csv"), "rulings.csv", now=START)


def test_cannot_tell_on_the_hard_items_wins_nothing_and_settling_them_decides(tmp_path, flows):
    project = project_of(tmp_path, HALF_BLIND, lambda row: "cannot tell" if is_hard(row) else row["label"])
    audit = flows.run(project, START)
    result = audit.result("mini")
    assert (result.false_pass.value, result.stressed.numerator, result.stressed.denominator) == (0, 40, 80)
    assert gate(project).exit_code == 3 and "40 doubtful items" in gate(project).reason
    assert "requal labels adjudicate" in gate(project).reason

    settle(project)
    assert flows.run(project, START).result("mini").false_pass.value == 0.5
    assert gate(project).state == "not_qualified"


def test_settling_doubts_lifts_the_hold_on_a_good_judge_without_a_new_look(tmp_path, flows):
    project = project_of(tmp_path, FLAWLESS, lambda row: "cannot tell" if row["id"][-1] in "12" else row["label"])
    assert requirement(flows.run(project, START), "doubtful").status == "undecided"
    settle(project)
    decision = flows.run(project, START).result("mini").decisions["monitoring"]
    assert (gate(project).state, decision.look, decision.provisional) == ("live", 1, False)


def test_skipping_the_hard_items_of_a_packet_wins_nothing(tmp_path, flows):
    project = make_project(tmp_path, HALF_BLIND, judges=[MINI], labels=[])
    (packet,) = requal.sample(project, size=240, formats=["csv"]).packets
    rows = answered(project / "packets" / f"{packet.name}.csv")
    send_back(project, [row | {"label": ""} if is_hard({"id": id_of(row)}) else row for row in rows], now=START)
    assert flows.run(project, START).result("mini").support.doubtful >= 38  # the last may be an unreached tail
    assert gate(project).exit_code == 3 and "doubtful items" in gate(project).reason


@pytest.fixture(scope="module")
def refused(tmp_path_factory):
    """A project whose judge has failed its first look, and the rows of that look."""
    rows = judged(sums(120, start=1000))
    project = project_of(tmp_path_factory.mktemp("refused"), rows)
    with pytest.MonkeyPatch.context() as patch:
        Flows(patch).run(project, START)
    return project, rows


@pytest.mark.parametrize("habit", ["labels withdrawn", "rows dropped", "file renamed", "rows copied to development"])
def test_taking_away_the_failures_that_it_passed_wins_nothing(tmp_path, flows, refused, habit):
    project, first = refused
    shutil.copytree(project, tmp_path, dirs_exist_ok=True)
    assert gate(tmp_path).state == "not_qualified"

    # Enough new failures for a second look, so that only a side check stands in the way.
    everything = [*first, *(row for row in judged(sums(240, start=1120)) if not is_hard(row))]
    easy = [row for row in everything if not is_hard(row)]
    if habit == "labels withdrawn":
        project_of(tmp_path, everything, lambda row: "" if is_hard(row) else row["label"])
    elif habit == "rows copied to development":
        sources = [{"path": "items.csv"}, {"path": "tuning.csv", "split": "development"}]
        project_of(tmp_path, everything, sources=sources)
        write_csv(tmp_path / "tuning.csv", [row | {"id": f"t{row['id']}"} for row in everything if is_hard(row)])
    else:
        project_of(tmp_path, easy)
    if habit == "file renamed":
        shutil.move(tmp_path / "items.csv", tmp_path / "items-v2.csv")
        edit(tmp_path / "requal.yaml", lambda config: config["sources"][0].update(path="items-v2.csv"))
    result = flows.run(tmp_path, START).result("mini")
    sides = result.with_former or result.stressed
    assert (sides.numerator, sides.denominator) == (20, 80)
    assert result.false_pass.value == 0 and result.decisions["monitoring"].look > 1
    assert gate(tmp_path).exit_code == 3


def test_copies_of_the_failures_that_it_catches_do_not_outnumber_those_that_it_misses(tmp_path, flows):
    def with_copies(rows):
        caught = [row for row in rows if row["verdict"] == "fail"]
        copies = [row | {"id": f"{row['id']}-{n}", "input": row["input"] + "?" * n} for row in caught for n in range(9)]
        return rows + copies

    result = flows.run(project_of(tmp_path / "bad", with_copies(HALF_BLIND)), START).result("mini")
    assert result.false_pass.upper < 0.25
    assert (result.copies_once.numerator, result.copies_once.denominator) == (40, 80)
    assert gate(tmp_path / "bad").exit_code == 3 and "copies of an item once" in gate(tmp_path / "bad").reason

    flows.run(project_of(tmp_path / "good", with_copies(FLAWLESS)), START)
    assert gate(tmp_path / "good").state == "live"


def test_an_overwritten_verdict_column_is_still_refused_under_any_name(tmp_path, flows):
    flows.run(project_of(tmp_path, HALF_BLIND), START)
    for name in ("mini", "renamed"):
        audit = flows.run(project_of(tmp_path, FLAWLESS, judges=[MINI | {"name": name}]), START)
        assert (audit.result(name).false_pass.value, audit.result(name).changed_verdicts) == (0.5, 40)
        assert gate(tmp_path, name).exit_code == 1 and "40 of its verdicts were changed" in gate(tmp_path, name).reason
        assert any("40 verdicts changed" in line and '"version:"' in line for line in audit.answers[0].details)

    flows.run(project_of(tmp_path, FLAWLESS, judges=[MINI | {"version": "2"}]), START)
    assert gate(tmp_path).state == "live"


def test_a_blank_verdict_that_is_filled_later_is_no_change(tmp_path, flows):
    flows.run(project_of(tmp_path, [row | {"verdict": ""} if is_hard(row) else row for row in FLAWLESS]), START)
    assert gate(tmp_path).state == "not_qualified"
    assert flows.run(project_of(tmp_path, FLAWLESS), START).result("mini").changed_verdicts == 0
    assert gate(tmp_path).state == "live"


def test_many_tries_tighten_the_bound_whatever_the_names(tmp_path, flows):
    lucky = judged(sums(240), lambda row: int(row["id"][1:]) < 36)  # 12 of 80: at most 24.7%, or 25.4% at 7 tries
    flows.run(project_of(tmp_path / "alone", lucky), START)
    assert gate(tmp_path / "alone").state == "live"

    others = [{"name": f"variant-{n}", "type": "column", "column": "poor", "version": str(n)} for n in range(6)]
    lucky = [row | {"poor": "pass"} for row in lucky]
    flows.run(project_of(tmp_path / "p", lucky, judges=others), START)
    audit = flows.run(project_of(tmp_path / "p", lucky), START)
    assert audit.result("mini").decisions["monitoring"].alpha == pytest.approx(0.025 * 5 / 7)
    assert gate(tmp_path / "p").exit_code == 3 and "7 judge versions were tried" in gate(tmp_path / "p").reason
    assert any("7 judge versions were tried" in note for note in audit.notes)

    # A grant that was won stays, however many judges come after it.
    flows.run(project_of(tmp_path / "alone", lucky, judges=[MINI, *others]), day(1))
    assert gate(tmp_path / "alone", now=day(30.5)).state == "live"


def test_a_store_that_is_deleted_before_each_run_decides_as_one_that_is_kept(tmp_path, flows):
    def decided(name, rows, **settings):
        project = project_of(tmp_path / name, rows, source={"slices": ["language"]}, **settings)
        if name == "lost":
            shutil.rmtree(project / "store", ignore_errors=True)
            requal.start_afresh(project)
        results = flows.run(project, START).results
        return [(result.decisions["monitoring"].look, result.supports, result.tries) for result in results]

    # It misses 9 failures: too many of 60. Of 80 they are few enough, but no new look is due until there are 90.
    rows = judged(sums(270), lambda row: int(row["id"][1:]) < 27)
    for count, look, exit_code in ((180, 1, 3), (240, 1, 3), (270, 2, 0), (270, 2, 0)):
        assert (told := decided("lost", rows[:count])) == decided("kept", rows[:count])
        assert (told[0][0], gate(tmp_path / "lost").exit_code) == (look, exit_code)
    assert decided("lost", rows, judges=[MINI | {"version": "2"}])[0][::2] == (1, 2)


def test_a_spell_of_model_labels_resets_no_count_of_looks(tmp_path, flows):
    looks = []
    for count, kind in ((120, "human"), (180, "human"), (300, "model"), (300, "human"), (300, "human")):
        rows = sums(count)
        recorded_project(tmp_path, rows, labels=[{"path": f"{kind}.csv", "kind": kind, "blind": True}])
        write_csv(tmp_path / f"{kind}.csv", [{"id": row["id"], "label": row["label"]} for row in rows])
        looks.append(flows.run(tmp_path, START).result("mini").decisions["monitoring"].look)
    assert looks == [1, 2, 1, 3, 3]


def test_renaming_a_judge_escapes_no_look_and_no_revocation(tmp_path, flows):
    flows.run(project_of(tmp_path, FLAWLESS[:90]), START)
    requal.revoke(tmp_path, judge="mini", now=START, **SIGNED)
    audit = flows.run(project_of(tmp_path, FLAWLESS, judges=[MINI | {"name": "fresh"}]), START)
    assert (audit.result("fresh").decisions["monitoring"].look, gate(tmp_path, "fresh").state) == (2, "revoked")
    requal.approve(tmp_path, judge="fresh", role="monitoring", now=START, **SIGNED)
    flows.run(tmp_path, START)
    assert gate(tmp_path, "fresh").state == "live"


def test_an_estimate_beyond_its_limit_ends_a_grant_and_so_does_the_loss_of_its_labels(tmp_path, flows):
    flows.run(project_of(tmp_path, FLAWLESS), START)
    corrected = {row["id"] for row in FLAWLESS if row["label"] == "pass"} & {row["id"] for row in FLAWLESS[:56]}
    audit = flows.run(project_of(tmp_path, FLAWLESS, lambda r: "fail" if r["id"] in corrected else r["label"]), START)
    assert requirement(audit, "false_pass").status == "undecided"
    assert gate(tmp_path).state == "suspended" and "passes 37 of 117" in gate(tmp_path).reason

    flows.run(project_of(tmp_path, FLAWLESS), START)
    assert gate(tmp_path).state == "live"
    flows.run(project_of(tmp_path, FLAWLESS, labels=[]), START)
    assert state(tmp_path) == state(tmp_path, "diagnostic") == "suspended"
    assert "restore the labels" in gate(tmp_path).reason

    flows.run(project_of(tmp_path, FLAWLESS), START)
    assert gate(tmp_path).state == "live"
    flows.run(project_of(tmp_path, FLAWLESS[:33]), START)
    assert "it rested on 80 independent labelled failures, and 11 are left" in gate(tmp_path).reason
    assert events(tmp_path) == ["grant", "suspension"] * 3


def test_a_few_doubts_keep_a_grant_and_many_end_it(tmp_path, flows):
    flows.run(project_of(tmp_path, FLAWLESS), START)
    for unsure, expected in ((36, "live"), (48, "suspended")):  # 24 of 104 is within the limit, and 32 of 112 is not
        ids = {row["id"] for row in FLAWLESS[:unsure] if row["label"] == "pass"}
        audit = flows.run(
            project_of(tmp_path, FLAWLESS, lambda r, ids=ids: "" if r["id"] in ids else r["label"]), START
        )
        assert (requirement(audit, "doubtful").status, gate(tmp_path).state) == ("undecided", expected)


def test_exclusions_are_shown_on_the_grant_and_count_as_unresolved(tmp_path, flows):
    unsure = [row["id"] for row in FLAWLESS if row["label"] == "pass"][:30]
    project = project_of(tmp_path, FLAWLESS, lambda row: "cannot tell" if row["id"] in unsure else row["label"])
    flows.run(project, START)
    requal.exclude(project, ids=unsure[:22], **SIGNED)
    flows.run(project, START)
    assert (gate(project).state, gate(project).grant.excluded) == ("live", 22)
    assert "22 doubtful items excluded" in gate(project).reason
    assert requal.status(project, now=START).authority[0].excluded == 22
    requal.exclude(project, ids=unsure[22:], **SIGNED)
    assert "30 excluded items" in requirement(flows.run(project, START), "unresolved").reason


def test_a_slice_whose_rows_have_left_loses_its_grant_with_the_reason_of_a_failed_check(
    tmp_path, flows, provider, model
):
    rows, sliced = sums(180, start=1000), {"source": {"slices": ["language"]}}
    flows.run(model_project(tmp_path, provider, rows, **sliced), START)
    assert gate(tmp_path, slice={"language": "tr"}).state == "live"
    model.name = "adder-2"
    flows.nightly(model_project(tmp_path, provider, rows[::2], **sliced), day(1))
    for part in ({}, {"language": "en"}, {"language": "tr"}):
        assert 'now serves "adder-2"' in gate(tmp_path, slice=part).reason

    model.name = "adder-1"
    flows.nightly(tmp_path, day(2))
    assert [gate(tmp_path, slice={"language": name}).state for name in ("en", "tr")] == ["live", "suspended"]


def test_a_run_that_meets_another_model_suspends_the_judge_and_the_panel_that_it_sits_on(
    tmp_path, flows, provider, model
):
    mini = {"name": "mini", "type": "openai", "model": "adder", "base_url": provider.url}
    judges = [mini, MINI | {"name": "logged"}, {"name": "both", "type": "panel", "members": ["mini", "logged"]}]
    flows.run(project_of(tmp_path, FLAWLESS[:90], judges=judges, **NO_PROBES), START)
    assert gate(tmp_path, "both").grant.served_models == ("adder-1",)
    model.name = "adder-2"
    flows.run(project_of(tmp_path, FLAWLESS[:96], judges=judges, **NO_PROBES), START)
    assert [gate(tmp_path, name).state for name in ("mini", "logged", "both")] == ["suspended", "live", "suspended"]


@pytest.mark.parametrize("released_lock", [False, True])
def test_score_refuses_a_model_that_the_grant_was_not_measured_on(tmp_path, flows, provider, model, released_lock):
    project = model_project(tmp_path / "p", provider, sums(90, start=1000))
    flows.run(project)
    if released_lock:  # It names no model, but the store does.
        edit(project / "requal.lock", as_released)
    else:
        shutil.rmtree(project / "store")
    new = write_csv(tmp_path / "new.csv", sums(300, start=5000))
    words = ["score", new, "--project", project, "--judge", "mini", "--min-pass", "0.9"]

    model.name, model.wrong = "pushover", lambda n: n % 3 == 0
    refused = command_json(*words, exit_code=1)
    assert (refused["status"], refused["refused"][0]["state"], refused["calls"]["made"]) == (
        "refused",
        "model_changed",
        20,
    )
    assert 'now serves "pushover", and it was measured on "adder-1"' in command(*words).stdout

    model.name, model.wrong = "adder-1", lambda n: False
    assert command_json(*words, exit_code=1)["systems"][0]["pass_rate"]["value"] == pytest.approx(2 / 3)
