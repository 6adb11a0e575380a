"""Tables as teams really have them: scores for verdicts, dressed words, failed formulas and blank clusters."""

import random

import pytest

from support.projects import command, command_json, write_csv
from support.tables import compared, rows_of

BASIC = ("--label", "label", "--judge", "judge")
SCORES = {("pass", "0.9"): 5, ("pass", "0.7"): 2, ("pass", "0.67"): 1, ("fail", "0"): 4, ("fail", "1"): 3}


def confusion(folder, counts, **options):
    return compared(folder, rows_of(counts), **options).result("judge").confusion


def test_a_score_passes_from_the_number_given(tmp_path):
    audit = command_json("compare", write_csv(tmp_path / "t.csv", rows_of(SCORES)), *BASIC, "--pass-from", "0.7")
    assert audit["results"][0]["confusion"] == {
        "fail": {"fail": 4, "pass": 3, "abstain": 0, "error": 0},
        "pass": {"fail": 1, "pass": 7, "abstain": 0, "error": 0},
    }
    assert audit["calibrations"][0]["auc"]["value"] == pytest.approx(4 / 7)
    assert any("passes from 0.7" in note for note in audit["notes"])
    assert confusion(tmp_path, SCORES, pass_from=0.7) == audit["results"][0]["confusion"]


@pytest.mark.parametrize(
    ("cell", "verdict"),
    [
        *((cell, "pass") for cell in ("0,8", "80%", "80 %", ".8", "8e-1", "1", "Pass.")),
        *((cell, "fail") for cell in ("0", "0,2", "20%", "no")),
        *((cell, "error") for cell in ("#DIV/0!", "#N/A", "#WERT!", "Err:502", "", "NaN", "n/a", "inf", "1.2", "-1")),
        ("abstain", "abstain"),
    ],
)
def test_a_cell_among_scores(tmp_path, cell, verdict):
    assert confusion(tmp_path, {("pass", "1"): 3, ("fail", cell): 1}, pass_from=0.5)["fail"][verdict] == 1


def test_scores_out_of_a_hundred_are_no_probabilities(tmp_path):
    audit = compared(tmp_path, rows_of({("pass", "70"): 3, ("fail", "69.5"): 2}), pass_from=70)
    assert (audit.result("judge").agreement.value, audit.calibrations) == (1, [])


@pytest.mark.parametrize("cell", ["#DIV/0!", "#VALUE!", "#NAME?", "error", "inf"])
def test_a_failed_formula_in_a_score_column_is_the_judges_error(tmp_path, cell):
    rows = rows_of({("pass", "pass"): 3}, p="0.9") + rows_of({("fail", "fail"): 1}, p=cell)
    assert compared(tmp_path, rows, scores={"judge": "p"}).result("judge").confusion["fail"]["error"] == 1


def test_a_failed_formula_is_an_error_among_ratings_and_no_label_among_labels(tmp_path):
    rows = rows_of({("1", "1"): 2, ("5", "4.4"): 2, ("1", "#DIV/0!"): 1, ("#DIV/0!", "5"): 1})
    result = command("compare", write_csv(tmp_path / "t.csv", rows), *BASIC, "--design", "ordinal")
    assert result.exit_code == 0 and '"#DIV/0!" on row 7' in result.stderr
    coverage = compared(tmp_path, rows, design="ordinal").result("judge").coverage
    assert (coverage.numerator, coverage.denominator) == (4, 5)


@pytest.mark.parametrize("word", ["Pass.", "PASS!", "**Pass**", "**Pass.**", '"pass".', "`pass`", "Yes.", "pass。"])
def test_a_dressed_word_is_the_word(tmp_path, word):
    assert confusion(tmp_path, {(word, word): 1, ("Fail.", "No."): 1})["pass"]["pass"] == 1


def test_a_mapped_word_may_be_dressed_too(tmp_path):
    assert confusion(tmp_path, {("pass", "Grounded."): 1}, values={"grounded": "pass"})["pass"]["pass"] == 1


def test_a_mean_rating_is_read_as_a_judges_is(tmp_path):
    ratings = ["1.33", "2.5", "3.4", "3.5", "4,67"]
    audit = compared(tmp_path, [{"label": n, "judge": n} for n in ratings], design="ordinal")
    assert audit.result("judge").agreement.value == 1
    assert {level for level, row in audit.result("judge").confusion.items() if any(row.values())} == set("1345")
    assert audit.ordinals[0].spearman.value == pytest.approx(1)  # 2.5 and 3.4 would tie if they were rounded


@pytest.mark.parametrize(
    ("counts", "options", "told"),
    [
        (SCORES, (), ['"0.9"', "--pass-from 0.5"]),
        (SCORES, ("--pass-from", "70"), ["none would pass"]),
        (SCORES, ("--pass-from", "nan"), ["is no score"]),
        (SCORES, ("--pass-from", "0.5", "--design", "ordinal"), ["--pass-at"]),
        ({("pass", "4"): 2, ("fail", "1"): 1}, ("--pass-from", "0.5"), ["row 2", "not between 0 and 1"]),
        ({("pass", "0.9"): 1, ("fail", "timeout"): 1}, ("--pass-from", "0.5"), ["row 3", "--map"]),
        ({("3.5", "pass"): 1}, (), ['"3.5"', "--design ordinal"]),
        ({("5.5", "5"): 1}, ("--design", "ordinal", "--levels", "1-5"), ["row 2", '"5.5"']),
        ({("pass?", "pass"): 1}, (), ['"pass?"']),
        ({("pass...", "pass"): 1}, (), ['"pass..."']),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_way_out(tmp_path, counts, options, told):
    result = command("compare", write_csv(tmp_path / "t.csv", rows_of(counts)), *BASIC, *options)
    assert result.exit_code == 2 and all(part in result.stderr for part in told), result.stderr


@pytest.mark.parametrize("seed", range(4))
def test_blank_clusters_leave_the_bound_no_tighter(tmp_path, seed):
    chance = random.Random(seed)
    rows = []
    for cluster in range(40):
        label, verdict = chance.choice(["pass", "fail"]), chance.choices(["pass", "fail"], [1, 4])[0]
        rows += rows_of({(label, verdict): chance.randint(1, 8)}, cluster=f"c{cluster}")
    blank = set(chance.sample(range(len(rows)), 10 * (seed + 1)))

    def audit(fill):
        filled = [row | {"cluster": fill(i)} if i in blank else row for i, row in enumerate(rows)]
        return compared(tmp_path, filled, cluster="cluster")

    unknown = audit(lambda i: "")
    assert any(f"blank on {len(blank)} rows" in note for note in unknown.notes)
    for fill in (lambda i: rows[i]["cluster"], lambda i: f"alone {i}", lambda i: "together"):
        ours, theirs = unknown.result("judge").false_pass, audit(fill).result("judge").false_pass
        assert ours.value == theirs.value and ours.upper >= theirs.upper
