"""Model judges through the commands, against a provider on loopback."""

import json
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

import requal
from support.projects import command, command_json, files_in, make_project, stored, sums
from support.provider import FAULTS, Fault, Provider, Status, verdict

MODEL_LABELS = [{"path": "items.csv", "kind": "model", "columns": {"notes": "note"}}]
ROWS = [row | {"note": f"Checked {row['id']}."} for row in sums(60)]


def adds(asked):
    a, b = map(int, re.findall(r"\d+", asked.part("input")))
    return verdict("pass" if f" {a + b}." in asked.part("output") else "fail", f"The sum is {a + b}.")


def project_for(folder, provider, judge=None, **settings):
    judge = {"name": "mini", "type": "openai", "model": "m", "base_url": provider.url, "timeout": 2} | (judge or {})
    return make_project(folder, ROWS, judges=[judge], labels=MODEL_LABELS, **settings)


@pytest.mark.parametrize("protocol", ["openai", "anthropic"])
def test_a_misbehaving_provider_changes_no_verdict_and_no_key_is_kept(tmp_path, monkeypatch, protocol):
    def misbehaves(asked):
        number = int(re.search(r"\d+", asked.part("input"))[0])
        return Fault(FAULTS[number]) if number < len(FAULTS) and asked.attempt == 1 else adds(asked)

    monkeypatch.setenv("MY_KEY", "sk-marker-123")
    with Provider(misbehaves) as provider:
        project = project_for(tmp_path, provider, {"type": protocol, "api_key_env": "MY_KEY"})
        audit = requal.run(project)
        assert (audit.status, audit.result("mini").agreement.numerator) == ("complete", 60)
        assert audit.calls.made == 61  # the empty reply was answered, and paid for
        assert "sk-marker-123" in str(provider.requests[0].headers)
        sent = provider.count
        assert (requal.run(project).calls.made, provider.count) == (0, sent)
    assert not any(b"sk-marker-123" in content for content in files_in(project).values())
    assert all(
        row["served_model"] and row["input_tokens"] and row["latency_ms"] for row in stored(project, "judgments")
    )


def test_a_dry_run_writes_nothing_and_a_spent_budget_stops_the_run_resumably(tmp_path):
    with Provider(adds) as provider:
        project = project_for(tmp_path, provider, {"price": {"call": 0.5}}, budget={"calls": 40})
        before = files_in(project)
        planned = command_json("run", "--project", project, "--dry-run")
        assert (planned["estimates"][0]["calls"], planned["estimates"][0]["cost"]) == (60, 30)
        assert (provider.count, files_in(project)) == (0, before)

        stopped = command_json("run", "--project", project, exit_code=4)
        assert (stopped["status"], provider.count) == ("incomplete", 40)
        assert set(list(stopped["results"][0]["supports"].values())[1:]) == {"inconclusive"}
        assert [row["event"] for row in stored(project, "ledger")] == ["try"]
        resumed = requal.run(project, now=datetime.now(UTC) + timedelta(days=1))
        assert (resumed.status, provider.count, resumed.result("mini").role) == ("complete", 60, "diagnostic")


def test_an_outage_is_inconclusive_and_a_bad_key_is_bad_input(tmp_path):
    with Provider(lambda asked: Status(500)) as provider:
        project = project_for(tmp_path, provider, {"retries": 0})
        assert (
            command_json("run", "--project", project, exit_code=4)["results"][0]["supports"]["diagnostic"]
            == "inconclusive"
        )
        provider.script = lambda asked: Status(401, "Incorrect API key")
        refused = command("run", "--project", project)
        assert refused.exit_code == 2 and "key" in refused.stderr
        provider.script = adds
        assert requal.run(project).result("mini").error_rate.numerator == 0


def test_refused_items_count_against_the_judge_and_the_run_completes(tmp_path):
    def refuses_three(asked):
        is_refused = asked.part("input") in [row["input"] for row in ROWS[:3]]
        return Status(403, f"Blocked: {asked.item}", {"retry-after-ms": "1"}) if is_refused else adds(asked)

    with Provider(refuses_three) as provider:
        audit = requal.run(project_for(tmp_path, provider))
    assert (audit.status, audit.result("mini").error_rate.numerator) == ("complete", 3)


