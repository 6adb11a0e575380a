"""Sending one judge's requests over HTTP, through whatever goes wrong."""

import asyncio
import json
import random
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import aiohttp

from requal.config.judges import ModelJudge
from requal.config.project import Project
from requal.errors import Interrupted, RequalError, quoted
from requal.judges.calls.address import REDACTED, Address
from requal.judges.calls.call import DEFAULT_CONCURRENCY, Call, Reply, Undelivered
from requal.judges.calls.failures import Failure, failure_of
from requal.judges.calls.limits import Pace, Throttle
from requal.judges.calls.protocols import PROTOCOLS, Json, negotiable, without
from requal.judges.calls.refusals import Refusals

FIRST_WAIT, LONGEST_WAIT, LONGEST_ASKED_WAIT = 0.5, 8.0, 120.0
OUTAGE_AFTER = 3
"""Calls given up on, with no success between them, that make an outage."""
MAX_REPLY_BYTES = 16_000_000
TOO_LONG = "the input is over the model's context"
_CONNECT_SECONDS = 20
_LEAST_KEY_IN_REPLY = 12  # A shorter key is a stand-in such as "none", and may be a word of an honest reply.
_LEAST_CONTEXT = 1000


@dataclass(frozen=True, slots=True)
class HttpRequest:
    body: Json
    encoded: bytes


