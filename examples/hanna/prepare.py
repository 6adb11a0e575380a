"""Turn HANNA's row for each story and criterion into prepared/stories.csv, with a row for each story."""

import csv
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).absolute().parent


def prepare(data: Path) -> None:
    stories: dict[tuple[str, str], dict[str, str]] = {}
    with (data / "ratings.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            story = stories.setdefault((row["prompt"], row["system"]), {key: row[key] for key in ("prompt", "system")})
            story[f"chatgpt_{row['criterion']}"] = row["chatgpt"]
    rows = list(stories.values())
    (HERE / "prepared").mkdir(exist_ok=True)
    with (HERE / "prepared" / "stories.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    shutil.copyfile(data / "ratings.csv", HERE / "prepared" / "ratings.csv")


if __name__ == "__main__":
    prepare(Path(sys.argv[1]) if len(sys.argv) > 1 else HERE / "../../../shared/data/hanna")
