"""Several machines with one project: each has what git would carry, and its own store."""

import re
import shutil

import requal
from support.projects import files_in

REMOTE = "${TEST_REMOTE:-}"
NOT_IN_GIT = shutil.ignore_patterns("store", "packets", "reports", "__pycache__")


def clone(project, name):
    return shutil.copytree(project, project.parent / name, ignore=NOT_IN_GIT)


def carried(project):
    """The bytes of each file of the store that should be the same on every machine."""
    store = project / "store"
    files = {path.relative_to(store).as_posix(): content for path, content in files_in(store).items()}
    return {name: content for name, content in files.items() if re.match(r"runs/|\w+/part-", name)}


def restored(project, name="restored"):
    """A new machine, after its first pull."""
    requal.pull(machine := clone(project, name))
    return machine
