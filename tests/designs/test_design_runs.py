"""Each design from its rubric to its roles: packets go out and come back, and a model on loopback reads its prompt."""

import json
import re

import pytest

import requal
from support.projects import command, make_project, read_csv, stored, write_csv
from support.provider import Provider, verdict
from support.tables import counts


def labelled_run(folder, rows, criteria, columns, label, script, **source):
    """Sample everything, fill the packet by `label(row of the sheet)`, and grade by `script`."""
    with Provider(script) as provider:
        judges = [{"name": "mini", "type": "openai", "model": "m", "base_url": provider.url}]
        rubric = {"name": "r", "criteria": criteria}
        settings = {"rubric": rubric, "labels": [], "judges": judges, "probes": {"sample": 20}}
        make_project(folder, rows, source={"columns": columns} | source, **settings)
        (packet,) = requal.sample(folder, size=len(rows), formats=["csv"]).packets
        sheet = read_csv(folder / "packets" / f"{packet.name}.csv")
        done = write_csv(folder / "done.csv", [row | {"label": label(row)} for row in sheet])
        requal.import_labels(done, kind="program", project=folder)
        return requal.run(folder), sheet


def test_ratings_and_answers_with_several_references(tmp_path):
    rows = [
        {
            "id": n,
            "input": f"Name a shade, case {n}.",
            "output": ("red", "rose", "tin")[n % 3] + "!" * (n % 4),
            "gold": "red|rose",
        }
        for n in range(120)
    ]
    levels = {0: "no mark", 1: "one mark", 2: "two marks", 3: "three marks"}
    criteria = [
        {
            "id": "keen",
            "design": "ordinal",
            "question": "How keen?",
            "labels": levels,
            "pass_at": 2,
            "confidence": True,
        },
        {"id": "right", "question": "Is it a reference?"},
    ]

    def label(row):
        return (
            row["output"].count("!") if row["question"] == "How keen?" else row["output"].strip("!") in row["reference"]
        )

    def script(asked):
        output, n = asked.part("output"), int(re.search(r"\d+", asked.part("input"))[0])
        if "How keen?" not in asked.item:
            references = re.findall(r"<reference-\w+>\n(.*)", asked.item)
            return verdict("pass" if output.strip("!") in references else "fail")
        assert "- 2: two marks" in asked.prompt
        odd = {0: verdict("9", confidence=0.9), 4: verdict("0", confidence=1.4), 1: verdict("2", confidence=0.6)}
        return odd.get(n) or verdict(str(output.count("!")), confidence=0.9)

    audit, _ = labelled_run(tmp_path, rows, criteria, {"reference": "gold"}, label, script, reference_separator="|")
    keen, right = audit.result("mini", "keen"), audit.result("mini", "right")
    assert (counts(right.agreement), right.supports["monitoring"]) == ((120, 120), "qualified")
    assert (counts(keen.error_rate), counts(keen.false_pass), keen.supports["monitoring"]) == (
        (2, 120),
        (1, 58),
        "qualified",
    )
    assert [level.verdicts for level in audit.ordinals[0].levels] == [28, 29, 31, 30]
    (found,) = audit.calibrations
    assert (found.source, found.auc.value, [p.risk for p in found.risk_coverage]) == (
        "confidence",
        1,
        [0, pytest.approx(1 / 118)],
    )
    errors = {row["error"] for row in stored(tmp_path, "judgments") if row["error"] and not row["variant"]}
    assert {error.split('"')[0] for error in errors} == {"off the scale: ", "the confidence "}


