"""Model judges against a provider that misbehaves."""

import asyncio
import json
import random
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from requal.errors import InputError, Interrupted
from requal.judges.calls.limits import Throttle
from requal.judges.versions import runs_warm
from support.grading import NOW, grade, jobs_for, make_project, model_judge, open_engine, verdicts
from support.provider import FAULTS, Answer, Fault, Provider, Status, both_protocols, even_passes, expected, verdict

KEY = "sk-test-0123456789abcdef"


@both_protocols
def test_a_judgment_keeps_what_the_call_used_and_a_rerun_makes_none(tmp_path, provider, protocol):
    project = make_project(tmp_path, [model_judge(provider, type=protocol, price={"input": 2, "output": 10})])
    first, calls = grade(project, range(20))
    again, rerun = grade(project, range(20))
    assert [judgment.verdict for judgment in first] == expected(20)
    assert (calls.made, calls.cached, rerun.made, rerun.cached, provider.count) == (20, 0, 0, 20, 20)
    assert again == first
    one = first[0]
    assert (one.served_model, one.input_tokens, one.output_tokens, one.calls) == ("small-served", 100, 10, 1)
    assert (one.cost, one.rationale) == (pytest.approx(0.0003), "Because.")
    assert one.latency_ms > 0
    assert provider.requests[0].body["temperature"] == 0


@both_protocols
def test_every_fault_ends_in_the_verdicts_of_a_clean_run(tmp_path, provider, protocol):
    def script(asked):
        item = int(asked.part("output"))
        faults = [FAULTS[item % len(FAULTS)], *random.Random(item).sample(FAULTS, item % 2)]
        return Fault(faults[asked.attempt - 1]) if asked.attempt <= len(faults) else even_passes(asked)

    provider.script = script
    project = make_project(tmp_path, [model_judge(provider, type=protocol, timeout=0.5, concurrency=64)])
    assert verdicts(project, range(40)) == expected(40)
    assert provider.count >= 100


def test_the_cache_is_keyed_on_the_request_and_the_trial(tmp_path, provider):
    project = make_project(tmp_path, [model_judge(provider)])
    assert (verdicts(project, [2]), verdicts(project, [3])) == (["pass"], ["fail"])  # One revision, edited.
    assert grade(project, [2], job={"trial": 1})[1].made == 1
    for change, made in [({"params": {"seed": 1}}, 1), ({"version": "2"}, 1), ({"name": "judge", "concurrency": 2}, 0)]:
        assert grade(make_project(tmp_path, [model_judge(provider, **change)]), [2])[1].made == made


def test_identical_requests_in_flight_are_sent_once(tmp_path, provider):
    provider.latency = 0.05
    judgments, calls = grade(make_project(tmp_path, [model_judge(provider)]), [4] * 30)
    assert (len(judgments), provider.count, calls.made, calls.cached) == (30, 1, 1, 29)


def test_a_new_parser_reads_the_kept_replies(tmp_path, provider):
    provider.script = lambda asked: "Looks fine.\nGRADE: C"
    assert verdicts(make_project(tmp_path, [model_judge(provider)]), [1]) == ["error"]
    parsed = model_judge(provider, parser={"regex": r"GRADE: (\w)"}, values={"C": "pass"})
    assert (verdicts(make_project(tmp_path, [parsed]), [1]), provider.count) == (["pass"], 1)


@pytest.mark.parametrize(("reply", "cause"), [(Answer(" "), "judge"), (Status(500), "transport")])
def test_empty_replies_and_transport_failures_are_not_cached(tmp_path, provider, reply, cause):
    project = make_project(tmp_path, [model_judge(provider, retries=2)])
    provider.script = lambda asked: reply
    (judgment,), _ = grade(project, [2])
    tries = sum(asked.part("output") == "2" for asked in provider.requests)
    assert (judgment.verdict, judgment.error_cause, tries) == ("error", cause, 3)
    provider.script = even_passes
    assert verdicts(project, [2]) == ["pass"]


