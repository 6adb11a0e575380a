"""One person does not vote under two names, and two people do not share one."""

import shutil
from pathlib import Path

import pytest

import requal
from requal.errors import InputError
from requal.labels.copies import named_as_copies
from support.labelling import (
    ROWS,
    answered,
    doubts,
    download,
    label_table,
    labels_and_doubts,
    sampled_project,
    send_back,
)
from support.projects import command, make_project, stored

GLOB = [{"path": "labels/*.csv", "kind": "program"}]
LAX = {"q0000": "pass", "q0003": "pass"}
DISPUTES = dict.fromkeys(LAX, "disputed")


def two_labellers(folder, labels=GLOB):
    label_table(folder, "labels/first.csv")
    label_table(folder, "labels/second.csv", **LAX)
    return make_project(folder, ROWS, labels=labels)


def imported(project, name, **options):
    return requal.import_labels(project / name, kind="program", project=project, **options)


@pytest.mark.parametrize(
    "copy",
    [
        *("second (1).csv", "second(2).csv", "second copy.csv", "second - Copy (2).csv", "Copy of second.csv"),
        *("second 2.csv", "second_v2.csv", "Second_final_OLD.csv", "second.bak.csv", "second.xlsx", "old/second.csv"),
        "second (laptop's conflicted copy 2026-03-01).csv",
    ],
)
def test_the_names_of_copies_are_known(copy):
    assert named_as_copies(Path("labels", copy), Path("labels/second.csv"))


@pytest.mark.parametrize(
    ("one", "other"),
    [("rater 1.csv", "rater 2.csv"), ("a/labels.csv", "b/labels.csv"), ("arnold.csv", "arn.csv"), ("a.csv", "a.csv")],
)
def test_the_names_of_two_labellers_are_not_taken_for_copies(one, other):
    assert not named_as_copies(Path(one), Path(other))


@pytest.mark.parametrize(
    ("name", "rows", "edits", "sign"),
    [
        ("export.csv", ROWS, {}, "a copy of"),
        ("second (1).csv", ROWS[:9], {"q0001": "fail"}, "another version of"),
        ("sorted.csv", ROWS[::-1], {}, "exactly the answers of"),
    ],
)
def test_a_stray_copy_in_a_label_source_is_refused_until_it_is_deleted(tmp_path, name, rows, edits, sign):
    project = two_labellers(tmp_path)
    assert doubts(project) == DISPUTES
    label_table(project, f"labels/{name}", rows, **LAX, **edits)
    refused = command("run", "--project", project)
    assert refused.exit_code == 2
    assert all(words in refused.stderr for words in (name, "second.csv", sign, "Keep only one of the two"))
    (project / "labels" / name).unlink()
    assert doubts(project) == DISPUTES


def test_labellers_who_agree_throughout_both_count_once_they_are_named(tmp_path):
    project = two_labellers(tmp_path)
    shutil.copy(project / "labels/first.csv", project / "labels/third.csv")
    entries = [{"path": f"labels/{name}.csv", "kind": "program"} for name in ("first", "second", "third")]
    with pytest.raises(InputError, match="would count twice"):
        doubts(make_project(project, ROWS, labels=entries))
    named = [entry | {"annotator": Path(entry["path"]).stem} for entry in entries]
    assert doubts(make_project(project, ROWS, labels=named)) == {}


def test_a_copy_cannot_come_in_by_import_beside_a_label_source_nor_the_other_way(tmp_path):
    project = two_labellers(tmp_path)
    label_table(project, "second (1).csv", ROWS[:9], **LAX)
    with pytest.raises(InputError, match='Give --annotator: "second" again'):
        imported(project, "second (1).csv")
    assert imported(project, "second (1).csv", annotator="Second").unresolved == 2

    entry = label_table(project, "done.csv", ROWS[1:3])
    imported(project, "done.csv", annotator="third")
    with pytest.raises(InputError, match='"annotator": "third" again'):
        doubts(make_project(project, ROWS, labels=[*GLOB, entry]))
    assert doubts(make_project(project, ROWS, labels=[*GLOB, entry | {"annotator": "third"}])) == DISPUTES


