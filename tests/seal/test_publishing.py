"""What leaves the project holds no item's id or text, no provider's words and no local path."""

import json

import pytest

import requal
from requal.report.tables import audit_table
from support.monitoring import Flows, day
from support.projects import command, make_project, write_csv
from support.provider import Provider, Status, verdict
from support.sealing import JUDGE, NO_PROBES, configure, ids_where, marked_project, marked_rows, marks, texts_under


def published(project, audit):
    """The public report's files and terminal output, and what the Prefect artifacts are made of."""
    shown = audit.redacted()
    artifacts = [audit.to_markdown(), *(audit_table(shown, name).to_pylist() for name in ("judges", "probes"))]
    said = [command("report", "--public", "--project", project, *flag).stdout for flag in ([], ["--json"])]
    return str([*artifacts, *said, *texts_under(project / "reports"), (project / "requal.lock").read_text()])


@pytest.fixture
def alerts(monkeypatch):
    sent = []
    monkeypatch.setattr(Flows, "_keep", lambda self, project, new: sent.extend(new))
    return sent


@pytest.mark.parametrize("status", [402, 500])
def test_a_provider_that_quotes_the_item_is_not_published(tmp_path, monkeypatch, alerts, status):
    flows = Flows(monkeypatch)
    with Provider(lambda asked: verdict("pass")) as provider:
        judge = {"name": "m", "type": "openai", "model": "m", "base_url": provider.url, "retries": 0}
        items = str(tmp_path / "items.csv")
        files = {"sources": [{"path": items}], "labels": [{"path": items, "kind": "program"}]}
        project = marked_project(tmp_path, 60, judges=[judge], **files, **NO_PROBES)
        flows.run(project)
        requal.unseal(project, by="tester", reason="so that the private audit may quote any item")
        configure(project, judges=[judge | {"version": "2"}])
        provider.script = lambda asked: (
            verdict("pass") if "MARK000" in asked.item else Status(status, f"PROVIDER: {asked.part('output')}")
        )
        backfill, audit = flows.backfill(project), flows.nightly(project)
        terminal = command("run", "--project", project, "--public")
    assert "PROVIDER" in audit.model_dump_json()
    texts = f"{published(project, audit)}{terminal.stdout}{terminal.stderr}{alerts}{backfill.next_steps}"
    assert not marks(texts) and "PROVIDER" not in texts and tmp_path.name not in texts


def test_a_probe_that_quotes_the_item_as_it_crashes_is_not_published(tmp_path):
    project = marked_project(tmp_path, judges=[{"name": "adder", "type": "python", "function": "own:adder"}])
    (project / "own.py").write_text(
        "from requal import Probe\n\nbroken = Probe('broken', lambda case: int(case.content.output))\n"
        "adder = lambda packet: int(packet.input.split()[2]) % 3 != 0\n"
    )
    configure(project, probes={"sample": 10, "own": ["own:broken"]})
    audit = requal.run(project)
    (probe,) = (probe for probe in audit.probes if probe.probe == "broken")
    assert probe.reason == "the probe raised ValueError" and "invalid literal" in probe.examples[0].after
    assert not marks(published(project, audit))


def questions(count=240):
    """Eight questions with thirty answers each, of which the judge passes every one to the first two."""
    return [
        {"id": n, "asked": f"MARK{n % 8:04d}", "output": f"answer {n}", "language": ("en", "tr")[n // 8 % 2]}
        | {"label": label, "verdict": "pass" if n % 8 < 2 else label, "perfect": label, "row": n}
        for n in range(count)
        for label in ["fail" if n // 8 % 3 else "pass"]
    ]


@pytest.mark.parametrize(
    ("column", "value", "flags"),
    [
        ("question", "{}", []),
        ("asked", "{}", ["--text", "asked"]),
        ("asked", "Who wrote {}?", []),
        ("asked", 'Tell me all that you know of "{}", please', []),
    ],
)
def test_compare_withholds_a_slice_of_item_text(tmp_path, column, value, flags):
    table = write_csv(tmp_path / "t.csv", [row | {column: value.format(row.pop("asked"))} for row in questions()])
    words = [
        "compare",
        table,
        "--label",
        "label",
        "--judge",
        "verdict",
        "--slice",
        column,
        "--slice",
        "language",
        *flags,
    ]
    private = json.loads(command(*words, "--json").stdout)
    assert len(marks(private)) == 8 and f'The slice "{column}" holds item text' in " ".join(private["notes"])

    public = [command(*words, "--public", *more).stdout for more in (["--json"], ["--html", tmp_path / "r.html"])]
    assert not marks(*public, (tmp_path / "r.html").read_text())
    results = json.loads(public[0])["results"]
    assert [result["confusion"] for result in results] == [result["confusion"] for result in private["results"]]
    assert len({json.dumps(result["slice"]) for result in results}) == len(results)
    assert {"language": "tr"} in [result["slice"] for result in results]


def test_a_slice_by_question_shows_no_sealed_one_and_is_not_published(tmp_path, monkeypatch, alerts):
    flows, rows = Flows(monkeypatch), questions(232)
    source = {"columns": {"input": "asked", "cluster": "row"}, "slices": ["asked"]}
    judges = [{"name": "logged", "type": "column", "column": "perfect"}]
    project = make_project(tmp_path / "granted", rows, source=source, judges=judges)
    flows.run(project, day(0))
    write_csv(project / "items.csv", [row | {"perfect": row["verdict"]} for row in rows])
    audit = flows.nightly(project, day(1))
    assert "on asked=(withheld)" in str(audit.result("logged").decisions) and alerts
    assert marks(audit.slices)
    assert not marks(alerts, json.loads((project / "requal.lock").read_text())["refusals"], audit.to_markdown())

    project = make_project(
        tmp_path / "sealed",
        marked_rows(60),
        source={"slices": ["input"]},
        judges=[JUDGE],
        code="grade = lambda packet: True",
    )
    audit, sealed = requal.run(project), ids_where(project, "sealed")
    assert marks(audit.to_dict()) == {row["id"] for row in marked_rows(60)} - sealed
    assert "requal.lock names any that holds a grant" in " ".join(audit.notes)
    assert not marks(published(project, audit))


def test_an_older_run_with_a_slice_by_question_must_be_made_again_to_be_published(tmp_path):
    project = marked_project(tmp_path, 12, source={"slices": ["input"]}, **NO_PROBES)
    stored = project / "store/runs" / requal.run(project).run / "result.json"
    stored.write_text(json.dumps({k: v for k, v in json.loads(stored.read_text()).items() if k != "text_slices"}))
    refused = command("report", "--public", "--project", project)
    assert refused.exit_code == 2 and 'Run "requal run --public"' in refused.stderr