@both_protocols
@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Answer(verdict("pass"), finish="length"), "cut off"),
        (Answer(verdict("pass"), finish="refusal"), "refused"),
        (Answer(verdict("pass"), usage=(2048, 10)), "read only 2,048 tokens"),
        (Status(400, {"code": "context_length_exceeded"}), "over the model's context"),
        (Status(400, "prompt is too long: 9 > 8"), "over the model's context"),
        (Status(500, {"type": "exceed_context_size_error"}), "over the model's context"),
        (Status(422, "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 9"), "over the model's"),
        (Status(400, "Please reduce the length of the messages or completion."), "over the model's context"),
        (Status(400, {"code": "content_filter"}), "blocked"),
        (Status(403, "Your input was flagged by moderation"), "blocked"),
    ],
)
def test_an_unusable_reply_is_the_judges_error_and_is_not_retried(tmp_path, provider, protocol, reply, reason):
    provider.script = lambda asked: reply
    (judgment,), _ = grade(make_project(tmp_path, [model_judge(provider, type=protocol)]), ["word " * 5000])
    assert (judgment.verdict, judgment.error_cause, provider.count) == ("error", "judge", 1)
    assert reason in judgment.error


@pytest.mark.parametrize(
    ("reply", "raised", "told"),
    [
        (Status(401, f"Incorrect API key: {KEY}"), InputError, "Check the key in $JUDGE_KEY"),
        (Status(403, "No access to this model"), InputError, 'allowed to use "small"'),
        (Status(404, f"No such model for {KEY}"), InputError, 'no model "small"'),
        (Status(307, headers={"location": "/v1/elsewhere/messages"}), InputError, "base_url"),
        (Status(400, "Unknown field: sed"), InputError, "Unknown field: sed"),
        (Status(429, {"type": "insufficient_quota"}), Interrupted, "quota"),
        (Status(429, {"details": {"error_code": "enforced_spend_limit_reached"}}), Interrupted, "quota"),
        (Status(400, "Your credit balance is too low"), Interrupted, "quota"),
        (Status(200, {"code": 402, "message": "No credits"}), Interrupted, "quota"),
        (Status(429, headers={"retry-after": "3600"}), Interrupted, "wait 3,600 s"),
        (Status(503), Interrupted, "no answer"),
        (Status(429, "You exceeded your current quota"), Interrupted, "no answer"),
    ],
)
def test_what_no_retry_can_mend_stops_the_run_early(tmp_path, provider, monkeypatch, reply, raised, told):
    monkeypatch.setenv("JUDGE_KEY", KEY)
    provider.script = lambda asked: reply
    project = make_project(tmp_path, [model_judge(provider, api_key_env="JUDGE_KEY", retries=1)])
    with pytest.raises(raised) as error:
        grade(project, range(2000))
    assert told in str(error.value)
    assert KEY not in str(error.value)
    assert provider.count < 40


def test_a_ballot_that_did_not_get_through_is_still_owed(tmp_path, provider):
    project = make_project(tmp_path, [model_judge(provider, votes=3, retries=0)])
    provider.script = lambda asked: verdict("pass") if asked.attempt == 1 else Status(500)
    (first,), _ = grade(project, [1])
    provider.script = even_passes
    (second,), calls = grade(project, [1])
    assert (first.verdict, first.error_cause, second.verdict, calls.made) == ("error", "transport", "fail", 2)


def test_a_verdict_tells_of_its_dropped_ballots(tmp_path, provider):
    provider.script = lambda asked: Answer(verdict("pass"), finish="stop" if asked.attempt == 1 else "length")
    (judgment,), _ = grade(make_project(tmp_path, [model_judge(provider, votes=3)]), [1])
    assert judgment.verdict == "pass"
    assert judgment.rationale.startswith("2 of 3 ballots dropped (the reply was cut off")


def test_a_server_that_is_down_is_an_outage(tmp_path, provider):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        project = make_project(
            tmp_path, [model_judge(provider, base_url=f"http://127.0.0.1:{unused.getsockname()[1]}")]
        )
        with pytest.raises(Interrupted, match="connection failed"):
            grade(project, range(100))


def test_what_was_graded_before_an_outage_reaches_the_sink(tmp_path, provider):
    provider.script = lambda asked: even_passes(asked) if int(asked.part("output")) < 30 else Status(503)
    kept = []
    with pytest.raises(Interrupted):
        grade(make_project(tmp_path, [model_judge(provider)]), range(1000), into=kept)
    assert {int(judgment.revision) for judgment in kept if judgment.verdict != "error"} == set(range(30))
    assert all(judgment.error_cause == "transport" for judgment in kept if judgment.verdict == "error")


