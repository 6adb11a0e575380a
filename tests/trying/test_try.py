"""`requal try`, as a user runs it."""

import json
import shutil

import pytest

import requal
from support.labelling import answered, send_back
from support.projects import JUDGES, RUBRIC, command, command_json, make_project, stored, sums
from support.provider import Provider, verdict

LONG = "Ledger line.\n" * 40 + "The end of the ledger."
ALL_DEVELOPMENT = {"splits": {"development": 1}}


def rubric(**criterion):
    return RUBRIC | {"criteria": [RUBRIC["criteria"][0] | criterion]}


def column(name):
    return {"name": name, "type": "column", "column": name}


def with_items(project, rows, **columns):
    (project / "items.jsonl").write_text("\n".join(map(json.dumps, rows)))
    config = json.loads((project / "requal.yaml").read_text())
    config["sources"], config["labels"][0]["path"] = [{"path": "items.jsonl", "columns": columns}], "items.jsonl"
    (project / "requal.yaml").write_text(json.dumps(config))
    return project


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """`lax` passes every wrong Turkish answer, `good` is flawless, and the label of every thirtieth item is wrong."""
    rows = [
        row
        | {"context": f"{row['id']} {LONG}", "reference": "Kept from the judge", "good": row["label"]}
        | {"lax": "pass" if row["language"] == "tr" else row["label"]}
        | {"label": "fail" if n % 30 == 2 else row["label"]}
        for n, row in enumerate(sums(300))
    ]
    return make_project(
        tmp_path_factory.mktemp("recorded"),
        rows,
        source={"slices": ["language"], "columns": {"context": "context", "reference": "reference"}},
        rubric=rubric(fields=["input", "output", "context"]),
        judges=[column("lax"), column("good")],
        splits={"development": 0.6, "qualification": 0.3, "acceptance": 0.1},
        sampling={"formats": ["csv"]},
    )


def ids_in(project, *splits):
    return sorted(row["id"] for row in stored(project, "items") if row["split"] in splits)


def test_it_shows_a_few_errors_as_the_judge_saw_them_and_what_they_share(recorded):
    printed = command("try", "--project", recorded, "--judge", "lax", "--judge", "good").stdout
    assert printed.count("labelled fail, judged") == 5 and "--show N prints more" in printed
    assert "Ledger line." in printed and "The end of the ledger" not in printed and "--id ID" in printed
    assert "Kept from the judge" not in printed
    assert "False passes gather on failures in language=tr" in printed
    assert "good against lax: better, by more than chance." in printed

    name = next(name for name in ids_in(recorded, "development") if int(name[1:]) % 6 == 3)
    whole = command("try", "--project", recorded, "--judge", "lax", "--id", name).stdout
    assert whole.startswith(name) and whole.count("\n    Ledger line.") == 39 and "The end of the ledger." in whole


def test_no_item_of_another_split_is_shown_even_by_its_id(recorded):
    tried = command("try", "--project", recorded, "--judge", "lax", "--judge", "good", "--json").stdout
    assert not [name for name in ids_in(recorded, "qualification", "acceptance") if name in tried]
    assert {"judge", "calls", "results", "first", "fixed", "broken", "disagreements"} < json.loads(tried).keys()
    for split in ("qualification", "acceptance"):
        refused = command("try", "--project", recorded, "--judge", "lax", "--id", ids_in(recorded, split)[0])
        assert (refused.exit_code, refused.stdout) == (2, "")
    assert stored(recorded, "showings") == []


def test_labels_that_every_judge_disputes_go_to_a_second_person_whose_ruling_stands(recorded, tmp_path):
    project = shutil.copytree(recorded, tmp_path / "project")
    tried = requal.try_judge(project, judge="lax", recheck="cleo")
    wrong = [name for name in ids_in(project, "development") if int(name[1:]) % 30 == 2]
    assert wrong and [label.id for label in tried.disputed] == wrong and tried.disputed[0].judges == ["good", "lax"]

    rows = answered(project / "packets" / f"{tried.packets[0].name}.csv")
    assert len(rows) == len(wrong) and not any("lax" in " ".join(row.values()) for row in rows)
    send_back(project, rows)
    after = requal.try_judge(project, judge="good")
    assert (after.disputed, after.items, after.errors[0].cost.value) == ([], [], 0)


