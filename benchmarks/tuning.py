"""`tune` with no call, on 10 recorded judges and 5,000 development labels. The aim: 5 s."""

import json
import shutil
import tempfile
from pathlib import Path

import duckdb
from harness import REQUAL, measured, write_answers

LABELS, JUDGES, SCORED = 5000, 10, 3
RUBRIC = {"name": "right", "version": 1, "criteria": [{"id": "right", "question": "Is the year right?"}]}


def write_project(folder):
    """Some of the judges also give a score, so that thresholds are searched too."""
    plain = str(write_answers(folder / "plain.csv", LABELS, JUDGES))
    scores = ", ".join(
        f"((judge_{k} = 'pass')::int + hash(id, {k}) % 1000 / 1000) / 2 as score_{k}" for k in range(SCORED)
    )
    duckdb.sql(f"select *, {scores} from read_csv($plain)", params={"plain": plain}).write_csv(
        str(folder / "items.csv")
    )
    judges = [{"name": f"judge_{k}", "type": "column", "column": f"judge_{k}"} for k in range(JUDGES)]
    config = {
        "name": "tuning",
        "sources": [{"path": "items.csv"}],
        "labels": [{"path": "items.csv", "kind": "program"}],
        "rubrics": ["rubric.yaml"],
        "splits": {"development": 1},
        "judges": [judge | ({"score": f"score_{k}"} if k < SCORED else {}) for k, judge in enumerate(judges)],
    }
    (folder / "requal.yaml").write_text(json.dumps(config))
    (folder / "rubric.yaml").write_text(json.dumps(RUBRIC))


def main():
    with tempfile.TemporaryDirectory() as name:
        folder, command = Path(name), (REQUAL, "tune", "--judge", "judge_0", "--json")
        write_project(folder)
        first = measured(
            *command, repeats=3, cwd=folder, before=lambda: shutil.rmtree(folder / "store", ignore_errors=True)
        )
        again = measured(*command, repeats=3, cwd=folder)
        status = measured(REQUAL, "try", "--judge", "judge_0", "--json", repeats=3, cwd=folder)
    tuning = json.loads(again.printed)
    assert tuning["proposal"] and tuning["development"]["labels"] == LABELS and not tuning["calls"]["made"]
    print(f"{tuning['searched'][0]['tried']:,} candidates.\n")
    print("| `tune` | Time | Memory | Against `try` on one judge |\n|---|---|---|---|")
    for title, cost in (("The labels are in the store", again), ("With no store, so it ingests and validates", first)):
        print(f"| {title} | {cost} | {cost.seconds / status.seconds:.1f} |")


if __name__ == "__main__":
    main()
