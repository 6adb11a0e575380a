"""The Prefect events that requal emits."""

from collections.abc import Sequence

from prefect.events import Event, Resource, emit_event
from prefect.events.clients import get_events_client
from prefect.utilities.asyncutils import run_coro_as_sync

from requal.config.project import Project
from requal.errors import Interrupted
from requal.hashing import digest
from requal.monitoring.changes import Changes
from requal.records.monitoring import Alert
from requal.tasks.blocks import send_through

LADDER_CHANGED = "requal.ladder.changed"
RUBRIC_BUMPED = "requal.rubric.bumped"


def send_alerts(project: Project, alerts: Sequence[Alert]) -> None:
    for alert in alerts:
        emit_alert(project.settings.name, alert)
    if alerts:
        send_through(project.settings.notify, f"requal: {project.settings.name}", "\n".join(a.text for a in alerts))


def emit_changes(project: Project, changes: Changes) -> None:
    """Delivered before it returns. A triggered flow reads the project itself, so the payload is only for people."""

    async def send() -> None:
        async with get_events_client() as client:
            for name, due in ((LADDER_CHANGED, changes.ladder), (RUBRIC_BUMPED, changes.rubrics)):
                if due:
                    resource = Resource(_resource(project.settings.name))
                    await client.emit(Event(event=name, resource=resource, payload=changes.model_dump()))

    try:
        run_coro_as_sync(send())
    except Exception as error:  # From any of the network's layers.
        raise Interrupted(f"The Prefect server did not take the event ({type(error).__name__}). Try again.") from None


def emit_alert(project: str, alert: Alert) -> None:
    emit_event(f"requal.{alert.event}", _resource(project), payload=alert.model_dump(exclude={"event"}))


def resource_id(project: str) -> str:
    """What a trigger matches. The name itself would not do, as Prefect reads `[v2]`, `*` and `!` in it as a pattern."""
    return f"requal.project.{digest(project)}"


def _resource(project: str) -> dict[str, str]:
    return {"prefect.resource.id": resource_id(project), "prefect.resource.name": project, "requal.project": project}
