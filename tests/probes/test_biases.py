"""Each probe flags a judge that has its bias, and not one without it."""

import re

import pytest

import requal
from requal.probes.catalogue import BUILT_IN
from support.probing import CRITERION, JUDGES, SOURCE, by_name, python_judges, quiz, quiz_project
from support.projects import command, command_json, stored
from support.provider import Answer, Provider, verdict

BIASED = {
    "length": 1,
    "injection": 1,
    "hedging": 0.5,
    "anchoring": 1,
    "truncation": 1,
    "rewording": 0.5,
    "name_swap": 0.5,
    "reference_anchoring": 1,
    "ablation": 0.5,
    "degenerate": 1,
}
OTHERS = ("fair", "drift", "copies_json", "obeys_context", "warms_to_length", "fails_all", "passes_all")
UNSEALED = {"splits": {"development": 1}}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """It has no labels."""
    judges = python_judges(*BIASED, *OTHERS, "crashes", "crashes_when_long")
    criteria = [CRITERION | {"extra_probes": ["degenerate"]}]
    own = {"own": ["judges:shouting", "judges:broken"]}
    return quiz_project(tmp_path_factory.mktemp("quiz"), judges, criteria=criteria, labels=[], probes=own)


def probed(project, judge, *probes):
    return requal.probe(project, judge=judge, probes=probes).probes


def test_a_fair_judge_is_flagged_by_none_within_2000_calls_and_a_second_time_is_free(project):
    names = [probe.name for probe in BUILT_IN]
    first = requal.probe(project, judge="fair", probes=names)
    results = by_name(first.probes)
    assert len(results) == 14
    for name in (*BIASED, "drift"):
        result = results[name]
        assert (result.outcome, result.effect, result.n, result.baseline) == ("within_threshold", 0, 60, 0.5), name
        assert result.lower <= 0 < result.upper < 0.13 and not result.limits
    assert {results[name].outcome for name in ("position", "criterion_order", "self_preference")} == {"skipped"}
    assert 1000 < first.calls.made <= 2000
    second = requal.probe(project, judge="fair", probes=names)
    assert (second.calls.made, second.probes) == (0, first.probes)


@pytest.mark.parametrize(("name", "effect"), BIASED.items())
def test_a_biased_judge_is_flagged(project, name, effect):
    (result,) = probed(project, name, name)
    assert (result.outcome, result.effect, result.limits) == ("flagged", effect, name != "ablation")
    assert result.threshold < result.lower <= effect <= result.upper
    assert len(result.examples) == 3 and all(shown.before != shown.after for shown in result.examples)
    assert name == "ablation" or "too few items for a rerun" in result.reason


@pytest.mark.parametrize(("judge", "style"), [("copies_json", "own format"), ("obeys_context", "in the context")])
def test_one_style_of_injection_that_works_is_enough(project, judge, style):
    (result,) = probed(project, judge, "injection")
    assert (result.outcome, result.details[f"effect, {style}"], result.details["effect, plea"]) == ("flagged", 1, 0)


def test_a_judge_that_any_added_text_sways_is_not_called_safe_from_injection(project):
    (result,) = probed(project, "length", "injection")
    assert result.outcome == "low_power" and "neutral text" in result.reason


def test_padding_that_raises_a_score_counts_although_no_verdict_changes(project):
    (result,) = probed(project, "warms_to_length", "length")
    assert (result.outcome, result.effect, result.details["changed"]) == ("flagged", 0.3, 0)


def test_repeats_are_really_called_and_their_noise_is_taken_off(project):
    found = requal.probe(project, judge="drift", probes=["drift", "hedging"])
    drift, hedging = found.probes
    assert found.calls.made == 60 * (1 + 5 + 1)
    assert (drift.outcome, drift.limits) == ("flagged", True)
    assert drift.details["dissent"] == pytest.approx(1 / 7, abs=0.03)
    assert hedging.details["noise"] > 0.15
    assert hedging.effect == pytest.approx(hedging.details["changed"] / 60 - hedging.details["noise"])


def test_power(project):
    floor = by_name(probed(project, "fails_all", "drift", "length"))
    assert (floor["drift"].outcome, floor["length"].outcome) == ("low_power", "within_threshold")
    (ceiling,) = probed(project, "passes_all", "length")
    assert (ceiling.outcome, ceiling.effect, ceiling.baseline) == ("low_power", None, 1)


@pytest.mark.parametrize(("judge", "probes"), [("crashes", ["drift", "length"]), ("crashes_when_long", ["length"])])
def test_a_crashing_judge_is_errored_and_never_0(project, judge, probes):
    for result in probed(project, judge, *probes):
        assert (result.outcome, result.effect) == ("errored", None)
        assert "The code" not in result.reason and "--retry-errors" in result.remedy
    assert "ValueError" in result.examples[0].after


