"""Does what `tune` finds hold on the qualification split? On nq301 and llmbar, over seeds of the split.

python tuning_study.py DATA_FOLDER [--seeds N] [--development SHARE]
"""

import argparse
import json
import os
import runpy
import shutil
import tempfile
from pathlib import Path
from statistics import mean

from harness import ROOT

import requal
from requal.config.editing import add_judge
from requal.config.yaml_files import parse_yaml

TUNED = {"nq301": ("gpt4", "davinci", "bem", "exact_match"), "llmbar": ("GPT-4", "PaLM2", "ChatGPT")}


def write_project(folder, name, data, seed, development):
    shutil.copytree(ROOT / "examples" / name, folder, ignore=shutil.ignore_patterns("store", "requal.lock", "reports"))
    if (folder / "prepare.py").exists():
        runpy.run_path(str(folder / "prepare.py"))["prepare"](data / name)
    config = parse_yaml((folder / "requal.yaml").read_text())
    splits = {"development": development, "qualification": 1 - development}
    (folder / "requal.yaml").write_text(json.dumps(config | {"seed": seed, "splits": splits}, indent=1))


def cost(result):
    """Of one item at the default costs, from the run's own confusion table. Every label weighs 1 here."""
    cells = [(label, verdict, n) for label, row in result.confusion.items() for verdict, n in row.items()]

    def price(label, verdict):
        return 1 if verdict in ("abstain", "error") else 0 if verdict == label else 2 if verdict == "fail" else 10

    return sum(price(label, verdict) * n for label, verdict, n in cells) / sum(n for *_, n in cells)


def study(folder, judges):
    """For each judge: whether a new one was proposed, and the costs before and with the best candidate."""
    tunings = {judge: requal.tune(folder, judge=judge) for judge in judges}
    for judge, tuning in tunings.items():
        if tuning.gain:  # One that was not proposed is measured too, to show what caution costs.
            add_judge(folder / "requal.yaml", {"name": f"{judge}-best"} | tuning.gain.config)
    costs = {result.judge: cost(result) for result in requal.run(folder).results if not result.slice}
    return {j: (bool(t.proposal), costs[j], costs.get(f"{j}-best", costs[j])) for j, t in tunings.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--development", type=float, default=0.25)
    given = parser.parse_args()
    os.environ["NQ301"] = str((given.data / "nq301" / "nq301.csv").resolve())
    print("| Data | Judge | Proposed | Cost before | Cost after | Worse | With the best candidate | Worse |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for name, judges in TUNED.items():
        runs = []
        for seed in range(given.seeds):
            with tempfile.TemporaryDirectory() as scratch:
                write_project(Path(scratch, name), name, given.data, seed, given.development)
                runs.append(study(Path(scratch, name), judges))
        for judge in judges:
            proposed, before, best = zip(*(run[judge] for run in runs), strict=True)
            after = [new if taken else old for taken, old, new in zip(proposed, before, best, strict=True)]
            cells = [name, judge, f"{sum(proposed)} of {len(runs)}", f"{mean(before):.2f}"]
            for costs in (after, best):
                cells += [f"{mean(costs):.2f}", str(sum(new > old for old, new in zip(before, costs, strict=True)))]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