def test_prompts_are_tried_side_by_side_and_leave_no_trace_in_config_or_lock(tmp_path):
    def model(asked):
        question = asked.prompt.rpartition("Grade: ")[2]
        row = next(row for row in rows if row["input"] in question) if "Add them" in asked.prompt else None
        return verdict(row["label"] if row else "pass")

    rows = [row | {"context": "Sums."} for row in sums(60)]
    source = {"columns": {"context": "context"}}
    template = "{% for e in examples %}{{ e.input }} {{ e.label }}{% endfor %} Grade: {{ input }} {{ output }}"
    with Provider(model) as provider:
        mini = {"name": "mini", "type": "openai", "model": "m", "base_url": provider.url, "examples": 2}
        project = make_project(tmp_path, rows, judges=[mini], source=source, **ALL_DEVELOPMENT)
        (strict := tmp_path / "strict.j2").write_text("{{ nonsense }}")
        words = ["try", "--project", project, "--judge", "mini", "--prompt", strict]
        assert "strict.j2" in command(*words).stderr and provider.count == 0

        strict.write_text(template)
        first = command_json(*words)
        assert first["judges"] == ["mini", "mini+strict.j2"] and first["gains"][0]["finding"] == "same"
        assert [(e["items"], e["not_given"]) for e in first["errors"]] == [(58, []), (58, ["context"])]
        strict.write_text(f"Add them. {template}")
        assert command(*words, "--id", first["items"][0]["id"]).exit_code == 0
        printed = command(*words).stdout
        assert "mini+strict.j2 since the last try: better, by more than chance" in printed
        assert "Fixed since the last try: 19" in printed and "mini since the last try: no verdict differs" in printed
        assert "strict" not in (project / "requal.lock").read_text() + (project / "requal.yaml").read_text()

        make_project(tmp_path, rows, judges=[mini | {"prompt": "strict.j2"}], source=source, **ALL_DEVELOPMENT)
        adopted = requal.try_judge(project, judge="mini")
    assert (adopted.calls.made, len(adopted.fixed), adopted.items) == (0, 19, [])


def test_a_prompt_needs_one_model_judge(recorded):
    refused = command("try", "--project", recorded, "--judge", "lax", "--prompt", "strict.j2")
    assert refused.exit_code == 2 and "one model judge" in refused.stderr


def test_a_pair_is_shown_with_its_order_and_a_taste_for_the_first_answer_is_found(tmp_path):
    code = f"{JUDGES}\n\ndef first(packet):\n    return 'A'\n"
    rows = [{"id": f"p{n}", "input": f"Pick {n}", "a": "Right", "b": "Wrong", "label": "A"} for n in range(40)]
    judges = [{"name": "first", "type": "python", "function": "judges:first"}]
    project = make_project(tmp_path, rubric=rubric(design="pairwise"), judges=judges, code=code, **ALL_DEVELOPMENT)
    printed = command("try", "--project", with_items(project, rows, output_a="a", output_b="b"), "--judge", "first")
    assert 'output A: "Right" output B: "Wrong" first was shown output B first.' in " ".join(printed.stdout.split())
    assert "Wrong preferences gather on pairs whose better answer was shown second" in printed.stdout


def test_claims_and_messages_are_shown_and_no_text_can_steer_the_terminal(tmp_path):
    code = "def picky(packet):\n    return 'fail' if 'moon' in packet.claim.text else 'pass'\n"
    turns = [{"role": "user", "content": f"Turn {n}\x1b[2J"} for n in range(8)]
    rows = [{"id": "c", "messages": turns, "output": "The sun is hot. The moon is far.", "label": "pass"}]
    judges = [{"name": "picky", "type": "python", "function": "judges:picky"}]
    project = make_project(tmp_path, rubric=rubric(design="claims"), judges=judges, code=code, **ALL_DEVELOPMENT)
    words = ["try", "--project", with_items(project, rows, messages="messages"), "--judge", "picky"]
    cut, whole = command(*words).stdout, command(*words, "--id", "c").stdout
    assert 'claim c2 (fail by picky): "The moon is far."' in cut and "(2 earlier messages)" in cut
    assert "Turn 0" not in cut and "Turn 7" in cut and "Turn 0" in whole and "\x1b" not in cut + whole