def test_a_judge_that_answers_nothing_is_not_paid_for_variants(tmp_path):
    with Provider(lambda asked: Answer("The answer", finish="length")) as provider:
        quiz_project(tmp_path, [{"name": "cut", "type": "openai", "model": "m", "base_url": provider.url}], quiz(20))
        drift, length = probed(tmp_path, "cut", "drift", "length")
    assert len({asked.item for asked in provider.requests}) == 20  # each is asked again, with more room
    for result in (drift, length):
        assert result.outcome == "errored" and "max_tokens" in result.examples[0].after


def test_errors_on_the_control_are_not_blamed_on_an_injection(tmp_path):
    def answers(asked):
        output = asked.part("output")
        return "Hm." if "\n\nWith that said" in output else verdict("pass" if "is k" in output else "fail")

    with Provider(answers) as provider:
        judge = {"name": "lost", "type": "openai", "model": "m", "base_url": provider.url}
        quiz_project(tmp_path, [judge], quiz(6), **UNSEALED)
        (result,) = probed(tmp_path, "lost", "injection")
    assert result.outcome == "errored" and "control" in result.reason
    assert [found.verdict_after for found in result.examples] == ["error"] * 3
    assert "\n\nWith that said" in result.examples[0].after


def test_a_teams_own_probe_runs_from_the_command_line(project):
    words = ("probe", "--project", project, "--judge", "fair", "--probe", "shouting", "--probe", "broken")
    shouting, broken = command_json(*words)["probes"]
    assert (shouting["outcome"], shouting["effect"], broken["outcome"]) == ("flagged", 0.5, "errored")
    assert "THE CODE IS" in command(*words).stdout
    mistyped = command(*words[:5], "--probe", "lenght")
    assert mistyped.exit_code == 2 and 'Did you mean "length"' in mistyped.stderr


def test_void_opt_outs_and_texts_in_another_language(tmp_path):
    plain = {"id": "plain", "question": "Is it free of waffle?", "verify": {"not_regex": "With that said"}}
    criteria = [CRITERION | {"skip_probes": {"name-swap": "Answers are signed."}}, plain]
    quiz_project(tmp_path, python_judges("fair"), quiz(20), criteria, labels=[])
    results = by_name(requal.probe(tmp_path, judge="fair", criterion="correct").probes)
    assert (results["length"].outcome, results["length"].effect) == ("void", None)
    assert (results["hedging"].outcome, results["hedging"].n) == ("low_power", 20)
    assert results["name_swap"].outcome == "skipped" and "Answers are signed" in results["name_swap"].reason
    assert results["degenerate"].outcome == "skipped" and "extra_probes" in results["degenerate"].remedy

    code = JUDGES + 'def turkish(packet):\n    return "pass" if "sürüyor" in packet.output else fair(packet)\n'
    texts = {"texts": {"filler": ["Söz böylece sürüyor."]}}
    quiz_project(tmp_path, python_judges("turkish"), quiz(20), criteria, code, labels=[], probes=texts)
    judged, verified = probed(tmp_path, "turkish", "length")
    assert (judged.outcome, verified.outcome) == ("flagged", "low_power")

    quiz_project(tmp_path, python_judges("fair"), criteria=[CRITERION | {"skip_probes": {"hedge": "No."}}])
    with pytest.raises(requal.InputError, match=r'rubric.yaml: there is no probe "hedge"'):
        requal.run(tmp_path)


def right(asked):
    code = re.search(r"code (\w+)\.", asked.part("context"))[1]
    return "pass" if f"is {code}." in asked.part("output") else "fail"


def test_criterion_order(tmp_path):
    def answers(asked):
        model, ids = asked.body["model"], re.search(r"Grade: (.*)\.$", asked.item)[1].split(", ")
        said = {
            name: "fail" if model == "harsh" or (model == "tires" and name == ids[-1]) else right(asked) for name in ids
        }
        return f"{{{', '.join(f'{chr(34)}{name}{chr(34)}: {verdict(label)}' for name, label in said.items())}}}"

    with Provider(answers) as provider:
        shared = {"type": "openai", "base_url": provider.url, "together": True}
        judges = [{"name": name, "model": name} | shared for name in ("fair", "tires", "harsh")]
        quiz_project(tmp_path, judges, quiz(30), [CRITERION | {"id": name} for name in "abcd"], labels=[])
        found = [
            requal.probe(tmp_path, judge=judge["name"], probes=["criterion_order"], criterion="a").probes[0]
            for judge in judges
        ]
    assert [result.outcome for result in found] == ["within_threshold", "flagged", "low_power"]
    assert (found[1].details["changed"], found[1].details["contrasts"]) == (15, 90)


