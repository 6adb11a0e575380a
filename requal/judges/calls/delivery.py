"""Getting a request through, and telling whose fault it is when that cannot be done.

A failure belongs to the item if the item keeps failing while control requests between its tries get through.
It is then the judge's error on that item. Any other failure may pass, and counts neither for nor against the judge.
"""

from collections import deque
from dataclasses import dataclass

from requal.errors import Interrupted, RequalError, quoted
from requal.judges.calls.bodies import adapted
from requal.judges.calls.broker import Broker
from requal.judges.calls.call import Call, Reply, Undelivered
from requal.judges.calls.controls import Controls
from requal.judges.calls.endpoint import Endpoint
from requal.judges.calls.failures import ITEM_FAULTS, Failure

ALWAYS_FAILS = "the provider fails on this item while others get through"
OUTAGE_AFTER = 3
"""Calls given up on, with no success between them, that make an outage."""
CONTROLS, CONTROLS_IF_FLAKY = 3, 8
"""How many must get through before a failure of a kind that can pass is taken for the item's."""
_SUCCESSES_REMEMBERED = 4096


@dataclass(slots=True)
class _Attempts:
    """One call's, so far."""

    refused: frozenset[str]
    successes_seen: int
    retries: float = 0.0
    waits: int = 0
    controls_passed: int = 0


