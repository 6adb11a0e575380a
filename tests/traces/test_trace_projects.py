"""Exports of traces through `init`, `run`, `compare` and `score`."""

import gzip
import json
import shutil

import pytest

import requal
from support.projects import command, command_json, make_project, read_csv, stored, write_csv
from support.steps import decided
from support.traces import EXPORTS, FIXTURES, TURNS, observation, records_in, score, sums, write_lines

SCORED = [name for name in EXPORTS if name not in ("otel.jsonl", "openinference.json")]
LOGGED = {"name": "logged", "type": "column", "column": "llm.correct"}


def with_scores(name):
    return ["--scores", FIXTURES / EXPORTS[name]] if EXPORTS[name] else []


def project_on(folder, traces, scores, *, source=None, labels=None, **settings):
    make_project(
        folder,
        sources=[{"path": "traces.jsonl", "scores": "scores.jsonl"} | (source or {})],
        labels=[{"path": "traces.jsonl", "kind": "human", "columns": {"label": "human.correct"}} | (labels or {})],
        **{"judges": [LOGGED]} | settings,
    )
    write_lines(folder / "traces.jsonl", traces)
    write_lines(folder / "scores.jsonl", scores)
    return folder


def truthful(count, source, **more):
    return [score(f"t{n}", source, int(n % 3 > 0), **more) for n in range(count)]


@pytest.mark.parametrize(
    "name", ["otel.jsonl", "openinference.json", "langfuse.json", "langsmith.jsonl", "mlflow.jsonl"]
)
def test_init_and_run_give_a_packet_with_the_question_answer_and_context(tmp_path, name):
    file = FIXTURES / name
    if name == "mlflow.jsonl":  # people's feedback is inline, and only an item without any is asked about
        traces = records_in(name)
        for info in (trace["info"] for trace in traces[1:]):
            info["assessments"] = [a for a in info["assessments"] if a["source"]["source_type"] == "LLM_JUDGE"]
        file = write_lines(tmp_path / name, traces)
    assert command("init", tmp_path, "--from", file).exit_code == 0
    assert command("run", "--project", tmp_path).exit_code == 0
    rows = [row for packet in (tmp_path / "packets").rglob("*.csv") for row in read_csv(packet)]
    shown = {(row["input"], row["output"], row["context"]) for row in rows}
    assert shown
    assert shown <= set(TURNS)
    assert not any("shop-small" in cell or "By the notes" in cell for row in rows for cell in row.values())


@pytest.mark.parametrize("name", SCORED)
def test_scores_become_judges_and_labels_by_their_origin(tmp_path, name):
    command_json("init", tmp_path, "--from", FIXTURES / name, *with_scores(name))
    decided(tmp_path)
    answers = {item["revision"]: item["output"] for item in stored(tmp_path, "items")}
    labels = {answers[r["revision"]]: (r["label"], r["kind"], r["blind"]) for r in stored(tmp_path, "annotations")}
    verdicts = {
        answers[r["revision"]]: r["verdict"] for r in stored(tmp_path, "judgments") if r["judge"] == "llm.correct"
    }
    assert [labels[answer] for _, answer, _ in TURNS] == [(w, "human", False) for w in ("pass", "pass", "fail", "fail")]
    assert [verdicts[answer] for _, answer, _ in TURNS] == ["pass", "pass", "pass", "fail"]


@pytest.mark.parametrize("name", SCORED)
def test_compare_reads_attached_scores_and_clusters_by_conversation(name):
    options = ["--label", "human.correct", "--judge", "llm.correct", *with_scores(name)]
    audit = command_json("compare", FIXTURES / name, *options)
    assert [audit["results"][0]["false_pass"][part] for part in ("numerator", "denominator")] == [1, 2]
    assert not any("independent" in note for note in audit["notes"])


@pytest.mark.parametrize(("name", "asked"), [("otel.jsonl", "correct"), ("langsmith.jsonl", "thumbs")])
def test_an_unknown_origin_is_asked_for(tmp_path, name, asked):
    options = ["--from", FIXTURES / name, *with_scores(name)]
    said = command_json("init", tmp_path / "a", *options, "--kind", "human")
    assert any(f'--origin "{asked}=human"' in doubt for doubt in said["unsure"])
    assert "unknown." not in (tmp_path / "a/requal.yaml").read_text()
    for origin, table in (("model", "judgments"), ("human", "annotations")):
        command_json("init", tmp_path / origin, *options, "--origin", f"{asked}={origin}")
        decided(tmp_path / origin)
        assert sum(row["criterion"] == asked for row in stored(tmp_path / origin, table)) == 4


def test_a_score_whose_yes_may_be_a_failure_is_asked_about(tmp_path):
    file = write_lines(tmp_path / "a.jsonl", sums(6) + truthful(6, "EVAL", name="hallucination"))
    said = command_json("init", tmp_path / "audit", "--from", file)
    assert "may mean a failure" in said["unsure"][0]
    assert "judges: []" in (tmp_path / "audit/requal.yaml").read_text()


