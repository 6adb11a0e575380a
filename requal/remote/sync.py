"""Pulling before a command and pushing after it. Never hold the store's lock around these."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from requal.config.project import Project
from requal.errors import RequalError
from requal.remote.bucket import address_of
from requal.store.workspace import Folder, Workspace

if TYPE_CHECKING:
    from requal.remote.link import Remote

_log = logging.getLogger("requal")


def pulled(folder: Folder | Project) -> Project:
    """The project with its store up to date, for a command that adds nothing to it."""
    project = _project(folder)
    if remote := _remote_of(project):
        remote.pull()
        remote.tell()
    return project


@contextmanager
def synced(folder: Folder | Project) -> Iterator[Project]:
    """Pull, and push when the block ends, even in failure: the calls that it paid for are worth keeping."""
    project = _project(folder)
    if not (remote := _remote_of(project)):
        yield project
        return
    remote.pull()
    try:
        yield project
    except Exception:
        try:
            remote.push()
        except RequalError as error:
            _log.warning("Nothing was pushed: %s", error)
        raise
    else:
        remote.push()
    finally:
        remote.tell()


@contextmanager
def synced_workspace(folder: Folder | Project, now: datetime | None = None) -> Iterator[Workspace]:
    with synced(folder) as project, Workspace(project, now) as space:
        yield space


def _project(folder: Folder | Project) -> Project:
    return folder if isinstance(folder, Project) else Project(Path(folder))


def _remote_of(project: Project) -> "Remote | None":
    if not (address := address_of(project)):
        return None
    from requal.remote.link import Remote  # A project with no remote need not load the merging.

    return Remote(project, address)
