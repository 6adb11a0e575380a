"""The flows as plain Python calls. Prefect is imported only once the inputs have been found sound."""

from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import cast

from requal.config.project import CONFIG_NAME, Project
from requal.errors import InputError
from requal.flows.profiles import server_is_named
from requal.flows.requalify import requalify
from requal.flows.server import prefect_server
from requal.monitoring.changes import Changes, changes, systems_in_files
from requal.pipeline.backfill import check_request
from requal.pipeline.run import open_run
from requal.records.audit import RunAudit
from requal.records.monitoring import Backfill
from requal.store.workspace import Folder


def run(
    project: Folder = ".",
    *,
    retry_errors: bool = False,
    public: bool = False,
    prefect: bool = False,
    now: datetime | None = None,
) -> RunAudit:
    """Run the pipeline once. An outage or a spent budget gives the status `incomplete`, and another call resumes.

    `retry_errors` also grades again the items on which a judge crashed. `public` drops all item text from the result.
    The steps run in this process, unless `prefect` asks for a flow run, a server is named or the project needs one.
    """
    with open_run(project, now) as opened:
        config = opened.space.project
        arguments = (str(config.root), opened.space.now, retry_errors, public)
        if not (prefect or _needs_prefect(config)):
            return requalify(*arguments)
        with prefect_server():
            return _as_flow_run(*arguments)


def _as_flow_run(project: str, now: datetime, retry_errors: bool, public: bool) -> RunAudit:
    """The audit is quoted, or Prefect would search every figure in it for futures."""
    from prefect import flow
    from prefect.utilities.annotations import quote

    @flow(name="requalify", persist_result=False)
    def quoted(project: str, now: datetime, retry_errors: bool, public: bool) -> quote:
        return quote(requalify(project, now, retry_errors, public))

    return cast(RunAudit, quoted(project, now, retry_errors, public).unquote())


def _needs_prefect(project: Project) -> bool:
    on_dask = any(getattr(judge, "scheduler", None) for judge in project.judges.values())
    return on_dask or bool(project.settings.notify) or server_is_named()


def nightly(project: Folder = ".", *, now: datetime | None = None) -> RunAudit:
    """Run, check that each judge still behaves as it did, and renew or suspend its grants.

    It also grades a sample of new items, and asks for labels where they are needed.
    """
    root = str(Project(Path(project)).root)
    with prefect_server():
        from requal.flows.nightly import nightly

        return cast(RunAudit, nightly(root, now).unquote())


def ladder_change(project: Folder = ".", *, now: datetime | None = None) -> RunAudit | None:
    """Audit the judges that are new or changed, and compare each with its old version. None if nothing has changed."""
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
    """Grade earlier items again after a change of rubric. Call it again to resume one that is `incomplete`."""
    with open_run(project, now) as opened:
        check_request(opened.space.project, since, until, judge, max_calls)
        with prefect_server():
            from requal.flows.backfill import backfill

            return backfill(str(opened.space.project.root), since, until, judge, max_calls)


def announce(project: Folder = ".") -> Changes:
    """Tell the Prefect server at PREFECT_API_URL what has changed since requal.lock, so that its triggers fire."""
    config = Project(Path(project))
    in_files: set[str] = set()
    with suppress(InputError):  # A checkout in CI seldom has the sources.
        in_files = systems_in_files(config)
    changed = changes(config, in_files)
    with prefect_server(temporary=False):
        from requal.tasks.events import emit_changes

        emit_changes(config, changed)
    return changed


def demo(folder: Folder = "requal-demo") -> RunAudit:
    """Make the demo project, unless it is there already, and run it."""
    from requal.commands.init.files import demo_files, write_project

    root = Path(folder)
    if not (root / CONFIG_NAME).exists() or Project(root).settings.name != "demo":
        write_project(root, demo_files())
    return run(root, prefect=True)
