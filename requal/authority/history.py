"""Tries and looks outlive the store in requal.lock. Otherwise deleting the store would give a judge new chances."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from requal.authority.looks import BY_MODEL, Look, LookKey, key_of, look_key
from requal.config.policy import ROLES
from requal.hashing import digest
from requal.records.figures import Figures
from requal.records.lock import KeptLook, VersionHistory
from requal.store.workspace import Workspace


def earlier_looks(space: Workspace, figures: Sequence[Figures]) -> dict[LookKey, Look]:
    """The last looks by the ledger, or by the lock for those of these figures on which it is ahead."""
    looks = {}
    for row in space.db.rows("ledger/last_looks", by_model=BY_MODEL):
        place = row["judge_version"], row["criterion"], json.loads(row["slice"]), row["role"]
        looks[look_key(*place, by_model=row["by_model"])] = Look(**row["last"])
    kept = {(entry.judge_version, entry.criterion): entry.looks for entry in space.lock.history}
    for part in figures:
        for key in (key_of(part, role) for role in ROLES[1:]):
            last = kept.get((key.version, key.criterion), {}).get(_name(key))
            if last and last.look > looks.get(key, Look()).look:
                looks[key] = Look(**dict(last))
    return looks


def updated_history(
    history: Sequence[VersionHistory],
    tries: Iterable[Mapping[str, Any]],
    looks: Mapping[LookKey, Look],
    figures: Sequence[Figures],
) -> list[VersionHistory]:
    """A version that is out of use keeps only its looks at all items, or the lock would grow with every edit."""
    entries = {(entry.judge_version, entry.criterion): entry.model_copy(deep=True) for entry in history}
    for row in tries:
        version, criterion = row["judge_version"], row["criterion"]
        entry = entries.setdefault((version, criterion), VersionHistory(judge_version=version, criterion=criterion))
        entry.question = entry.question or row["question"]
    for key, look in looks.items():
        kept = entries[key.version, key.criterion].looks if (key.version, key.criterion) in entries else {}
        if (name := _name(key)) not in kept or kept[name].look <= look.look:
            kept[name] = KeptLook(**vars(look))
    pooled = {(part.judge_version, part.criterion): part for part in figures if not part.slice}
    for subject, entry in entries.items():
        if subject in pooled and pooled[subject].support.labelled:
            entry.predates_showings = pooled[subject].never_shown is None
        entry.looks = {name: entry.looks[name] for name in sorted(entry.looks) if subject in pooled or name in ROLES}
    return [entries[subject] for subject in sorted(entries)]


def _name(key: LookKey) -> str:
    """A slice may be named by an item's text, which must stay out of the lock."""
    return key.role if key.slice == "{}" and not key.by_model else f"{key.role} {digest(key.slice, key.by_model)}"
