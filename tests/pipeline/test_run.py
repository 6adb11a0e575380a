"""`requal run`, with its steps in one process."""

import json
import signal
import subprocess
import sys

import pandas as pd
import pytest

import requal
from support.projects import JUDGES, command, command_json, files_in, make_project, stored, sums, write_csv

ADDER = {"name": "adder", "type": "python", "function": "judges:adder"}
LOGGED = {"name": "logged", "type": "column", "column": "logged"}
MODEL_LABELS = [{"path": "items.csv", "kind": "model"}]
"""They cap a judge at diagnostic, so that a run's only calls are those that grade labelled items."""


def figures(audit):
    return [(r.judge, r.slice, r.confusion, r.false_pass, r.kappa, r.supports) for r in audit.results]


def test_a_run_decides_records_its_history_and_then_recomputes_nothing(tmp_path):
    rows = [row | {"logged": "yes"} for row in sums(120)]
    project = make_project(
        tmp_path / "a [b]", rows, name="History", judges=[ADDER, LOGGED], source={"slices": ["language"]}
    )
    first = command_json("run", "--project", project)
    pooled = {result["judge"]: result for result in first["results"] if not result["slice"]}
    assert (first["status"], first["rows"]) == ("complete", 120)
    assert pooled["adder"]["supports"]["monitoring"] == "qualified"
    assert pooled["logged"]["supports"]["diagnostic"] == "not_qualified"
    assert "adder" in (project / first["report"]).read_text()
    assert len(pd.read_parquet(project / "store" / "items")) == 120
    manifest = json.loads((project / "store" / "runs" / first["run"] / "manifest.json").read_text())
    assert (manifest["format"], manifest["last_part"]["items"]) == (1, 1)

    tables = {path for path in files_in(project / "store") if path.suffix == ".parquet" and "runs" not in path.parts}
    second = command_json("run", "--project", project)
    assert (second["calls"]["made"], second["results"]) == (0, first["results"])
    assert [step for step, state in second["steps"].items() if state == "ran"] == ["decide", "report"]
    assert tables == {p for p in files_in(project / "store") if p.suffix == ".parquet" and "runs" not in p.parts}


def test_editing_one_answer_regrades_that_item_and_makes_its_label_stale(tmp_path):
    rows = sums(120)
    project = make_project(tmp_path, rows, probes={"automatic": False})
    requal.run(project)
    rows[5]["output"] = "It is 1000."
    write_csv(project / "items.csv", rows)
    audit = requal.run(project)
    support = audit.result("adder").support
    assert (audit.calls.made, support.labelled, support.stale) == (1, 119, 1)
    assert any("1 stale label" in note for note in audit.notes)

    rows[5]["label"] = "fail"
    write_csv(project / "items.csv", rows)
    audit = requal.run(project)
    assert (audit.calls.made, audit.result("adder").confusion["fail"]["fail"]) == (0, 41)


def test_a_killed_run_resumes_to_the_same_result(tmp_path):
    dies = """

def dying(packet):
    import os, pathlib
    flag = pathlib.Path(__file__).with_name("die")
    if flag.exists() and "What is 60 +" in packet.input:
        flag.unlink()
        os.kill(os.getpid(), 9)
    return adder(packet)
"""
    judges = [ADDER | {"function": "judges:dying"}]
    clean, killed = (
        make_project(tmp_path / name, code=JUDGES + dies, judges=judges, labels=MODEL_LABELS) for name in "ab"
    )
    (killed / "die").touch()
    process = subprocess.run([sys.executable, "-m", "requal.cli", "run"], cwd=killed)
    assert process.returncode == -signal.SIGKILL
    resumed = requal.run(killed)
    assert figures(resumed) == figures(requal.run(clean))
    assert resumed.calls.cached > 0 and resumed.calls.made + resumed.calls.cached == 120
    assert (len(stored(killed, "items")), len(stored(killed, "annotations"))) == (120, 120)


