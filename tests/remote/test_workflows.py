"""`requal init --ci github`, and its workflows run in fresh clones with nothing but git and a bucket."""

import json
import os
import shutil
import subprocess
from importlib.metadata import PathDistribution

import pytest

import requal
from support.labelling import answered, send_back
from support.machines import carried
from support.manual import blocks
from support.monitoring import START, day, edit, events, model_project
from support.projects import command, command_json, files_in, make_project, stored, sums
from support.runner import REAL_COMMANDS, checkout, git, read_job, run_workflow

NIGHTLY, GATE = "requal-audit-nightly.yml", "requal-audit-gate.yml"
SENTINEL = 150


@pytest.fixture
def clock(monkeypatch, flows):
    """Sets the day. The nightly flow runs without a Prefect server."""

    def set_day(number):
        class Today(type(START)):
            @classmethod
            def now(cls, zone):
                return day(number)

        if not REAL_COMMANDS:
            monkeypatch.setattr("requal.clock.datetime", Today)

    monkeypatch.setattr(requal, "nightly", flows.nightly, raising=False)
    return set_day


def test_five_nights_on_runners_with_no_lasting_disk(tmp_path, s3, provider, model, clock):
    origin, laptop = tmp_path / "origin.git", tmp_path / "laptop"
    git(tmp_path, "init", "--bare", "--initial-branch", "main", origin)
    git(tmp_path, "clone", origin, laptop)
    settings = {
        "labels": [],
        "remote": os.environ["TEST_REMOTE"],
        "sampling": {"formats": ["csv"]},
        "traffic_sample": 0,
    }
    project = model_project(laptop / "audit", provider, sums(260, start=1000), **settings)
    clock(0)
    (packet,) = requal.sample(project, size=180).packets
    send_back(project, answered(project / "packets" / f"{packet.name}.csv"), "packets/done.csv")
    audit = requal.run(project)
    assert command("init", project, "--ci", "github").exit_code == 0
    (project / ".gitignore").write_text("store/\npackets/\nreports/\n")
    git(laptop, "add", ".")
    git(laptop, "commit", "--message", "Audit the judge")
    git(laptop, "push", "origin", "HEAD:main")
    first, rates = carried(project), {row["item"]: row["rate"] for row in stored(project, "samples")}
    assert 0 < min(rates.values()) < 1

    def night(number, **more):
        clock(number)
        asked = len(provider.requests)
        job = run_workflow(origin, NIGHTLY, **more)
        assert not job.failed, job.log
        assert len(provider.requests) - asked <= SENTINEL
        assert carried(job.folder).items() >= first.items()
        assert stored(job.folder, "annotations") == stored(project, "annotations")
        assert {row["item"]: row["rate"] for row in stored(job.folder, "samples")} == rates
        assert "What is" not in job.log + job.summary and "mini" in job.summary
        return job, len(provider.requests) - asked

    def gate_in_a_clone(role):
        return requal.gate(checkout(origin) / "audit", judge="mini", role=role).state

    job, calls = night(1)
    assert calls == SENTINEL
    assert requal.write_report(job.folder).results[0].false_pass.upper == audit.results[0].false_pass.upper
    gate = run_workflow(origin, GATE)
    assert not gate.failed and "Granted: mini for monitoring" in gate.summary

    def revoke_meanwhile(step):
        if step == "Commit requal.lock":
            clone = checkout(origin)
            requal.revoke(clone / "audit", judge="mini", role="optimization", by="ada", reason="not for training")
            git(clone, "commit", "--all", "--message", "Revoke")
            git(clone, "push")

    model.wrong = lambda n: n % 4 == 0
    assert night(2, before=revoke_meanwhile)[1] == SENTINEL
    assert (gate_in_a_clone("monitoring"), gate_in_a_clone("optimization")) == ("suspended", "revoked")

    # Someone puts back the lock from before the suspension and the revocation.
    clone = checkout(origin)
    shutil.copy(project / "requal.lock", clone / "audit")
    git(clone, "commit", "--all", "--message", "Put the old lock back")
    git(clone, "push")
    for number in (3, 4):
        night(number)
        assert (gate_in_a_clone("monitoring"), gate_in_a_clone("optimization")) == ("suspended", "revoked")
    gate = run_workflow(origin, GATE)
    assert gate.failed == {"Gate": 1} and "Refused: mini for monitoring" in gate.summary

    model.wrong = lambda n: False
    job, _ = night(5)
    assert (gate_in_a_clone("monitoring"), gate_in_a_clone("optimization")) == ("live", "revoked")
    assert [event for event in events(job.folder) if event != "renewal"] == ["grant", "suspension", "grant"]

    s3.before, tip = lambda request: 503, git(origin, "rev-parse", "main")
    assert run_workflow(origin, NIGHTLY).exit_codes == {"Pull the store": 4}
    assert git(origin, "rev-parse", "main") == tip


