"""Feedback that only corrects verdicts says nothing of a judge's error rate on live traffic."""

from support.monitoring import START, day, edit
from support.projects import make_project, stored, write_csv
from support.traces import score, sums, write_lines


def test_corrections_on_traces_are_not_taken_for_a_review_of_the_traffic(tmp_path, flows):
    verdicts = [score(f"t{n}", "EVAL", int(n % 3 > 0 or n >= 90)) for n in range(210)]
    make_project(
        tmp_path,
        sources=[{"path": "traces.jsonl", "scores": "scores.jsonl"}],
        labels=[{"path": "labels.csv", "kind": "program"}],
        judges=[{"name": "logged", "type": "column", "column": "llm.correct"}],
    )
    write_csv(tmp_path / "labels.csv", [{"id": f"t{n}", "label": ("fail", "pass")[n % 3 > 0]} for n in range(90)])
    write_lines(tmp_path / "traces.jsonl", sums(90))
    write_lines(tmp_path / "scores.jsonl", verdicts[:90])
    flows.run(tmp_path, START)

    corrections = [score(f"t{n}", "ANNOTATION", 0, minute=1) for n in range(90, 210, 3)]
    write_lines(tmp_path / "traces.jsonl", sums(210))
    write_lines(tmp_path / "scores.jsonl", verdicts + corrections)
    feedback = {"path": "traces.jsonl", "kind": "human", "columns": {"label": "human.correct"}}
    edit(tmp_path / "requal.yaml", lambda config: config["labels"].append(feedback))
    (check,) = (check for check in flows.run(tmp_path, day(1)).checks if check.check == "offline_to_live")
    assert sum(row["purpose"] == "review" for row in stored(tmp_path, "annotations")) == 40
    assert (check.outcome, "from 0 reviewed items" in check.reason) == ("untold", True)
