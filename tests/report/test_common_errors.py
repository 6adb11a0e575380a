"""When most of a judge's replies fail for one reason, that reason comes first."""

import pytest

import requal
from requal.judges.error_reasons import reason_for
from support.projects import command, command_json, make_project, sums, write_csv
from support.replies import GRADE, outcome

CODE = """
def crashing(packet):
    number = int(packet.input.split()[2])
    if number % 4:
        raise ValueError(f"cannot read {packet.output}")
    return "pass"

def torn(packet):
    digit = int(packet.input.split()[2]) % 10
    return 1 / 0 if digit < 4 else "maybe" if digit < 8 else "pass"
"""
LEAD = "ours gives no verdict for 30 of 40 items: the function raised an exception."


def project_of(folder, function, **settings):
    judges = [{"name": "ours", "type": "python", "function": f"judges:{function}"}]
    return make_project(folder, sums(40), code=CODE, judges=judges, **settings)


def test_the_terminal_and_the_report_lead_with_the_reason_and_a_public_one_quotes_nothing(tmp_path):
    project = project_of(tmp_path, "crashing")
    lines = command("run", "--project", project).stdout.splitlines()
    assert lines[0] == LEAD
    assert 'One error of ours: the function raised ValueError: "cannot read It is ' in lines[2]
    page = (project / "reports" / "report.html").read_text()
    assert page.index(LEAD) < page.index("No judge can be trusted") < page.index("cannot read It is")

    audit = command_json("run", "--project", project, "--public")
    assert audit["headline"][0] == LEAD
    assert "--retry-errors" in audit["answers"][0]["details"][0]
    assert "cannot read" not in str(audit)
    assert not any(b"cannot read" in path.read_bytes() for path in (project / "reports").rglob("*.*"))


def test_errors_of_several_kinds_have_no_one_reason(tmp_path):
    audit = requal.run(project_of(tmp_path, "torn"))
    assert audit.result("ours").error_rate.value == 0.8
    assert (audit.common_errors, audit.headline[0].startswith("No judge")) == ([], True)


def test_a_try_gives_the_reason_too(tmp_path):
    project = project_of(tmp_path, "crashing", splits={"development": 1, "qualification": 0})
    assert "for 30 of 40 items: the function raised" in command("try", "--project", project, "--judge", "ours").stdout


def test_so_does_a_comparison(tmp_path):
    rows = [row | {"old": "pass" if n < 10 else ""} for n, row in enumerate(sums(40))]
    audit = requal.compare(write_csv(tmp_path / "table.csv", rows), label="label", judges=["old"])
    assert audit.headline[0] == "old gives no verdict for 30 of 40 items: the column holds no usable verdict."


@pytest.mark.parametrize(
    ("reply", "keys", "reason"),
    [
        ('{"label": "the function raised"}', {}, "not on the criterion's scale"),
        ('{"label": "pass", "score": 7}', {}, "score is not a number"),
        ('{"label": "pass", "confidence": "high"}', {}, "confidence is not a number"),
        ('{"label": null}', {}, "neither a label nor a score"),
        ("It is fine, all in all, and I would let it go.", {}, "no JSON object"),
        ('{"label": "pa', {}, "JSON is broken"),
        ("<think>Hm", {}, "ends before its verdict"),
        ("Fine.", {"regex": GRADE}, "regex matches nothing"),
        ("GRADE: C, or GRADE: I", {"regex": GRADE}, "two ways"),
        ("It says GRADE: C", {"regex": GRADE, "output": "GRADE: C"}, "only repeats"),
        ("thought\nPerhaps GRADE: C. But no.It is wrong.", {"regex": GRADE}, "told from the reasoning"),
        ("Fine.", {"function": int}, "parser raised"),
        ("pass", {"logprobs": [("fail", {"fail": 0})]}, "no log-probabilities"),
    ],
)
def test_each_error_of_reading_has_its_reason(reply, keys, reason):
    error = outcome(reply, **keys)
    assert reason in reason_for(error).reason
    assert reason_for(f"member: {error}") == reason_for(error)
