"""How old each criterion's labels are. Old ones renew no grant."""

from collections.abc import Collection
from datetime import timedelta

from requal.clock import in_utc
from requal.config.policy import Policy
from requal.labels.saved_rows import saved_rows
from requal.store.workspace import Workspace

LabelAges = dict[str, timedelta]
"""By criterion."""


def label_ages(space: Workspace) -> LabelAges:
    """It takes as many labels as a first grant does, so that one new label freshens nothing."""
    rows = saved_rows(space, "labels/label_times", count=space.project.settings.policy.diagnostic.labels or 1)
    return {row["criterion"]: space.now - in_utc(row["labelled_at"]) for row in rows}


def too_old(ages: LabelAges, policy: Policy) -> dict[str, str]:
    """The criteria whose labels can renew no grant, each with the words for it."""
    return {
        criterion: f"its labels are {age.days} days old, and max_label_age is {policy.max_label_age}"
        for criterion, age in ages.items()
        if age > timedelta(days=policy.max_label_age)
    }


def are_ageing(ages: LabelAges, criteria: Collection[str], policy: Policy) -> bool:
    """Whether it is time to ask for new labels, so that they come before the old ones stop a renewal."""
    notice = timedelta(days=policy.max_label_age - min(policy.grant_days, policy.max_label_age / 2))
    return any(age > notice for criterion, age in ages.items() if criterion in criteria)
