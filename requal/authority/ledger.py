"""Grants and revocations in the ledger. Each row holds the whole state after its event, so the last one stands."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, Literal

from requal.authority.renames import under_present_ids
from requal.clock import in_utc
from requal.errors import InputError
from requal.records.grants import MEASURED, Grant, Revocation, Scope
from requal.slices import slice_key
from requal.store.database import Database
from requal.store.held_grants import latest_grants
from requal.store.store import stored_time
from requal.store.tables import LEDGER
from requal.store.workspace import Workspace

Event = Literal["grant", "proposal", "approval", "renewal", "update", "suspension", "expiry", "replacement"]
Revocations = dict[tuple[object, ...], Revocation]


class Ledger:
    """Open it under the store's lock. It takes in any revocation that was made where there was only requal.lock."""

    def __init__(self, space: Workspace) -> None:
        self.space = space
        self.grants = {grant.key: grant for grant in latest_grants(space.db)}
        self._revocations = standing_revocations(space.db)
        known = {(act.key, act.time) for _, act in _acts(space.db)}
        self.act("revocation", [act for act in space.lock.revocations if (act.key, act.time) not in known])
        known = {(act.unnamed.key, act.time) for _, act in _acts(space.db)}
        renamed = under_present_ids(space.project, space.lock, self.revocations)
        self.act("revocation", [act for act in renamed if (act.unnamed.key, act.time) not in known])

    @property
    def revocations(self) -> list[Revocation]:
        return sorted(self._revocations.values(), key=lambda act: act.key)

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
            _note(self._revocations, event, act)

    def update_lock(self) -> None:
        lock = self.space.lock
        lock.grants = condensed(grant for grant in self.grants.values() if grant.state != "replaced")
        lock.revocations = self.revocations


def standing_revocations(db: Database) -> Revocations:
    standing: Revocations = {}
    for event, act in _acts(db):
        _note(standing, event, act)
    return standing


def _acts(db: Database) -> Iterator[tuple[str, Revocation]]:
    for row in db.rows("ledger/revocations"):
        fields = {"slice": json.loads(row["slice"]), "by": row["actor"], "time": in_utc(row["acted_at"])}
        yield row["event"], Revocation.model_validate(row | fields)


def _note(standing: Revocations, event: str, act: Revocation) -> None:
    if event == "revocation":
        standing[act.key] = act
    else:
        standing.pop(act.key, None)


def _row(event: str, scope: Scope) -> dict[str, Any]:
    return scope.model_dump(include=set(Scope.model_fields)) | {"event": event, "slice": slice_key(scope.slice)}


def condensed(grants: Iterable[Grant]) -> list[Grant]:
    """Of neighbouring roles that stand alike, only the highest."""
    ordered = sorted(grants, key=lambda grant: grant.key)
    alike = groupby(ordered, key=lambda grant: grant.model_dump(exclude={"role", "run"}))
    return [list(group)[-1] for _, group in alike]


def check_signature(by: str, reason: str) -> None:
    if not by.strip() or not reason.strip():
        raise InputError("the ledger records who did this, and why.", "Give a name to --by and words to --reason.")
