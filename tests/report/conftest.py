import pytest

import requal
from support.marked_up import marked_up_project


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A project that has run twice, with markup in every field that a user supplies. Tests must not change it."""
    folder = marked_up_project(tmp_path_factory.mktemp("marked") / "audit [1]")
    requal.run(folder)
    with (folder / "judges.py").open("a") as file:
        file.write("\n# a new version\n")
    requal.run(folder)
    return folder
