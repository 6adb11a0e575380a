"""A model provider on loopback. It speaks both protocols, answers from a script and misbehaves on request.

    with Provider(lambda asked: verdict("pass" if "Paris" in asked.part("output") else "fail")) as provider:
        ...  # a judge of type openai or anthropic, with base_url=provider.url

A script returns the reply's text, an `Answer`, a `Status`, a dict to send as the whole body, or the name of one of
FAULTS wrapped in `Fault`. It may be async.
"""

import asyncio
import inspect
import json
import re
import threading
from collections import Counter
from dataclasses import dataclass, field

import pytest
from aiohttp import web

both_protocols = pytest.mark.parametrize("protocol", ["openai", "anthropic"])


@dataclass
class Asked:
    """One request. `attempt` counts from 1 among requests with the same messages."""

    protocol: str
    url: str
    headers: dict
    body: dict
    attempt: int

    @property
    def prompt(self):
        """Every message, the system's included."""
        return "\n".join([self.body.get("system", ""), *(turn["content"] for turn in self.body["messages"])])

    @property
    def item(self):
        """The last message, which holds the item and none of the examples."""
        return self.body["messages"][-1]["content"]

    def part(self, name):
        """From the built-in prompt: input, output, context, reference, claim, answer-A or answer-B."""
        match = re.search(rf"<{name}-(\w{{12}})>\n(.*?)\n</{name}-\1>", self.item, re.DOTALL)
        return match[2] if match else None


@dataclass
class Answer:
    text: str | None
    finish: str = "stop"
    """stop, length or refusal."""
    model: str | None = None
    usage: tuple | None = (100, 10)
    logprobs: list | None = None
    """Pairs of a token and the log-probabilities of the tokens in its place."""


@dataclass
class Status:
    status: int
    error: object = "something went wrong"
    """A message, or the whole error object."""
    headers: dict = field(default_factory=dict)


@dataclass
class Fault:
    name: str


_CANNED = {
    "429": Status(429, {"type": "rate_limit_error", "message": "Slow down"}, {"retry-after-ms": "5"}),
    "500": Status(500),
    "529": Status(529, {"type": "overloaded_error", "message": "Overloaded"}),
    "error_in_200": Status(200, {"code": 502, "message": "The upstream provider failed"}),
    "null_content": Answer(None),
}
FAULTS = (*_CANNED, "reset", "stall", "garbage", "half_body", "no_choices")


def verdict(label, rationale="Because.", **more):
    return json.dumps({"rationale": rationale, "label": label, **more})


def even_passes(asked):
    """A script for items whose output is a number."""
    return verdict("fail" if int(asked.part("output")) % 2 else "pass")


def expected(count):
    """What `even_passes` says of the first numbers."""
    return ["fail" if i % 2 else "pass" for i in range(count)]


class Provider:
    def __init__(self, script=lambda asked: verdict("pass"), *, latency=0.0, remember=True):
        self.script, self.latency = script, latency
        self.requests = []
        self.count = self.in_flight = self.most_in_flight = 0
        self._remember, self._attempts = remember, Counter()

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        server = web.Server(self._handle, handler_cancellation=True, access_log=None)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def _handle(self, request):
        protocol = {"completions": "openai", "messages": "anthropic"}.get(request.path.rpartition("/")[2])
        if protocol is None:
            return web.Response(status=404, text="Not found")
        body = json.loads(await request.content.read())
        asked = Asked(protocol, str(request.rel_url), {k.lower(): v for k, v in request.headers.items()}, body, 1)
        if self._remember:
            self._attempts[asked.prompt] += 1
            asked.attempt = self._attempts[asked.prompt]
            self.requests.append(asked)
        self.count += 1
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            reply = self.script(asked)
            reply = await reply if inspect.isawaitable(reply) else reply
            if not isinstance(reply, Status):
                await asyncio.sleep(self.latency)
            return await _respond(request, asked, reply)
        finally:
            self.in_flight -= 1


async def _respond(request, asked, reply):
    if isinstance(reply, Fault) and reply.name not in _CANNED:
        return await _misbehave(request, reply.name)
    reply = _CANNED[reply.name] if isinstance(reply, Fault) else reply
    if isinstance(reply, dict):
        return web.json_response(reply)
    if isinstance(reply, Status):
        error = reply.error if isinstance(reply.error, dict) else {"message": reply.error}
        return web.json_response({"error": error}, status=reply.status, headers=reply.headers)
    answer = reply if isinstance(reply, Answer) else Answer(reply)
    write = _openai if asked.protocol == "openai" else _anthropic
    return web.json_response({"id": "1", "model": answer.model or f"{asked.body['model']}-served", **write(answer)})


async def _misbehave(request, name):
    if name == "garbage":
        return web.Response(body=b"<html>\xff\xfe Bad gateway")
    if name == "no_choices":
        return web.json_response({"id": "1"})
    if name == "stall":
        await asyncio.sleep(3600)
    if name == "half_body":
        request.transport.write(b'HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n{"choices": [')
    request.transport.abort()
    return web.Response()


def _openai(answer):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": answer.text},
        "finish_reason": "content_filter" if answer.finish == "refusal" else answer.finish,
    }
    if answer.logprobs:
        tokens = [
            {
                "token": token,
                "logprob": top[token],
                "top_logprobs": [{"token": t, "logprob": p} for t, p in top.items()],
            }
            for token, top in answer.logprobs
        ]
        choice["logprobs"] = {"content": tokens}
    names = ("prompt_tokens", "completion_tokens", "total_tokens")
    usage = answer.usage and dict(zip(names, (*answer.usage, sum(answer.usage)), strict=True))
    return {"object": "chat.completion", "created": 0, "choices": [choice], "usage": usage}


def _anthropic(answer):
    blocks = [{"type": "thinking", "thinking": verdict("a verdict that must never be taken")}]
    blocks += [] if answer.text is None else [{"type": "text", "text": answer.text}]
    usage = answer.usage and {
        "input_tokens": answer.usage[0] - answer.usage[0] // 2,
        "cache_read_input_tokens": answer.usage[0] // 2,
        "output_tokens": answer.usage[1],
    }
    stop = {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}[answer.finish]
    return {"type": "message", "role": "assistant", "content": blocks, "stop_reason": stop, "usage": usage}