def test_retry_after_is_honoured(tmp_path, provider):
    times = []

    def script(asked):
        times.append(time.monotonic())
        return Status(429, headers={"retry-after": "0.3"}) if asked.attempt == 1 else even_passes(asked)

    provider.script = script
    assert verdicts(make_project(tmp_path, [model_judge(provider)]), [2]) == ["pass"]
    assert times[1] - times[0] >= 0.3


def test_concurrency_backs_off_to_what_the_provider_bears(tmp_path, provider):
    provider.latency = 0.01
    provider.script = lambda asked: Status(429) if provider.in_flight > 4 else even_passes(asked)
    assert verdicts(make_project(tmp_path, [model_judge(provider, concurrency=64)]), range(300)) == expected(300)
    assert provider.count < 600


def test_concurrency_halves_once_for_a_burst_and_recovers():
    async def scenario():
        gate = Throttle(64)
        for ticket in [await gate.enter() for _ in range(64)]:
            gate.leave(ticket, succeeded=False, throttled=True)
        lowest = gate.limit
        for _ in range(700):
            gate.leave(await gate.enter(), succeeded=True, throttled=False)
        return lowest, gate.limit

    assert asyncio.run(scenario()) == (32, 64)


def test_threads_that_share_an_engine_share_its_concurrency(tmp_path, provider):
    provider.latency = 0.02
    project, judgments = make_project(tmp_path, [model_judge(provider, concurrency=5)]), []
    jobs = jobs_for(project, range(60))
    with open_engine(project) as engine, ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda i: engine.grade("judge", jobs[i::3], judgments.extend), range(3)))
    assert (len(judgments), provider.most_in_flight) == (60, 5)


@pytest.mark.parametrize("limit", [{"requests_per_minute": 1200}, {"tokens_per_minute": 1200 * 110}])
def test_a_rate_limit_spaces_the_requests(tmp_path, provider, limit):
    started = time.monotonic()
    grade(make_project(tmp_path, [model_judge(provider, concurrency=1, **limit)]), range(8))
    assert time.monotonic() - started >= 7 * 0.05


@both_protocols
def test_parameters_that_a_model_refuses_are_given_up_and_it_then_runs_warm(tmp_path, provider, protocol):
    refused = {"temperature": "'temperature' is not supported", "output_config": "output_config: not permitted"}
    if protocol == "openai":
        refused |= {"max_tokens": "Use 'max_completion_tokens'", "response_format": "response_format is unavailable"}
    provider.script = lambda asked: next(
        (Status(400, refused[k]) for k in refused if k in asked.body), even_passes(asked)
    )
    project = make_project(tmp_path, [model_judge(provider, type=protocol)])
    assert not runs_warm(project, project.judge("judge"))
    assert verdicts(project, range(4)) == expected(4)
    assert runs_warm(project, project.judge("judge"))
    before = provider.count
    assert (verdicts(project, range(5)), provider.count) == (expected(5), before + 1)
    assert provider.requests[-1].body["max_completion_tokens" if protocol == "openai" else "max_tokens"] == 1024


@pytest.mark.parametrize(
    ("protocol", "path", "sent_to", "header"),
    [
        ("openai", "/v1/", "/v1/chat/completions", ("authorization", f"Bearer {KEY}")),
        ("openai", "/v1/chat/completions", "/v1/chat/completions", ("authorization", f"Bearer {KEY}")),
        (
            "openai",
            "/openai/deployments/d?api-version=1",
            "/openai/deployments/d/chat/completions?api-version=1",
            ("api-key", KEY),
        ),
        ("anthropic", "", "/v1/messages", ("x-api-key", KEY)),
    ],
)
def test_the_key_is_sent_and_never_kept_or_shown(tmp_path, provider, monkeypatch, protocol, path, sent_to, header):
    monkeypatch.setenv("JUDGE_KEY", f"{KEY}\n")
    monkeypatch.setenv("TEAM", "team-secret-0123456")
    provider.script = lambda asked: verdict("pass", f"You sent {asked.headers}")
    keys = {"api_key_env": "JUDGE_KEY", "headers": {"X-Team": "${TEAM}"}, "params": {"seed": 7, "temperature": None}}
    project = make_project(tmp_path, [model_judge(provider, type=protocol, base_url=provider.url[:-3] + path, **keys)])
    with open_engine(project) as engine:
        (shown,) = engine.requests("judge", jobs_for(project, [1])[0])
    assert provider.count == 0
    judgments, _ = grade(project, [1])
    (asked,) = provider.requests
    assert (asked.url, asked.headers[header[0]], asked.headers["x-team"]) == (sent_to, header[1], "team-secret-0123456")
    assert asked.body == shown["body"]
    assert (asked.body["seed"], "temperature" in asked.body) == (7, False)
    kept = json.dumps(shown).encode() + repr(judgments).encode()
    kept += b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert KEY.encode() not in kept
    assert b"team-secret" not in kept


