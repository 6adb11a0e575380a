"""A judge that is patched on the errors that people saw wins nothing by it, and an honest edit loses nothing."""

import json
import shutil

import pytest

import requal
from support.projects import make_project, sums, write_csv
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


def as_before_the_seal(project):
    for table in ("showings", "instructions"):
        shutil.rmtree(project / "store" / table)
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
    for _ in range(2):
        result = requal.run(tmp_path).result(name)
        unmet = [part.name for part in result.decisions["monitoring"].requirements if part.status != "met"]
        assert result.false_pass.upper < 0.25 and "never_shown" in unmet
        assert gate(tmp_path, name) != 0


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
    assert gate(tmp_path) == 3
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
