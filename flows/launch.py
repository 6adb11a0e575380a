"""The flows as plain Python calls. Prefect is imported only once the inputs have been found sound."""

from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import cast

from requal.commands.init.files import demo_files, write_project
from requal.config.project import CONFIG_NAME, Project
from requal.errors import InputError
from requal.flows.server import prefect_server
from requal.monitoring.backfill import Backfill, check_request
from requal.monitoring.changes import Changes, changes, systems_in_files
from requal.pipeline.run import open_run
from requal.records.audit import RunAudit
from requal.store.workspace import Folder


def run(
    project: Folder = ".", *, retry_errors: bool = False, public: bool = False, now: datetime | None = None
) -> RunAudit:
    """Run the pipeline once. An outage or a spent budget gives the status `incomplete`, and another call resumes.

    `retry_errors` also grades again the items on which a judge crashed. `public` drops all item text from the result.
    """
    with open_run(project, now) as opened, prefect_server():
        from requal.flows.requalify import requalify

        result = requalify(str(opened.project.root), opened.space.now, retry_errors=retry_errors, public=public)
        return cast(RunAudit, result.unquote())


def nightly(project: Folder = ".", *, now: datetime | None = None) -> RunAudit:
    """A run that also regrades each sentinel, renews or suspends, grades new traffic and asks for more labels."""
    root = str(Project(Path(project)).root)
    with prefect_server():
        from requal.flows.nightly import nightly

        return cast(RunAudit, nightly(root, now).unquote())


def ladder_change(project: Folder = ".", *, now: datetime | None = None) -> RunAudit | None:
    """Qualify the judges that are new or changed, beside their old versions. None if nothing has changed."""
    root = str(Project(Path(project)).root)
    with prefect_server():
        from requal.flows.ladder_change import ladder_change

        return cast(RunAudit | None, ladder_change(root, now).unquote())


def backfill(
    project: Folder = ".",
    *,
    since: date | None = None,
    until: date | None = None,
    judge: str | None = None,
    max_calls: int | None = None,
    now: datetime | None = None,
) -> Backfill:
    """Grade under the present versions what earlier ones graded. Another call resumes one that is `incomplete`."""
    with open_run(project, now) as opened:
        check_request(opened.project, since, until, judge, max_calls)
        with prefect_server():
            from requal.flows.backfill import backfill

            return backfill(str(opened.project.root), since, until, judge, max_calls)


def announce(project: Folder = ".") -> Changes:
    """Tell the Prefect server at PREFECT_API_URL what has changed since requal.lock, so that its triggers fire."""
    config = Project(Path(project))
    in_files: set[str] = set()
    with suppress(InputError):  # A checkout in CI seldom has the sources.
        in_files = systems_in_files(config)
    found = changes(config, in_files)
    with prefect_server(temporary=False):
        from requal.tasks.notify import emit_changes

        emit_changes(config, found)
    return found


def serve(project: Folder = ".", *, port: int = 4200) -> None:
    """Serve the nightly, ladder-change and backfill deployments until interrupted. `port` is for a local server."""
    config = Project(Path(project))
    from requal.deployments.serve import serve

    serve(config, port)


def demo(folder: Folder = "requal-demo") -> RunAudit:
    """Make the demo project, unless it is there already, and run it."""
    root = Path(folder)
    if not (root / CONFIG_NAME).exists() or Project(root).settings.name != "demo":
        write_project(root, demo_files())
    return run(root)