def test_a_changed_recorded_verdict_is_taken_up_without_touching_the_label(tmp_path):
    rows = [row | {"logged": row["label"]} for row in sums(60)]
    project = make_project(tmp_path, rows, judges=[LOGGED])
    assert requal.run(project).result("logged").false_pass.numerator == 0
    rows[0]["logged"], rows[1]["logged"] = "pass", ""
    write_csv(project / "items.csv", rows)
    result = requal.run(project).result("logged")
    assert (result.false_pass.numerator, result.error_rate.numerator, result.support.labelled) == (1, 1, 60)
    assert len(stored(project, "judgments")) == 62


def test_the_acceptance_split_is_never_graded_or_shown(tmp_path):
    judges = [ADDER | {"function": "judges:pushover"}]
    project = make_project(
        tmp_path, judges=judges, splits={"development": 0.2, "qualification": 0.4, "acceptance": 0.4}
    )
    audit = requal.run(project)
    sealed = [item for item in stored(project, "items") if item["split"] == "acceptance"]
    assert 30 < len(sealed) < 70
    assert not {item["revision"] for item in sealed} & {row["revision"] for row in stored(project, "judgments")}
    shown = "".join(path.read_text() for path in (project / "reports").iterdir())
    assert audit.disagreements[0].input in shown
    assert not any(item["input"] in shown or item["id"] in shown for item in sealed)


def test_init_runs_as_it_is_and_says_what_to_do_next(tmp_path):
    assert command("init", tmp_path / "audit").exit_code == 0
    result = command("run", "--project", tmp_path / "audit")
    assert result.exit_code == 0
    assert "requal labels import" in result.stdout and "Calls: 0 made" in result.stdout
    assert (tmp_path / "audit" / "packets" / "round-1-labeller.html").exists()
    (tmp_path / "audit" / "judges.py").write_text("# mine")
    assert command("init", tmp_path / "audit").exit_code == 2


def test_init_from_a_file_proposes_a_project_that_runs(tmp_path):
    rows = [
        {
            "id": row["id"],
            "question": row["input"],
            "answer": row["output"],
            "human": row["label"],
            "judge": row["label"],
        }
        for row in sums(120)
    ]
    started = command_json(
        "init", tmp_path / "audit", "--from", write_csv(tmp_path / "log.csv", rows), "--kind", "program"
    )
    assert started["columns"] == {"id": "id", "input": "question", "output": "answer"}
    assert started["can_prove"] == "optimization"
    assert requal.run(tmp_path / "audit").result("judge").role == "monitoring"


def broken(rows=None, labels=None, **settings):
    def build(folder):
        if labels is not None:
            (folder / "labels.csv").write_text(labels)
            settings["labels"] = [{"path": "labels.csv", "kind": "human"}]
        return make_project(folder, rows, **settings)

    return build


@pytest.mark.parametrize(
    ("build", "told"),
    [
        (broken(sources=[{"path": "gone.csv"}]), ["gone.csv", "no such file"]),
        (broken(source={"columns": {"output": "outptu"}}), ["items.csv", '"outptu"', '"output"']),
        (broken(sums(3) + sums(1, start=1)), ["items.csv, row 5", 'duplicate id "q0001"', "row 3"]),
        (broken([*sums(2), sums(1)[0] | {"id": ""}]), ["items.csv, row 4", "id is blank"]),
        (broken(labels="id,label\nq0001,pass\nq9999,fail\n"), ["labels.csv, row 3", '"q9999" matches no item']),
        (broken(labels="id,label\nq0001,pass\nq0001,fail\n"), ["labels.csv, row 3", "duplicate", "row 2"]),
        (broken(labels="id,label\nq0001,pas\n"), ["labels.csv, row 2", '"pas"', "fail, pass"]),
        (broken(labels="id,label\n"), ["labels.csv", "no rows"]),
        (broken(judges=[LOGGED | {"column": "language"}]), ["items.csv, row 2", '"en"', "values"]),
        (broken(judges=[ADDER | {"function": "judges:addre"}]), ["addre"]),
        (broken(traffic_sampel=5), ["requal.yaml, line", '"traffic_sample"']),
    ],
)
def test_bad_input_is_one_message_and_nothing_is_written(tmp_path, build, told):
    project = build(tmp_path)
    before = files_in(project)
    result = command("run", "--project", project, "--json")
    assert (result.exit_code, result.stdout, files_in(project)) == (2, "", before)
    assert not (project / "store").exists()
    for part in told:
        assert part in result.stderr
