"""Grants and revocations in the ledger. Each row holds the whole state after its event, so the last one stands."""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, Literal

from requal.authority.looks import slice_key
from requal.clock import in_utc
from requal.errors import InputError
from requal.records.grants import MEASURED, Grant, Revocation, Scope
from requal.store.store import stored_time
from requal.store.tables import LEDGER
from requal.store.workspace import Workspace

Event = Literal["grant", "proposal", "approval", "renewal", "update", "suspension", "expiry", "replacement"]


class Ledger:
    """Open it under the store's lock. It takes in any revocation that was made where there was only requal.lock."""

    def __init__(self, space: Workspace) -> None:
        self.space = space
        self.grants = {grant.key: grant for grant in map(_grant, space.db.rows("ledger/grants"))}
        self._revocations: dict[tuple[object, ...], Revocation] = {}
        known = set()
        for row in space.db.rows("ledger/revocations"):
            fields = {"slice": json.loads(row["slice"]), "by": row["actor"], "time": in_utc(row["acted_at"])}
            revocation = Revocation.model_validate(row | fields)
            self._note(row["event"], revocation)
            known.add((revocation.key, revocation.time))
        self.act("revocation", [found for found in space.lock.revocations if (found.key, found.time) not in known])

    @property
    def revocations(self) -> list[Revocation]:
        return sorted(self._revocations.values(), key=lambda found: found.key)

    def record(self, changes: Sequence[tuple[Event, Grant]], **more: object) -> None:
        """All or none, and at most one change to each grant."""
        rows = [
            _row(event, grant)
            | grant.model_dump(exclude={*Scope.model_fields, *MEASURED})
            | {"expires": stored_time(grant.expires), "figures": grant.model_dump_json(include=MEASURED)}
            | more
            for event, grant in changes
        ]
        self.space.append(LEDGER, rows)
        self.grants |= {grant.key: grant for _, grant in changes}

    def act(self, event: Literal["revocation", "reinstatement"], acts: Sequence[Revocation]) -> None:
        rows = [
            _row(event, act) | {"actor": act.by, "reason": act.reason, "acted_at": stored_time(act.time)}
            for act in acts
        ]
        self.space.append(LEDGER, rows)
        for act in acts:
            self._note(event, act)

    def update_lock(self, settled: Iterable[tuple[str, str, str]] = ()) -> None:
        """Grants that another store made stay in the lock until this one has `settled` their judge version."""
        lock = self.space.lock
        known = {grant.subject for grant in self.grants.values()} | set(settled)
        foreign = [grant for grant in lock.grants if grant.subject not in known]
        lock.grants = _condensed([*foreign, *(grant for grant in self.grants.values() if grant.state != "replaced")])
        lock.revocations = self.revocations

    def _note(self, event: str, act: Revocation) -> None:
        if event == "revocation":
            self._revocations[act.key] = act
        else:
            self._revocations.pop(act.key, None)


def _row(event: str, scope: Scope) -> dict[str, Any]:
    return scope.model_dump(include=set(Scope.model_fields)) | {"event": event, "slice": slice_key(scope.slice)}


def _grant(row: dict[str, Any]) -> Grant:
    fields = {"slice": json.loads(row["slice"]), "expires": in_utc(row["expires"]), "reason": row["reason"] or ""}
    grant = Grant.model_validate(row | fields | json.loads(row["figures"]))
    return grant if grant.state not in ("live", "awaiting_approval") else grant.changed(reason="")


def _condensed(grants: Iterable[Grant]) -> list[Grant]:
    """Of neighbouring roles that stand alike, only the highest."""
    ordered = sorted(grants, key=lambda grant: grant.key)
    alike = groupby(ordered, key=lambda grant: grant.model_dump(exclude={"role", "run"}))
    return [list(group)[-1] for _, group in alike]


def check_signature(by: str, reason: str) -> None:
    if not by.strip() or not reason.strip():
        raise InputError("the ledger records who did this, and why.", "Give a name to --by and words to --reason.")