def test_a_key_among_the_parameters_is_sent_and_never_shown(tmp_path, provider):
    provider.script = lambda asked: verdict("pass", f"You sent {asked.body}")
    project = make_project(tmp_path, [model_judge(provider, params={"api_key": KEY})])
    with open_engine(project) as engine:
        shown = engine.requests("judge", jobs_for(project, [1])[0])
    assert KEY not in repr([shown, grade(project, [1])])
    assert provider.requests[0].body["api_key"] == KEY


@pytest.mark.parametrize(
    ("base_url", "sent"), [(None, True), ("http://localhost:1", True), ("https://other.invalid", False)]
)
def test_the_providers_key_is_not_meant_for_another_host(tmp_path, provider, monkeypatch, base_url, sent):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    project = make_project(tmp_path, [model_judge(provider, base_url=base_url)])
    with open_engine(project) as engine:
        (unsent,) = engine.requests("judge", jobs_for(project, [1])[0])
    assert ("authorization" in unsent["headers"]) == sent


def test_a_proxy_is_used_for_other_hosts_and_not_for_this_machine(tmp_path, provider, monkeypatch):
    with Provider(lambda asked: verdict("abstain")) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        judges = [model_judge(provider), model_judge(provider, name="far", base_url="http://other.invalid")]
        project = make_project(tmp_path, judges)
        assert (verdicts(project, [2]), verdicts(project, [2], "far")) == (["pass"], ["abstain"])


def test_a_key_is_needed_only_for_calls_that_are_not_cached(tmp_path, provider, monkeypatch):
    project = make_project(tmp_path, [model_judge(provider, api_key_env="JUDGE_KEY")])
    monkeypatch.setenv("JUDGE_KEY", KEY)
    grade(project, [2])
    monkeypatch.delenv("JUDGE_KEY")
    assert verdicts(project, [2]) == ["pass"]
    with pytest.raises(InputError, match=r"\$JUDGE_KEY is not set"):
        grade(project, [3])
    with open_engine(project) as engine, pytest.raises(InputError, match=r"\$JUDGE_KEY is not set"):
        engine.check("judge")


def test_the_call_budget_holds_across_runs_and_starts_again_the_next_day(tmp_path, provider):
    project, kept = make_project(tmp_path, [model_judge(provider)], budget={"calls": 25}), []
    for _ in range(2):
        kept.clear()
        with pytest.raises(Interrupted, match="25 of 25"):
            grade(project, range(40), into=kept)
        assert (provider.count, sorted(int(judgment.revision) for judgment in kept)) == (25, list(range(25)))
    assert (verdicts(project, range(40), now=NOW + timedelta(days=1)), provider.count) == (expected(40), 40)


@pytest.mark.parametrize("budget", [{"tokens": 5000}, {"money": 0.005}])
def test_calls_under_way_together_do_not_overspend(tmp_path, provider, budget):
    judge = model_judge(provider, concurrency=64, price={"input": 1, "output": 1}, params={"max_tokens": 50})
    with pytest.raises(Interrupted, match="daily budget"):
        grade(make_project(tmp_path, [judge], budget=budget), range(200))
    assert 4400 < provider.count * 110 <= 5000


def test_a_server_that_reports_no_usage_is_not_free(tmp_path, provider):
    provider.script = lambda asked: Answer(verdict("pass"), usage=None)
    with pytest.raises(Interrupted, match="daily budget"):
        grade(make_project(tmp_path, [model_judge(provider)], budget={"tokens": 5000}), range(200))


@pytest.mark.parametrize("price", [None, {}])
def test_a_money_budget_without_a_price_is_refused(tmp_path, provider, price):
    with pytest.raises(InputError, match="has no price"):
        grade(make_project(tmp_path, [model_judge(provider, price=price)], budget={"money": 5}), [1])
    assert provider.count == 0