class Endpoint:
    def __init__(self, project: Project, judge: ModelJudge) -> None:
        self.address = Address(project, judge)
        self.concurrency = judge.concurrency or DEFAULT_CONCURRENCY
        self.slots = asyncio.Semaphore(self.concurrency)
        self._judge = judge
        self._refusals = Refusals(project, judge)
        self._gate = Throttle(self.concurrency)
        self._requests, self._tokens = Pace(judge.requests_per_minute), Pace(judge.tokens_per_minute)
        self._successes = self._given_up = 0
        self._stopped = asyncio.Event()
        self._stop_reason: RequalError | None = None

    def show(self, call: Call) -> dict[str, Any]:
        body = without(call.payload.body, self._refusals.names) | dict.fromkeys(self.address.secret_params, REDACTED)
        return {"url": self.address.shown_url, "headers": self.address.shown_headers, "body": body}

    async def close(self) -> None:
        if session := vars(self).pop("_session", None):
            await session.close()

    async def send(self, call: Call) -> Reply:
        refused, retries, waits, successes = self._refusals.names, 0.0, 0, self._successes
        while True:
            try:
                reply = await self._attempt(call, refused)
            except Failure as failure:
                if name := self._refused_parameter(failure, call.payload.body, refused):
                    refused |= {name}
                    continue
                if failure.kind in ("too_long", "blocked"):
                    what = TOO_LONG if failure.kind == "too_long" else "the provider blocked the prompt"
                    return Reply(fault=f"{what}: {failure.message}", input_tokens=0, output_tokens=0, lasting=False)
                if reason := self._hopeless(failure):
                    raise self._stop(reason) from None
                # Being told to slow down is no failure while others get through, and may last a minute.
                retries += 1 if failure.kind != "throttled" else 0.5 * (self._successes == successes)
                successes = self._successes
                if failure.kind == "rejected" or retries > self._judge.retries:
                    raise self._give_up(failure) from None
                backoff = min(LONGEST_WAIT, FIRST_WAIT * 2 ** min(waits, 20)) * random.uniform(0.75, 1)
                await self._pause(failure.wait * random.uniform(1, 1.1) if failure.wait else backoff)
                waits += 1
            else:
                self._refusals.add(refused)
                self._successes, self._given_up = self._successes + 1, 0
                return reply

    async def _attempt(self, call: Call, refused: frozenset[str]) -> Reply:
        request, expected = call.payload, call.input_tokens + call.output_tokens
        encoded = json.dumps(without(request.body, refused)).encode() if refused else request.encoded
        ticket, succeeded, throttled = await self._gate.enter(), False, False
        try:
            await self._pause(max(self._requests.book(1), self._tokens.book(expected)))
            reply = await self._post(encoded)
            succeeded = True
        except Failure as failure:
            throttled = failure.kind == "throttled"
            raise
        finally:
            self._gate.leave(ticket, succeeded=succeeded, throttled=throttled)
        self._tokens.correct(sum(call.tokens(reply)) - expected)
        if _was_cut(request.body, reply.input_tokens):
            reply.fault, reply.lasting = f"{TOO_LONG}: the server read only {reply.input_tokens:,} tokens", False
        return reply

    async def _post(self, encoded: bytes) -> Reply:
        started, address, raw = time.perf_counter(), self.address, bytearray()
        try:
            # A redirect is not followed, as it would take the key along.
            async with self._session.post(address.url, data=encoded, proxy=address.proxy, allow_redirects=False) as got:
                while chunk := await got.content.readany():
                    raw += chunk
                    if len(raw) > MAX_REPLY_BYTES:
                        raise Failure("rejected", f"the reply is over {MAX_REPLY_BYTES // 10**6} MB")
        except aiohttp.ClientSSLError as error:
            raise Failure("address", f"no secure connection: {self._redacted(str(error))}") from None
        except TimeoutError:
            raise Failure("transient", f"no reply within {time.perf_counter() - started:.3g} s") from None
        except (aiohttp.ClientError, OSError) as error:
            # Only some of these are sure not to quote the request, with its key.
            plain = isinstance(error, aiohttp.ClientConnectorError)
            raise Failure("transient", f"the connection failed: {error if plain else type(error).__name__}") from None
        text = raw.decode(errors="replace")
        if got.status == 200:
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                body = json.loads(self._redacted(text, _LEAST_KEY_IN_REPLY))
                if not body.get("error"):
                    reply = PROTOCOLS[self._judge.type].read(body)
                    reply.latency_ms = 1000 * (time.perf_counter() - started)
                    return reply
        body = self._redacted(text)
        with suppress(ValueError, RecursionError):
            body = json.loads(body)
        raise failure_of(got.status, got.headers, body)

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        timeout = aiohttp.ClientTimeout(total=self._judge.timeout, sock_connect=_CONNECT_SECONDS)
        headers = self.address.headers
        return aiohttp.ClientSession(
            headers=headers,
            timeout=timeout,
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    def _redacted(self, text: str, least: int = 0) -> str:
        for secret in self.address.secrets:
            text = text.replace(secret, REDACTED) if len(secret) >= least else text
        return text

    def _refused_parameter(self, failure: Failure, body: Json, refused: frozenset[str]) -> str | None:
        """A guess, which is kept only if the request succeeds without that parameter."""
        if failure.kind != "rejected":
            return None
        hints = {"max_tokens": ("max_completion_tokens",), "temperature": ("temperature",)}
        structured = ("response_format", "output_config", "json_schema", "output format", "structured output")
        names = sorted(negotiable(self._judge) & body.keys() - refused)
        return next((name for name in names if any(h in failure.detail for h in hints.get(name, structured))), None)

    def _hopeless(self, failure: Failure) -> RequalError | None:
        address, name = self.address, quoted(self._judge.name)
        if failure.kind == "key":  # The server's words are left out: they may quote part of the key.
            variable = address.key_variable
            fix = f"Check the key in ${variable}." if variable else 'Add "api_key_env: NAME", and put the key in $NAME.'
            if failure.message.startswith("HTTP 403"):
                fix += f" It must be allowed to use {quoted(self._judge.model)}."
            return address.error("api_key_env", f"was refused access ({failure.message[:8]}).", fix)
        if failure.kind == "model":
            cause = f"found no model {quoted(self._judge.model)} at {address.shown_url}: {failure.message}."
            return address.error("model", cause, 'Check "model" and "base_url".')
        if failure.kind == "address":
            return address.error("base_url", f"cannot use {address.shown_url}: {failure.message}.", 'Check "base_url".')
        if failure.kind == "quota":
            return Interrupted(
                f"the quota of {name} is spent: {failure.message}.\nAdd credit, then run again to resume."
            )
        if (failure.wait or 0) > LONGEST_ASKED_WAIT:
            return Interrupted(f"{name} was asked to wait {failure.wait:,.0f} s: {failure.message}.\nRun again then.")
        return None

    def _give_up(self, failure: Failure) -> Exception:
        self._given_up += 1
        if self._given_up < OUTAGE_AFTER or (failure.kind == "rejected" and self._successes):
            return Undelivered(failure.message)
        if failure.kind == "rejected":
            cause = f"has its requests rejected: {failure.message}."
            fix = 'Unless that is about these items, check "params". A null there takes a parameter away.'
            return self._stop(self.address.error("params", cause, fix))
        cause = f"{quoted(self._judge.name)} gets no answer from {self.address.shown_url}: {failure.message}."
        return self._stop(Interrupted(f"{cause}\nRun again when the server is back. No call will be repeated."))

    def _stop(self, reason: RequalError) -> RequalError:
        self._stop_reason = reason
        self._stopped.set()
        return reason

    async def _pause(self, seconds: float) -> None:
        """Wait, unless another call has found that none can succeed."""
        if seconds > 0:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._stopped.wait()
        if self._stop_reason:
            raise self._stop_reason


def _was_cut(body: Json, tokens: int | None) -> bool:
    """Ollama drops what does not fit and answers 200. No tokenizer makes clearly fewer tokens than words."""
    if tokens is None or tokens < _LEAST_CONTEXT:
        return False
    texts = (body.get("system", ""), *(turn["content"] for turn in body["messages"]))
    return tokens < 0.8 * sum(len(str(text).split()) for text in texts)
