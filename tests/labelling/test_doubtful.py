"""No item leaves the labelled set quietly."""

import pytest

import requal
from requal.hashing import digest
from support.labelling import doubts, id_of, sampled_project, send_back
from support.projects import make_project, stored, sums, write_csv

ROWS = sums(12)


def table(folder, name, rows=ROWS, **changed):
    (folder / name).parent.mkdir(exist_ok=True)
    write_csv(folder / name, [{"id": row["id"], "label": changed.get(row["id"], row["label"])} for row in rows])
    return {"path": name, "kind": "program"}


@pytest.mark.parametrize("annotator", ["first", "zoë-名前-𠮷"])
def test_a_blank_before_the_last_answer_is_skipped_and_the_tail_is_only_unlabelled(tmp_path, annotator):
    project, rows = sampled_project(tmp_path, annotators=[annotator])
    places = {row["token"]: digest(row["packet"], row["revision"]) for row in stored(project, "assignments")}
    assert [row["packet_id"] for row in rows] == sorted(places, key=places.get)

    rows[1]["label"], rows[4]["label"] = "", "cannot tell"
    send_back(project, [rows[7], *rows[:6]])
    assert doubts(project) == {id_of(rows[1]): "skipped", id_of(rows[4]): "cannot_tell", id_of(rows[6]): "skipped"}


def test_a_blank_in_a_table_is_doubtful_only_if_it_once_had_a_label(tmp_path):
    project = make_project(tmp_path, ROWS, labels=[table(tmp_path, "labels.csv", q0000="")])
    assert doubts(project) == {}
    table(tmp_path, "labels.csv", q0000="", q0003="", q0006="cannot tell")
    assert doubts(project) == {"q0003": "withdrawn", "q0006": "cannot_tell"}
    table(tmp_path, "labels.csv")
    assert doubts(project) == {}


def test_labels_that_leave_the_config_are_doubtful_until_a_sample_replaces_them_all(tmp_path):
    hard, easy = table(tmp_path, "hard.csv", ROWS[:2]), table(tmp_path, "easy.csv", ROWS[2:6])
    assert doubts(make_project(tmp_path, ROWS, labels=[hard, easy])) == {}
    project = make_project(tmp_path, ROWS, labels=[easy])
    requal.sample(project, size=1, formats=["csv"])
    assert doubts(project) == {"q0000": "withdrawn", "q0001": "withdrawn"}

    make_project(tmp_path, ROWS, labels=[])
    assert sorted(doubts(project)) == [row["id"] for row in ROWS[2:6]]
    requal.sample(project, size=1, formats=["csv"])
    assert doubts(project) == {}


def test_labellers_who_differ_leave_a_dispute(tmp_path):
    labels = [table(tmp_path, "first.csv"), table(tmp_path, "second.csv", q0003="pass")]
    assert doubts(make_project(tmp_path, ROWS, labels=labels)) == {"q0003": "disputed"}