def test_pairs_are_counted_by_answer_whatever_order_labeller_and_judge_saw(tmp_path):
    kinds = [("good", "poor"), ("poor", "good"), ("good", "good"), ("poor", "poor")]
    rows = [
        {"id": n, "input": f"Case {n}", "a": f"{kinds[n % 4][0]} x", "b": f"{kinds[n % 4][1]} y"} for n in range(80)
    ]

    def prefer(first, second):
        return ("A", "B", "tie", "both_unacceptable")[kinds.index((first[:4], second[:4]))]

    def script(asked):
        unsure = asked.part("input") == "Case 0"
        return verdict("abstain" if unsure else prefer(asked.part("answer-A"), asked.part("answer-B")))

    criteria = [{"id": "better", "design": "pairwise", "question": "Which is better?"}]
    columns = {"output_a": "a", "output_b": "b"}
    audit, sheet = labelled_run(
        tmp_path, rows, criteria, columns, lambda r: prefer(r["output_a"], r["output_b"]), script
    )
    assert 25 < sum(row["output_a"].endswith("y") for row in sheet) < 55
    result, (orders,) = audit.result("mini"), audit.orders
    assert {label: row[label] for label, row in result.confusion.items()} == {
        "A": 19,
        "B": 20,
        "tie": 20,
        "both_unacceptable": 20,
    }
    assert (result.confusion["A"]["abstain"], result.false_pass.value) == (1, None)
    assert (orders.shown_ab.value, orders.shown_ba.value) == (1, 1)
    assert 25 < orders.shown_ba.denominator < 55
    assert "Answer B shown first" in (tmp_path / "reports" / "report.html").read_text()
    assert (result.supports["monitoring"], result.supports["release_blocking"]) == ("qualified", "not_qualified")
    assert "gives no pass rate" in command("score", "x.csv", "--judge", "mini", "--project", tmp_path).stderr

    write_csv(tmp_path / "items.csv", [*rows, {"id": "lone", "input": "Case", "a": "good", "b": ""}])
    refused = command("run", "--project", tmp_path)
    assert (refused.exit_code, "row 82" in refused.stderr, "lacks one of its two answers" in refused.stderr) == (
        2,
        True,
        True,
    )


def test_claims_are_labelled_and_graded_one_by_one_and_invented_evidence_is_counted(tmp_path):
    def row(n):
        facts = [f"Parcel {n} is red.", f"Parcel {n} is late."]
        said = [facts[0], f"Parcel {n} is lost." if n % 2 else facts[1]]
        supplied = [{"text": text} for text in said] + [{"text": "Sorry.", "material": False}]
        claims = json.dumps(supplied) if n < 20 else ""
        return {"id": n, "input": f"Parcel {n}?", "output": " ".join(said), "notes": " ".join(facts), "claims": claims}

    def script(asked):
        claim, context = asked.part("claim"), asked.part("context")
        if re.fullmatch(r"Parcel [13] is lost\.", claim):
            return verdict("pass", evidence_spans=["The depot has mislaid it."])
        return verdict("pass" if claim in context else "fail", evidence_spans=[context[:12]])

    criteria = [{"id": "grounded", "design": "claims", "question": "Is it in the context?", "evidence_spans": True}]
    columns = {"context": "notes", "claims": "claims"}
    rows = [row(n) for n in range(80)]
    audit, sheet = labelled_run(tmp_path, rows, criteria, columns, lambda r: r["claim"] in r["context"], script)
    result, (claims,), (cited,) = audit.result("mini"), audit.claims, audit.citations
    assert (counts(result.false_pass), counts(result.false_block), result.role) == ((2, 40), (0, 40), "monitoring")
    assert (len(sheet), claims.labelled, claims.clusters) == (160, 160, 80)
    assert (counts(claims.false_pass), counts(claims.false_block)) == ((2, 40), (0, 120))
    assert (counts(cited.invented), counts(cited.items_with_invented)) == ((2, 180), (2, 80))
    assert audit.usage[0].calls_per_1000 == 1000 * 180 / 80


LINEAGE = """
def pick(packet, marker):
    right = 0 if packet.outputs[0].startswith("right") else 1
    return "AB"[1 - right if marker in packet.input else right]

def a(packet):
    return pick(packet, "fools-a")

def b(packet):
    return pick(packet, "fools-b")
"""


