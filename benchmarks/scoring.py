"""`score NEW --baseline OLD` on two files of 100,000 verdicts each, recorded or cached. The aim: 10 s and 1 GB."""

import argparse
import json
import tempfile
from pathlib import Path

from harness import REQUAL, measured, write_answers

JUDGE = 'def grade(packet):\n    return "fail" if "crossed in 18" in packet.output[:24] else "pass"\n'
CONFIG = {
    "name": "scoring",
    "sources": [{"path": "old.csv", "slices": ["language"]}],
    "rubrics": ["rubric.yaml"],
    "judges": [
        {"name": "recorded", "type": "column", "column": "judge_0"},
        {"name": "cached", "type": "python", "function": "judges:grade"},
    ],
}
RUBRIC = {"name": "right", "version": 1, "criteria": [{"id": "right", "question": "Is the year right?"}]}


def write_project(folder, rows):
    """Every answer of the new version is worded anew, so that the two files share no call."""
    (folder / "requal.yaml").write_text(json.dumps(CONFIG))
    (folder / "rubric.yaml").write_text(json.dumps(RUBRIC))
    (folder / "judges.py").write_text(JUDGE)
    old = write_answers(folder / "old.csv", rows, judges=2)
    header, *lines = old.read_text().splitlines(keepends=True)
    text = "".join(line.replace("It first", f"Ship {i}") for i, line in enumerate(lines))
    old.write_text(header + text)
    swapped = header.replace("judge_0", "other").replace("judge_1", "judge_0")
    (folder / "new.csv").write_text(swapped + text.replace("Ship", "Boat"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    print("| Verdicts | Time | Memory | Against one file alone |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_project(folder, given.rows)
        for judge in ("recorded", "cached"):
            alone = [REQUAL, "score", "new.csv", "--judge", judge, "--exploration", "--json"]
            both = [*alone, "--baseline", "old.csv"]
            measured(*both, cwd=folder)  # fills the cache
            one, two = (measured(*command, repeats=given.repeats, cwd=folder) for command in (alone, both))
            scores = json.loads(two.printed)
            assert (scores["comparisons"][0]["pairs"], scores["calls"]["made"]) == (given.rows, 0)
            print(f"| {judge} | {two} | {two.seconds / one.seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
