"""A request's body: as it is named in the cache, and as it is adapted for the model that gets it."""

import json
import uuid
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from requal.config.judges import ModelJudge
from requal.judges.calls.call import Call
from requal.judges.calls.params import Params
from requal.judges.calls.protocols.base import DEFAULT_MAX_TOKENS, Json, Prompt, WireProtocol

_FRAMES_KEPT = 64
_GAP = uuid.uuid4().hex


@dataclass(slots=True)
class HttpRequest:
    prompt: Prompt
    plain: bytes
    """The body with nothing adapted. The call's key is made from it, so no adaptation loses a cached reply."""
    refused: frozenset[str] = frozenset()
    """Parameters to leave out or rename."""
    room: int | None = None
    """A cap on output tokens, in place of the default."""
    is_retry: bool = False


def adapted(call: Call, **changes: Any) -> Call:
    request = replace(call.payload, **changes)
    return replace(call, payload=request, max_output_tokens=request.room or call.max_output_tokens)


class BodyWriter:
    def __init__(self, judge: ModelJudge, protocol: WireProtocol, params: Params) -> None:
        self._judge, self._protocol, self._params = judge, protocol, params
        self.has_own_cap = any(name in judge.params for name in protocol.cap_names)
        """Whether the team set the cap on output tokens, or took it away."""
        self._frames: dict[str, tuple[object, str, str]] = {}

    @cached_property
    def cap(self) -> int:
        """On output tokens, before any is raised."""
        params = self._params.in_cache_key
        own = [params[name] for name in self._protocol.cap_names if isinstance(params.get(name), int)]
        return int(own[-1]) if own else DEFAULT_MAX_TOKENS + self._protocol.thinking_budget(params)

    def request(self, prompt: Prompt) -> HttpRequest:
        before, after = self._frame(prompt)
        return HttpRequest(prompt, f"{before}{json.dumps(prompt.turns[-1]['content'])}{after}".encode())

    def encoded(self, request: HttpRequest) -> bytes:
        """What is posted."""
        if request.refused or request.room or self._always_adapts or _is_system_only(request.prompt):
            return json.dumps(self._body(request, self._params.sent)).encode()
        return request.plain

    def shown(self, request: HttpRequest) -> Json:
        return self._body(request, self._params.shown)

    def refused_parameter(self, request: HttpRequest, error_text: str) -> str | None:
        """The parameter of requal's own that an error seems to name. A team's own are never given up."""
        own, params = self._own(request.prompt), self._judge.params
        for name, words in self._protocol.negotiable.items():
            is_ours = name not in params or name in (*self._protocol.cap_names, *self._protocol.merged)
            if is_ours and name in own and name not in request.refused and any(word in error_text for word in words):
                return name
        return None

    @cached_property
    def _always_adapts(self) -> bool:
        params, protocol = self._params, self._protocol
        merges = any(name in params.sent for name in protocol.merged)
        return merges or params.sent != params.in_cache_key or protocol.thinking_budget(params.sent) > 0

    def _frame(self, prompt: Prompt) -> tuple[str, str]:
        """The plain body on each side of the last message's text. It is most of the body, and seldom changes."""
        shape = (prompt.turns[:-1], prompt.schema)
        known, before, after = self._frames.get(prompt.system, (None, "", ""))
        if known != shape:
            hollow = replace(prompt, turns=[*prompt.turns[:-1], {**prompt.turns[-1], "content": _GAP}])
            before, after = json.dumps(_present(self._own(hollow) | self._params.in_cache_key)).split(f'"{_GAP}"')
            if len(self._frames) >= _FRAMES_KEPT:
                self._frames.clear()
            self._frames[prompt.system] = (shape, before, after)
        return before, after

    def _own(self, prompt: Prompt) -> Json:
        usual, *others = self._protocol.cap_names
        body = {"model": self._judge.model, usual: DEFAULT_MAX_TOKENS, "temperature": 0}
        if any(name in self._judge.params for name in others):
            del body[usual]
        return body | self._protocol.write(prompt, self._judge.logprobs)

    def _body(self, request: HttpRequest, params: Json) -> Json:
        prompt, (usual, *others) = request.prompt, self._protocol.cap_names
        if _is_system_only(prompt):  # Providers refuse an empty message, and many a request with no user's turn.
            prompt = Prompt("", [{"role": "user", "content": prompt.system}], prompt.schema)
        own = {name: value for name, value in self._own(prompt).items() if name == usual or name not in request.refused}
        if not self.has_own_cap:
            own[usual] = request.room or self.cap
        body = own | params
        for name in self._protocol.merged:
            if isinstance(params.get(name), dict):
                body[name] = _present(own.get(name, {}) | params[name]) or None
        if usual in request.refused and usual in body:
            body[others[0]] = body.pop(usual)
        return _present(body)


def _present(body: Json) -> Json:
    return {name: value for name, value in body.items() if value is not None}


def _is_system_only(prompt: Prompt) -> bool:
    return bool(prompt.system) and len(prompt.turns) == 1 and not prompt.turns[0]["content"].strip()