def test_try_shows_what_a_new_prompt_fixed_and_broke_on_the_development_split_alone(tmp_path):
    def follows_the_rubric(asked):
        if "Add the numbers" in asked.prompt:
            return verdict("fail", "Too big.") if "What is 5" in asked.part("input") else adds(asked)
        return verdict("pass", "Looks fine.")

    with Provider(follows_the_rubric) as provider:
        project = project_for(tmp_path, provider, splits={"development": 0.5, "qualification": 0.5})
        first = command("try", "--project", project, "--judge", "mini").stdout
        assert "Looks fine." in first and "Checked q" in first
        rubric = json.loads((project / "rubric.yaml").read_text())
        rubric["criteria"][0] |= {"rules": ["Add the numbers yourself."], "labels_from": 1}
        (project / "rubric.yaml").write_text(json.dumps(rubric))
        second = requal.try_judge(project, judge="mini")

    development = {item["id"] for item in stored(project, "items") if item["split"] == "development"}
    tried = [row for row in ROWS if row["id"] in development]
    assert provider.count == 2 * len(development)
    assert [change.id for change in second.fixed] == [row["id"] for row in tried if row["label"] == "fail"]
    broken = [row["id"] for row in tried if row["label"] == "pass" and "What is 5" in row["input"]]
    assert broken and [change.id for change in second.broken] == broken
    assert stored(project, "ledger") == []


def test_try_names_the_item_that_got_no_answer_and_why(tmp_path):
    with Provider(lambda asked: Status(500, "Short of memory") if provider.count <= 2 else adds(asked)) as provider:
        project = project_for(tmp_path, provider, {"concurrency": 1, "retries": 0}, splits={"development": 1})
        stopped = command("try", "--project", project, "--judge", "mini")
    (row,) = [row for row in ROWS if row["input"] == provider.requests[0].part("input")]
    assert stopped.exit_code == 4
    assert f'For the item "{row["id"]}": HTTP 500, "Short of memory"' in stopped.stderr


def test_try_says_when_an_edit_of_the_rubric_made_its_labels_stale(tmp_path):
    with Provider(adds) as provider:
        project = project_for(tmp_path, provider, splits={"development": 1})
        requal.try_judge(project, judge="mini")
        rubric = json.loads((project / "rubric.yaml").read_text())
        rubric["criteria"][0]["rules"] = ["Add the numbers yourself."]
        (project / "rubric.yaml").write_text(json.dumps(rubric))
        refused = command("try", "--project", project, "--judge", "mini")
    assert refused.exit_code == 2 and "stale" in refused.stderr and "labels_from" in refused.stderr
    assert provider.count == len(ROWS)


def test_try_after_an_edit_imports_none_of_the_slowest_libraries(tmp_path):
    code = """import sys
from requal.cli.main import main
main(["try", "--project", sys.argv[1], "--judge", "mini"], standalone_mode=False)
sys.exit(", ".join({"pandas", "prefect", "great_expectations", "scipy.stats"} & sys.modules.keys()) or None)"""
    with Provider(adds) as provider:
        requal.try_judge(project_for(tmp_path, provider, splits={"development": 1}), judge="mini")
        project_for(tmp_path, provider, {"model": "another"}, splits={"development": 1})
        done = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert provider.count == 2 * len(ROWS)


def test_examples_come_from_the_development_split_and_the_request_can_be_printed(tmp_path):
    with Provider(adds) as provider:
        project = project_for(tmp_path, provider, {"examples": 4}, splits={"development": 0.5, "qualification": 0.5})
        requal.run(project)
        splits = {item["input"]: item["split"] for item in stored(project, "items")}
        unsealed = requal.query("select id from items where split = 'qualification' and not sealed", project)["id"]
        item = next(row for row in ROWS if row["id"] == unsealed.min())
        (shown,) = command_json("request", "--project", project, "--judge", "mini", "--id", item["id"])["requests"]
    assert shown["body"] in [asked.body for asked in provider.requests]
    examples = [text for text in splits if text in json.dumps(shown["body"]) and text != item["input"]]
    assert [splits[text] for text in examples] == ["development"] * 4
    assert all(text in (project / "requal.lock").read_text() for text in examples)
