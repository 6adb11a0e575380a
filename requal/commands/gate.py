"""`requal gate`: may this judge be used for this, now? It needs the config and requal.lock, and nothing else."""

import os
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from requal.authority.gate import Gate, answer, scope_of
from requal.authority.trusted_lock import trusted_lock
from requal.clock import in_utc
from requal.config.policy import Role
from requal.config.project import Project


def gate(
    project: str | os.PathLike[str] = ".",
    *,
    judge: str,
    criterion: str | None = None,
    role: Role,
    slice: Mapping[str, str] | None = None,
    allow_synthetic: bool = False,
    now: datetime | None = None,
) -> Gate:
    """Ask whether the judge, as it is configured now, may be used in a role. The answer is the result's `granted`.

    A slice needs a grant of its own.
    """
    config = Project(Path(project))
    lock = trusted_lock(config)
    scope = scope_of(config, lock, judge, criterion, role, slice)
    return answer(config, lock, scope, in_utc(now), allow_synthetic=allow_synthetic)
