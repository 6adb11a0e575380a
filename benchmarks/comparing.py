"""`requal compare` as a whole process, beside whileai's compare_judges on the same file.

python benchmarks/comparing.py [--nq301 FILE]
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from harness import REQUAL, measured, python_with, write_answers

JUDGES = [f"judge_{k}" for k in range(3)]
WHILEAI = """
import csv, json, sys
from whileai.judge_comparison import compare_judges
with open(sys.argv[1], newline="") as file:
    rows = [row | {"gold_reward": int(row["label"] == "pass"), "gold_kind": "human"} for row in csv.DictReader(file)]
judges = {name: (lambda row, name=name: int(row[name] == "pass")) for name in sys.argv[2:]}
print(json.dumps({score.name: score.kappa for score in compare_judges(rows, judges, concurrency=1).scores}))
"""


def compare(table, *options, label="label", judges=JUDGES, repeats=3):
    words = [word for judge in judges for word in ("--judge", judge)]
    return measured(REQUAL, "compare", table, "--label", label, *words, *options, "--json", repeats=repeats)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--nq301", type=Path, help="nq301.csv, if you have it")
    options = parser.parse_args()
    sliced = ("--system", "system", "--cluster", "input", "--slice", "language")

    print("| Command | Time | Peak memory |\n|---|--:|--:|")
    print(f"| `requal --help` | {measured(REQUAL, '--help', repeats=5)} |")
    if options.nq301 and options.nq301.exists():
        columns = {"label": "human", "judges": ["gpt4", "davinci", "bem", "exact_match"]}
        cost = compare(options.nq301, "--system", "system", "--cluster", "question", **columns)
        print(f"| `compare`, nq301, 4 judges, by system and question | {cost} |")
    with tempfile.TemporaryDirectory() as folder:
        small = write_answers(Path(folder) / "small.csv", 100_000, len(JUDGES))
        ours = compare(small)
        theirs = measured(python_with("whileai", "whileai==0.131"), "-c", WHILEAI, small, *JUDGES, repeats=3)
        for result in json.loads(ours.printed)["results"]:
            if abs(result["kappa"]["value"] - json.loads(theirs.printed)[result["judge"]]) > 1e-3:
                sys.exit(f"The two tools disagree on the kappa of {result['judge']}.")
        print(f"| `compare`, 100,000 rows x 3 judges | {ours} |\n| whileai 0.131, the same | {theirs} |")
        print(f"| `compare`, the same, with 10 systems, clusters and a slice | {compare(small, *sliced)} |", flush=True)
        large = write_answers(Path(folder) / "large.csv", 1_000_000, len(JUDGES))
        print(f"| `compare`, 1,000,000 rows x 3 judges | {compare(large, repeats=1)} |")
        print(f"| `compare`, the same, with 10 systems, clusters and a slice | {compare(large, *sliced, repeats=1)} |")
    print(f"\n`compare` is {theirs.seconds / ours.seconds:.1f} times as fast as whileai.")


if __name__ == "__main__":
    main()
