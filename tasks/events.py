"""Prefect events, and notifications through the blocks that the config names."""

import logging
from collections.abc import Sequence
from typing import Any

from prefect.blocks.core import Block
from prefect.events import Event, Resource, emit_event
from prefect.events.clients import get_events_client
from prefect.utilities.asyncutils import run_coro_as_sync

from requal.config.project import Project
from requal.errors import Interrupted, quoted
from requal.hashing import digest
from requal.monitoring.changes import Changes
from requal.records.monitoring import Alert

LADDER_CHANGED = "requal.ladder.changed"
RUBRIC_BUMPED = "requal.rubric.bumped"
PROJECT_LABEL = "requal.project"

log = logging.getLogger("requal")


def send_alerts(project: Project, alerts: Sequence[Alert]) -> None:
    for alert in alerts:
        emit_alert(project.settings.name, alert)
    for slug in project.settings.notify if alerts else ():
        try:
            block: Any = Block.load(slug)
            block.notify("\n".join(_inert(alert.text) for alert in alerts), _inert(f"requal: {project.settings.name}"))
        except Exception as error:  # Blocks raise what they like, and their messages may hold a secret address.
            log.warning(
                "The notification block %s failed (%s). Check it in Prefect.", quoted(slug), type(error).__name__
            )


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


def _resource(project: str) -> dict[str, str]:
    return {
        "prefect.resource.id": f"requal.project.{digest(project)}",
        "prefect.resource.name": project,
        PROJECT_LABEL: project,
    }


def _inert(text: str) -> str:
    """Names come from data and providers, and must not become a block's placeholder or a chat mention."""
    return text.replace("{", "(").replace("}", ")").replace("<", "(").replace(">", ")")