def test_feedback_is_blind_only_if_declared_so_and_given_before_any_verdict(tmp_path):
    feedback = [
        each | {"timestamp": f"2026-03-02T10:{n * 2:02d}:00Z"} for n, each in enumerate(truthful(6, "ANNOTATION"))
    ]
    project = project_on(tmp_path, sums(6), truthful(6, "EVAL", minute=5) + feedback, labels={"blind": True})
    decided(project)
    ids = {item["item"]: item["id"] for item in stored(project, "items")}
    blind = {ids[row["item"]]: row["blind"] for row in stored(project, "annotations")}
    assert blind == {f"t{n}": n < 3 for n in range(6)}


def test_feedback_that_only_corrects_enters_no_estimate_until_some_agrees(tmp_path):
    verdicts = [score(f"t{n}", "EVAL", 1) for n in range(9)]
    feedback = truthful(9, "ANNOTATION", minute=1)
    project = project_on(tmp_path, sums(9), verdicts + [each for each in feedback if not each["value"]])
    assert not any(result.support.labelled for result in decided(project))
    assert {row["purpose"] for row in stored(project, "annotations")} == {"review"}

    files = [project / "traces.jsonl", "--scores", project / "scores.jsonl"]
    refused = command("compare", *files, "--label", "human.correct", "--judge", "llm.correct")
    assert (refused.exit_code, "only corrects verdicts" in refused.stderr) == (2, True)
    assert "only corrects verdicts" in command_json("init", tmp_path / "new", "--from", *files)["unsure"][0]

    write_lines(project / "scores.jsonl", verdicts + feedback)
    pooled = decided(project)[0]
    assert (pooled.false_pass.numerator, pooled.support.labelled) == (3, 9)

    write_lines(project / "scores.jsonl", verdicts + [each for each in feedback if not each["value"]])
    assert not any(result.support.labelled for result in decided(project))


def test_mlflow_s_overrides_alone_are_corrections(tmp_path):
    traces = records_in("mlflow.jsonl")
    for info in (trace["info"] for trace in traces):
        info["assessments"] = [
            a for a in info["assessments"] if a["source"]["source_type"] != "HUMAN" or "overrides" in a
        ]
    file = write_lines(tmp_path / "a.jsonl", traces)
    assert "only corrects" in command("compare", file, "--label", "human.correct", "--judge", "llm.correct").stderr


def test_each_person_s_last_answer_is_their_label(tmp_path):
    feedback = [
        score("t0", "ANNOTATION", 1, authorUserId="first", minute=1),
        score("t0", "ANNOTATION", 0, authorUserId="first", minute=2, comment="Off by one."),
        score("t0", "ANNOTATION", 1, authorUserId="second", minute=3),
    ]
    project = project_on(tmp_path, sums(3), truthful(3, "EVAL") + feedback[::-1])
    decided(project)
    said = {(row["annotator"], row["label"], row["notes"]) for row in stored(project, "annotations")}
    assert said == {("first", "fail", "Off by one."), ("second", "pass", None)}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"labels": {"columns": {"label": "llm.correct"}}}, "was not given by a human"),
        ({"labels": {"where": {"llm.correct": 1}}}, "would hide the errors of logged"),
        ({"source": {"where": {"llm.correct": [0, 1]}}}, "would hide the errors of logged"),
        ({"source": {"items": "rows"}}, "only be attached to traces"),
    ],
)
def test_a_config_that_would_flatter_a_judge_is_refused(tmp_path, changes, cause):
    project = project_on(tmp_path, sums(6), truthful(6, "EVAL") + truthful(6, "ANNOTATION"), **changes)
    result = command("run", "--project", project)
    assert (result.exit_code, stored(project, "annotations")) == (2, [])
    assert cause in result.stderr


@pytest.mark.parametrize(("source", "counted"), [({}, 12), ({"sampled": "llm.correct"}, 7)])
def test_a_missing_verdict_is_an_error_unless_the_judge_is_said_to_sample(tmp_path, source, counted):
    verdicts = [*truthful(6, "EVAL"), score("t6", "EVAL", None)]
    project = project_on(tmp_path, sums(12), verdicts + truthful(12, "ANNOTATION"), source=source)
    coverage = decided(project)[0].coverage
    assert (coverage.numerator, coverage.denominator) == (6, counted)


