"""`requal request`: what a judge would be sent for one item."""

from typing import Any

from requal.errors import InputError, quoted
from requal.judges.jobs import Job
from requal.pipeline.rehearsal import rehearsal
from requal.records.base import Record
from requal.store.workspace import Folder


class Requests(Record):
    id: str
    system: str | None
    requests: list[dict[str, Any]]


def requests(project: Folder = ".", *, judge: str, id: str | None = None, system: str | None = None) -> Requests:
    """The exact requests that a judge would get for one item, without their keys."""
    with rehearsal(project) as grading:
        space = grading.space
        criteria = space.project.criteria_of(space.project.judge(judge))
        item = space.db.first("items/by_id", id=id, system=system)
        if not item:
            cause = f"no item that may be shown has the id {quoted(id)}."
            raise InputError(cause, "Check --id and --system: sealed and acceptance items are never shown.")
        job = Job(
            item["revision"],
            space.contents([item["revision"]])[item["revision"]],
            criteria,
            high_risk=item["high_risk"],
        )
        return Requests(id=item["id"], system=item["system"], requests=grading.engine.requests(judge, job))
