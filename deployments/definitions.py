"""A project's three deployments. As a program, it serves them. prefect.yaml holds the same for a work pool."""

import re
import sys
from typing import Any

from prefect import Flow, serve
from prefect.deployments.runner import RunnerDeployment
from prefect.events import DeploymentEventTrigger
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType

from requal.config.project import Project
from requal.errors import quoted
from requal.flows.backfill import backfill
from requal.flows.ladder_change import ladder_change
from requal.flows.nightly import nightly
from requal.tasks.events import LADDER_CHANGED, RUBRIC_BUMPED, resource_id

POLL_SECONDS = 3


def deployments(project: Project) -> list[RunnerDeployment]:
    settings = project.settings
    name = re.sub(r"[^\w.-]+", "-", settings.name)

    def deployed(flow: Flow[..., Any], **when: Any) -> RunnerDeployment:
        # A file's path would not do once requal is installed, or when the runner starts in another folder.
        where, by = {"project": str(project.root)}, EntrypointType.MODULE_PATH
        return RunnerDeployment.from_flow(flow, name, parameters=where, entrypoint_type=by, **when)

    def on(event: str) -> list[DeploymentEventTrigger]:
        match = {"prefect.resource.id": resource_id(settings.name)}
        return [DeploymentEventTrigger.model_validate({"expect": [event], "match": match})]

    try:
        timed = deployed(nightly, schedule=Cron(settings.schedule.cron, timezone=settings.schedule.timezone))
    except (ValueError, LookupError):
        cause = f"{quoted(settings.schedule.cron)} in {quoted(settings.schedule.timezone)} is not a schedule."
        raise project.error(("schedule",), cause, 'Write it as {cron: "0 2 * * *", timezone: Europe/Oslo}.') from None
    return [timed, deployed(ladder_change, triggers=on(LADDER_CHANGED)), deployed(backfill, triggers=on(RUBRIC_BUMPED))]


def project_resource(name: object) -> dict[str, str]:
    """A step for prefect.yaml, whose templates cannot compute what its triggers must match."""
    return {"resource_id": resource_id(str(name))}


if __name__ == "__main__":
    serve(*deployments(Project(sys.argv[1])), print_starting_message=False, query_seconds=POLL_SECONDS)
