"""A labeller's latest answer stands, in whatever order the files come back."""

import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest

import requal
from requal.errors import InputError
from requal.labels import assignment
from support.browser import download as download_from
from support.browser import open_file, press
from support.labelling import (
    ROWS,
    START,
    doubts,
    download,
    id_of,
    label_table,
    labels_and_doubts,
    sampled_project,
    send_back,
)
from support.projects import RUBRIC, command, make_project, stored, write_csv

POLITE = RUBRIC | {"criteria": [{"id": "correct", "question": "Is it polite?"}]}


@pytest.fixture(scope="module")
def handed_out(tmp_path_factory):
    return sampled_project(tmp_path_factory.mktemp("project"), sampling={"formats": ["csv", "html"]})


@pytest.fixture
def project(handed_out, tmp_path):
    return shutil.copytree(handed_out[0], tmp_path / "project")


@pytest.fixture
def rows(handed_out):
    return [dict(row) for row in handed_out[1]]


def imported(project, file, **options):
    return requal.import_labels(project / file, kind="program", project=project, **options)


def flipped(row, **more):
    return row | {"label": {"pass": "fail", "fail": "pass"}[row["label"]]} | more


def as_labels(rows):
    return {id_of(row): row["label"] for row in rows if row["label"]}


@pytest.mark.parametrize(("order", "start"), [("2123", START), ("132", START), ("321", START + timedelta(days=40_000))])
def test_downloads_come_to_the_same_labels_in_any_order_and_whatever_the_clock(project, rows, order, start):
    later = start + timedelta(hours=1)
    second = [flipped(rows[0], at=later), flipped(rows[1], at=later), rows[2] | {"label": "", "at": later}, *rows[3:]]
    third = [rows[0] | {"at": later + timedelta(hours=1)}, *second[1:]]
    for number in order:
        imported(project, download(project, f"{number}.json", {"1": rows[:8], "2": second, "3": third}[number], start))
    assert labels_and_doubts(project) == (as_labels(third), {id_of(rows[2]): "withdrawn"})
    ages = requal.query("select max(labelled_at) as newest from labels", project=project)
    assert ages["newest"][0] <= datetime.now(UTC).replace(tzinfo=None)


def test_an_older_download_is_named_as_such_and_can_be_made_the_last_word(project, rows):
    imported(project, download(project, "2.json", [flipped(rows[0], at=START + timedelta(hours=1)), *rows[1:]]))
    words = ("labels", "import", download(project, "1.json", rows), "--kind", "program", "--project", project)
    assert "Kept 1 answer that this file changes or lacks" in command(*words).stdout
    assert "1 corrected" in command(*words, "--reconfirm").stdout
    assert labels_and_doubts(project)[0] == as_labels(rows)


def test_a_download_that_leaves_out_a_cleared_answer_withdraws_it(project, rows):
    """Pages that are already out with labellers do not list what was cleared."""
    imported(project, download(project, "1.json", rows[:8]))
    assert imported(project, download(project, "2.json", [rows[0], {}, *rows[2:]])).withdrawn == 1
    assert imported(project, "1.json").withdrawn == 0
    assert labels_and_doubts(project) == (as_labels([rows[0], *rows[2:]]), {id_of(rows[1]): "withdrawn"})


def test_an_answer_cleared_on_the_page_is_withdrawn_and_an_old_download_does_not_bring_it_back(browser, project, rows):
    with open_file(project / "packets" / "round-1-first.html", browser, clock=True) as visit:
        press(visit.page, "f")
        first = download_from(visit.page, project / "1")
        visit.page.keyboard.press("ArrowLeft")
        visit.page.click("#clear")
        visit.page.set_input_files("#file", first)
        visit.page.get_by_text("Nothing is new").wait_for()
        second = download_from(visit.page, project / "2")
    assert [imported(project, file).withdrawn for file in (first, second, first)] == [0, 1, 0]
    assert labels_and_doubts(project) == ({}, {id_of(rows[0]): "withdrawn"})


def test_a_cell_cleared_in_a_sheet_is_withdrawn(project, rows):
    send_back(project, rows)
    rows[3]["label"] = ""
    assert send_back(project, rows, "again.csv").withdrawn == 1
    rows[-1]["label"] = ""
    assert send_back(project, rows).withdrawn == 1
    assert doubts(project) == {id_of(rows[3]): "withdrawn", id_of(rows[-1]): "withdrawn"}


def test_instalments_corrections_alone_and_earlier_saves_withdraw_nothing(project, rows):
    def only(chosen):
        return [
            next((new for new in chosen if new["packet_id"] == row["packet_id"]), row | {"label": ""}) for row in rows
        ]

    send_back(project, only(rows[:6]))
    send_back(project, only(rows[6:]))
    assert send_back(project, only([flipped(rows[8])]), "fixes.csv").corrected == 1
    assert send_back(project, only(rows[:7]), "earlier.csv").left_blank == 5
    assert labels_and_doubts(project) == (as_labels([*rows, flipped(rows[8])]), {})


def test_a_sheet_without_times_stands_again_if_it_was_saved_last(project, rows):
    corrected = [flipped(rows[0]), *rows[1:]]
    os.utime(write_csv(project / "1.csv", rows), (0, START.timestamp()))
    write_csv(project / "2.csv", corrected)
    assert [imported(project, f"{number}.csv").corrected for number in "2121"] == [0, 1, 1, 0]
    assert imported(project, shutil.copy(project / "1.csv", project / "attachment.csv")).superseded == 1
    assert labels_and_doubts(project)[0] == as_labels(corrected)


def test_a_table_edited_in_place_can_be_blanked_and_put_back(tmp_path):
    project = make_project(tmp_path, ROWS, labels=[])
    for edits, doubtful in (({}, {}), ({"q0003": "", "q0004": "fail"}, {"q0003": "withdrawn"}), ({}, {})):
        imported(project, label_table(project, "ours.csv", **edits)["path"])
        truth = {row["id"]: label for row in ROWS if (label := edits.get(row["id"], row["label"]))}
        assert labels_and_doubts(project) == (truth, doubtful)


def test_answers_do_not_enter_a_twin_project_under_another_question(tmp_path, rows):
    twin, its_rows = sampled_project(tmp_path, rubric=POLITE)
    assert not {row["packet_id"] for row in rows} & {row["packet_id"] for row in its_rows}
    with pytest.raises(InputError, match="on no packet that this project has handed out"):
        imported(twin, download(twin, "done.json", rows))
    assert stored(twin, "annotations") == []


def test_ids_that_name_no_question_still_import_but_not_under_another(tmp_path, monkeypatch, project):
    with monkeypatch.context() as patch:
        with_codebook = assignment.packet_id
        patch.setattr(assignment, "packet_id", lambda *named: with_codebook(*named[:-1]))
        old, rows = sampled_project(tmp_path / "old")
        twin, _ = sampled_project(tmp_path / "twin", rubric=POLITE)
    with pytest.raises(InputError, match=r'it answers "Is the sum right\?", but this project asks "Is it polite\?"'):
        send_back(twin, rows)
    assert imported(old, download(old, "done.json", rows)).added == len(rows)
    assert send_back(project, rows).added == len(rows)