def test_an_estimate_sends_and_writes_nothing(tmp_path, provider):
    project = make_project(tmp_path, [model_judge(provider, votes=3, price={"input": 1, "output": 2})])
    jobs = jobs_for(project, [1, 2, 3, 3])
    with open_engine(project) as engine:
        engine.check("judge")
        fresh = engine.estimate("judge", jobs)
    assert (fresh.calls, fresh.cached, provider.count, project.store_path.exists()) == (9, 3, 0, False)
    assert fresh.cost == pytest.approx((fresh.input_tokens + 2 * fresh.output_tokens) / 1e6)
    grade(project, [1])
    files = {file: file.read_bytes() for file in project.store_path.iterdir()}
    with open_engine(project) as engine:
        assert engine.estimate("judge", jobs).calls == 6
    assert {file: file.read_bytes() for file in project.store_path.iterdir()} == files
    assert grade(project, [1, 2, 3, 3])[1].made == 6


def test_progress_tells_the_work_done_and_the_spend(tmp_path, provider):
    project, seen = make_project(tmp_path, [model_judge(provider, price={"call": 0.5})]), []
    grade(project, range(4))
    grade(project, range(10), on_progress=seen.append)
    last = seen[-1]
    assert (last.done, last.total, last.made, last.cached, last.cost, last.seconds_left) == (10, 10, 6, 4, 3.0, 0)


@both_protocols
def test_params_are_filled_from_the_environment_and_no_key_is_kept_or_shown(tmp_path, provider, monkeypatch, protocol):
    for name, value in {"GATEWAY_KEY": KEY, "TENANT": "tenant-0123456789", "SEED": "7", "WHO": "42"}.items():
        monkeypatch.setenv(name, value)
    params = {"extra": {"login": ["Bearer ${GATEWAY_KEY}"], "of": "${TENANT}"}, "seed": "${SEED}", "user": "${WHO}"}
    project = make_project(tmp_path, [model_judge(provider, type=protocol, params=params)])
    provider.script = lambda asked: (
        Status(400, f"Refused {asked.body['extra']}")
        if asked.part("output") == "2"
        else verdict("pass", f"You sent {asked.body['extra']}")
    )
    with open_engine(project) as engine:
        shown = engine.requests("judge", jobs_for(project, [1])[0])
    judgments, _ = grade(project, ["${GATEWAY_KEY}", 2])

    sent = {name: provider.requests[0].body[name] for name in params}
    assert sent == {"extra": {"login": [f"Bearer {KEY}"], "of": "tenant-0123456789"}, "seed": 7, "user": "42"}
    assert not any(KEY in asked.prompt for asked in provider.requests)
    kept = repr([shown, judgments]).encode() + b"".join(f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())
    assert b"Refused" in kept and KEY.encode() not in kept and b"tenant-" not in kept


def test_a_new_setting_in_a_variable_is_a_new_call_and_a_new_key_is_not(tmp_path, provider, monkeypatch):
    params = {"reasoning_effort": "${EFFORT:-low}", "api_key": "${GATEWAY}"}
    project = make_project(tmp_path, [model_judge(provider, params=params)])
    with open_engine(project) as engine, pytest.raises(InputError, match=r'"api_key" in params needs \$GATEWAY'):
        engine.check("judge")
    for name, value, made in [
        ("GATEWAY", KEY, 1),
        ("GATEWAY", "", 0),
        ("GATEWAY", "another", 0),
        ("EFFORT", "high", 1),
    ]:
        monkeypatch.setenv(name, value)
        assert grade(project, [2])[1].made == made
    assert [asked.body["reasoning_effort"] for asked in provider.requests] == ["low", "high"]


@both_protocols
def test_a_template_that_is_all_system_sends_no_empty_message(tmp_path, provider, protocol):
    provider.script = lambda asked: "pass"
    files = {"grade.j2": "{% set system %}Grade {{ output }}.{% endset %}\n \n"}
    project = make_project(tmp_path, [model_judge(provider, type=protocol, prompt="grade.j2")], files=files)
    assert verdicts(project, [2]) == ["pass"]
    body = provider.requests[0].body
    assert (body["messages"], body.get("system")) == ([{"role": "user", "content": "Grade 2."}], None)


def test_logprobs_are_refused_for_a_protocol_that_has_none(tmp_path, provider):
    with pytest.raises(InputError, match="has no logprobs"):
        grade(make_project(tmp_path, [model_judge(provider, type="anthropic", logprobs=True)]), [1])
    assert provider.count == 0
