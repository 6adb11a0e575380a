import json

import pytest
from click.testing import CliRunner

from requal.cli.main import main
from support.projects import command, command_json, write_csv
from support.tables import compared, rows_of

GOOD = {("pass", "pass"): 130, ("fail", "fail"): 66, ("fail", "pass"): 4}
BASIC = ("--label", "label", "--judge", "judge")


def test_the_json_has_the_contracts_shape(tmp_path):
    table = write_csv(tmp_path / "t.csv", rows_of(GOOD, system="a") + rows_of({("fail", ""): 1}, system="b"))
    found = command_json("compare", table, *BASIC, "--system", "system")
    assert (found["schema"], found["rows"]) == (1, 201)
    assert [result["slice"] for result in found["results"]] == [{}, {"system": "a"}, {"system": "b"}]
    pooled = found["results"][0]
    assert (pooled["judge"], pooled["criterion"]) == ("judge", "label")
    assert pooled["confusion"]["fail"] == {"fail": 66, "pass": 4, "abstain": 0, "error": 1}
    for name in ("false_pass", "agreement", "kappa", "false_block", "escape", "contamination", "coverage"):
        assert pooled[name].keys() == {"value", "lower", "upper", "numerator", "denominator", "reason"}
    assert list(pooled["supports"].values()) == ["qualified"] * 3 + ["not_qualified"] * 2


def test_a_terminal_that_lacks_a_character_still_gets_the_result(tmp_path):
    table = write_csv(tmp_path / "t.csv", [{"label": row["label"], "yargıç": row["judge"]} for row in rows_of(GOOD)])
    result = CliRunner(charset="ascii").invoke(main, ["compare", str(table), "--label", "label", "--judge", "yargıç"])
    assert result.exit_code == 0 and r"yarg\u0131\xe7: its figures support tracking" in result.stdout


def test_a_kappa_a_hair_under_its_floor_is_promised_no_number_of_labels(tmp_path):
    counts = {("pass", "pass"): 800, ("pass", "fail"): 201, ("fail", "fail"): 800, ("fail", "pass"): 200}
    result = compared(tmp_path, rows_of(counts)).result("judge")
    (kappa,) = (part for part in result.decisions["monitoring"].requirements if part.name == "kappa")
    assert 0.598 < result.kappa.value < 0.6
    assert (kappa.status, kappa.more_labels) == ("undecided", None)


def test_the_terminal_leads_with_the_answer_and_says_what_would_settle_it(tmp_path):
    table = write_csv(tmp_path / "t.csv", rows_of({("pass", "pass"): 60, ("fail", "fail"): 17, ("fail", "pass"): 3}))
    lines = command("compare", table, *BASIC).stdout.splitlines()
    assert "support finding problems to read (diagnostic)" in lines[0]
    assert any("Not yet proven for tracking quality over time: it passes 3 of 20" in line for line in lines)
    assert any("count as independent" in line for line in lines)
    assert any("cannot know who made the labels" in line for line in lines)


@pytest.mark.parametrize("judges", [5, 6])
def test_many_judges_are_said_to_be_many_tries(tmp_path, judges):
    rows = [row | {"id": i, "name": f"j{n}"} for n in range(judges) for i, row in enumerate(rows_of(GOOD))]
    printed = command("compare", write_csv(tmp_path / "t.csv", rows), *BASIC, "--judge-column", "name", "--id", "id")
    assert printed.exit_code == 0
    assert (f"would correct for {judges} tries" in " ".join(printed.stdout.split())) == (judges > 5)


def test_the_labels_said_to_settle_a_role_do_settle_it(tmp_path):
    rows = rows_of({("pass", "pass"): 60, ("fail", "fail"): 17, ("fail", "pass"): 3})
    more = compared(tmp_path, rows).result("judge").decisions["monitoring"].more_labels
    times = 1 + more / len(rows)
    assert compared(tmp_path, rows * (int(times) + 1)).result("judge").role == "monitoring"
    assert compared(tmp_path, rows * int(times / 2)).result("judge").role == "diagnostic"


