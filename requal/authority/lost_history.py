"""Tries and looks outlive the store in requal.lock. Otherwise deleting the store would give a judge new chances."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from requal.authority.looks import BY_MODEL, GROWTH, Look, LookKey, look_key, support_of
from requal.config.policy import ROLES
from requal.records.figures import Figures
from requal.records.lock import Tried


def lost_looks(
    tried: Sequence[Tried], in_ledger: Mapping[LookKey, Look], figures: Sequence[Figures]
) -> dict[LookKey, Look]:
    """Where the ledger is behind the lock, the looks to go on from. A slice is taken to have had those of the whole.

    Unless the failures have grown enough for a new look, the last one is taken again: the same labels decide the same.
    """
    known, lost = {(entry.judge_version, entry.criterion): entry for entry in tried}, dict[LookKey, Look]()
    pooled = {(part.judge_version, part.criterion): support_of(part) for part in figures if not part.slice}
    for part in figures:
        if not (entry := known.get((part.judge_version or "", part.criterion))):
            continue
        for role, looks in entry.looks.items():
            if in_ledger.get(look_key(part.judge_version, part.criterion, {}, role), Look()).look >= looks:
                continue
            has_grown = pooled[part.judge_version, part.criterion] >= GROWTH * entry.support.get(role, 0)
            key, before = look_key(part.judge_version, part.criterion, part.slice, role), looks - (not has_grown)
            if in_ledger.get(key, Look()).look < before:
                lost[key] = Look(look=before)
    return lost


def remembered(
    tried: Sequence[Tried],
    tries: Iterable[Mapping[str, Any]],
    looks: Mapping[LookKey, Look],
    figures: Sequence[Figures],
) -> list[Tried]:
    """`tried`, with the ledger's `tries` and whichever of its `looks` are later."""
    entries = {(entry.judge_version, entry.criterion): entry.model_copy(deep=True) for entry in tried}
    mended = {(part.judge_version, part.criterion) for part in figures if part.never_shown}
    for row in tries:
        version, criterion = row["judge_version"], row["criterion"]
        entry = entries.setdefault((version, criterion), Tried(judge_version=version, criterion=criterion))
        entry.question = entry.question or row["question"]
        entry.is_mended |= (version, criterion) in mended
        for role in ROLES:
            last = looks.get(look_key(version, criterion, {}, role), Look())
            if last.look > entry.looks.get(role, 0) and not (last.label_set or "").startswith(BY_MODEL):
                entry.looks[role], entry.support[role] = last.look, last.support
    return [entries[key] for key in sorted(entries)]
