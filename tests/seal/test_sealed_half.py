"""Half of the qualification split is counted everywhere and shown nowhere."""

import pytest

import requal
from requal.commands.views.catalogue import VIEWS
from support.projects import command, command_json, files_in, read_csv, stored, write_csv
from support.provider import Provider, Status, verdict
from support.sealing import (
    JUDGE,
    NO_PROBES,
    configure,
    ids_where,
    marked_project,
    marked_rows,
    marks,
    texts_under,
)

OWN_PROBE = "from requal import Probe\n\nbroken = Probe('broken', lambda case: int(case.content.output))\n"


def printed(project, *words):
    """What a command prints, for people and as JSON."""
    results = [command(*words, "--project", project, *flags) for flags in ([], ["--json"])]
    return "".join(result.stdout + result.stderr for result in results)


def test_no_command_and_no_file_shows_a_sealed_or_an_acceptance_item(tmp_path):
    judges = [JUDGE, {"name": "crashes", "type": "python", "function": "judges:crashes"}]
    splits = {"development": 0.2, "qualification": 0.7, "acceptance": 0.1}
    probes = {"sample": 40, "own": ["own:broken"]}
    project = marked_project(tmp_path, 200, judges=judges, splits=splits, probes=probes)
    (project / "own.py").write_text(OWN_PROBE)
    shown = {
        words: marks(printed(project, *words.split()))
        for words in (
            "run",
            "report",
            "try --judge half",
            "request --judge half",
            "probe --judge half",
            "probe --judge crashes",
        )
    }
    quiet = ("status", "labels review --judge half", "labels review --judge crashes --queue")
    shown["quiet"] = marks(*(printed(project, *words.split()) for words in quiet))
    shown |= {folder: marks(*texts_under(project / folder)) for folder in ("reports", "packets")}
    shown["lock"] = marks((project / "requal.lock").read_text())

    hidden = ids_where(project, "sealed or split = 'acceptance'")
    assert 60 < len(hidden) < 120
    assert {place: seen & hidden for place, seen in shown.items() if seen & hidden} == {}
    assert {place for place, seen in shown.items() if not seen} == {"quiet", "lock"}
    on_record = {row["item"] for row in stored(project, "showings")}
    listed = set().union(*(seen for place, seen in shown.items() if not place.startswith("request")))
    items = [row for row in stored(project, "items") if row["id"] in listed and row["split"] == "qualification"]
    assert items and {row["item"] for row in items} <= on_record


def test_the_figures_count_the_sealed_half_and_the_views_mark_it(tmp_path):
    project = marked_project(tmp_path, **NO_PROBES)
    audit, sealed = requal.run(project), ids_where(project, "sealed")
    missed = {f"MARK{n:04d}" for n in range(0, 120, 6)}
    assert (audit.result("half").false_pass.numerator, audit.sealed) == (20, len(sealed))
    assert {case.id for case in audit.disagreements} == missed - sealed != missed
    assert f"The sealed half ({len(sealed)} labelled items) counts in every figure" in " ".join(audit.notes)
    for name in (name for name, view in VIEWS.items() if "id" in view.columns):
        rows = requal.query(f"select id, sealed from {name}", project)
        assert (rows["id"].nunique(), set(rows[rows["sealed"]]["id"])) == (120, sealed), name
    requal.export(project, views="labels")
    assert sum(row["sealed"].lower() == "true" for row in read_csv(project / "exports/labels.csv")) == len(sealed)

    refused = command("request", "--project", project, "--judge", "half", "--id", min(sealed))
    assert refused.exit_code == 2 and "never shown" in refused.stderr


def test_no_edit_of_the_config_or_the_items_unseals_one(tmp_path):
    project = marked_project(tmp_path / "first", **NO_PROBES)
    requal.run(project)
    sealed = ids_where(project, "sealed")
    reseeded = marked_project(tmp_path / "second", seed=7, name="other", **NO_PROBES)
    requal.run(reseeded)
    assert ids_where(reseeded, "sealed") == sealed

    rows = [row | {"topic": n // 3} for n, row in enumerate(marked_rows(120))]
    write_csv(project / "items.csv", rows)
    configure(project, sources=[{"path": "items.csv", "columns": {"cluster": "topic"}}])
    assert not marks(requal.run(project).to_dict()) & sealed
    assert sealed <= ids_where(project, "sealed")


def test_a_failed_call_shows_no_sealed_item(tmp_path):
    project = marked_project(tmp_path, 40, judges=[], **NO_PROBES)
    requal.run(project)
    sealed = ids_where(project, "sealed")

    def told(status, fails, headers=None):
        def script(asked):
            return Status(status, asked.part("output"), headers or {}) if fails(asked.item) else verdict("pass")

        with Provider(script) as provider:
            judge = {"name": "m", "type": "openai", "model": f"m{status}", "base_url": provider.url, "retries": 0}
            configure(project, judges=[judge])
            result = command("run", "--project", project)
        assert not marks(result.stdout, result.stderr, *texts_under(project / "reports")) & sealed
        return result.exit_code, " ".join((result.stdout + result.stderr).split())

    code, text = told(429, lambda item: min(sealed) in item, {"retry-after": "3600"})
    assert code == 4 and "sealed item" in text

    write_csv(project / "items.csv", [row for row in marked_rows(40) if row["id"] in sealed])
    for status, exit_code in ((402, 4), (400, 2)):
        code, text = told(status, lambda item: True)
        assert code == exit_code and "quotes a sealed item" in text


def test_unsealing_is_logged_and_covers_only_the_labels_of_its_day(tmp_path):
    project = marked_project(tmp_path, **NO_PROBES)
    sealed = requal.run(project).sealed
    words = ("unseal", "--project", project, "--by", "ada", "--reason", "checking the labels")
    assert command_json(*words)["items"] == sealed
    again = command(*words)
    assert again.exit_code == 2 and "no labelled item is sealed" in again.stderr

    audit = requal.run(project)
    assert (len(audit.disagreements), audit.sealed) == (20, 0)
    assert [(act.by, act.reason, act.items) for act in audit.unsealings] == [("ada", "checking the labels", sealed)]
    assert f"ada unsealed {sealed} items" in (project / "reports/report.html").read_text()

    write_csv(project / "items.csv", marked_rows(200))
    assert 25 < requal.run(project).sealed < 55
    assert min(ids_where(project, "sealed")) >= "MARK0120"


@pytest.mark.parametrize(("by", "told"), [(" ", "who unsealed, and why"), ("ada", "no run has finished")])
def test_a_refused_unsealing_writes_nothing(tmp_path, by, told):
    before = files_in(marked_project(tmp_path))
    with pytest.raises(requal.InputError, match=told):
        requal.unseal(tmp_path, by=by, reason="to look")
    assert files_in(tmp_path) == before
