"""Calling a judge's function in this process."""

import asyncio
import copy
import inspect
import json
import time
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from requal.judges.calls.call import DEFAULT_CONCURRENCY, Call, Reply
from requal.judges.libraries import from_library
from requal.judges.packet import Packet
from requal.judges.reading import as_said
from requal.judges.user_code import awaited, describe, in_thread


class FunctionSender:
    def __init__(self, function: Callable[..., Any], concurrency: int | None, timeout: float) -> None:
        self._function, self._timeout = function, timeout
        self._is_async = inspect.iscoroutinefunction(function)
        self.concurrency = concurrency or (DEFAULT_CONCURRENCY if self._is_async else 1)
        self.slots = asyncio.Semaphore(self.concurrency)

    async def send(self, call: Call) -> Reply:
        return await self.ask(call.payload)

    async def ask(self, packet: Packet) -> Reply:
        started = time.perf_counter()
        if packet.messages:  # The one part that a function could change for the judges after it.
            packet = replace(packet, messages=copy.deepcopy(packet.messages))
        try:
            async with asyncio.timeout(self._timeout) as limit:
                begun = self._function(packet) if self._is_async else in_thread(self._function, packet)
                returned = await awaited(await awaited(begun))  # A plain function may return a coroutine.
            text = json.dumps(as_said(from_library(returned)), default=_plain)
        except (Exception, SystemExit) as error:
            what = f"took over {self._timeout:g} s" if limit.expired() else f"raised {describe(error)}"
            return Reply(fault=f"the function {what}", lasting=False)
        return Reply(text, latency_ms=1000 * (time.perf_counter() - started))

    def show(self, call: Call) -> dict[str, Any]:
        return {"function": self._function.__name__, "packet": packet_fields(call.payload)}

    async def close(self) -> None:
        """Idle threads end by themselves."""


def _plain(value: Any) -> object:
    """numpy's numbers, decimals, fractions, enums and sets, as JSON can hold them."""
    if isinstance(value, Decimal | Fraction):
        return float(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, set | frozenset) else getattr(value, "value", str(value))


def packet_fields(packet: Packet) -> dict[str, Any]:
    shown = {
        name: getattr(packet, name) for name in ("input", "output", "outputs", "context", "references", "messages")
    }
    claims = [{"id": claim.id, "text": claim.text, "material": claim.material} for claim in packet.claims]
    return shown | {"claims": claims, "claim": packet.claim and packet.claim.id, "criterion": vars(packet.criterion)}
