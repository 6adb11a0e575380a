"""No item leaves the labelled set quietly."""

import json

import pytest

import requal
from requal.errors import InputError
from requal.hashing import digest
from support.labelling import (
    ROWS,
    START,
    answered,
    doubts,
    id_of,
    label_table,
    labels_and_doubts,
    sampled_project,
    send_back,
)
from support.projects import RUBRIC, command, command_json, make_project, read_csv, stored, sums
from support.steps import decided

SIGNED = ("--by", "lead", "--reason", "The question is cut off")


def settle(project, annotator="third", answer=None):
    (packet,) = requal.adjudicate(project, annotator=annotator, formats=["csv"]).packets
    rows = answered(project / "packets" / f"{packet.name}.csv")
    send_back(project, [row | {"label": answer or row["label"]} for row in rows], f"{packet.name}.csv")
    return rows


@pytest.mark.parametrize("annotator", ["first", "zoë-名前-𠮷"])
def test_a_blank_before_the_last_answer_is_skipped_and_the_tail_is_only_unlabelled(tmp_path, annotator):
    project, rows = sampled_project(tmp_path, annotators=[annotator])
    places = {row["token"]: digest(row["packet"], row["revision"]) for row in stored(project, "assignments")}
    assert [row["packet_id"] for row in rows] == sorted(places, key=places.get)

    rows[1]["label"], rows[4]["label"] = "", "cannot tell"
    send_back(project, [rows[7], *rows[:6]])
    assert doubts(project) == {id_of(rows[1]): "skipped", id_of(rows[4]): "cannot_tell", id_of(rows[6]): "skipped"}


def test_a_blank_in_a_table_is_doubtful_only_if_it_once_had_a_label(tmp_path):
    project = make_project(tmp_path, ROWS, labels=[label_table(tmp_path, "labels.csv", q0000="")])
    assert doubts(project) == {}
    label_table(tmp_path, "labels.csv", q0000="", q0003="", q0006="cannot tell")
    assert doubts(project) == {"q0003": "withdrawn", "q0006": "cannot_tell"}
    label_table(tmp_path, "labels.csv")
    assert doubts(project) == {}


def test_labels_that_leave_the_config_are_doubtful_until_a_sample_replaces_them_all(tmp_path):
    hard, easy = label_table(tmp_path, "hard.csv", ROWS[:2]), label_table(tmp_path, "easy.csv", ROWS[2:6])
    assert doubts(make_project(tmp_path, ROWS, labels=[hard, easy])) == {}
    project = make_project(tmp_path, ROWS, labels=[easy])
    requal.sample(project, size=1, formats=["csv"])
    assert doubts(project) == {"q0000": "withdrawn", "q0001": "withdrawn"}

    make_project(tmp_path, ROWS, labels=[])
    assert sorted(doubts(project)) == [row["id"] for row in ROWS[2:6]]
    requal.sample(project, size=1, formats=["csv"])
    assert doubts(project) == {}


@pytest.mark.parametrize("how", ["blanked", "deleted", "added later, then left the config"])
def test_a_dispute_does_not_end_because_the_side_that_saw_a_failure_is_withdrawn(tmp_path, how):
    strict, lax = label_table(tmp_path, "labels/first.csv"), label_table(tmp_path, "labels/second.csv", q0003="pass")
    entries = [{"path": "labels/*.csv", "kind": "program"}]
    if "later" in how:
        doubts(make_project(tmp_path, ROWS, labels=[strict]))
        entries = [strict, lax]
    project = make_project(tmp_path, ROWS, labels=entries)
    assert doubts(project) == {"q0003": "disputed"}

    if how == "blanked":
        label_table(project, "labels/first.csv", q0003="")
    elif how == "deleted":
        (project / "labels/first.csv").unlink()
    else:
        make_project(project, ROWS, labels=[lax])
    assert doubts(project) == {"q0003": "disputed"}
    assert settle(project)[0]["earlier_answers"] == "first: fail\n\nsecond: pass"
    assert labels_and_doubts(project) == ({row["id"]: row["label"] for row in ROWS}, {})


def test_a_file_that_takes_anothers_place_corrects_it(tmp_path):
    doubts(make_project(tmp_path, ROWS, labels=[label_table(tmp_path, "draft.csv")]))
    project = make_project(tmp_path, ROWS, labels=[label_table(tmp_path, "checked.csv", q0003="pass")])
    assert doubts(project) == {}


def test_rulings_settle_a_label_sources_doubts_and_claim_no_sample(tmp_path):
    project = make_project(tmp_path, ROWS, labels=[label_table(tmp_path, "labels.csv")])
    doubts(project)
    label_table(project, "labels.csv", q0003="", q0006="cannot tell")
    assert len(settle(project)) == 2
    support = decided(project)[0].support
    assert (support.labelled, support.selection_unknown, doubts(project)) == (12, 12, {})


