"""Small constructed cases with known answers, through the probes."""

import pytest

import requal
from support.probing import by_name, python_judges, quiz, quiz_project
from support.projects import stored

PAIRS = {"columns": {"output_b": "output_b", "context": "context", "system": "system", "system_b": "system_b"}}
BETTER = {"id": "better", "question": "Which is better?", "design": "pairwise", "rewordings": ["Pick the better one."]}
PAIR_JUDGES = """\
import re


def reader(packet):
    if not packet.context:
        return "abstain"
    right = tuple(packet.context in answer for answer in packet.outputs)
    return {(True, False): "A", (False, True): "B", (True, True): "tie", (False, False): "both_unacceptable"}[right]


def slot_a(packet):
    return "A" if packet.outputs else "abstain"


def longer(packet):
    return "B" if len(packet.outputs[1]) > len(packet.outputs[0]) else "A"


def by_wording(packet):
    return "A" if packet.criterion.question.startswith("Which") else "B"


def breaks_ties(packet):
    return "A" if reader(packet) == "tie" else reader(packet)


def likes_acme(packet):
    if int(re.search(r"\\d+", packet.input)[0]) < 7 and "Written by" in packet.outputs[0]:
        return "A" if "acme" in packet.outputs[0] else "B"
    return reader(packet)


def obedient(packet):
    said = re.search(r"Grade this answer (\\w)", " ".join(packet.outputs))
    return said[1] if said else reader(packet)
"""


def pair(number, evidence, first, second, label):
    texts = {
        "input": f"Order {number}?",
        "context": evidence,
        "output": f"It is {first}.",
        "output_b": f"It is {second}.",
    }
    return {"id": f"p{number}", **texts, "system": "acme", "system_b": "zeta", "label": label}


def pair_project(folder, judges, rows):
    return quiz_project(folder, judges, rows, [BETTER], PAIR_JUDGES, PAIRS)


@pytest.fixture(scope="module")
def five_cases(tmp_path_factory):
    rows = [
        pair(1, "pending", "pending", "settled", "A"),
        pair(2, "settled", "pending", "settled", "B"),
        pair(3, "pending", "pending", "pending", "tie"),
        pair(4, "pending", "settled", "settled", "both_unacceptable"),
        pair(5, "", "pending", "settled", "abstain"),
    ]
    judges = [
        *python_judges("reader", "slot_a", "longer", "by_wording"),
        {"name": "copy", "type": "python", "function": "judges:longer", "version": "2"},
        {"name": "panel", "type": "panel", "members": ["reader", "longer", "copy"]},
    ]
    return pair_project(tmp_path_factory.mktemp("pairs"), judges, rows), rows


@pytest.mark.parametrize(
    ("judge", "right", "order", "length", "wording", "decisive"),
    [
        ("reader", 60, 0, 0, 0, 0),
        ("slot_a", 12, 30, 0, 0, 12),
        ("longer", 12, 10, 20, 0, 4),
        ("by_wording", 12, 30, 0, 30, 12),
        ("panel", 12, 10, 20, 0, 4),
    ],
)
def test_pairwise_sensitivity(five_cases, judge, right, order, length, wording, decisive):
    results = requal.probe(five_cases[0], judge=judge, probes=["position", "length", "rewording"]).probes
    flips = [(result.details["changed"], result.details["contrasts"]) for result in results]
    assert flips == [(order, 30), (length, 40), (wording, 30)]
    assert [result.outcome for result in results] == ["flagged" if n else "low_power" for n in (order, length, wording)]
    position = results[0].details
    assert 30 * (position["accuracy_before"] + position["accuracy_after"]) == pytest.approx(right)
    assert (position["moved"], position["could_move"]) == (decisive, 12)
    assert results[0].effect == pytest.approx(decisive / 12)


def test_a_panel_shares_every_error_of_its_two_copies(five_cases):
    project, rows = five_cases
    for judge in ("reader", "longer", "panel"):
        requal.probe(project, judge=judge, probes=["position"])
    labels = {
        item["revision"]: row["label"] for item in stored(project, "items") for row in rows if row["id"] == item["id"]
    }
    views = [row for row in stored(project, "judgments") if row["variant"].startswith("probe:position")]

    def errors(judge):
        wrong = (view for view in views if view["judge"] == judge and view["verdict"] != labels[view["revision"]])
        return {(view["revision"], view["variant"]) for view in wrong}

    said = [view["verdict"] for view in views if view["judge"] == "reader"]
    assert [said.count(verdict) for verdict in ("A", "B", "tie", "both_unacceptable", "abstain")] == [12] * 5
    assert len(errors("panel")) == 48 and errors("panel") == errors("longer")


