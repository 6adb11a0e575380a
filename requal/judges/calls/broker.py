"""Every call passes here, so that it is paid for once and within the day's budget."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import cast

from requal.config.settings import Budget
from requal.judges.calls.backlog import NOTHING
from requal.judges.calls.budget import Account, Allowance
from requal.judges.calls.cache import Cache, CacheReader
from requal.judges.calls.call import Call, Reply, Sender, Undelivered
from requal.judges.calls.limits import Turnstile


@dataclass
class CallCounts:
    made: int = 0
    """Calls that were answered. A retry after a transport failure is not another call."""
    cached: int = 0
    tokens: int = 0
    cost: float = 0.0

    def since(self, before: "CallCounts") -> "CallCounts":
        return CallCounts(**{name: value - getattr(before, name) for name, value in vars(self).items()})


class Broker:
    def __init__(
        self,
        path: Path,
        budget: Budget,
        now: datetime,
        *,
        served_models: Collection[str] = (),
        cached_only: bool = False,
        allowance: Allowance | None = None,
    ) -> None:
        self.tally = CallCounts()
        self._path, self._budget, self._allowance = path, budget, allowance
        self._served_models, self._cached_only = frozenset(served_models), cached_only
        self._day = (now.astimezone(UTC) if now.tzinfo else now).date().isoformat()
        self._flights: dict[bytes, asyncio.Event | None] = {}
        self._senders: set[Sender] = set()
        self._turnstile = Turnstile()

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self._path)

    @cached_property
    def _account(self) -> Account:
        return Account(self._cache, self._budget, self._day, self._allowance)

    async def fetch(self, call: Call) -> Reply:
        """The call's reply, from the cache if one there still stands."""
        while call.key in self._flights:
            landed = self._flights[call.key] = self._flights[call.key] or asyncio.Event()
            await landed.wait()
        if call.caller:  # A function could block the loop, and so keep the lock for long.
            self._cache.read_for_this_turn()
        kept = self.look_up(call, self._cache)
        if self._cached_only:
            if kept is None:
                raise Undelivered("the reply is not in the cache")
            return kept
        if kept and kept.lasting:
            self.tally.cached += 1
            return kept
        self._senders.add(call.sender)
        self._flights[call.key] = None
        try:
            async with call.sender.slots:
                reply = await (call.caller.ask(call, kept) if call.caller else self.send(call))
                self.keep(call, reply)
        finally:
            if awaited := self._flights.pop(call.key):
                awaited.set()
        try:
            # The slot's next request leaves before this reply is parsed. While one is at hand, a wait costs no call.
            await self._turnstile.turn(may_wait=call.sender.slots.locked())
        except asyncio.CancelledError:  # The reply has come, so it is still read. The task ends at its next wait.
            cast("asyncio.Task[object]", asyncio.current_task()).cancel()
        return reply

    def look_up(self, call: Call, cache: CacheReader) -> Reply | None:
        """The cached reply, unless the wrong model gave it. If it is not `lasting`, the call is to be made again."""
        kept = cache.get(call.key)
        if kept is None or (kept.model and self._served_models and kept.model not in self._served_models):
            return None
        return call.caller.reviewed(call, kept) if call.caller else kept

    async def send(self, call: Call) -> Reply:
        """Send it once, past the cache, and book what it used."""
        used = held = await self._account.hold(call)  # If it is cancelled, the provider may still charge for it.
        try:
            reply = await call.sender.send(call)
        except Exception:
            used = NOTHING
            raise
        else:
            used = (1, sum(call.tokens(reply)), call.cost(reply) or 0.0)
        finally:
            self._account.settle(held, used)
        self.tally.made += 1
        self.tally.tokens += used[1]
        self.tally.cost += used[2]
        return reply

    def keep(self, call: Call, reply: Reply) -> None:
        if reply.lasting:
            self._cache.put(call.key, reply)

    async def close(self) -> None:
        while self._senders:
            await self._senders.pop().close()
        vars(self).pop("_account", None)
        if cache := vars(self).pop("_cache", None):
            cache.close()
