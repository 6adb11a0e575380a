"""Which labels count as the config and the files change."""

import pytest

import requal
from requal.errors import InputError
from support.projects import RUBRIC, make_project, read_csv, sums, write_csv
from support.steps import decided

LOGGED = [{"name": "logged", "type": "column", "column": "logged", "criteria": ["correct"]}]
ROWS = [row | {"logged": row["label"], "lax": "pass", "lax_too": "pass"} for row in sums(30)]


def entry(label="label", **settings):
    return {"path": "items.csv", "kind": "program", "columns": {"label": label}} | settings


def support_of(folder, *labels, rows=ROWS, **settings):
    return decided(make_project(folder, rows, labels=labels, judges=LOGGED, **settings))[0].support


def test_label_columns_that_are_no_longer_named_stop_voting(tmp_path):
    assert support_of(tmp_path, entry(["lax", "lax_too"])).failures == 0
    assert support_of(tmp_path, entry()).failures == 10


def test_two_entries_on_one_file_stand_and_fall_apart(tmp_path):
    with pytest.raises(InputError, match="annotator"):
        support_of(tmp_path, entry(), entry("lax"))
    assert support_of(tmp_path, entry(), entry("lax", annotator="lax")).unresolved == 10
    support = support_of(tmp_path, entry())
    assert (support.failures, support.unresolved) == (10, 0)


def test_labels_given_to_the_wrong_criterion_leave_it_when_the_entry_is_put_right(tmp_path):
    rubric = RUBRIC | {"criteria": [*RUBRIC["criteria"], {"id": "polite", "question": "Is it polite?"}]}
    assert support_of(tmp_path, entry(criterion="correct"), rubric=rubric).labelled == 30
    assert support_of(tmp_path, entry(criterion="polite"), rubric=rubric).labelled == 0


def test_only_a_new_version_makes_a_stale_label_current(tmp_path):
    support_of(tmp_path, entry())
    edited = [ROWS[0] | {"output": "It is 1."}, *ROWS[1:]]
    for change in ({}, {"blind": True}, {"criterion": "correct"}):
        assert support_of(tmp_path, entry(**change), rows=edited).stale == 1
    assert support_of(tmp_path, entry(version="2"), rows=edited).stale == 0


@pytest.mark.parametrize(
    ("files", "paths"),
    [(["a/one.csv", "a/two.csv"], ["a/*.csv"]), (["a/done.csv", "b/done.csv"], ["a/done.csv", "b/done.csv"])],
)
def test_each_file_is_a_labeller_of_its_own(tmp_path, files, paths):
    for file, column in zip(files, ("label", "lax"), strict=True):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        write_csv(tmp_path / file, [{"id": row["id"], "label": row[column]} for row in ROWS])
    assert support_of(tmp_path, *(entry(path=path) for path in paths)).unresolved == 10


def test_a_file_imported_by_the_wrong_column_can_be_imported_by_the_right_one(tmp_path):
    project = make_project(tmp_path, ROWS, labels=[], judges=LOGGED)
    for column, corrected in (("lax", 0), ("label", 10), ("label", 0), ("lax", 10)):
        options = {"kind": "program", "project": project, "columns": {"label": column}}
        assert requal.import_labels(project / "items.csv", **options).corrected == corrected


def test_a_file_that_has_left_the_config_can_be_imported(tmp_path):
    support_of(tmp_path, entry())
    assert support_of(tmp_path).labelled == 0
    requal.import_labels(tmp_path / "items.csv", kind="program", project=tmp_path)
    assert support_of(tmp_path).labelled == 30


def test_a_models_labels_stand_in_the_way_of_neither_a_sample_nor_its_look(tmp_path):
    rows = [row | {"logged": row["label"], "guess": ("fail", "pass")[n % 2]} for n, row in enumerate(sums(400))]
    labels, sampling = [entry("guess", kind="model")], {"formats": ["csv"]}
    project = make_project(tmp_path, rows, labels=labels, judges=LOGGED, sampling=sampling)
    assert decided(project)[0].supports["diagnostic"] == "not_qualified"
    drawn = requal.sample(project, size=150)
    assert (drawn.population, [packet.entries for packet in drawn.packets]) == (400, [150])

    truth = {row["input"]: row["label"] for row in rows}
    packet = read_csv(project / "packets" / "round-1-labeller.csv")
    done = [row | {"label": next(truth[cell] for cell in row.values() if cell in truth)} for row in packet]
    requal.import_labels(write_csv(project / "done.csv", done), kind="program", project=project)
    (result,) = decided(project)
    assert (result.support.labelled, result.support.by_model, result.role) == (150, 0, "monitoring")


def test_a_blanked_label_is_withdrawn_and_can_come_back(tmp_path):
    blanked = [ROWS[0] | {"label": ""}, *ROWS[1:]]
    assert [support_of(tmp_path, entry(), rows=rows).labelled for rows in (ROWS, blanked, ROWS)] == [30, 29, 30]
