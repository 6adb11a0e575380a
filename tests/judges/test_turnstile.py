"""Replies are gathered before they are read, and none is ever left waiting."""

import asyncio

from requal.judges.calls.limits import Turnstile


def test_those_that_may_wait_go_on_in_order_once_one_comes_that_may_not(monkeypatch):
    async def gathered():
        turnstile, passed = Turnstile(), []
        turns = [turnstile.turn(may_wait=True) for _ in range(20)]
        await asyncio.sleep(0.01)
        assert not any(turn.done() for turn in turns)
        turns.pop(3).cancel()
        turns.append(turnstile.turn(may_wait=False))
        for turn in turns:
            turn.add_done_callback(passed.append)
        await asyncio.wait_for(asyncio.gather(*turns), 30)
        assert passed == turns

    monkeypatch.setattr(Turnstile, "_GATHER_SECONDS", 3600)
    asyncio.run(gathered())


def test_one_that_may_wait_goes_on_alone_if_no_other_comes():
    async def alone():
        turnstile = Turnstile()
        return [await asyncio.wait_for(turnstile.turn(may_wait=True), 30) for _ in range(2)]

    assert len(asyncio.run(alone())) == 2
