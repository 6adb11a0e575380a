"""What an import and an adjudicator are told about disputes over pairs and claims."""

import json

import requal
from support.labelling import ROWS, send_back
from support.projects import RUBRIC, make_project, read_csv


def packets_of_two(folder, design, rows, columns):
    rubric = RUBRIC | {"criteria": [RUBRIC["criteria"][0] | {"design": design}]}
    settings = {"source": {"columns": columns}, "rubric": rubric, "sampling": {"formats": ["csv"]}}
    make_project(folder, rows, labels=[], **settings)
    requal.sample(folder, size=len(rows), annotators=["first", "second"], overlap=1)
    return {name: read_csv(folder / "packets" / f"round-1-{name}.csv") for name in ("first", "second")}


def test_a_disputed_claim_counts_once(tmp_path):
    rows = [row | {"claims": json.dumps([row["output"], "It is a sum."])} for row in ROWS[:2]]
    sent = packets_of_two(tmp_path, "claims", rows, {"claims": "claims"})
    send_back(tmp_path, [row | {"label": "pass"} for row in sent["first"]])
    strict = [row | {"label": "fail" if row["claim"] == "It is a sum." else "pass"} for row in sent["second"]]
    assert send_back(tmp_path, strict, "strict.csv").unresolved == 2


def test_a_note_on_a_pair_says_if_its_writer_saw_the_outputs_the_other_way_round(tmp_path):
    sent = packets_of_two(tmp_path, "pairwise", [row | {"other": "No idea."} for row in ROWS], {"output_b": "other"})
    for name, label in (("first", "A"), ("second", "tie")):
        notes = [row | {"label": label, "notes": f"My A was: {row['output_a']}"} for row in sent[name]]
        send_back(tmp_path, notes, f"{name}.csv")
    (packet,) = requal.adjudicate(tmp_path).packets
    rows = read_csv(tmp_path / "packets" / f"{packet.name}.csv")
    said = [
        (row["output_a"] not in said, "other way" in said)
        for row in rows
        for said in row["earlier_answers"].split("\n\n")
    ]
    assert len(said) == 24 and set(said) == {(True, True), (False, False)}
