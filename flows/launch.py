"""The flows as plain Python calls. Prefect is imported only once the inputs have been found sound."""

from datetime import datetime
from pathlib import Path

from requal.config.project import CONFIG_NAME, Project
from requal.flows.server import prefect_server
from requal.pipeline import open_run
from requal.report.audit import RunAudit
from requal.starting.files import demo_files, write_project
from requal.workspace import Folder


def run(
    project: Folder = ".", *, retry_errors: bool = False, public: bool = False, now: datetime | None = None
) -> RunAudit:
    """Run the pipeline once. An outage or a spent budget gives the status `incomplete`, and another call resumes.

    `retry_errors` also grades again the items on which a judge crashed. `public` drops all item text from the result.
    """
    with open_run(project, now) as opened, prefect_server():
        from requal.flows.requalify import requalify

        return requalify(str(opened.project.root), opened.space.now, retry_errors=retry_errors, public=public)


def demo(folder: Folder = "requal-demo") -> RunAudit:
    """Make the demo project, unless it is there already, and run it."""
    root = Path(folder)
    if not (root / CONFIG_NAME).exists() or Project(root).settings.name != "demo":
        write_project(root, demo_files())
    return run(root)
