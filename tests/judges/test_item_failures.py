"""One item never holds up a judge, and an outage never counts against it."""

import json
import random

import pytest

from requal.errors import Interrupted
from support.grading import grade, make_project, model_judge, verdicts
from support.provider import Answer, Fault, Status, even_passes, expected, verdict

QUOTE = "the patient's name is Ada"
REFUSALS = {
    "policy": Status(400, {"code": "cyber_policy", "message": QUOTE}),
    "too long": Status(400, "Input is too long for requested model."),
    "no JSON": Status(400, {"code": "json_validate_failed", "failed_generation": "The temperature is, json_schema"}),
    "content 403": Status(403, "Request blocked."),
    "too large": Status(429, {"code": "rate_limit_exceeded", "message": "Request too large"}),
    "words of a quota": Status(400, "Cannot process: what is my spend limit?"),
    "words of a missing model": Status(400, "Cannot process: unknown model of car"),
    "never seen before": Status(451, "Nein"),
    "500": Status(500),
    "reset": Fault("reset"),
    "filtered": {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT", "index": 0}]},
    "filtered with text": {"choices": [{"finish_reason": "content_filter: OTHER", "message": {"content": "pass"}}]},
    "no message": {"choices": [{"finish_reason": "stop", "index": 0}]},
}


def refusing(items, reply):
    return lambda asked: reply if int(asked.part("output")) in items else even_passes(asked)


def causes(judgments):
    return [judgment.error_cause for judgment in judgments]


@pytest.mark.parametrize("concurrency", [1, 8])
@pytest.mark.parametrize("refusal", REFUSALS)
def test_items_that_are_always_refused_are_the_judges_errors(tmp_path, provider, refusal, concurrency):
    provider.script = refusing(range(3), REFUSALS[refusal])
    project = make_project(tmp_path, [model_judge(provider, concurrency=concurrency, retries=1)])
    judgments, _ = grade(project, range(10))
    assert causes(judgments) == ["judge"] * 3 + [None] * 7
    assert [judgment.verdict for judgment in judgments[3:]] == expected(10)[3:]
    assert all({"temperature", "response_format"} <= asked.body.keys() for asked in provider.requests)


@pytest.mark.parametrize("refusal", ["policy", "content 403", "500"])
def test_a_run_that_has_only_refused_items_left_settles_them(tmp_path, provider, refusal):
    provider.script = refusing(range(4), REFUSALS[refusal])
    assert causes(grade(make_project(tmp_path, [model_judge(provider)]), range(4))[0]) == ["judge"] * 4


@pytest.mark.parametrize("refusal", ["policy", "content 403", "500"])
def test_a_filter_that_also_objects_to_the_made_up_item_holds_nothing_up(tmp_path, provider, refusal):
    script = refusing(range(1, 5), REFUSALS[refusal])
    provider.script = lambda asked: Status(400, "Looks like a PIN") if int(asked.part("output")) > 9 else script(asked)
    project = make_project(tmp_path, [model_judge(provider, concurrency=1, retries=0)])
    assert causes(grade(project, range(6))[0]) == [None, *["judge"] * 4, None]


def test_a_refusal_that_does_not_recur_is_nobodys_error(tmp_path, provider):
    provider.script = lambda asked: Status(400) if provider.count == 1 else even_passes(asked)
    assert verdicts(make_project(tmp_path, [model_judge(provider)]), [1]) == ["fail"]


@pytest.mark.parametrize("reply", [Status(500), Status(429), Status(400, "Organization is disabled")])
def test_a_gateway_that_replays_old_replies_in_an_outage_puts_no_blame_on_items(tmp_path, provider, reply):
    project, kept = make_project(tmp_path, [model_judge(provider, retries=1)]), []
    grade(project, range(5))
    answered = {asked.prompt for asked in provider.requests}
    provider.script = lambda asked: even_passes(asked) if asked.prompt in answered else reply
    with pytest.raises(Interrupted, match="no answer"):
        grade(project, range(50), into=kept)
    assert "judge" not in causes(kept)


def test_a_server_that_fails_at_random_puts_no_blame_on_items(tmp_path, provider):
    coin, kept = random.Random(0), []
    provider.script = lambda asked: Status(500) if coin.random() < 0.4 else even_passes(asked)
    grade(make_project(tmp_path, [model_judge(provider, concurrency=1, retries=2)]), range(100), into=kept)
    assert set(causes(kept)) == {None, "transport"}


def test_a_limit_on_tokens_that_lets_only_small_requests_through_is_an_outage(tmp_path, provider):
    provider.script = lambda asked: Status(429) if provider.count > 2 and len(asked.item) > 4000 else verdict("pass")
    project, kept = make_project(tmp_path, [model_judge(provider, concurrency=1, retries=1)]), []
    with pytest.raises(Interrupted, match="no answer"):
        grade(project, [f"{i}{' word' * 1000}" for i in range(9)], into=kept)
    assert causes(kept) == [None, None, "transport", "transport"]


def test_a_long_row_of_failing_items_stops_the_run(tmp_path, provider):
    provider.script = refusing(range(100), Status(503))
    with pytest.raises(Interrupted, match="no answer"):
        grade(make_project(tmp_path, [model_judge(provider, concurrency=1, retries=0)]), range(100))


def test_an_item_that_must_wait_for_hours_is_left_for_the_next_run_and_the_others_go_on(tmp_path, provider):
    provider.script = refusing([0], Status(429, headers={"retry-after": "86400"}))
    project = make_project(tmp_path, [model_judge(provider, concurrency=1)])
    assert causes(grade(project, range(3))[0]) == ["transport", None, None]


def test_control_requests_are_counted_and_kept_within_the_budget(tmp_path, provider):
    provider.script = refusing(range(9), Status(400))
    project = make_project(tmp_path, [model_judge(provider, concurrency=1)], budget={"calls": 4})
    with pytest.raises(Interrupted, match="4 of 4"):
        grade(project, range(9))
    assert sum(int(asked.part("output")) >= 9 for asked in provider.requests) == 4


@pytest.mark.parametrize(
    "reply", [Status(503, QUOTE), Status(402, QUOTE), Status(429, QUOTE, headers={"retry-after": "999"})]
)
def test_a_providers_words_are_private(tmp_path, provider, reply):
    provider.script = lambda asked: reply
    with pytest.raises(Interrupted) as error:
        grade(make_project(tmp_path, [model_judge(provider, retries=0)]), range(9))
    assert QUOTE in error.value.private
    assert QUOTE not in error.value.public and provider.url not in error.value.public


CHINESE = "今天的天气很好，我们一起去公园散步吧。"  # noqa: RUF001
RECORDS = json.dumps([{"id": i, "name": f"user{i}", "on": True} for i in range(2800)], separators=(",", ":"))
LONG = {
    "Chinese": CHINESE * 1563,
    "Japanese": "これはとても長い文章の一部です。" * 1500,
    "Thai": "วันนี้อากาศดีมากเราไปเดินเล่นกัน" * 1500,
    "JSON": RECORDS,
    "hexadecimal": random.Random(0).randbytes(30_000).hex(),
}


@pytest.mark.parametrize("tokens_read", [4096, 3900])
@pytest.mark.parametrize("text", LONG)
def test_a_prompt_that_the_server_cut_gives_no_verdict_in_any_script(tmp_path, provider, text, tokens_read):
    provider.script = lambda asked: Answer(verdict("pass"), usage=(tokens_read, 10))
    (judgment,), _ = grade(make_project(tmp_path, [model_judge(provider)]), [LONG[text]])
    assert (judgment.error_cause, f"read only {tokens_read:,} tokens" in judgment.error) == ("judge", True)


@pytest.mark.parametrize(("tokens_read", "outcome"), [(4096, "error"), (4100, "pass")])
def test_a_prompt_a_little_too_long_shows_by_filling_the_context_exactly(tmp_path, provider, tokens_read, outcome):
    provider.script = lambda asked: Answer(verdict("pass"), usage=(tokens_read, 10))
    assert verdicts(make_project(tmp_path, [model_judge(provider)]), [CHINESE * 350]) == [outcome]


@pytest.mark.parametrize("text", ["-" * 50_000, " " * 50_000, "internationalization " * 1000])
def test_text_that_takes_few_tokens_is_not_taken_for_cut(tmp_path, provider, text):
    provider.script = lambda asked: Answer(verdict("pass"), usage=(1300, 10))
    assert verdicts(make_project(tmp_path, [model_judge(provider)]), [f"a{text}a"]) == ["pass"]
