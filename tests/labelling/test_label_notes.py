"""A run says so when labels are lost or bent in a way that no figure shows."""

from support.labelling import sampled_project, send_back
from support.monitoring import START, edit, recorded_project
from support.projects import make_project, sums


def test_labels_that_were_turned_to_agree_with_the_judge_are_counted(tmp_path, flows):
    rows = [row | {"verdict": "pass"} for row in sums(12)]
    assert not any("went from" in note for note in flows.run(recorded_project(tmp_path, rows), START).notes)
    rows[0]["label"], rows[3]["label"], rows[1]["label"] = "pass", "pass", "fail"
    notes = flows.run(recorded_project(tmp_path, rows), START).notes
    assert any(note.startswith("2 labels went from a failure to a pass") for note in notes)


def test_a_judge_that_reads_the_column_of_the_labels_is_named(tmp_path, flows):
    make_project(tmp_path, sums(12), judges=[{"name": "mini", "type": "column", "column": "label"}])
    assert any(note.startswith("mini reads its verdicts from the column") for note in flows.run(tmp_path).notes)


def test_labels_orphaned_by_a_renamed_criterion_are_named_and_come_back_with_its_id(tmp_path, flows):
    project, rows = sampled_project(tmp_path)
    send_back(project, rows)
    edit(project / "rubric.yaml", lambda rubric: rubric["criteria"][0].update(id="right"))
    assert any(
        '12 items no longer count, as no rubric has the criterion "correct"' in n for n in flows.run(project).notes
    )
    edit(project / "rubric.yaml", lambda rubric: rubric["criteria"][0].update(id="correct"))
    assert flows.run(project).result("adder").support.labelled == 12
