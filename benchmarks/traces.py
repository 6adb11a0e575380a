"""`init --from` and the first `run` on each tool's export, at a tenth of the spans and at all of them.

The exports are the test fixtures, repeated with new ids, questions and conversations. The aim is under 60 s and 2 GB
for a million spans, and growth of at most ten times.
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

from harness import REQUAL, ROOT, measured

EXPORTS = {
    "OpenTelemetry": ["otel.jsonl"],
    "Phoenix": ["phoenix.jsonl", "phoenix-annotations.jsonl"],
    "Langfuse": ["langfuse.json", "langfuse-scores.json"],
    "LangSmith": ["langsmith.jsonl", "langsmith-feedback.jsonl"],
    "MLflow": ["mlflow.jsonl"],
}
SPANS_IN_A_FIXTURE = 14
ID_START = re.compile(r"\b[0-9a-f]{8}(?=[0-9a-f]{8}\b|[0-9a-f]{24}\b|-)")


def write_export(name, folder, spans):
    text = (ROOT / "tests/fixtures/traces" / name).read_text(encoding="utf-8")
    is_array = name.endswith(".json")
    if is_array:
        text = json.dumps(json.loads(text)["data"])[1:-1]
    template = ID_START.sub("\0", text).replace("?", " (case \0)?").replace("chat-", "chat-\0-")
    with (folder / name).open("w", encoding="utf-8") as file:
        for copy in range(-(-spans // SPANS_IN_A_FIXTURE)):
            file.write(("," if copy else "[") * is_array + template.replace("\0", f"{copy:08x}"))
        file.write("]" * is_array)
    return folder / name


def costs(tool, spans):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        traces, *scores = (write_export(fixture, folder, spans) for fixture in EXPORTS[tool])
        options = ["--from", traces, *(word for file in scores for word in ("--scores", file))]
        init = measured(REQUAL, "init", folder / "audit", *options)
        run = measured(REQUAL, "run", "--project", folder / "audit")
        return sum(file.stat().st_size for file in (traces, *scores)), init, run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spans", type=int, default=1_000_000)
    parser.add_argument("--tool", choices=EXPORTS, action="append")
    given = parser.parse_args()
    print("| Export | Size | `init --from` | Memory | First `run` | Memory | Growth of each from a tenth |")
    print("|---|---|---|---|---|---|---|")
    for tool in given.tool or EXPORTS:
        _, *small = costs(tool, given.spans // 10)
        size, *large = costs(tool, given.spans)
        growth = ", ".join(f"{whole.seconds / tenth.seconds:.1f}" for whole, tenth in zip(large, small, strict=True))
        print(f"| {tool} | {size / 1e6:,.0f} MB | {large[0]} | {large[1]} | {growth} |", flush=True)


if __name__ == "__main__":
    main()
