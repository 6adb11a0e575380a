"""Telling people what happened. Outside a Prefect flow run there is only the terminal, so nothing is sent."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from requal.config.project import Project
from requal.errors import InputError
from requal.grading.stops import Stops
from requal.records.decisions import Result
from requal.records.monitoring import Alert
from requal.tasks.failures import public_text
from requal.tasks.step import in_flow_run


def notify(project: Project, alerts: Sequence[Alert]) -> None:
    if alerts and in_flow_run():
        from requal.tasks.events import send_alerts

        send_alerts(project, alerts)


def notify_unfinished(project: Project, stops: Stops, results: Sequence[Result] = ()) -> None:
    """For a flow that nobody is watching."""
    reasons = {result.judge: "some calls did not get through." for result in results if result.ungraded}
    reasons |= {judge: " ".join(stop.public.split()) for judge, stop in stops.items()}
    failures = [
        Alert(event="run.failed", judge=judge, text=f"{judge} could not finish: {reason}")
        for judge, reason in reasons.items()
    ]
    notify(project, failures)


@contextmanager
def notifying_failure(folder: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        alert = Alert(event="run.failed", text=f"The run failed: {public_text(error)}")
        try:
            notify(Project(folder), [alert])
        except InputError:  # The config cannot be read, so its blocks are unknown.
            if in_flow_run():
                from requal.tasks.events import emit_alert

                emit_alert(Path(folder).name, alert)
        raise