def test_every_spelling_of_a_label_counts(tmp_path):
    passes, fails = ["Pass", "YES", "true", "1", " good ", "Correct"], ["FAIL", "no", "False", "0", "bad", "incorrect"]
    rows = [{"label": word, "judge": "1.0"} for word in passes + fails]
    rows += [{"label": "", "judge": "pass"}, {"label": "no", "judge": "Insufficient evidence"}]
    result = compared(tmp_path, rows).result("judge")
    assert (result.confusion["pass"]["pass"], result.confusion["fail"]) == (
        6,
        {"fail": 0, "pass": 6, "abstain": 1, "error": 0},
    )


def test_a_judge_that_mostly_crashed_is_not_trusted_on_the_rest(tmp_path):
    rows = rows_of({("pass", "pass"): 16, ("fail", "fail"): 16, ("pass", ""): 84, ("fail", ""): 84})
    assert compared(tmp_path, rows).result("judge").role == "exploration"


def test_high_agreement_does_not_hide_false_passes(tmp_path):
    result = compared(tmp_path, rows_of({("pass", "pass"): 900, ("fail", "fail"): 60, ("fail", "pass"): 40}))
    assert result.result("judge").agreement.value == 0.96
    assert result.result("judge").supports["monitoring"] == "not_qualified"


def test_abstaining_on_the_failures_does_not_qualify(tmp_path):
    rows = rows_of({("pass", "pass"): 800, ("fail", "fail"): 60, ("fail", "abstain"): 70})
    assert compared(tmp_path, rows).result("judge").supports["monitoring"] == "not_qualified"


def test_rare_failures_waive_the_kappa_floor(tmp_path):
    result = compared(tmp_path, rows_of({("pass", "pass"): 1900, ("pass", "fail"): 100, ("fail", "fail"): 30}))
    assert result.result("judge").kappa.value < 0.4
    assert result.result("judge").role == "monitoring"


def test_slices_come_alone_and_joint_and_ignore_case(tmp_path):
    rows = rows_of(GOOD, language="en", risk="High") + rows_of(GOOD, language="", risk="high")
    slices = [result.slice for result in compared(tmp_path, rows, slices=["language", "risk"]).results]
    joint = [{"language": "(blank)", "risk": "high"}, {"language": "en", "risk": "high"}]
    assert slices == [{}, {"language": "(blank)"}, {"language": "en"}, {"risk": "high"}, *joint]


def test_long_wide_and_two_file_tables_agree(tmp_path):
    wide = [row | {"id": f"{n:03d}", "other": "pass" if n else ""} for n, row in enumerate(rows_of(GOOD))]
    long = [
        {"id": row["id"], "who": name, "verdict": row[name], "label": row["label"] if name == "judge" else ""}
        for name in ("other", "judge")
        for row in wide
        if row[name]
    ]
    labels = write_csv(tmp_path / "labels.csv", [{"id": row["id"], "label": row["label"]} for row in reversed(wide)])
    unlabelled = [{name: cell for name, cell in row.items() if name != "label"} for row in long]
    as_long = {"judges": "verdict", "judge_column": "who", "id": "id"}
    audits = [
        compared(tmp_path, wide, judges=["judge", "other"]),
        compared(tmp_path, long, **as_long),
        compared(tmp_path, unlabelled, labels_file=labels, **as_long),
    ]
    for audit in audits:
        assert audit.result("judge").false_pass == audits[0].result("judge").false_pass
        assert audit.result("other").confusion["pass"] == {"fail": 0, "pass": 129, "abstain": 0, "error": 1}


