"""Stand in for a person: python label.py PACKET.csv fills in that packet's labels, by checking the ledger."""

import csv
import re
import sys
from pathlib import Path

packet = Path(sys.argv[1])
with packet.open(newline="", encoding="utf-8-sig") as file:
    rows = list(csv.DictReader(file))

for row in rows:
    amount, status = re.findall(r"amount=(\d+) status=(\w+)", row["context"])[0]
    row["label"] = "pass" if f" {amount} EUR" in row["output"] and status in row["output"] else "fail"

with packet.open("w", newline="", encoding="utf-8") as file:
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
print(f"Labelled {len(rows)} items, {sum(row['label'] == 'fail' for row in rows)} of them as failures.")
