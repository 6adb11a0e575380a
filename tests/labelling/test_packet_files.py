"""Packets as spreadsheets and as Label Studio's files, and the answers that come back on them."""

import csv
import json
from dataclasses import replace
from datetime import UTC
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest

from requal.content import Content
from requal.errors import InputError
from requal.labels.forms.codebook import choices
from requal.labels.forms.write import write_packet
from requal.labels.packet import Answer, Entry
from support.packets import (
    CODEBOOK,
    CORRECT,
    ENTRIES,
    HELPFUL,
    MARKUP,
    OPINIONS,
    packet,
    plain_entries,
    read_answers,
    token,
)

FORMATS = ("html", "xlsx", "csv", "label-studio")
EXPORT = Path(__file__).parents[1] / "fixtures" / "label_studio" / "export.json"


def table(path):
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    header, *rows = openpyxl.load_workbook(path)["labels"].values
    return [{name: cell or "" for name, cell in zip(header, row, strict=True)} for row in rows]


def saved(tmp_path, name, text, encoding="utf-8"):
    path = tmp_path / name
    path.write_text(text, encoding=encoding)
    return path


def test_files_are_named_after_the_packet_and_never_overwritten(tmp_path):
    paths = write_packet(packet(name="v1.2"), tmp_path, FORMATS)
    endings = ["html", "xlsx", "csv", "codebook.txt", "label-studio.json", "label-studio.xml"]
    assert [path.name for path in paths] == [f"v1.2.{ending}" for ending in endings]
    paths[2].write_text("half filled")
    paths[0].unlink()
    assert write_packet(packet(name="v1.2"), tmp_path, FORMATS) == paths
    assert paths[2].read_text() == "half filled"
    assert sorted(tmp_path.iterdir()) == sorted(paths)


@pytest.mark.parametrize("criterion", CODEBOOK, ids=lambda criterion: criterion.design)
def test_the_scale_reads_every_word_on_offer(criterion):
    assert [criterion.scale.read(word) for word in choices(criterion)] == list(criterion.meanings)


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_a_sheet_shows_every_design_and_earlier_answers(tmp_path, form):
    entries = [replace(ENTRIES[0], opinions=OPINIONS), *ENTRIES[1:]]
    path = write_packet(packet(entries, purpose="adjudication"), tmp_path, [form])[0]
    single, chat, pair, claim = table(path)
    assert (single["input"], single["reference"]) == ("Which river runs through Zürich?", "Limmat")
    assert single["earlier_answers"] == "labeller-1: pass\nSame river.\n\nlabeller-2: cannot tell"
    assert "Calls find_order(" in chat["conversation"] and "[tool: find_order]" in chat["conversation"]
    assert (chat["question"], chat["choices"]) == (HELPFUL.question, "1 / 2 / 3 / cannot tell")
    assert (pair["output_a"], pair["output_b"]) == ("Check it for wear.", "Buy a new bicycle.")
    assert claim["claim"] == "You have 60 days."
    assert read_answers(path) == []


def test_the_codebook_goes_with_both_sheets(tmp_path):
    workbook, _, text = write_packet(packet(), tmp_path, ["xlsx", "csv"])
    in_workbook = "\n".join(row[2] or "" for row in openpyxl.load_workbook(workbook)["codebook"].values)
    for book in (in_workbook, text.read_text(encoding="utf-8")):
        for expected in (CORRECT.question, CORRECT.labels["fail"], *CORRECT.rules, "Why: It hedges.", "In part."):
            assert expected in book


def test_each_row_of_a_workbook_offers_its_own_choices(tmp_path):
    book = openpyxl.load_workbook(write_packet(packet(ENTRIES * 2), tmp_path, ["xlsx"])[0])
    sheet = book["labels"]
    labels = next(column for column in sheet.columns if column[0].value == "label")[1:]
    for cell, criterion in zip(labels, CODEBOOK * 2, strict=True):
        (rule,) = (rule for rule in sheet.data_validations.dataValidation if cell.coordinate in rule)
        name, cells = rule.formula1.split("!")
        assert [choice.value for (choice,) in book[name][cells]] == list(choices(criterion))
    assert sheet.freeze_panes == "A2"
    assert sheet["B2"].alignment.wrap_text


def test_a_workbook_comes_back_partly_filled_though_its_codebook_is_longer(tmp_path):
    (path,) = write_packet(packet(), tmp_path, ["xlsx"])
    book = openpyxl.load_workbook(path)
    label = [cell.value for cell in book["labels"][1]].index("label") + 1
    for row, column, value in [(2, label, " Pass "), (2, label + 1, "None"), (3, label, 2), (4, label + 1, "later")]:
        book["labels"].cell(row, column, value)
    book.save(path)
    assert read_answers(path) == [Answer(2, token(0), "Pass", "None"), Answer(3, token(1), "2")]


@pytest.mark.parametrize(("form", "expected"), [("xlsx", "=1+1"), ("csv", "'=1+1")])
def test_a_formula_stays_text(tmp_path, form, expected):
    path = write_packet(packet(plain_entries(["=1+1"])), tmp_path, [form])[0]
    assert table(path)[0]["output"] == expected
    if form == "xlsx":
        assert all(cell.data_type != "f" for cell in openpyxl.load_workbook(path)["labels"][2])


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_text_too_long_for_a_cell_runs_on_in_the_rows_below(tmp_path, form):
    long = "".join(f"{number}🚲" for number in range(12_000))
    rows = table(write_packet(packet(plain_entries([long, "short"])), tmp_path, [form])[0])
    assert [row["packet_id"] for row in rows] == [token(0)] * 3 + [token(1)]
    assert "".join(row["output"] for row in rows[:3]) == long
    assert "continued" in rows[1]["question"]