def test_lineage_and_a_two_judge_panel(tmp_path):
    rows = []
    for author, a_wrong, b_wrong, both in (("kin", 18, 6, 5), ("stranger", 6, 8, 4)):
        traps = ["fools-a fools-b"] * both + ["fools-a"] * (a_wrong - both) + ["fools-b"] * (b_wrong - both)
        for n, trap in enumerate(traps + [""] * (40 - len(traps))):
            sides = [("right", "oracle"), ("wrong", author)][:: 1 if n % 2 else -1]
            shown = dict(zip(("a", "by_a", "b", "by_b"), (*sides[0], *sides[1]), strict=True))
            rows.append(
                {"id": f"{author}{n}", "input": f"{author} {n} {trap}", "from": author, "label": "BA"[n % 2]} | shown
            )
    judges = [
        {"name": "A", "type": "python", "function": "judges:a", "family": "acme"},
        {"name": "B", "type": "python", "function": "judges:b"},
        {"name": "panel", "type": "panel", "members": ["A", "B"], "rule": "unanimous"},
    ]
    source = {"columns": {"output_a": "a", "output_b": "b", "system": "by_a", "system_b": "by_b"}, "slices": ["from"]}
    labels = [{"path": "items.csv", "kind": "program", "columns": {"system": "by_a"}}]
    rubric = {"name": "r", "criteria": [{"id": "better", "design": "pairwise", "question": "Which is right?"}]}
    settings = {"judges": judges, "labels": labels, "systems": {"kin": {"family": "Acme"}}}
    audit = requal.run(make_project(tmp_path, rows, source=source, rubric=rubric, code=LINEAGE, **settings))

    for author, decided, wrong in (("kin", 26, 5), ("stranger", 34, 4)):
        result = audit.result("panel", slice={"from": author})
        assert (counts(result.coverage), counts(result.agreement)) == ((decided, 40), (decided - wrong, decided))
    (gap,), (panel,), overlap = audit.family_gaps, audit.combinations, audit.overlaps[0]
    assert (gap.judge, counts(gap.own), counts(gap.others), gap.gap.value) == (
        "A",
        (18, 40),
        (6, 40),
        pytest.approx(0.3),
    )
    assert 0 < gap.gap.lower < 0.15
    assert [counts(m) for m in (panel.review_queue, panel.wrong_when_deciding, panel.wrong_per_input)] == [
        (20, 80),
        (9, 60),
        (9, 80),
    ]
    assert (overlap.first_wrong, overlap.second_wrong, counts(overlap.both_wrong)) == (24, 14, (9, 80))
    assert [used.calls_per_1000 for used in audit.usage] == [1000, 1000, 2000]
    undecided = "select sealed from judgments where judge = 'panel' and verdict = 'abstain'"
    sealed = requal.query(undecided, tmp_path)["sealed"]
    assert len(sealed) == 20
    assert 0 < requal.review(tmp_path, judge="panel", queue=True).packets[0].entries == (~sealed).sum() < 20


def test_votes(tmp_path):
    code = """
from collections import Counter
asked = Counter()

def ballot(packet):
    words = packet.output.split()
    asked[packet] += 1
    return words[(asked[packet] - 1) % len(words)]
"""
    ballots = {"pass pass fail": "pass", "pass fail ?": "fail", "pass ? ?": "pass", "? ? ?": "error", "0 3 2": "2"}
    rows = [
        {"id": n, "output": said, "criterion": "level" if n == 4 else "fine", "label": 1}
        for n, said in enumerate(ballots)
    ]
    levels = {"design": "ordinal", "labels": dict.fromkeys(range(4), "so-so"), "pass_at": 2}
    rubric = {
        "name": "r",
        "criteria": [{"id": "fine", "question": "Fine?"}, {"id": "level", "question": "How?"} | levels],
    }
    labels = [{"path": "items.csv", "kind": "program", "columns": {"criterion": "criterion"}}]
    judges = [{"name": "voter", "type": "python", "function": "judges:ballot", "votes": 3}]
    audit = requal.run(make_project(tmp_path, rows, rubric=rubric, code=code, labels=labels, judges=judges))
    said = {row["revision"]: row["output"] for row in stored(tmp_path, "items")}
    assert {said[row["revision"]]: row["verdict"] for row in stored(tmp_path, "judgments")} == ballots
    assert audit.result("voter", "fine").confusion["pass"] == {"pass": 2, "fail": 1, "abstain": 0, "error": 1}
    assert {used.calls_per_1000 for used in audit.usage} == {3000}
