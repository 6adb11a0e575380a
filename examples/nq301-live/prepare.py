"""Copy one answer to each of the first questions of nq301.csv, taking the systems in turn.

python prepare.py PATH/nq301.csv [ANSWERS]
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

answers = defaultdict(list)
with Path(sys.argv[1]).open(newline="", encoding="utf-8") as file:
    for row in csv.DictReader(file):
        answers[row["question"]].append(row)
wanted = int(sys.argv[2]) if len(sys.argv) > 2 else 120
chosen = [rows[turn % len(rows)] for turn, rows in enumerate(answers.values())][:wanted]

prepared = Path(__file__).with_name("prepared") / "answers.csv"
prepared.parent.mkdir(exist_ok=True)
with prepared.open("w", newline="", encoding="utf-8") as file:
    writer = csv.DictWriter(file, list(chosen[0]))
    writer.writeheader()
    writer.writerows(chosen)