def test_workflows_are_added_to_a_project_and_never_written_over(tmp_path):
    judges = [
        {"name": "it's $(mini)", "type": "openai", "model": "m", "headers": {"x-team": "${TEAM_TOKEN}"}},
        {"name": "own", "type": "openai", "model": "m", "base_url": "${GATEWAY}", "api_key_env": "GATEWAY_KEY"},
    ]
    schedule = {"cron": "30 3 * * 1-5", "timezone": "Europe/Istanbul"}
    project = make_project(tmp_path, judges=judges, remote="gs://bucket/audit", schedule=schedule)
    before = files_in(project)
    made = command_json("init", project, "--ci", "github")
    assert files_in(project).keys() - before.keys() == set(map(type(project), made["files"]))
    assert files_in(project).items() > before.items()
    nightly, gate = (project / f".github/workflows/requal-{kind}.yml" for kind in ("nightly", "gate"))
    secrets = {"OPENAI_API_KEY", "GATEWAY_KEY", "TEAM_TOKEN", "GOOGLE_SERVICE_ACCOUNT_KEY"}
    assert (set(read_job(nightly)["env"]), set(read_job(gate)["env"])) == ({"GATEWAY", *secrets}, {"GATEWAY"})
    assert all(name in " ".join(made["notes"]) for name in secrets)
    assert """gate --judge 'it'"'"'s $(mini)' --criterion correct --role monitoring""" in gate.read_text()
    if shutil.which("actionlint"):
        subprocess.run(["actionlint", "-ignore", "SC2016", nightly, gate], check=True)

    assert command("init", project, "--ci", "github").exit_code == 0
    gate.write_text(gate.read_text().replace("monitoring", "optimization"))
    before = files_in(project)
    assert command("init", project, "--ci", "github").exit_code == 2
    edit(project / "requal.yaml", lambda config: config["judges"][0].update(name="${{ secrets.KEY }}"))
    assert "a workflow cannot hold the name" in command("init", project, "--ci", "github").stderr
    assert gate.read_bytes() == before[gate]


@pytest.mark.parametrize(
    ("origin", "wanted"),
    [
        (None, f"=={requal.__version__}"),
        ({"url": "file:///somewhere", "dir_info": {}}, " @ ${REQUAL_URL}"),
        (
            {"url": "https://ada:hunter2@example.com/requal", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            " @ git+https://example.com/requal@abc",
        ),
    ],
)
def test_a_new_project_gets_workflows_that_install_this_requal(tmp_path, monkeypatch, origin, wanted):
    if origin:
        (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr("requal.commands.init.ci.distribution", lambda name: PathDistribution(tmp_path))
    notes = requal.init(project := tmp_path / "new", ci="github").notes
    assert (project / "requal-requirements.txt").read_text().endswith(f"\nrequal[remote]{wanted}\n")
    assert any('add "remote: s3://' in note for note in notes)
    workflows = list(project.glob(".github/workflows/*.yml"))
    assert [("REQUAL_URL" in path.read_text()) for path in workflows] == ["REQUAL_URL" in wanted] * 2
    if shutil.which("actionlint"):
        subprocess.run(["actionlint", *workflows], check=True)


def test_the_manuals_pytest_example_passes_and_fails_as_it_should(audited, machine, monkeypatch):
    monkeypatch.chdir(project := machine(audited.project))
    shutil.rmtree("store")
    example = {}
    exec(next(block for block in blocks("docs/ci.md", "python") if "def test_" in block), example)
    gate, score = (test for name, test in example.items() if name.startswith("test_"))

    def outputs(rows):
        (project / "new.jsonl").write_text("\n".join(map(json.dumps, rows)))

    outputs(row for row in sums(90, start=1000) if row["label"] == "pass")
    gate()
    score()
    outputs(sums(90, start=1000))
    with pytest.raises(AssertionError, match="failed"):
        score()
    requal.revoke(judge="mini", by="ada", reason="doubts")
    for test in (gate, score):
        with pytest.raises(AssertionError, match="ada"):
            test()