def test_a_trace_is_whole_again_when_its_other_spans_and_scores_arrive_in_a_later_file(tmp_path):
    root, call = observation("root", "Why?"), observation("call", "Why?", "Because.", parent="root", kind="GENERATION")
    project = make_project(tmp_path, sources=[{"path": "hours/*", "items": "traces"}], labels=[], judges=[LOGGED])
    (project / "hours").mkdir()
    write_lines(project / "hours/1.jsonl", [root, score("t", "EVAL", None)])
    decided(project)
    (project / "hours/2.jsonl").write_text("")
    (project / "hours/3.jsonl.gz").write_bytes(gzip.compress(json.dumps(call).encode()))
    write_lines(project / "hours/4.jsonl", [score("t", "EVAL", 1, minute=1)])
    decided(project)
    assert [(item["id"], item["output"]) for item in stored(project, "items")] == [("t", None), ("t", "Because.")]
    assert stored(project, "judgments")[-1]["verdict"] == "pass"


@pytest.mark.parametrize(
    ("source", "ids"),
    [
        ({}, 4),
        ({"slices": "metadata.environment", "columns": {"reference": "metadata.environment"}}, 4),
        ({"where": {"type": "GENERATION"}}, 5),
        ({"items": "spans"}, 14),
    ],
)
def test_a_source_picks_traces_or_spans(tmp_path, source, ids):
    project = make_project(tmp_path, sources=[{"path": str(FIXTURES / "langfuse.json")} | source], labels=[])
    decided(project)
    items = stored(project, "items")
    assert len({item["id"] for item in items}) == ids
    assert {(item["input"], item["output"], item["context"]) for item in items} >= set(TURNS)


def test_an_export_that_was_read_row_by_row_still_is(tmp_path):
    named = {"path": "a.json", "columns": {"id": "id", "input": "input", "output": "output"}}
    project = make_project(tmp_path, sources=[named], labels=[])
    shutil.copy(FIXTURES / "langfuse.json", project / "a.json")
    decided(project)
    items = stored(project, "items")
    assert sorted((item["id"], item["input"]) for item in items) == sorted(
        (row["id"], row["input"]) for row in records_in("langfuse.json")
    )
    # A source without `columns` gave these same items, so it goes on doing so where the store holds them.
    decided(make_project(tmp_path, sources=[{"path": "a.json"}], labels=[]))
    assert stored(project, "items") == items


def test_score_reads_new_traces_as_the_source_s(tmp_path):
    adder = {"name": "adder", "type": "python", "function": "judges:adder"}
    project = project_on(tmp_path, sums(3), truthful(3, "EVAL"), judges=[LOGGED, adder])
    (tmp_path / "new").mkdir()
    crashed = observation("s", "What is 1 + 1?", trace="crashed", level="ERROR")
    write_lines(tmp_path / "new/traces.jsonl", [*sums(12)[3:], crashed])
    write_lines(tmp_path / "new/scores.jsonl", [*truthful(12, "EVAL")[3:], score("crashed", "EVAL", 0)])
    for file, judge in (("new/traces.jsonl", "adder"), ("new/*.jsonl", "logged")):
        (system,) = requal.score(tmp_path / file, judge=judge, project=project, exploration=True).systems
        assert (system.items, system.pass_rate.numerator) == (10, 6)
        both = requal.score(tmp_path / file, baseline=tmp_path / file, judge=judge, project=project, exploration=True)
        assert (both.comparisons[0].pairs, both.comparisons[0].broken, both.baseline_systems) == (10, 0, [system])


def test_where_filters_any_source_and_its_labels(tmp_path):
    rows = [{"id": n, "output": f"a{n}", "env": ("Live", "test", "")[n % 3], "label": "pass"} for n in range(9)]
    apart = {"path": "labels.csv.gz", "kind": "program", "where": {"round": 2}}
    same = {"path": "items.csv", "kind": "program"}
    project = make_project(tmp_path, rows, source={"where": {"env": ["live", None]}}, labels=[same, apart], judges=[])
    labels = [{"id": n, "label": "fail", "round": 1 + n % 2} for n in range(9)]
    (project / "labels.csv.gz").write_bytes(gzip.compress(write_csv(tmp_path / "l.csv", labels).read_bytes()))
    decided(project)
    ids = {item["revision"]: int(item["id"]) for item in stored(project, "items")}
    said = sorted((row["label"], ids[row["revision"]]) for row in stored(project, "annotations"))
    assert said == [("fail", 3), ("fail", 5), *(("pass", n) for n in (0, 2, 3, 5, 6, 8))]


def test_compare_filters_rows_but_not_by_verdict(tmp_path):
    table = write_csv(tmp_path / "a.csv", [{"id": n, "env": "ab"[n % 2], "judge": n % 3 > 0} for n in range(9)])
    labels = write_csv(tmp_path / "labels.csv", [{"id": n, "human": "fail"} for n in range(9)])
    options = ["compare", table, "--labels", labels, "--id", "id", "--label", "human", "--judge", "judge", "--where"]
    assert command_json(*options, "env=a")["rows"] == 5
    for condition, cause in (
        ("judge=true", "hide that judge's errors"),
        ("env=c", 'no row has "c"'),
        ("nev=a", '"env"'),
    ):
        result = command(*options, condition)
        assert (result.exit_code, cause in result.stderr) == (2, True)
