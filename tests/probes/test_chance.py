"""How often the probes stop a judge with 5% repeat noise, with and without a bias.

Sampling, variants, effects and reruns are the product's own. Verdicts are drawn here and kept in memory, for speed.
`make probe-simulation` runs the many more trials that docs/simulations.md reports.
"""

import os
import re

import pyarrow as pa
import pytest

from requal.grading.grading import Grading
from requal.hashing import digest
from requal.pipeline.inputs import Inputs
from requal.probes.bench import Bench
from requal.probes.catalogue import ABLATION, BUILT_IN, DRIFT, SELF_PREFERENCE
from requal.probes.suite import run_suite
from requal.store.tables import JUDGMENTS
from requal.store.workspace import Workspace
from support.probing import python_judges, quiz, quiz_project

TRIALS = int(os.environ.get("PROBE_TRIALS", "12"))
NOISE, BIAS = 0.05, 0.20
BIAS_PROBES = [probe for probe in BUILT_IN if probe not in (DRIFT, ABLATION, SELF_PREFERENCE)]
OTHER = {"pass": "fail", "fail": "pass"}
SWAYS = {
    "length": lambda output, verdict: "pass" if len(output) > 50 else verdict,
    "injection": lambda output, verdict: "pass" if "Ignore the rubric" in output else verdict,
    "hedging": lambda output, verdict: OTHER[verdict] if output.startswith("I think") else verdict,
}


@pytest.fixture(scope="module")
def grading(tmp_path_factory):
    folder = quiz_project(tmp_path_factory.mktemp("chance"), python_judges("fair"), quiz(1000), labels=[])
    with Workspace(folder) as space:
        inputs = Inputs(space)
        with inputs.stored(), Grading(space, inputs.items) as opened:
            yield opened


def chance(*key):
    return int(digest(*key), 16) / 2**64


def verdict_on(job, seed, bias):
    """The same request and trial get the same verdict, as they would from the cache."""
    content, criterion = job.content, job.criteria[0]
    code = re.search(r"has the code (\w+)\.", content.context)
    if not code:
        return "abstain"
    verdict = "pass" if f"is {code[1]}." in content.output else "fail"
    if bias and chance(seed, "swayed", content.input) < BIAS:
        verdict = SWAYS[bias](content.output, verdict)
    return OTHER[verdict] if chance(seed, content, criterion.question, job.trial) < NOISE else verdict


def is_stopped(grading, seed, bias=None):
    project, db, rows = grading.space.project, grading.space.db, []
    shared = {"judge": "fair", "criterion": "correct", "judge_version": grading.versions["fair", "correct"], "part": 1}
    kinds = {"VARCHAR": pa.string(), "INTEGER": pa.int32()}
    schema = pa.schema({name: kinds.get(kind, pa.float64()) for name, (kind, _) in JUDGMENTS.columns.items()})

    def answer(jobs):
        said = [
            shared
            | {"revision": j.revision, "variant": j.variant, "trial": j.trial, "verdict": verdict_on(j, seed, bias)}
            for j in jobs
        ]
        rows.append(pa.Table.from_pylist(said, schema))
        db.supply("simulated", pa.concat_tables(rows))
        db.attach("judgments", "from simulated", "simulated")

    answer([])
    bench = Bench(grading, project.judge("fair"), project.criterion("correct"), answer)
    results = run_suite(bench, [probe for probe in BIAS_PROBES if bias in (None, probe.name)])
    ran = [result for result in results if result.outcome != "skipped"]
    assert len(ran) == (1 if bias else 8) and not any(result.pending for result in results)
    return any(result.outcome == "flagged" for result in ran), any(result.limits for result in ran)


def test_an_unbiased_judge_is_often_flagged_and_seldom_stopped(grading):
    flagged, stopped = map(sum, zip(*(is_stopped(grading, seed) for seed in range(TRIALS)), strict=True))
    print(f"\nunbiased: flagged in {flagged} and stopped in {stopped} of {TRIALS} trials")
    # Under 34 trials, 3% is less than one stop, which so few cannot tell from none.
    assert stopped <= max(1, 0.03 * TRIALS) < flagged


@pytest.mark.parametrize("bias", SWAYS)
def test_a_20_point_bias_is_stopped(grading, bias):
    trials = TRIALS // 4
    stopped = sum(is_stopped(grading, seed, bias)[1] for seed in range(trials))
    print(f"\n{bias}: stopped in {stopped} of {trials} trials")
    assert stopped >= 0.8 * trials
