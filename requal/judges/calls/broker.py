"""Every call passes here, so that it is paid for once and within the day's budget."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from requal.config.settings import Budget
from requal.errors import Interrupted
from requal.judges.calls.cache import Amount, Cache
from requal.judges.calls.call import EMPTY, Call, Reply, Sender
from requal.judges.calls.commits import Commits

EMPTY_TRIES = 3
_NOTHING: Amount = (0, 0, 0.0)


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
    def __init__(self, path: Path, budget: Budget, now: datetime) -> None:
        self.tally = CallCounts()
        self._path = path
        self._limits = {"calls": budget.calls, "tokens": budget.tokens, "money": budget.money}
        self._limited = any(limit is not None for limit in self._limits.values())
        self._day = (now.astimezone(UTC) if now.tzinfo else now).date().isoformat()
        self._flights: dict[bytes, asyncio.Event] = {}
        self._senders: set[Sender] = set()
        self._holds = 0
        self._settled = asyncio.Event()

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self._path)

    @cached_property
    def _commits(self) -> Commits:
        return Commits(self._cache, self._day)

    async def fetch(self, call: Call) -> Reply:
        while flight := self._flights.get(call.key):
            await flight.wait()
        if reply := self._cache.get(call.key):
            self.tally.cached += 1
            return reply
        self._senders.add(call.sender)
        self._flights[call.key] = asyncio.Event()
        try:
            async with call.sender.slots:
                for _ in range(EMPTY_TRIES):
                    reply = await self._send(call)
                    if reply.fault != EMPTY:
                        break
            assert reply is not None
            return reply
        finally:
            self._flights.pop(call.key).set()

    async def close(self) -> None:
        while self._senders:
            await self._senders.pop().close()
        if commits := vars(self).pop("_commits", None):
            await commits.finish()
        if cache := vars(self).pop("_cache", None):
            cache.close()

    async def _send(self, call: Call) -> Reply:
        held = await self._hold(call) if self._limited else _NOTHING
        try:
            reply = await call.sender.send(call)
        except Exception:  # A cancelled call keeps its hold, as the provider may still charge for it.
            await self._settle(held, _NOTHING)
            raise
        else:
            tokens, cost = sum(call.tokens(reply)), call.cost(reply) or 0.0
            await self._settle(held, (1, tokens, cost), (call.key, reply) if reply.lasting else None)
        finally:
            self._holds -= self._limited
            self._settled.set()
        self.tally.made += 1
        self.tally.tokens += tokens
        self.tally.cost += cost
        return reply

    async def _hold(self, call: Call) -> Amount:
        """Set aside the most that the call can use, so that calls under way together cannot overspend."""
        cost = call.price.of(call.input_tokens, call.max_output_tokens) if call.price else 0.0
        most = (1, call.input_tokens + call.max_output_tokens, cost)
        while True:
            with self._cache.transaction():
                shortfall = self._shortfall(self._cache.spent(self._day), most)
                if shortfall is None:
                    self._cache.spend(self._day, most)
                    self._holds += 1
                    return most
            if not self._holds:
                fix = "Raise the budget in requal.yaml, or run again tomorrow (UTC). No call will be repeated."
                raise Interrupted(f"{shortfall}\n{fix}")
            self._settled.clear()
            await self._settled.wait()

    def _shortfall(self, spent: Amount, wanted: Amount) -> str | None:
        for (name, limit), used, more in zip(self._limits.items(), spent, wanted, strict=True):
            if limit is not None and more and used + more > limit + 1e-9:
                figures = f"{used:,.10g} of {limit:,.10g} used on {self._day}"
                return f"the daily budget of {name} is spent: {figures}, and the next call could take {more:,.6g}."
        return None

    def _settle(self, held: Amount, used: Amount, keep: tuple[bytes, Reply] | None = None) -> asyncio.Future[None]:
        return self._commits.add((used[0] - held[0], used[1] - held[1], used[2] - held[2]), keep)
