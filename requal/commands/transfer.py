"""`requal pull` and `requal push`: copying the store from and to `remote` by hand."""

from pathlib import Path

from requal.config.project import Project
from requal.labels.served.intake import put_away_answers
from requal.remote.bucket import address_of
from requal.remote.link import Remote
from requal.remote.transfer import Transfer
from requal.store.workspace import Folder


def pull(project: Folder = ".") -> Transfer:
    """Fetch what the store lacks, and restore any file that is lost or damaged. Work not yet pushed is kept."""
    remote = _remote_of(project)
    remote.pull(thorough=True)
    return remote.transfer


def push(project: Folder = ".") -> Transfer:
    """Send what the remote lacks or has lost, after taking in what other machines have pushed."""
    remote = _remote_of(project)
    put_away_answers(Project(Path(project)))
    remote.push(thorough=True)
    return remote.transfer


def _remote_of(folder: Folder) -> Remote:
    project = Project(Path(folder))
    if not (address := address_of(project)):
        fix = 'Add "remote: s3://BUCKET/FOLDER", or "remote:" and the path of a folder.'
        raise project.error(("remote",), "the project has no remote.", fix)
    return Remote(project, address)
