"""What shows that requal.lock was edited or badly merged. It catches accidents, not someone who can commit."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from requal.config.policy import Policy
from requal.errors import quoted
from requal.hashing import digest
from requal.records.grants import IN_FORCE, Grant, Refusal
from requal.wording import slice_name

CHECKSUMS = ("revocations_checksum", "checksum")


def checksums(content: Mapping[str, Any]) -> dict[str, str]:
    """They cover the values and not the layout, so an editor may reformat the file.

    Revocations have their own, so that git can merge a `revoke` made in a clone with a night's renewals.
    """
    values = json.loads(json.dumps(content), parse_int=float)  # Some formatters write 1.0 as 1.
    rest = {name: value for name, value in values.items() if name not in ("revocations", *CHECKSUMS)}
    return dict(zip(CHECKSUMS, (digest(values.get("revocations")), digest(rest)), strict=True))


def impossible_grants(grants: Sequence[Grant]) -> Iterator[str]:
    """What no run writes."""
    listed = Counter(grant.key for grant in grants)
    for grant in grants:
        if listed[grant.key] > 1:
            yield f"{grant_name(grant)} is listed twice"
        if (grant.role, grant.state) == ("release_blocking", "live") and not grant.approver:
            yield f"{grant_name(grant)} is live with no approver"


def overstated_grants(grants: Sequence[Grant], refusals: Sequence[Refusal], policy: Policy) -> Iterator[str]:
    """For a lock from before the checksum: the grants that say more than the rest of the file allows."""
    policy_hash, longest = policy.hash, timedelta(days=policy.grant_days + 1)
    for grant in (grant for grant in grants if grant.state in IN_FORCE):
        if any(refusal.place == grant.place and refusal.rank <= grant.rank for refusal in refusals):
            yield f"{grant_name(grant)} is also listed as refused"
        if grant.policy == policy_hash and (made := run_time(grant.run)) and grant.expires > made + longest:
            yield f"{grant_name(grant)} lasts longer than the policy's {policy.grant_days} days"


def grant_name(grant: Grant) -> str:
    part = f" ({slice_name(grant.slice)})" if grant.slice else ""
    return f"the grant of {grant.role} to {quoted(grant.judge)} on {quoted(grant.criterion)}{part}"


def run_time(run: str) -> datetime | None:
    """When a run began, as its name tells."""
    with suppress(IndexError, ValueError):
        return datetime.strptime(run.split("-")[1], "%Y%m%dT%H%M%S").replace(tzinfo=UTC)
    return None
