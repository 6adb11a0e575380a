"""Grants as the ledger holds them, and which of requal.lock's it has never held."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from requal.clock import in_utc
from requal.errors import InputError
from requal.records.grants import FIGURES, IN_FORCE, Grant
from requal.records.lock import LOCK_NAME
from requal.records.lock_checks import grant_name
from requal.store.database import Database

_COMPARED = {"state", "expires", "approver", "run", "label_set", "policy", "synthetic", *FIGURES}


def latest_grants(db: Database) -> list[Grant]:
    return [_grant(row) for row in db.rows("ledger/grants")]


def unrecorded(db: Database, grants: Sequence[Grant]) -> list[Grant]:
    """Those that match no event in the ledger. An older lock has none, as the ledger keeps every earlier state."""
    if not grants:
        return []
    events = db.rows("ledger/grants_of_runs", runs=sorted({grant.run for grant in grants}))
    recorded = {_identity(_grant(row)) for row in events}
    return [grant for grant in grants if _identity(grant) not in recorded]


def ledger_lacks(grants: Sequence[Grant], project_root: Path) -> InputError:
    first = next((grant for grant in grants if grant.state == "suspended"), grants[0])
    what = "the suspension of " * (first.state == "suspended") + grant_name(first)
    more = f", and {len(grants) - 1:,} more" * (len(grants) > 1)
    return InputError(
        f"it records what the store's ledger lacks: {what}{more}. "
        "The store is missing, or is not the one that wrote this file, or the file was edited.",
        'Restore the store that wrote it ("requal pull", with a remote; if the file was edited, restore it from git), '
        'or run "requal start-afresh" to give up those grants and earn them again.',
        file=project_root / LOCK_NAME,
    )


def _grant(row: dict[str, Any]) -> Grant:
    fields = {"slice": json.loads(row["slice"]), "expires": in_utc(row["expires"]), "reason": row["reason"] or ""}
    grant = Grant.model_validate(row | fields | json.loads(row["figures"]))
    return grant.changed(reason="") if grant.state in IN_FORCE else grant


def _identity(grant: Grant) -> tuple[object, ...]:
    return grant.key, *(getattr(grant, name) for name in _COMPARED)
