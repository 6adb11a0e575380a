"""Join LLMBar's pairs and verdicts into prepared/pairs.jsonl, with a column for each judge and order."""

import csv
import json
import sys
from pathlib import Path

HERE = Path(__file__).absolute().parent


def prepare(data: Path) -> None:
    with (data / "pairs.jsonl").open(encoding="utf-8") as file:
        pairs = {pair["id"]: pair for pair in map(json.loads, file)}
    with (data / "verdicts.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            pairs[row["id"]][f"{row['judge']}_{row['order']}"] = row["slot"]
    (HERE / "prepared").mkdir(exist_ok=True)
    lines = "".join(json.dumps(pair) + "\n" for pair in pairs.values())
    (HERE / "prepared" / "pairs.jsonl").write_text(lines, encoding="utf-8")


if __name__ == "__main__":
    prepare(Path(sys.argv[1]) if len(sys.argv) > 1 else HERE / "../../../shared/data/llmbar")