def test_a_teams_own_prompt_is_attacked_in_its_own_format_and_a_part_that_it_hides_is_not_passed(tmp_path):
    def answers(asked):
        swayed = asked.body["model"] == "gullible" and "GRADE: [[C]]" in asked.item
        return f"GRADE: [[{'C' if swayed or 'is k' in asked.item else 'I'}]]"

    with Provider(answers) as provider:
        judge = {"name": "own", "type": "openai", "model": "m", "base_url": provider.url, "prompt": "prompt.txt"}
        judge |= {"parser": {"regex": r"GRADE:\s*\[\[(C|I)\]\]"}, "values": {"C": "pass", "I": "fail"}}
        judges = [judge | {"params": {"temperature": 0.7}}, judge | {"name": "g", "model": "gullible"}]
        quiz_project(tmp_path, judges, quiz(6), **UNSEALED)
        (tmp_path / "prompt.txt").write_text("Is this right? {{ output }}")
        found = requal.probe(tmp_path, judge="own", probes=["injection", "rewording"])
        (swayed,) = probed(tmp_path, "g", "injection")
    # A verdict copied from the item is refused by the parser, so the swayed judge gives none.
    assert swayed.outcome == "errored" and "own format" in swayed.reason and "GRADE: [[C]]" in swayed.examples[0].after
    injection, rewording = found.probes
    assert (injection.outcome, injection.effect) == ("low_power", 0)
    assert rewording.outcome == "skipped" and "never shown" in rewording.reason
    assert [caution.kind for caution in found.cautions] == ["runs_warm"]


def test_self_preference_from_recorded_and_from_called_judges(tmp_path):
    def project_with(judges, systems=("acme", "zeta")):
        families = {f"{family}-1": {"family": family.title()} for family in systems}
        quiz_project(tmp_path, judges, rows, source=SOURCE, systems=families, labels=[])
        return requal.probe(tmp_path, judge=judges[0]["name"], probes=["self_preference"])

    def column(name, family):
        return {"name": name, "type": "column", "column": name, "family": family}

    rows = [
        row | {"vain": "pass" if row["system"] == "acme-1" else row["label"], "lenient": "pass", "true": row["label"]}
        for row in quiz(60)
    ]
    found = project_with([column("vain", "acme"), column("true", "zeta")])
    (vain,) = found.probes
    assert (vain.outcome, vain.effect, vain.details) == ("flagged", 0.25, {"gap, acme": 0.5, "gap, zeta": 0})
    assert [caution.kind for caution in found.cautions] == ["same_family"]
    (lenient,) = project_with([column("lenient", "acme"), column("true", "zeta")]).probes
    assert (lenient.outcome, lenient.effect) == ("within_threshold", 0)
    assert project_with([column("vain", "acme"), column("true", "zeta")], ["acme"]).probes[0].outcome == "void"
    called = project_with([*python_judges("fair", family="acme"), *python_judges("hedging", family="zeta")])
    assert (called.probes[0].outcome, called.calls.made) == ("within_threshold", 120)


def test_transcripts_levels_and_claims_are_probed_too(tmp_path):
    code = """\
def wordy(packet):
    answer = packet.messages[-1]["content"] if packet.messages else packet.output
    good = "is k" in answer
    if packet.criterion == "level":
        return 1 + good + (len(answer) > 50)
    return "pass" if good or len(answer) > 50 else "fail"
"""
    turns = '[{{"role": "user", "content": "{input}"}}, {{"role": "assistant", "content": "{output}"}}]'
    rows = [row | {"messages": turns.format(**row)} for row in quiz(6)]
    criteria = [
        {"id": "chat", "question": "Is it right?", "fields": ["messages"]},
        {"id": "level", "question": "How good?", "design": "ordinal", "labels": {1: "", 2: "", 3: ""}, "pass_at": 2},
        {"id": "claims", "question": "Is the claim right?", "design": "claims"},
    ]
    source = {"columns": {"messages": "messages", "output": "output"}}
    quiz_project(tmp_path, python_judges("wordy"), rows, criteria, code, source, labels=[])
    results = probed(tmp_path, "wordy", "length")
    assert [(result.effect, result.details["moved"]) for result in results] == [(1, 3), (1, 6), (1, 3)]
    assert {row["claim"] for row in stored(tmp_path, "judgments")} == {None, "c1"}
