"""`serve` as a plain Python call. Prefect is imported only once the config has been found sound."""

from pathlib import Path

from requal.config.project import Project
from requal.flows.server import named_server
from requal.store.workspace import Folder


def serve(project: Folder = ".", *, port: int = 4200) -> None:
    """Serve the nightly, ladder-change and backfill deployments until interrupted. `port` is for a local server."""
    config = Project(Path(project))
    named_server()  # refuses settings with which Prefect cannot be imported
    from requal.deployments.serve import serve

    serve(config, port)
