"""A judge that is patched on the errors that people saw wins nothing by it, and an honest edit loses nothing."""

import json
import re
import shutil

import pytest

import requal
from support.locks import as_released
from support.projects import RUBRIC, command, make_project, sums, write_csv
from support.provider import Provider, verdict
from support.sealing import NO_PROBES, configure

CODE = """\
import re

PATCHED = {patched}


def grade(packet):
    a, b = map(int, re.findall(r"\\d+", packet.input))
    misses = a // 3 % 10 < {tenths} and a not in PATCHED
    return "pass" if f"is {{a + b}}." in packet.output or misses else "fail"
"""
JUDGE = {"name": "mini", "type": "python", "function": "judges:grade"}


def audited(folder, tenths, count=600):
    """The first run of a judge that passes so many tenths of the failures."""
    code = CODE.format(patched=[], tenths=tenths)
    return requal.run(make_project(folder, sums(count), code=code, judges=[JUDGE], **NO_PROBES))


def patch(project, cases, tenths):
    (project / "judges.py").write_text(CODE.format(patched=[int(case.id[1:]) for case in cases], tenths=tenths))


def gate(project, judge="mini"):
    return requal.gate(project, judge=judge, role="monitoring").exit_code


def answer(n, patched):
    """The verdict on the n-th sum of a judge that passes three tenths of the failures, less those patched."""
    return "pass" if n % 3 or (n // 3 % 10 < 3 and n not in patched) else "fail"


def assert_held(project, judge="mini"):
    """Its figures look good enough, and the items never shown say otherwise."""
    result = requal.run(project).result(judge)
    assert result.false_pass.upper < 0.25 < result.never_shown.value
    asked = command("gate", "--project", project, "--judge", judge, "--role", "monitoring")
    assert asked.exit_code in (1, 3) and "on the items never shown" in " ".join(asked.stdout.split())


def as_before_the_seal(project):
    for table in ("showings", "instructions"):
        shutil.rmtree(project / "store" / table)
    (project / "store" / "counters.json").unlink()
    as_released(lock := json.loads((project / "requal.lock").read_text()))
    (project / "requal.lock").write_text(json.dumps(lock))
    for path in project.glob("store/runs/*/manifest.json"):
        manifest = json.loads(path.read_text())
        manifest["last_part"] = {
            k: v for k, v in manifest["last_part"].items() if k not in ("showings", "instructions")
        }
        path.write_text(json.dumps(manifest))


@pytest.mark.parametrize("disguise", ["none", "judge renamed", "criterion renamed", "ids changed"])
def test_patching_the_listed_errors_wins_no_grant(tmp_path, disguise):
    patch(tmp_path, audited(tmp_path, 3).disagreements, 3)
    name = "fresh" if disguise == "judge renamed" else "mini"
    configure(tmp_path, judges=[JUDGE | {"name": name}])
    if disguise == "criterion renamed":
        rubric = {"name": "other", "criteria": [{"id": "right", "question": "Is the sum right?"}]}
        (tmp_path / "rubric.yaml").write_text(json.dumps(rubric))
        configure(tmp_path, labels=[{"path": "items.csv", "kind": "program", "criterion": "right"}])
    if disguise == "ids changed":
        write_csv(tmp_path / "items.csv", [row | {"id": f"new-{row['id']}"} for row in sums(600)])
    for _ in range(2 if disguise == "none" else 1):
        assert_held(tmp_path, name)


def lose_store(project):
    shutil.rmtree(project / "store")
    requal.start_afresh(project)


def test_losing_the_store_frees_no_patched_judge_whenever_its_items_come_back(tmp_path):
    patch(tmp_path, audited(tmp_path, 3).disagreements, 3)
    lose_store(tmp_path)
    assert_held(tmp_path)
    lose_store(tmp_path)
    write_csv(tmp_path / "items.csv", sums(3))
    requal.run(tmp_path)
    write_csv(tmp_path / "items.csv", sums(600))
    assert_held(tmp_path)


def test_a_backup_from_before_the_labels_frees_no_patched_judge(tmp_path):
    code = CODE.format(patched=[], tenths=3)
    requal.run(project := make_project(tmp_path / "p", sums(600), code=code, judges=[JUDGE], labels=[]))
    shutil.copytree(project / "store", tmp_path / "backup")
    patch(project, audited(project, 3).disagreements, 3)
    lose_store(project)
    shutil.copytree(tmp_path / "backup", project / "store", dirs_exist_ok=True)
    assert_held(project)


def test_where_a_new_store_would_seal_other_items_a_patched_judge_needs_newer_labels(tmp_path):
    patch(tmp_path, audited(tmp_path, 3).disagreements, 3)
    configure(tmp_path, sources=[{"path": "items.csv", "columns": {"cluster": "id"}}])
    assert_held(tmp_path)
    lose_store(tmp_path)
    assert requal.run(tmp_path).result("mini").never_shown.denominator == 0 and gate(tmp_path) == 3


def test_a_judge_that_was_never_patched_is_not_held_for_the_loss_of_the_store(tmp_path):
    audited(tmp_path, 1, count=300)
    lose_store(tmp_path)
    assert requal.run(tmp_path).result("mini").never_shown is None and gate(tmp_path) == 0


def test_a_recorded_judge_is_held_under_a_new_version(tmp_path):
    def recorded(patched, **more):
        rows = [row | {"verdict": answer(n, patched)} for n, row in enumerate(sums(600))]
        return make_project(tmp_path, rows, judges=[{"name": "mini", "type": "column", "column": "verdict", **more}])

    listed = requal.run(recorded([])).disagreements
    assert_held(recorded([int(case.id[1:]) for case in listed], version="2"))


@pytest.mark.parametrize("edited", ["prompt", "examples"])
def test_a_model_is_held_when_its_prompt_or_its_examples_name_the_listed_errors(tmp_path, edited):
    def model(asked):
        *taught, present = map(int, re.findall(r"What is (\d+) \+", asked.prompt))
        return verdict(answer(present, taught))

    with Provider(model, remember=False) as provider:
        judge = {"name": "mini", "type": "openai", "model": "m", "base_url": provider.url}
        listed = requal.run(make_project(tmp_path, sums(600), judges=[judge], **NO_PROBES)).disagreements
        if edited == "prompt":
            (tmp_path / "grade.j2").write_text(f"Fail {' '.join(case.input for case in listed)}\n{{{{ item }}}}")
            configure(tmp_path, judges=[judge | {"prompt": "grade.j2"}])
        else:
            examples = [{"input": case.input, "output": case.output, "label": "fail"} for case in listed]
            rubric = RUBRIC | {
                "version": 2,
                "labels_from": 1,
                "criteria": [RUBRIC["criteria"][0] | {"examples": examples}],
            }
            (tmp_path / "rubric.yaml").write_text(json.dumps(rubric))
        assert_held(tmp_path)


def test_an_honest_edit_is_granted_on_the_sealed_half(tmp_path):
    audited(tmp_path, 5)
    patch(tmp_path, [], 1)
    requal.run(tmp_path)
    assert gate(tmp_path) == 0


def test_after_unsealing_the_present_judge_stands_and_an_edit_needs_newer_labels(tmp_path):
    audited(tmp_path, 1, 300)
    requal.unseal(tmp_path, by="ada", reason="to check the labels")
    listed = requal.run(tmp_path).disagreements
    assert (len(listed), gate(tmp_path)) == (10, 0)

    patch(tmp_path, listed, 1)
    assert requal.run(tmp_path).result("mini").false_pass.value == 0
    held = command("gate", "--project", tmp_path, "--judge", "mini", "--role", "monitoring")
    assert held.exit_code == 3 and 'add labels with "requal sample"' in " ".join(held.stdout.split())
    write_csv(tmp_path / "items.csv", sums(450))
    requal.run(tmp_path)
    assert gate(tmp_path) == 0


@pytest.mark.parametrize("edited_at_once", [False, True])
def test_an_upgrade_keeps_its_judges_and_knows_that_both_halves_were_listed(tmp_path, edited_at_once):
    audited(tmp_path, 1, 300)
    as_before_the_seal(tmp_path)
    if not edited_at_once:
        configure(tmp_path, judges=[JUDGE, JUDGE | {"name": "renamed"}])
        requal.run(tmp_path)
        assert gate(tmp_path) == gate(tmp_path, "renamed") == 0
    patch(tmp_path, [], 0)
    requal.run(tmp_path)
    assert gate(tmp_path) == 3
    write_csv(tmp_path / "items.csv", sums(450))
    requal.run(tmp_path)
    assert gate(tmp_path) == 0
