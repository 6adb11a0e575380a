"""Whether the traffic is still like the population that a grant was made on."""

import math
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cached_property
from typing import Any

from requal.errors import quoted
from requal.labels.sizing import LEAST_LABELS
from requal.monitoring.checks import Checks
from requal.records.grants import JudgeCriterion
from requal.records.text_slices import item_columns, text_columns
from requal.store.store import stored_time
from requal.store.tables import ITEMS
from requal.store.workspace import Workspace
from requal.wording import counted, percent

WINDOW_CLUSTERS = 500
MAX_SHIFT = 0.10
LENGTH = ""
"""The facet of length. No slice can have this name."""

Profile = dict[str, Any]
"""`shares` by facet and value, of `clusters` clusters, with the `edges` of length and the `last_write` of items."""


def last_write(space: Workspace) -> int:
    return len(space.store.parts(ITEMS))


class Traffic:
    """Judges that were granted together share a baseline, so each profile is worked out once."""

    def __init__(self, checks: Checks) -> None:
        self.checks, self.space = checks, checks.space
        self._profiles: dict[object, Profile] = {}

    @cached_property
    def _length_edges(self) -> list[int]:
        return [edge or 0 for edge in self.space.db.first("monitoring/length_edges")["edges"] or []]

    def baseline(self, subject: JudgeCriterion) -> Profile | None:
        entry = self.checks.last(subject, "traffic_baseline")
        return entry.detail if entry else None

    def take_baseline(self, subject: JudgeCriterion) -> None:
        profile = self._profile(0, None, self._length_edges)
        self.checks.add(subject, "traffic_baseline", "passed", "the population at the grant", **profile)

    def check(self, subject: JudgeCriterion, baseline: Profile) -> None:
        failure = self.checks.failure(subject, "traffic_shift")
        since = failure.detail["since"] if failure else self.space.now.isoformat()
        if failure and self._labelled_since(subject, baseline, since) >= LEAST_LABELS:
            self.take_baseline(subject)
            self.checks.add(subject, "traffic_shift", "passed", "the traffic shifted, and has been labelled since")
            return
        arrived = last_write(self.space) > baseline["last_write"]
        recent = self._profile(baseline["last_write"], WINDOW_CLUSTERS, baseline["edges"]) if arrived else {}
        if not recent.get("clusters"):
            reason = f"it could not be told: fewer than {WINDOW_CLUSTERS} independent items have come since the grant"
            self.checks.add(subject, "traffic_shift", "untold", reason)
        elif shifts := sorted(
            _shifts(baseline, recent, item_columns(self.space.project.settings.sources)), reverse=True
        ):
            facets = sorted({facet for _, facet, _ in shifts})
            reason = f"the traffic has shifted: {shifts[0][2]}"
            self.checks.add(subject, "traffic_shift", "failed", reason, facets=facets, since=since)
        else:
            reason = f"the last {counted(recent['clusters'], 'independent item')} are like those of the grant"
            self.checks.add(subject, "traffic_shift", "passed", reason)

    def _labelled_since(self, subject: JudgeCriterion, baseline: Profile, since: str) -> int:
        scope = {"after": baseline["last_write"], "since": stored_time(datetime.fromisoformat(since))}
        return int(self.space.db.first("monitoring/labels_on_arrivals", criterion=subject[1], **scope)["n_labels"])

    def _profile(self, after: int, clusters: int | None, edges: list[int]) -> Profile:
        if (key := (after, clusters, *edges)) not in self._profiles:
            scope = {"after": after, "clusters": clusters, "edges": edges}
            rows = self.space.db.rows(
                "monitoring/traffic_shares", columns=list(self.space.project.slice_columns), **scope
            )
            shares: dict[str, dict[str, float]] = {}
            for row in rows:
                shares.setdefault(row["facet"], {})[row["part"]] = row["share"]
            counts = {"clusters": rows[0]["n_clusters"] if rows else 0, "last_write": last_write(self.space)}
            self._profiles[key] = {"shares": shares, "edges": edges} | counts
        return self._profiles[key]


def _shifts(baseline: Profile, recent: Profile, texts: Collection[str]) -> Iterator[tuple[float, str, str]]:
    """The size, facet and description of each shift. Of two that mirror each other, the rise is the larger."""
    for facet in baseline["shares"].keys() & recent["shares"].keys():
        before, after = baseline["shares"][facet], recent["shares"][facet]
        values = before.keys() | after.keys()
        is_text = text_columns(({facet: value} for value in values), texts)  # The description goes into alerts.
        for value in values:
            old, new = before.get(value, 0), after.get(value, 0)
            error = math.sqrt(old * (1 - old) / baseline["clusters"] + new * (1 - new) / recent["clusters"])
            if abs(new - old) > MAX_SHIFT + 2 * error:
                part = f"one value of {facet}" if is_text else f"{facet}={quoted(value)}"
                name = _band(baseline["edges"], int(value)) if facet == LENGTH else part
                yield new - old, facet, f"{name} went from {percent(old)} to {percent(new)} of it"


def _band(edges: list[int], band: int) -> str:
    if band == len(edges):
        return f"outputs of over {edges[-1]:,} characters"
    return f"outputs of {edges[band - 1] + 1 if band else 0:,} to {edges[band]:,} characters"