def test_settling_a_label_sources_doubts_lifts_the_hold_and_the_run_names_them_in_private(tmp_path):
    rows = sums(240)
    hard = [row["id"] for row in rows[:90] if row["label"] == "pass"]
    judges = [{"name": "logged", "type": "column", "column": "label"}]
    entry = label_table(tmp_path, "labels.csv", rows, **dict.fromkeys(hard, "cannot tell"))
    project = make_project(tmp_path, rows, labels=[entry], judges=judges)
    gate = ("gate", "--judge", "logged", "--role", "monitoring", "--project", project)
    audit = requal.run(project)
    assert command(*gate).exit_code == 3
    assert 'ask a second person to settle 60 doubtful items, with "requal labels adjudicate".' in audit.next_steps
    assert set() < {item.id for item in audit.doubtful} < set(hard)
    assert not any(name in json.dumps(audit.redacted().to_dict()) for name in hard)

    settle(project)
    requal.run(project)
    assert command(*gate).exit_code == 0


def test_doubts_go_to_someone_who_has_not_been_asked(tmp_path):
    project, rows = sampled_project(tmp_path)
    rows[0]["label"], rows[1]["label"] = "", "cannot tell"
    send_back(project, rows)
    said = command("labels", "adjudicate", "--annotator", "First", "--project", project).stdout
    assert f"Skipped: {id_of(rows[0])}." in said and "2 items cannot go to First" in said

    settle(project, "second", answer="cannot tell")
    assert requal.adjudicate(project, annotator="second").for_another == 2
    settle(project, "third")
    assert doubts(project) == {}


def test_an_item_is_doubtful_while_one_of_its_claims_is(tmp_path):
    rows = [row | {"claims": json.dumps([row["output"], "It is a sum."])} for row in ROWS[:4]]
    rubric = RUBRIC | {"criteria": [RUBRIC["criteria"][0] | {"design": "claims"}]}
    settings = {"source": {"columns": {"claims": "claims"}}, "rubric": rubric, "sampling": {"formats": ["csv"]}}
    project = make_project(tmp_path, rows, labels=[], **settings)
    requal.sample(project, size=4)
    entries = read_csv(project / "packets" / "round-1-labeller.csv")
    words = ["pass", "cannot tell", "", "pass", "fail", "cannot tell", "fail", ""]
    send_back(project, [entry | {"label": word} for entry, word in zip(entries, words, strict=True)])
    ids = [id_of(entry) for entry in entries[::2]]
    assert labels_and_doubts(project) == (
        {ids[2]: "fail"},
        {ids[0]: "cannot_tell", ids[1]: "skipped", ids[3]: "skipped"},
    )

    asked = {(id_of(row), row["claim"]) for row in settle(project, answer="pass")}
    assert asked == {(id_of(entries[n]), entries[n]["claim"]) for n in (1, 2, 7)}
    assert labels_and_doubts(project) == (dict(zip(ids, ["pass", "pass", "fail", "fail"], strict=True)), {})


def test_an_exclusion_is_signed_logged_and_only_for_doubtful_items(tmp_path):
    project, rows = sampled_project(tmp_path)
    skipped, unclear, labelled = map(id_of, rows[:3])
    send_back(project, [rows[1] | {"label": "cannot tell"}, *rows[2:]])
    refused = command("labels", "exclude", skipped, labelled, *SIGNED, "--project", project)
    assert (refused.exit_code, "is not a doubtful item" in refused.stderr) == (2, True)
    with pytest.raises(InputError, match="who did this, and why"):
        requal.exclude(project, ids=skipped, by=" ", reason="It is cut off")

    requal.exclude(project, ids=skipped, by="lead", reason="It is cut off", now=START)
    done = command_json("labels", "exclude", skipped, rows[1]["packet_id"], *SIGNED, "--project", project)
    assert ([item["id"] for item in done["excluded"]], done["doubtful"]) == ([unclear], 0)
    assert doubts(project) == {skipped: "excluded", unclear: "excluded"}
    first, _ = (row for row in stored(project, "annotations") if row["purpose"] == "exclusion")
    assert (first["annotator"], first["notes"], first["labelled_at"].year) == ("lead", "It is cut off", START.year)
    assert requal.adjudicate(project).packets == requal.sample(project, size=0).packets == []

    send_back(project, rows)
    send_back(project, [rows[0] | {"label": ""}, *rows[1:]])
    assert doubts(project) == {skipped: "withdrawn"}
