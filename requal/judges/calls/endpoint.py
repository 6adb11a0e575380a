"""Sending one judge's requests over HTTP, within its limits."""

import asyncio
import json
import random
import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import aiohttp

from requal.config.judges import ModelJudge
from requal.config.project import Project
from requal.errors import RequalError
from requal.judges.calls.address import Address
from requal.judges.calls.bodies import BodyWriter
from requal.judges.calls.call import DEFAULT_CONCURRENCY, Call, Reply
from requal.judges.calls.failures import Failure, failure_of
from requal.judges.calls.limits import Pace, Throttle
from requal.judges.calls.params import REDACTED, Params
from requal.judges.calls.protocols import PROTOCOLS
from requal.judges.calls.refusals import Refusals

FIRST_WAIT, LONGEST_WAIT = 0.5, 8.0
MAX_REPLY_BYTES = 16_000_000
_CONNECT_SECONDS = 20
_LEAST_KEY = 4
_LEAST_KEY_IN_REPLY = 12  # A shorter key is a stand-in such as "none", and may be a word of an honest reply.


class Endpoint:
    def __init__(self, project: Project, judge: ModelJudge) -> None:
        self.judge, self.protocol = judge, PROTOCOLS[judge.type]
        self._params = Params(project, judge)
        self.address = Address(project, judge, self.protocol)
        self.bodies = BodyWriter(judge, self.protocol, self._params)
        self.refusals = Refusals(project, judge)
        self.concurrency = judge.concurrency or DEFAULT_CONCURRENCY
        self.slots = asyncio.Semaphore(self.concurrency)
        self._throttle = Throttle(self.concurrency)
        self._requests, self._tokens = Pace(judge.requests_per_minute), Pace(judge.tokens_per_minute)
        self._stopped = asyncio.Event()
        self._stop_reason: RequalError | None = None

    @cached_property
    def secrets(self) -> list[str]:
        """Whatever may be a key, longest first. Raises InputError if one is missing from the environment."""
        texts = {*self.address.secrets, *self._params.secrets}
        texts |= {json.dumps(text)[1:-1] for text in texts}
        return sorted((text for text in texts if len(text) >= _LEAST_KEY), key=len, reverse=True)

    def show(self, call: Call) -> dict[str, Any]:
        body = self.bodies.shown(replace(call.payload, refused=self.refusals.names))
        return {"url": self.address.shown_url, "headers": self.address.shown_headers, "body": body}

    async def close(self) -> None:
        if session := vars(self).pop("_session", None):
            await session.close()

    async def send(self, call: Call) -> Reply:
        """One attempt. Raises Failure, which `Delivery` knows what to do with."""
        encoded, expected = self.bodies.encoded(call.payload), call.input_tokens + call.output_tokens
        ticket, succeeded, throttled = await self._throttle.enter(), False, False
        try:
            if (wait := max(self._requests.book(1), self._tokens.book(expected))) or self._stop_reason:
                await self._pause(wait)
            reply = await self._post(encoded)
            succeeded = True
        except Failure as failure:
            # One request that is always too large must not slow all the others down.
            throttled = failure.kind == "throttled" and not call.payload.is_retry
            raise
        finally:
            self._throttle.leave(ticket, succeeded=succeeded, throttled=throttled)
        self._tokens.correct(sum(call.tokens(reply)) - expected)
        return reply

    async def back_off(self, asked_seconds: float | None, earlier_waits: int) -> None:
        backoff = min(LONGEST_WAIT, FIRST_WAIT * 2 ** min(earlier_waits, 20)) * random.uniform(0.75, 1)
        await self._pause(asked_seconds * random.uniform(1, 1.1) if asked_seconds else backoff)

    def stop(self, reason: RequalError) -> RequalError:
        """Make every call that waits, and every later one, raise this."""
        self._stop_reason = reason
        self._stopped.set()
        return reason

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
                    reply = self.protocol.read(body)
                    reply.latency_ms = 1000 * (time.perf_counter() - started)
                    return reply
        body = self._redacted(text)
        with suppress(ValueError, RecursionError):
            body = json.loads(body)
        raise failure_of(got.status, got.headers, body)

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        timeout = aiohttp.ClientTimeout(total=self.judge.timeout, sock_connect=_CONNECT_SECONDS)
        headers = self.address.headers
        return aiohttp.ClientSession(
            headers=headers,
            timeout=timeout,
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    def _redacted(self, text: str, least: int = 0) -> str:
        for secret in self.secrets:
            text = text.replace(secret, REDACTED) if len(secret) >= least else text
        return text

    async def _pause(self, seconds: float) -> None:
        """Wait, unless another call has found that none can succeed."""
        if seconds > 0:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._stopped.wait()
        if self._stop_reason:
            raise self._stop_reason
