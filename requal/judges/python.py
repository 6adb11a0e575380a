"""A judge that is a Python function."""

import asyncio
import copy
import inspect
import json
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from requal.calls.broker import Broker
from requal.calls.call import DEFAULT_CONCURRENCY, Call, Reply, call_key
from requal.config.judges import PythonJudge
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.errors import quoted
from requal.judges.called import CalledGrader, Group
from requal.judges.packet import Packet
from requal.judges.reading import Said, as_said
from requal.judges.sources import code_digest
from requal.judges.user_code import describe, in_thread, load_function
from requal.store.lockfile import LockFile


class FunctionSender:
    def __init__(self, function: Callable[..., Any], concurrency: int | None, timeout: float) -> None:
        self._function, self._timeout = function, timeout
        self._is_async = inspect.iscoroutinefunction(function)
        self.concurrency = concurrency or (DEFAULT_CONCURRENCY if self._is_async else 1)
        self.slots = asyncio.Semaphore(self.concurrency)

    async def send(self, call: Call) -> Reply:
        packet, started = call.payload, time.perf_counter()
        if packet.messages:  # The one part that a function could change for the judges after it.
            packet = replace(packet, messages=copy.deepcopy(packet.messages))
        try:
            async with asyncio.timeout(self._timeout) as limit:
                returned = self._function(packet) if self._is_async else await in_thread(self._function, packet)
                if inspect.isawaitable(returned):
                    returned = await returned
            text = json.dumps(as_said(returned), default=_plain)
        except (Exception, SystemExit) as error:
            what = f"took over {self._timeout:g} s" if limit.expired() else f"raised {describe(error)}"
            return Reply(fault=f"the function {what}", lasting=False)
        return Reply(text, latency_ms=1000 * (time.perf_counter() - started))

    def show(self, call: Call) -> dict[str, Any]:
        return {"function": self._function.__name__, "packet": _fields(call.payload)}

    async def close(self) -> None:
        """Idle threads end by themselves."""


def _plain(value: Any) -> object:
    """numpy's numbers, enums and sets, as JSON can hold them."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, set | frozenset) else getattr(value, "value", str(value))


def _fields(packet: Packet) -> dict[str, Any]:
    shown = {
        name: getattr(packet, name) for name in ("input", "output", "outputs", "context", "references", "messages")
    }
    claims = [{"id": claim.id, "text": claim.text, "material": claim.material} for claim in packet.claims]
    return shown | {"claims": claims, "claim": packet.claim and packet.claim.id, "criterion": vars(packet.criterion)}


class PythonGrader(CalledGrader):
    judge: PythonJudge

    def __init__(self, project: Project, judge: PythonJudge, lock: LockFile, broker: Broker) -> None:
        super().__init__(project, judge, lock, broker)
        # Narrower than the judge's version, so that new thresholds or words need no new call.
        self._identity = [judge.function, code_digest(project, judge.function), judge.version]

    @cached_property
    def sender(self) -> FunctionSender:
        return FunctionSender(
            load_function(self.project, self.judge.function), self.judge.concurrency, self.judge.timeout
        )

    def check(self, keys: bool) -> None:
        try:
            inspect.signature(load_function(self.project, self.judge.function)).bind("packet")
        except TypeError:
            cause = f"{quoted(self.judge.function)} cannot be called with one argument."
            raise self.project.judge_error(self.judge, "function", cause, "Make it take the packet alone.") from None
        if self.project.settings.budget.money is not None and self.judge.price is None:
            raise self.unpriced("{call: 0}")

    def call(self, group: Group, packet: Packet, repeat: tuple[int, int]) -> Call:
        request = json.dumps(_fields(packet), default=str).encode()
        return Call(call_key(self._identity, repeat, request), packet, self.sender, self.judge.price)

    def said(self, reply: Reply, group: Group, criterion: Criterion, packet: Packet) -> Said:
        said: Said = json.loads(reply.text)
        return said
