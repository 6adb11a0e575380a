"""The examples of metric libraries, run with the real libraries against a model on loopback.

autoevals is light, and is always installed for tests. `make check-metric-libraries` installs the others too.
"""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest
from ruamel.yaml import YAML

import requal
from requal.errors import InputError
from requal.judges.versions import judge_versions
from requal.records.lock import LockFile
from support import loopback_only
from support.grading import grade, make_project, python_judge
from support.manual import ROOT, blocks
from support.provider import Provider, Status

EXAMPLE = ROOT / "examples" / "metric-libraries"
WRONG = ("Refunds are instant.", "Cheques are welcome.", "We ship worldwide.")
REASON = "I compared it with the context."
SCORES = {"deepeval": (0.9, 0.2), "ragas": (1, 0), "autoevals": (0.6, 0), "mlflow": (None, None)}


def installed(library):
    missing = library != "autoevals" and not (find_spec(library) or os.environ.get("ALL_METRIC_LIBRARIES"))
    return pytest.param(library, marks=pytest.mark.skipif(missing, reason="run make check-metric-libraries"))


def model(library):
    """A model that fails the wrong answers, in the form that the library asks for."""

    def script(asked):
        wrong = next((answer for answer in WRONG if answer in json.dumps(asked.body)), None)
        if library == "autoevals":
            arguments = json.dumps({"reasons": REASON, "choice": "D" if wrong else "B"})
            call = {"id": "1", "type": "function", "function": {"name": "select_choice", "arguments": arguments}}
            return {"choices": [{"message": {"role": "assistant", "tool_calls": [call]}}]}
        if library == "ragas":
            statement = wrong or "It is so."
            checked = {"statement": statement, "reason": REASON, "verdict": int(not wrong)}
            return json.dumps({"statements": [checked if "verdict" in asked.prompt else statement]})
        return json.dumps({"score": 2 if wrong else 9, "reason": REASON, "result": not wrong, "rationale": REASON})

    return script


def audit(folder, library, script, code=None):
    """Run the example with that library's judge alone, with none of the variables that would quiet a library."""
    project = shutil.copytree(EXAMPLE, folder / "project", ignore=shutil.ignore_patterns("store", "requal.lock"))
    config = YAML().load(project / "requal.yaml")
    config["judges"] = [judge for judge in config["judges"] if judge["name"] == library]
    YAML().dump(config, project / "requal.yaml")
    if code:
        (project / f"with_{library}.py").write_text(code)
    with Provider(script, remember=False) as provider:
        variables = {"HOME": str(folder), "JUDGE_URL": provider.url, "OPENAI_API_KEY": "not-a-key"}
        command = [sys.executable, "-P", loopback_only.__file__, "run", "--json"]
        ran = subprocess.run(command, cwd=project, env=variables, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout)["status"] == "complete"
    assert loopback_only.REFUSED not in ran.stderr
    rows = requal.query("select verdict, score, rationale, error from judgments order by id", project=project)
    return rows.astype(object).where(rows.notna(), None).to_dict("records")


@pytest.mark.parametrize("library", [installed(library) for library in SCORES])
def test_the_example_grades_and_reaches_only_its_model(tmp_path, library):
    judgments = audit(tmp_path, library, model(library))
    assert [(row["verdict"], row["error"]) for row in judgments] == [("pass", None), ("fail", None)] * 3
    assert [row["score"] for row in judgments] == pytest.approx(SCORES[library] * 3)
    assert {row["rationale"] for row in judgments} == {None if library == "ragas" else REASON}


@pytest.mark.parametrize("library", [installed(library) for library in ("deepeval", "ragas", "mlflow")])
def test_a_model_that_refuses_gives_errors_and_no_verdicts(tmp_path, library):
    assert {row["verdict"] for row in audit(tmp_path, library, lambda asked: Status(400))} == {"error"}


def test_autoevals_without_a_client_is_told_to_take_one(tmp_path):
    code = "from autoevals.oai import prepare_openai\ndef grade(packet):\n    return bool(prepare_openai())\n"
    assert all("give the scorer a client" in row["error"] for row in audit(tmp_path, "autoevals", None, code))


@pytest.mark.parametrize("library", [installed("deepeval")])
def test_a_metric_that_passes_below_its_threshold_is_turned_round(tmp_path, library):
    code = """
from deepeval.metrics import BaseMetric
class Rudeness(BaseMetric):
    threshold, score = 0.5, 0.25
    def is_successful(self):
        return self.score <= self.threshold
def grade(packet):
    return Rudeness()
"""
    assert {(row["verdict"], row["score"]) for row in audit(tmp_path, library, None, code)} == {("pass", 0.75)}


@pytest.mark.parametrize("library", [installed("mlflow")])
def test_feedback_that_holds_an_error_is_no_verdict_whatever_its_value(tmp_path, library):
    code = "from mlflow.entities import Feedback\ngrade = lambda packet: Feedback(value=True, error='It timed out')\n"
    assert all("It timed out" in row["error"] for row in audit(tmp_path, library, None, code))


def test_the_manual_shows_the_examples_as_they_are():
    assert sorted(blocks("docs/metric-libraries.md", "python")) == sorted(f.read_text() for f in EXAMPLE.glob("*.py"))


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install a version of the package `yardstick`, or with None remove it."""
    monkeypatch.syspath_prepend(tmp_path)
    record = tmp_path / "yardstick.dist-info"

    def install(version):
        shutil.rmtree(record, ignore_errors=True)
        if version:
            record.mkdir()
            (record / "METADATA").write_text(f"Name: yardstick\nVersion: {version}\n")

    return install


def resting_on(folder, *packages, code="def grade(packet):\n    return 0.9\n"):
    return make_project(folder / "project", [python_judge(packages=packages)], files={"judges.py": code})


def version(project):
    return judge_versions(project, LockFile())["judge", "correct"]


def test_an_upgraded_package_makes_another_judge_whose_calls_are_made_again(tmp_path, install):
    seen = []
    for release in ("1.0", "1.0", "1.1"):
        install(release)
        project = resting_on(tmp_path, "yardstick")
        seen.append((version(project), grade(project, ["x"])[1].made))
    (first, _), _, (upgraded, _) = seen
    assert seen == [(first, 1), (first, 0), (upgraded, 1)]
    assert first != upgraded


def test_a_written_version_stands_in_for_a_missing_package_and_never_for_another_version(tmp_path, install):
    install("1.0")
    audited = version(resting_on(tmp_path, "yardstick"))
    with pytest.raises(InputError, match=r"yardstick 0\.9, and 1\.0 is installed"):
        version(resting_on(tmp_path, "yardstick==0.9"))
    install(None)
    assert version(resting_on(tmp_path, "yardstick==1.0")) == audited
    with pytest.raises(InputError, match="is not installed"):
        version(resting_on(tmp_path, "yardstick"))
    with pytest.raises(InputError, match="one exact version"):
        resting_on(tmp_path, "yardstick>=1")


def test_a_library_that_the_version_misses_is_pointed_out(tmp_path, caplog, monkeypatch):
    monkeypatch.setenv("RAGAS_DO_NOT_TRACK", "false")
    code = "import os\ndef grade(packet):\n    return os.environ['RAGAS_DO_NOT_TRACK']\nif 0:\n    import ragas\n"
    assert grade(resting_on(tmp_path, code=code), ["x"])[0][0].verdict == "pass"
    assert 'Add "packages: [ragas]"' in caplog.text