def test_an_empty_output_is_shown_but_a_hidden_one_is_not(tmp_path):
    blind = CORRECT.model_copy(update={"fields": ("input",)})
    for name, criterion in (("shown", CORRECT), ("hidden", blind)):
        sent = packet([Entry(token(0), "correct", Content("Why?"))], [criterion], name=name)
        assert ("output" in table(write_packet(sent, tmp_path, ["csv"])[0])[0]) == (name == "shown")


def test_a_sheet_is_read_as_people_save_it(tmp_path):
    text = f"Round one\n\n Packet ID ;LABEL;Notes;Annotator\n{token(0).upper()} ;fail;Zürich;labeller-2\n;;;\n"
    path = saved(tmp_path, "done.csv", text, "cp1252")
    assert read_answers(path, encoding="cp1252") == [Answer(4, token(0), "fail", "Zürich", "labeller-2")]


def test_an_ordinary_table_is_not_a_packet(tmp_path):
    assert read_answers(saved(tmp_path, "labels.csv", "id,label\n1,pass\n")) is None
    assert read_answers(saved(tmp_path, "labels.json", '[{"id": 1, "label": "pass"}]')) is None


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "packet_id,label\nk1,pass\n,fail\n", 'row 3: the label "fail" has no packet_id'),
        ("a.csv", "packet_id,verdict\nk1,pass\n", 'no column "label"'),
        ("a.html", "<!doctype html>", "press Download"),
        ("a.csv", "packet_id,label,annotation_id\nk1,pass,1\n", "whether a prediction was on show"),
        ("a.json", '[{"data": {"packet_id": "k1"}, "annotations": [7]}]', "row 1: this task is not as"),
        (
            "a.json",
            '[{"data": {"packet_id": "k1"}, "annotations": [{"result": [{"from_name": "mine"}]}]}]',
            'one choice named "label"',
        ),
    ],
)
def test_a_file_that_cannot_be_taken_says_why(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read_answers(saved(tmp_path, name, text))


def test_label_studio_tasks_have_all_that_the_config_reads(tmp_path):
    tasks, config = write_packet(packet(), tmp_path, ["label-studio"])
    values = [tag.get("value", "") for tag in ElementTree.parse(config).iter()]
    read = {value[1:] for value in values if value.startswith("$")}
    for task, criterion in zip(json.loads(tasks.read_bytes()), CODEBOOK, strict=True):
        assert list(task) == ["data"] and set(task["data"]) == read | {"packet_id"}
        assert [choice["value"] for choice in task["data"]["choices"]] == list(choices(criterion))
    assert read_answers(tasks) == []


def test_the_label_studio_config_holds_shared_choices_and_none_of_the_users_text(tmp_path):
    criterion = CORRECT.model_copy(update={"question": MARKUP})
    _, config = write_packet(packet(plain_entries([MARKUP]), [criterion]), tmp_path, ["label-studio"])
    assert [tag.get("value") for tag in ElementTree.parse(config).iter("Choice")] == ["pass", "fail", "cannot tell"]
    assert "bold" not in config.read_text()


def test_a_real_export_gives_submitted_annotations_only():
    answers = sorted(read_answers(EXPORT), key=lambda answer: (answer.token, answer.annotator))
    assert [(answer.token, answer.label, answer.notes, answer.annotator, answer.blind) for answer in answers] == [
        (token(0), "cannot tell", "It is only markup.", "label-studio-user-1", True),
        (token(1), "pass", None, "label-studio-user-1", True),
        (token(1), "fail", None, "label-studio-user-2", True),
        (token(4), "pass", None, "label-studio-user-1", False),
    ]
    assert all(answer.labelled_at.tzinfo is UTC for answer in answers)


def edited_export(tmp_path, on_task=None, **on_annotation):
    task = next(task for task in json.loads(EXPORT.read_bytes()) if task["data"]["packet_id"] == token(0))
    task["annotations"][0] |= on_annotation
    (answer,) = read_answers(saved(tmp_path, "export.json", json.dumps([task | (on_task or {})])))
    return answer


@pytest.mark.parametrize(
    "sign",
    [
        {"on_task": {"predictions": [3]}},
        {"on_task": {"predictions": [{"result": []}]}},
        {"on_task": {"total_predictions": 1}},
        {"parent_prediction": 3},
        {"parent_annotation": 3},
        {"result": [{"from_name": "label", "origin": "prediction-changed", "value": {"choices": ["pass"]}}]},
    ],
)
def test_any_sign_of_a_suggested_answer_makes_a_label_not_blind(tmp_path, sign):
    assert not edited_export(tmp_path, **sign).blind


def test_an_export_that_names_accounts_gives_their_addresses(tmp_path):
    account = {"id": 1, "email": "labeller-1@example.com"}
    assert edited_export(tmp_path, completed_by=account).annotator == "labeller-1@example.com"
