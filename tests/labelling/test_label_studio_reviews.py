"""Annotations that a reviewer rejected, as Label Studio Enterprise exports them."""

import json

import pytest

from requal.labels.forms.label_studio_export import read
from support.projects import command, command_json, make_project, read_csv, sums

NO, YES = {"id": 1, "accepted": False, "created_at": "2026-01-02T00:00:00Z"}, {"id": 2, "accepted": True}


def annotation(label, user=1, **fields):
    result = [{"from_name": "label", "value": {"choices": [label]}}]
    return {"result": result, "completed_by": user, "created_at": "2026-01-01T00:00:00Z"} | fields


def export(folder, *annotations, token="abc"):
    path = folder / "export.json"
    path.write_text(json.dumps([{"data": {"packet_id": token}, "annotations": annotations}]))
    return path


@pytest.mark.parametrize(
    ("fields", "label"),
    [
        ({"reviews": [NO]}, "abstain"),
        ({"last_action": "rejected"}, "abstain"),
        ({"last_action": "rejected", "reviews": [7]}, "abstain"),
        ({"reviews": [YES, NO | {"id": 3}]}, "abstain"),
        ({"reviews": [YES, NO]}, "pass"),
        ({"reviews": [NO], "last_action": "updated"}, "pass"),
        ({"reviews": [NO], "last_action": "fixed_and_accepted"}, "pass"),
        ({"reviews": []}, "pass"),
    ],
)
def test_the_last_review_stands_until_the_annotation_is_redone(tmp_path, fields, label):
    assert [answer.label for answer in read(export(tmp_path, annotation("pass", **fields)), "utf-8")] == [label]


def test_a_rejected_annotation_does_not_dispute_the_one_that_replaced_it(tmp_path):
    path = export(tmp_path, annotation("pass", reviews=[NO]), annotation("fail", user=2))
    assert [answer.label for answer in read(path, "utf-8")] == ["fail"]


def test_a_rejection_takes_back_a_label_that_was_imported_before(tmp_path):
    project = ("--project", make_project(tmp_path, sums(20), labels=[]))
    command_json("run", *project)
    token = read_csv(next((tmp_path / "packets").rglob("*.csv")))[0]["packet_id"]
    counts = []
    for fields in ({}, {"reviews": [NO]}):
        path = export(tmp_path, annotation("pass", **fields), token=token)
        assert command("labels", "import", path, "--kind", "program", *project).exit_code == 0
        support = command_json("run", *project)["results"][0]["support"]
        counts.append((support["labelled"], support["unknown"]))
    assert counts == [(1, 0), (0, 1)]