@pytest.mark.parametrize(
    ("text", "options", "told"),
    [
        (None, (), ["t.csv", "no such file"]),
        ("label,judge\n", (), ["t.csv", "no rows"]),
        ("label,jduge\npass,pass\n", (), ['"judge"', '"jduge"']),
        ("label,judge\npass,pass\npas,fail\n", (), ["t.csv, row 3", '"pas"', "--map"]),
        ("label,judge\npass,does not pass\n", (), ["row 2", '"does not pass"']),
        ("label,judge\n,pass\n", (), ["no row has a label"]),
        ("id,label,judge\na,1,1\nb,1,1\na,0,0\n", ("--id", "id"), ["row 4", '"a"', "row 2"]),
        ("w,label,judge\n1,1,1\n0,1,1\n", ("--weight", "w"), ["row 3", "not a weight"]),
        ("w,label,judge\n1,1,1\nNA,1,1\n", ("--weight", "w"), ["row 3", "not a weight"]),
        ("c,label,judge\n,1,1\n", ("--cluster", "c"), ["row 2", "blank"]),
        ("s,label,judge\n" + "".join(f"{n},1,1\n" for n in range(300)), ("--slice", "s"), ["300 values"]),
    ],
)
def test_bad_input_is_one_message_and_exit_2(tmp_path, text, options, told):
    if text:
        (tmp_path / "t.csv").write_text(text)
    result = command("compare", tmp_path / "t.csv", *BASIC, *options, "--json", "--html", tmp_path / "r.html")
    assert (result.exit_code, result.stdout, (tmp_path / "r.html").exists()) == (2, "", False)
    for part in told:
        assert part in result.stderr


def test_a_label_for_no_row_is_refused(tmp_path):
    table = write_csv(tmp_path / "t.csv", [{"id": "007", "judge": "pass"}])
    labels = write_csv(tmp_path / "l.csv", [{"id": "007", "label": "pass"}, {"id": "7", "label": "fail"}])
    result = command("compare", table, *BASIC, "--id", "id", "--labels", labels)
    assert result.exit_code == 2
    assert 'l.csv, row 3: id "7" is not in the table' in result.stderr


def test_own_words_are_mapped_and_odd_names_stay_text(tmp_path):
    name = 'a"; drop table cases; --[bold]\x1b[2J'
    table = tmp_path / "t [1].jsonl"
    table.write_text("\n".join(json.dumps({"label": "ok", name: word}) for word in ("ok", "nope")))
    words = ("--label", "label", "--judge", name, "--map", "ok=pass", "--map", "Nope=fail")
    assert command_json("compare", table, *words)["results"][0]["false_block"]["value"] == 0.5
    printed = command("compare", table, *words).stdout
    assert "--[bold]" in printed and "\x1b" not in printed


@pytest.mark.parametrize("others", [["a"], ["a", "b"]])
def test_abstaining_on_a_whole_system_does_not_meet_the_ranking_requirement(tmp_path, others):
    rows = [row for name in others for row in rows_of({("pass", "pass"): 150, ("fail", "fail"): 50}, model=name)]
    rows += rows_of({("fail", "abstain"): 30}, model="worst")
    ranking = compared(tmp_path, rows, system="model").result("judge").ranking
    assert (ranking.status, "worst" in ranking.reason) == ("undecided", True)


def test_a_slice_named_system_is_the_system(tmp_path):
    rows = rows_of({("pass", "pass"): 20}, system="a", model="x") + rows_of(
        {("fail", "fail"): 20}, system="b", model="x"
    )
    assert compared(tmp_path, rows, slices="system").rankings[0].top_by_judge == "a"
    options = ("--label", "label", "--judge", "judge", "--slice", "system", "--system", "model")
    assert command("compare", tmp_path / "rows.csv", *options).exit_code == 2


def test_a_low_kappa_is_not_said_to_be_settled_before_its_waiver_is(tmp_path):
    counts = {("pass", "pass"): 1780, ("pass", "fail"): 220, ("fail", "fail"): 30}
    decision = compared(tmp_path, rows_of(counts)).result("judge").decisions["diagnostic"]
    assert decision.outcome == "inconclusive"
    growth = 1.02 + decision.more_labels / 2030
    more = rows_of({cell: round(n * growth) for cell, n in counts.items()})
    assert compared(tmp_path, more).result("judge").supports["diagnostic"] == "not_qualified"