def test_a_copy_of_a_table_is_a_second_labeller_only_when_one_is_named(tmp_path):
    project = make_project(tmp_path, ROWS, labels=[])
    for name in ("ours.csv", "theirs.csv"):
        label_table(project, name)
    imported(project, "ours.csv")
    with pytest.raises(InputError, match=r'imported as "ours\.csv", and would count twice'):
        imported(project, "theirs.csv")
    assert imported(project, "theirs.csv", annotator="ours").added == 0
    assert imported(project, "theirs.csv", annotator="second").added == len(ROWS)
    assert imported(project, "ours.csv").added == 0


@pytest.mark.parametrize("configured", ["", "first", "second"])
def test_files_of_one_name_in_two_folders_are_two_labellers(tmp_path, configured):
    entries = {"first": label_table(tmp_path, "first/labels.csv")}
    entries["second"] = label_table(tmp_path, "second/labels.csv", **LAX)
    project = make_project(tmp_path, ROWS, labels=[])
    for name, entry in entries.items():
        if name == configured:
            make_project(project, ROWS, labels=[entry])
        else:
            assert imported(project, entry["path"]).corrected == 0
    assert doubts(project) == DISPUTES

    label_table(project, "second/labels.csv", q0000="pass")
    if configured != "second":
        assert imported(project, "second/labels.csv").corrected == 1
    assert doubts(project) == {"q0000": "disputed"}


def test_a_copy_is_put_down_to_the_labeller_whose_folder_it_is_in(tmp_path):
    project = make_project(tmp_path, ROWS, labels=[])
    imported(project, label_table(project, "first/labels.csv")["path"])
    imported(project, label_table(project, "second/labels.csv", **LAX)["path"])
    copy = label_table(project, "second/labels (1).csv", q0000="pass")["path"]
    with pytest.raises(InputError, match=r'Give --annotator: "second/labels\.csv" again'):
        imported(project, copy)
    imported(project, copy, annotator="second/labels.csv")
    assert doubts(project) == {"q0000": "disputed"}


def test_two_people_who_filled_one_packet_are_told_apart(tmp_path):
    project, rows = sampled_project(tmp_path)
    lax = [row | {"label": "pass"} for row in rows]
    send_back(project, rows, "first/labels.csv")
    with pytest.raises(InputError, match='Give --annotator: "first" if these are corrections'):
        send_back(project, lax, "second/labels.csv")
    done = send_back(project, lax, "second/labels.csv", annotator="second")
    assert (done.corrected, done.unresolved) == (0, 4)


def test_two_peoples_packets_under_one_name_do_not_hide_their_disputes(tmp_path):
    project, rows = sampled_project(tmp_path, annotators=["first", "second"], overlap=1)
    lax = answered(project / "packets" / "round-1-second.csv", lambda text: "pass")
    send_back(project, rows, annotator="lead")
    with pytest.raises(InputError, match='Give --annotator "second", or --reconfirm'):
        send_back(project, lax, annotator="lead")
    assert send_back(project, lax, annotator="second").unresolved == 4


def test_one_filled_packet_cannot_vote_twice_under_two_names(tmp_path):
    project, rows = sampled_project(tmp_path)
    imported(project, download(project, "one.json", rows[:6]))
    for name, done in (("one.json", rows[:6]), ("two.json", rows)):
        with pytest.raises(InputError, match='the work of "first", and would count twice'):
            imported(project, download(project, name, done), annotator="script")
    assert imported(project, "two.json", annotator="First").added == 6
    assert {row["annotator"] for row in stored(project, "annotations")} == {"first"}


def test_renaming_a_label_file_makes_its_labels_neither_current_nor_young(tmp_path):
    project = make_project(tmp_path, ROWS, labels=[label_table(tmp_path, "labels.csv")])
    doubts(project)
    edited = [ROWS[0] | {"output": "It is 1."}, *ROWS[1:]]
    make_project(project, edited, labels=[label_table(project, "reviewed.csv")])
    labelled, doubtful = labels_and_doubts(project)
    assert (sorted(labelled), doubtful) == ([row["id"] for row in ROWS[1:]], {})
    assert len({row["labelled_at"] for row in stored(project, "annotations")}) == 1