class Delivery:
    def __init__(self, broker: Broker, endpoint: Endpoint, controls: Controls) -> None:
        self._broker, self._endpoint, self.controls, self._judge = broker, endpoint, controls, endpoint.judge
        self._successes = self._largest_success = 0
        self._given_up = self._blamed = 0  # since the last success
        self._is_flaky = False
        self._always_failing: set[int] = set()  # hashes of requests, as are these
        self._got_through: deque[int] = deque(maxlen=_SUCCESSES_REMEMBERED)

    async def deliver(self, call: Call) -> Reply:
        """The reply, or one whose fault is that the provider refuses this item. Raises as a Sender does."""
        refusals = self._endpoint.refusals
        attempts = _Attempts(refusals.names, self._successes)
        call = adapted(call, refused=attempts.refused) if attempts.refused else call
        while True:
            try:
                reply = await self._broker.send(call)
            except Failure as failure:
                if fault := await self._item_fault(call, failure, attempts):
                    return Reply(fault=f"{fault}: {failure.message}", input_tokens=0, output_tokens=0, lasting=False)
                attempts.refused |= refusals.names
                call = adapted(call, refused=attempts.refused, is_retry=True)
            else:
                refusals.add(attempts.refused)
                self._successes, self._given_up, self._blamed = self._successes + 1, 0, 0
                self._largest_success = max(self._largest_success, call.input_tokens)
                self._is_flaky |= attempts.waits > 0
                self._got_through.append(hash(call.payload.plain))
                self.controls.answered = call
                return reply

    async def _item_fault(self, call: Call, failure: Failure, attempts: _Attempts) -> str | None:
        """What is wrong with the item, or None when it is time for another try."""
        if failure.kind in ITEM_FAULTS:
            return ITEM_FAULTS[failure.kind]
        if failure.is_general and (reason := self._hopeless(failure)):
            raise self._endpoint.stop(reason) from None
        seen_before = hash(call.payload.plain) in self._always_failing
        if not seen_before and await self._waited_for_retry(failure, attempts):
            return None
        if failure.may_pass and not call.payload.room and hash(call.payload.plain) in self._got_through:
            raise self._give_up(failure) from None  # It does not always fail: another ballot or trial was answered.
        needed = 1 if seen_before or not failure.may_pass else CONTROLS_IF_FLAKY if self._is_flaky else CONTROLS
        if attempts.controls_passed >= needed:
            return self._blame_item(call, failure)
        # Under a limit on tokens a small request gets through where usual ones wait, and would prove nothing.
        tokens = min(call.input_tokens, self._largest_success) if failure.kind == "throttled" else 0
        if control := await self.controls.failure(failure, attempts.refused, tokens):
            attempts.controls_passed = 0
            await self._after_failed_control(call, failure, control, attempts)
        elif failure.asks_long_wait:
            raise self._give_up(failure) from None
        else:
            attempts.controls_passed += 1
            await self._endpoint.back_off(failure.wait, 0)
        return None

    async def _waited_for_retry(self, failure: Failure, attempts: _Attempts) -> bool:
        if not failure.may_pass or failure.asks_long_wait:
            return False
        # Being told to slow down is no failure while others get through, and may last a minute.
        attempts.retries += 1 if failure.kind != "throttled" else 0.5 * (self._successes == attempts.successes_seen)
        attempts.successes_seen = self._successes
        if attempts.retries > self._judge.retries:
            return False
        await self._endpoint.back_off(failure.wait, attempts.waits)
        attempts.waits += 1
        return True

    async def _after_failed_control(self, call: Call, failure: Failure, control: Failure, attempts: _Attempts) -> None:
        """The fault is not the item's. Returns if another try could do better."""
        if failure.kind == "rejected":
            said = (control if control.kind == "rejected" else failure).detail
            if name := self._endpoint.bodies.refused_parameter(call.payload, said):
                attempts.refused |= {name}  # A guess, which is kept only if the request then succeeds.
                return
        if reason := self._hopeless(control):
            raise self._endpoint.stop(reason) from None
        self._is_flaky |= control.may_pass
        if failure.may_pass or not await self._waited_for_retry(control, attempts):
            raise self._give_up(failure) from None

    def _blame_item(self, call: Call, failure: Failure) -> str:
        # Such items take longest, so they do end together. Many more than can be under way are an outage in part.
        self._blamed += failure.may_pass
        if self._blamed > 2 * self._endpoint.concurrency + 10:
            raise self._endpoint.stop(self._outage(failure)) from None
        self._always_failing.add(hash(call.payload.plain))
        return ALWAYS_FAILS

    def _give_up(self, failure: Failure) -> Exception:
        self._given_up += 1
        if self._given_up < OUTAGE_AFTER:
            return Undelivered(failure.message)
        if failure.kind == "rejected" and not self.controls.answered:
            cause = f"has its requests rejected: {failure.message}."
            fix = 'Check "params". A null there takes a parameter away.'
            return self._endpoint.stop(self._endpoint.address.error("params", cause, fix))
        return self._endpoint.stop(self._hopeless(failure) or self._outage(failure))

    def _outage(self, failure: Failure) -> Interrupted:
        message = f"{quoted(self._judge.name)} gets no answer from its server."
        fix = "Run again when the server is back. No call will be repeated."
        return Interrupted(f"{message}\n{fix}", f"From {self._endpoint.address.shown_url}: {failure.message}.")

    def _hopeless(self, failure: Failure) -> RequalError | None:
        """The error to stop with, if no call can succeed while every request fails like this."""
        address, name, model = self._endpoint.address, quoted(self._judge.name), quoted(self._judge.model)
        said = f"The provider said: {failure.message}."
        if failure.kind == "key":  # The server's words are left out: they may quote part of the key.
            variable = address.key_variable
            fix = f"Check the key in ${variable}." if variable else 'Add "api_key_env: NAME", and put the key in $NAME.'
            if failure.status == 403:
                fix += f" It must be allowed to use {model}."
            return address.error("api_key_env", f"was refused access (HTTP {failure.status}).", fix)
        if failure.kind == "model":
            cause = f"found no model {model} at {address.shown_url}: {failure.message}."
            return address.error("model", cause, 'Check "model" and "base_url".')
        if failure.kind == "address":
            return address.error("base_url", f"cannot use {address.shown_url}: {failure.message}.", 'Check "base_url".')
        if failure.kind == "quota":
            return Interrupted(f"the quota of {name} is spent.\nAdd credit, then run again to resume.", said)
        if failure.asks_long_wait:
            return Interrupted(f"{name} was asked to wait {failure.wait:,.0f} s.\nRun again then.", said)
        return None
