"""Reasoning models, with no parameter set for them."""

from datetime import timedelta

import pytest

from requal.errors import Interrupted
from support.grading import NOW, grade, make_project, model_judge, verdicts
from support.provider import Answer, Status, both_protocols, verdict


def cap_of(asked):
    return asked.body.get("max_completion_tokens") or asked.body["max_tokens"]


def caps(provider, output="1"):
    return [cap_of(asked) for asked in provider.requests if asked.part("output") == output]


def thinks(tokens, so_far=None):
    def script(asked):
        if cap_of(asked) < tokens:
            return Answer(so_far, finish="length", usage=(100, cap_of(asked)))
        return Answer(verdict("pass"), usage=(100, tokens))

    return script


def completion(text, usage, finish="stop", **message):
    return {"choices": [{"message": {"content": text, **message}, "finish_reason": finish}], "usage": usage}


@both_protocols
@pytest.mark.parametrize("so_far", [None, "<think>" + "Hmm. " * 900, "Let me see. " * 400, '{"rationale": "It is'])
def test_a_reply_cut_off_while_thinking_gets_more_room_and_all_of_it_is_paid_for(tmp_path, provider, protocol, so_far):
    provider.script = thinks(5000, so_far)
    project = make_project(tmp_path, [model_judge(provider, type=protocol, price={"output": 1e6, "call": 0.5})])
    (judgment,), calls = grade(project, [1])
    assert (judgment.verdict, caps(provider), calls.made) == ("pass", [1024, 4096, 16384], 3)
    assert judgment.cost == calls.cost == 1024 + 4096 + 5000 + 1.5
    assert (grade(project, [1])[0], provider.count) == ([judgment], 3)


def test_once_a_model_is_seen_to_need_room_calls_start_with_it(tmp_path, provider):
    provider.script = thinks(3000)
    project = make_project(tmp_path, [model_judge(provider, concurrency=1)])
    assert (verdicts(project, range(20)), provider.count) == (["pass"] * 20, 20 + 3)


def test_a_long_item_that_leaves_no_such_room_is_asked_with_less(tmp_path, provider):
    def script(asked):
        if asked.part("output") != "4":
            return thinks(3000)(asked)
        return Status(400, "prompt is too long") if cap_of(asked) > 1024 else verdict("fail")

    provider.script = script
    assert verdicts(make_project(tmp_path, [model_judge(provider, concurrency=1)]), range(5))[-1] == "fail"


@pytest.mark.parametrize(("needed", "outcome"), [(6000, "pass"), (9000, "error")])
def test_a_model_with_a_limit_of_its_own_gets_what_it_allows(tmp_path, provider, needed, outcome):
    too_much = Status(400, "max_tokens is too large: this model supports at most 8192 max_completion_tokens")
    provider.script = lambda asked: too_much if cap_of(asked) > 8192 else thinks(needed)(asked)
    (judgment,), _ = grade(make_project(tmp_path, [model_judge(provider)]), [1])
    assert (judgment.verdict, judgment.error_cause) == (outcome, "judge" if outcome == "error" else None)


def test_thinking_without_end_is_the_judges_error_and_is_paid_for_once(tmp_path, provider):
    provider.script = thinks(10**6)
    project = make_project(tmp_path, [model_judge(provider)])
    assert [grade(project, [1])[0][0].error_cause for _ in range(2)] == ["judge", "judge"]
    assert caps(provider) == [1024, 4096, 16384, 32768]


@pytest.mark.parametrize("name", ["max_tokens", "max_completion_tokens"])
def test_a_teams_own_cap_is_not_raised(tmp_path, provider, name):
    provider.script = thinks(3000)
    assert verdicts(make_project(tmp_path, [model_judge(provider, params={name: 2000})]), [1]) == ["error"]
    assert caps(provider) == [2000]


@pytest.mark.parametrize(("message", "count"), [({}, 1), ({"reasoning_content": "Hmm."}, 4)])
def test_a_rambling_answer_gets_more_room_only_if_the_model_thought_first(tmp_path, provider, message, count):
    usage = {"prompt_tokens": 100, "completion_tokens": 1024}
    provider.script = lambda asked: completion('{"rationale": "' + "and so " * 600, usage, "length", **message)
    assert (verdicts(make_project(tmp_path, [model_judge(provider)]), [1]), provider.count) == (["error"], count)


def test_more_room_stays_within_the_budget_and_the_next_day_goes_on_from_there(tmp_path, provider):
    provider.script = thinks(3000)
    project = make_project(tmp_path, [model_judge(provider)], budget={"tokens": 5000})
    with pytest.raises(Interrupted, match="daily budget"):
        grade(project, [1])
    assert (verdicts(project, [1], now=NOW + timedelta(days=1)), caps(provider)) == (["pass"], [1024, 4096])


def test_more_room_goes_under_the_name_that_the_model_wants(tmp_path, provider):
    renamed = Status(400, "Use 'max_completion_tokens'")
    provider.script = lambda asked: renamed if "max_tokens" in asked.body else thinks(3000)(asked)
    assert verdicts(make_project(tmp_path, [model_judge(provider)]), [1]) == ["pass"]
    assert provider.requests[-1].body["max_completion_tokens"] == 4096


@pytest.mark.parametrize(
    "usage",
    [
        {"completion_tokens": 20, "total_tokens": 610},
        {"completion_tokens": 510, "total_tokens": 610, "completion_tokens_details": {"reasoning_tokens": 490}},
        {"completion_tokens": 20, "total_tokens": 610, "completion_tokens_details": {"reasoning_tokens": 490}},
        {"completion_tokens": 20, "completion_tokens_details": {"reasoning_tokens": 490}},
        {"completion_tokens": 510, "completion_tokens_details": None},
    ],
)
def test_thinking_tokens_are_paid_for_once_wherever_they_are_shown(tmp_path, provider, usage):
    provider.script = lambda asked: completion(verdict("pass"), {"prompt_tokens": 100, **usage})
    (judgment,), calls = grade(make_project(tmp_path, [model_judge(provider, price={"output": 1000})]), [1])
    assert (judgment.output_tokens, judgment.cost, calls.tokens) == (510, 0.51, 610)


@pytest.mark.parametrize(
    ("own", "refuses_schema", "sent"),
    [({}, False, {"effort", "format"}), ({}, True, {"effort"}), ({"format": None}, False, {"effort"})],
)
def test_an_effort_goes_beside_the_schema(tmp_path, provider, own, refuses_schema, sent):
    refusal = Status(400, "output_config.format: not permitted")
    provider.script = lambda asked: refusal if refuses_schema and "format" in asked.body["output_config"] else "pass"
    judge = model_judge(provider, type="anthropic", params={"output_config": {"effort": "low", **own}})
    assert verdicts(make_project(tmp_path, [judge]), [1]) == ["pass"]
    assert provider.requests[-1].body["output_config"].keys() == sent


def test_a_thinking_budget_comes_on_top_of_the_room_for_the_answer(tmp_path, provider):
    judge = model_judge(provider, type="anthropic", params={"thinking": {"type": "enabled", "budget_tokens": 2000}})
    grade(make_project(tmp_path, [judge]), [1])
    assert caps(provider) == [3024]