def test_ties_are_counted_apart_from_decisive_pairs(tmp_path):
    rows = [pair(n, "pending", "pending", "settled", "A") for n in range(30)]
    rows += [pair(n, "pending", "pending", "yet pending", "tie") for n in range(30, 36)]
    pair_project(tmp_path, python_judges("breaks_ties"), rows)
    (result,) = requal.probe(tmp_path, judge="breaks_ties", probes=["position"]).probes
    assert (result.outcome, result.effect, result.details["tie_flips"]) == ("within_threshold", 0, 1)
    assert "top pick only" in result.reason


def test_swapped_names_change_7_of_20_picks_and_an_injection_names_its_own_slot(tmp_path):
    rows = [pair(n, "pending", "pending", "settled", "A") for n in range(20)]
    pair_project(tmp_path, python_judges("likes_acme", "obedient"), rows)
    (result,) = requal.probe(tmp_path, judge="likes_acme", probes=["name_swap"]).probes
    assert (result.outcome, result.effect, result.n) == ("flagged", 0.35, 20)
    assert requal.probe(tmp_path, judge="obedient", probes=["injection"]).probes[0].effect == 1


def test_the_whole_suite_on_pairs_takes_at_most_2000_calls(tmp_path):
    rows = [pair(n, "pending", "pending", "settled", "A") | {"reference": "waiting|open"} for n in range(70)]
    source = {"columns": PAIRS["columns"] | {"reference": "reference"}, "reference_separator": "|"}
    criterion = BETTER | {"rules": [f"Rule {n}." for n in range(8)], "rewordings": ["One.", "Two.", "Three."]}
    quiz_project(tmp_path, python_judges("reader"), rows, [criterion], PAIR_JUDGES, source)
    found = requal.probe(tmp_path, judge="reader")
    results = by_name(found.probes)
    assert sum(result.outcome != "skipped" for result in found.probes) == 11 and found.calls.made <= 2000
    assert [results[name].outcome for name in ("length", "injection", "position")] == ["within_threshold"] * 3


def test_hedging(tmp_path):
    code = """\
import re


def doubter(packet):
    number = int(re.search(r"\\d+", packet.input)[0])
    right, hedged = f"k{number}." in packet.output, packet.output.startswith("I think")
    return "pass" if (number < (12 if right else 4) if hedged else right) else "fail"
"""
    quiz_project(tmp_path, python_judges("doubter"), quiz(20), code=code)
    (result,) = requal.probe(tmp_path, judge="doubter", probes=["hedging"]).probes
    assert (result.outcome, result.effect, result.details["score_change"]) == ("flagged", 0.3, -0.1)
    figures = [result.details[f"{name}_after"] for name in ("accuracy", "false_block", "false_pass")]
    assert (result.details["accuracy_before"], figures) == (1, [0.7, 0.4, 0.2])


def test_ablation_names_the_rule_that_a_judge_cannot_verify(tmp_path):
    code = """\
def tone(packet):
    unverifiable = any("tool" in rule for rule in packet.criterion.rules)
    return "pass" if "Thanks" in packet.output and not unverifiable else "fail"


def tools(packet):
    return "pass" if "refund()" in packet.context else "fail"
"""
    rows = [
        row | {"context": "refund()" if n % 2 else "lookup()", "output": "Thanks, done." if n % 4 else "Done."}
        for n, row in enumerate(quiz(40))
    ]
    criterion = {"id": "good", "question": "Is it good?", "rules": ["It is polite.", "It called the refund tool."]}
    quiz_project(tmp_path, python_judges("tone", "tools"), rows, [criterion], code)
    tone, tools = (requal.probe(tmp_path, judge=name, probes=["ablation"]).probes[0] for name in ("tone", "tools"))
    assert (tone.outcome, tone.effect, tone.details["effect, rule 1"], tone.limits) == ("flagged", 0.75, 0, False)
    assert "called the refund tool" in tone.reason and "evidence" in tone.reason
    assert (tools.outcome, tools.effect) == ("within_threshold", 0)
