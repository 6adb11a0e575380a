"""Asking a model until its reply is whole: again if it is empty, and with more room if thinking used that up."""

from dataclasses import replace

from requal.judges.calls.bodies import BodyWriter, adapted
from requal.judges.calls.broker import Broker
from requal.judges.calls.call import EMPTY, Call, Reply
from requal.judges.calls.delivery import Delivery
from requal.judges.calls.failures import TOO_LONG
from requal.judges.calls.protocols.base import CUT_OFF, CUT_OFF_THINKING
from requal.judges.calls.truncation import TruncationGuard

EMPTY_TRIES = 3
MOST_ROOM = 32_768
NO_MORE_ROOM = "the reply was cut off, and a request with more room failed"
_GROWTH = 4
_HABIT = 3
"""Once this many replies have needed some room, later calls start with it."""


class ModelCaller:
    def __init__(self, broker: Broker, delivery: Delivery, bodies: BodyWriter) -> None:
        self._broker, self._delivery, self._bodies = broker, delivery, bodies
        self._guard = TruncationGuard()
        self._rooms_needed: list[int] = []

    def reviewed(self, call: Call, kept: Reply) -> Reply:
        self._delivery.controls.answered = call
        if not kept.retakes:
            self._check_length(call, kept)
        kept.lasting = kept.lasting and not self._wants_room(kept)
        return kept

    async def ask(self, call: Call, kept: Reply | None) -> Reply:
        reply = replace(kept, lasting=True) if kept and self._wants_room(kept) else await self._first(call)
        while self._wants_room(reply):
            self._broker.keep(call, reply)  # If the budget ends here, the next run goes on from it.
            reply = await self._with_more_room(call, reply)
        if reply.retakes and reply.room and not reply.fault:
            self._rooms_needed = sorted([*self._rooms_needed, reply.room])[-_HABIT:]
        return reply

    async def _first(self, call: Call) -> Reply:
        if len(self._rooms_needed) == _HABIT:
            reply = await self._reply(call, self._rooms_needed[0])
            if not _was_refused(reply):
                return reply
        return await self._reply(call, None)

    async def _with_more_room(self, call: Call, cut_off: Reply) -> Reply:
        """A model or its context may allow less than is asked for, so a smaller step is tried too."""
        room = cut_off.room or self._bodies.cap
        for larger in dict.fromkeys(min(MOST_ROOM, room * factor) for factor in (_GROWTH, 2)):
            reply = await self._reply(call, larger)
            if not _was_refused(reply):
                return _added_up(call, cut_off, reply)
        return replace(cut_off, fault=f"{NO_MORE_ROOM}: {reply.fault}", lasting=False)

    async def _reply(self, call: Call, room: int | None) -> Reply:
        for _ in range(EMPTY_TRIES):
            reply = await self._delivery.deliver(adapted(call, room=room) if room else call)
            if reply.fault != EMPTY:
                break
        reply.room = room
        self._check_length(call, reply)
        return reply

    def _check_length(self, call: Call, reply: Reply) -> None:
        if self._guard.was_cut(call.payload.prompt, reply.input_tokens):
            reply.fault, reply.lasting = f"{TOO_LONG}: the server read only {reply.input_tokens:,} tokens", False

    def _wants_room(self, reply: Reply) -> bool:
        """A team's own cap is part of its judge, and stays."""
        if reply.fault not in (CUT_OFF, CUT_OFF_THINKING) or self._bodies.has_own_cap:
            return False
        return (reply.room or self._bodies.cap) < MOST_ROOM and (reply.fault == CUT_OFF_THINKING or _may_think(reply))


def _may_think(reply: Reply) -> bool:
    """Thinking is not always marked. Only JSON that accounts for the tokens used shows that there was none."""
    text = reply.text.lstrip()
    return not text.startswith(("{", "```")) or len(text.encode(errors="replace")) < 2 * (reply.output_tokens or 0)


def _was_refused(reply: Reply) -> bool:
    """By the provider, before the model read it. A count that is merely missing is None."""
    return reply.input_tokens == 0


def _added_up(call: Call, earlier: Reply, reply: Reply) -> Reply:
    """The reply, charged with what the cut-off one before it used."""
    read, written = map(sum, zip(call.tokens(earlier), call.tokens(reply), strict=True))
    latency = (earlier.latency_ms or 0) + (reply.latency_ms or 0)
    retakes = (earlier.retakes or 0) + 1
    return replace(reply, input_tokens=read, output_tokens=written, latency_ms=latency, retakes=retakes)
