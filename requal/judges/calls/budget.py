"""Keeping calls within the day's budget, which all processes on a project share."""

import asyncio

from requal.config.settings import Budget
from requal.errors import Interrupted
from requal.judges.calls.backlog import NOTHING, Amount
from requal.judges.calls.cache import Cache
from requal.judges.calls.call import Call


class OutOfCalls(Interrupted):
    """A command has made all the calls that it was allowed."""


class Allowance:
    """One command's limit on new calls, which its engines share. The day's budget holds as well."""

    def __init__(self, most: int) -> None:
        self.most = self.left = most

    def take(self) -> None:
        if self.left <= 0:
            fix = "Run again to go on, or raise --max-calls. No call will be repeated."
            raise OutOfCalls(f"the limit of {self.most:,} calls is reached.\n{fix}")
        self.left -= 1

    def give_back(self) -> None:
        self.left += 1


class Account:
    """One day's spending."""

    def __init__(self, cache: Cache, budget: Budget, day: str, allowance: Allowance | None = None) -> None:
        self._cache, self._day, self._allowance = cache, day, allowance
        self._limits = {"calls": budget.calls, "tokens": budget.tokens, "money": budget.money}
        self._limited = any(limit is not None for limit in self._limits.values())
        self._holds = 0
        self._settled = asyncio.Event()

    async def hold(self, call: Call) -> Amount:
        """Set aside the most that the call can use, so that calls under way together cannot overspend."""
        if self._allowance:
            self._allowance.take()
        if not self._limited:
            return NOTHING
        cost = call.price.of(call.input_tokens, call.max_output_tokens) if call.price else 0.0
        most = (1, call.input_tokens + call.max_output_tokens, cost)
        while True:
            with self._cache.spending():
                shortfall = self._shortfall(self._cache.spent(self._day), most)
                if shortfall is None:
                    self._cache.spend(self._day, most)
            if shortfall is None:
                self._holds += 1
                return most
            if not self._holds:
                fix = "Raise the budget in requal.yaml, or run again tomorrow (UTC). No call will be repeated."
                raise Interrupted(f"{shortfall}\n{fix}")
            self._settled.clear()
            await self._settled.wait()

    def settle(self, held: Amount, used: Amount) -> None:
        if self._allowance and used is NOTHING:
            self._allowance.give_back()
        if not self._limited:
            self._cache.spend_later(self._day, used)
            return
        self._holds -= 1
        self._settled.set()
        if used != held:
            with self._cache.spending():
                self._cache.spend(self._day, (used[0] - held[0], used[1] - held[1], used[2] - held[2]))

    def _shortfall(self, spent: Amount, wanted: Amount) -> str | None:
        for (name, limit), used, more in zip(self._limits.items(), spent, wanted, strict=True):
            if limit is not None and more and used + more > limit + 1e-9:
                figures = f"{used:,.10g} of {limit:,.10g} used on {self._day}"
                return f"the daily budget of {name} is spent: {figures}, and the next call could take {more:,.6g}."
        return None
