"""The flow as a whole process: the starter project, the demo, `gate` and `try`, growth, reruns, and ingest.

python benchmarks/pipeline.py [--judgments 100000 1000000 10000000]
"""

import argparse
import csv
import itertools
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from harness import REQUAL, ROOT, measured, write_answers

import requal

JUDGES = 10
RUBRIC = {"name": "ships", "criteria": [{"id": "correct", "question": "Is the year right?"}]}
INGEST = """
import sys
from requal.pipeline.inputs import Inputs
from requal.store.workspace import Workspace
with Workspace(sys.argv[1]) as space, Inputs(space).stored():
    print(space.overview()["n_items"])
"""


def project(folder, items, judges):
    """With judges, every item has a label and a recorded verdict from each."""
    folder.mkdir()
    write_answers(folder / "answers-1.csv", items, max(judges, 1))
    config = {
        "name": "ships",
        "sources": [{"path": "answers-*.csv", "columns": {"system": "system"}, "slices": ["language"]}],
        "labels": [{"path": "answers-*.csv", "kind": "program"}] if judges else [],
        "rubrics": ["rubric.yaml"],
        "judges": [{"name": f"judge_{k}", "type": "column", "column": f"judge_{k}"} for k in range(judges)],
    }
    (folder / "requal.yaml").write_text(json.dumps(config))
    (folder / "rubric.yaml").write_text(json.dumps(RUBRIC))
    return folder


def starter(folder, repeats=3):
    """`requal run` in one process, beside the same run as a Prefect flow on a temporary server."""

    def afresh():
        shutil.rmtree(made, ignore_errors=True)
        measured(REQUAL, "init", made)  # In this process, its imports would count in each later child's peak memory.

    def without_database():
        afresh()
        shutil.rmtree(home, ignore_errors=True)

    def run(*words, before):
        alone = {"env": os.environ | {"PREFECT_HOME": str(home), "PREFECT_API_URL": ""}}
        return measured(REQUAL, "run", "--project", made, *words, repeats=repeats, before=before, **alone)

    def compared(name, ours, on_prefect, goal):
        ratio = on_prefect.seconds / ours.seconds
        outcome = "met" if ratio >= goal else "MISSED"
        print(f"| {name}: {ratio:.1f} times as long (goal {goal}: {outcome}) | {on_prefect} |", flush=True)

    made, home = folder / "project", folder / "prefect"
    print(f"| The starter project's first `run`, which validates | {(first := run(before=afresh))} |", flush=True)
    compared("With `--prefect`, which first makes its database", first, run("--prefect", before=without_database), 4)
    compared("With `--prefect`, and that database made", first, run("--prefect", before=afresh), 4)
    print(f"| An unchanged `run` | {(again := run(before=lambda: None))} |", flush=True)
    compared("With `--prefect`", again, run("--prefect", before=lambda: None), 8)


def demo(folder):
    print(f"| `requal demo`, with Prefect's first start | {measured(REQUAL, 'demo', folder)} |", flush=True)
    asking = ("--judge", "ledger", "--criterion", "grounded", "--role", "monitoring", "--allow-synthetic")
    for where in ("on the demo", "without the store, as in CI"):
        print(f"| `gate`, {where} | {measured(REQUAL, 'gate', '--project', folder, *asking, repeats=5)} |", flush=True)
        shutil.rmtree(folder / "store", ignore_errors=True)


def label_a_sample(made, size):
    measured(REQUAL, "sample", "--project", made, "--split", "development", "--size", size, "--format", "csv")
    (packet,) = (made / "packets").glob("*.csv")
    with packet.open(encoding="utf-8-sig") as file:
        tokens = [row["packet_id"] for row in csv.DictReader(file)]
    answers = "".join(f"{token},{'pass' if n % 3 else 'fail'}\n" for n, token in enumerate(tokens))
    packet.write_text(f"packet_id,label\n{answers}")
    measured(REQUAL, "labels", "import", packet, "--kind", "program", "--project", made)


def trying(folder, items, history=0):
    """The loop of docs/try.md. The server answers at once, so all of the time is requal's own."""
    sys.path.insert(0, str(ROOT / "tests"))
    from support.provider import Provider

    def edit():
        judge = {"name": "live", "type": "openai", "model": f"edit-{next(edits)}", "base_url": provider.url}
        (made / "requal.yaml").write_text(json.dumps(config | {"judges": [judge]}))

    def timed(name, repeats):
        before = provider.count
        cost = measured(REQUAL, "try", "--project", made, "--judge", "live", repeats=repeats, before=edit)
        print(f"| {name}, {items:,} items, {(provider.count - before) // repeats} calls | {cost} |", flush=True)

    made, edits = project(folder, items, judges=0), itertools.count()
    config = json.loads((made / "requal.yaml").read_text())
    with Provider(remember=False) as provider:
        edit()
        label_a_sample(made, 100)
        timed("The first `try`", 1)
        timed("`try` after an edit", 5)
        if history:
            for _ in range(history):
                edit()
                requal.try_judge(made, judge="live")
            timed(f"The same after {history} more", 5)
        write_answers(made / "answers-2.csv", 1000, 1, start=items)
        timed("`try` with 1,000 new rows to ingest", 1)


def ingest(folder, items):
    def stored(expected):
        cost = measured(sys.executable, "-c", INGEST, made)
        if int(cost.printed) != expected:
            sys.exit(f"{cost.printed} items were stored, not {expected}.")
        return cost

    made = project(folder / "ingest", items, judges=0)
    print(f"| Ingest and validate {items:,} items | {stored(items)} |", flush=True)
    write_answers(made / "answers-2.csv", 1000, 1, start=items)
    print(f"| Add 1,000 in a new file | {stored(items + 1000)} |", flush=True)
    more = write_answers(folder / "more.csv", 1000, 1, start=items + 1000).read_text().partition("\n")[2]
    with (made / "answers-1.csv").open("a") as file:
        file.write(more)
    print(f"| Add 1,000 to the end of the large file | {stored(items + 2000)} |", flush=True)


def flows(folder, sizes):
    from requal.flows.server import prefect_server

    with prefect_server():
        from prefect.settings import PREFECT_API_URL

        served = {"env": os.environ | {"PREFECT_API_URL": PREFECT_API_URL.value()}}
        for judgments in sizes:
            made = project(folder / str(judgments), judgments // JUDGES, JUDGES)
            first, again = (measured(REQUAL, "run", "--project", made, "--json", repeats=n, **served) for n in (1, 3))
            if json.loads(first.printed)["results"] != json.loads(again.printed)["results"]:
                sys.exit("The rerun gave other results.")
            size = (made / "reports" / "report.html").stat().st_size / 1e6
            print(f"| `run`, {judgments:,} recorded judgments (report: {size:.1f} MB) | {first} |")
            print(f"| The same, unchanged | {again} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--judgments", type=int, nargs="*", default=[100_000, 1_000_000, 10_000_000])
    parser.add_argument("--ingest", type=int, default=1_000_000, help="items; 0 leaves it out")
    parser.add_argument("--no-demo", action="store_true", help="leave out the demo, gate and try")
    options = parser.parse_args()
    print("| Job | Time | Peak memory |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["PREFECT_HOME"] = str(folder / "prefect")
        starter(folder / "starter")
        if not options.no_demo:
            demo(folder / "demo")
            trying(folder / "try-large", 100_000)
            trying(folder / "try", 1000, history=200)
        if options.ingest:
            ingest(folder, options.ingest)
        if options.judgments:
            flows(folder, options.judgments)


if __name__ == "__main__":
    main()
