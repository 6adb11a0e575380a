"""Projects are made once, with no remote in reach, and copied. TEST_REMOTE gives them one: a folder, or a bucket."""

import shutil
from types import SimpleNamespace

import pytest

from support.labelling import sampled_project, send_back
from support.machines import REMOTE
from support.monitoring import START, Flows, Model, model_project
from support.provider import Provider
from support.s3 import S3, use_only


@pytest.fixture(autouse=True)
def folder_remote(tmp_path, monkeypatch):
    monkeypatch.setenv("TEST_REMOTE", str(tmp_path / "remote"))


@pytest.fixture(scope="session")
def s3_server():
    with S3() as server:
        yield server


@pytest.fixture
def s3(s3_server, folder_remote, monkeypatch):
    """The server, with a new bucket as the remote."""
    use_only(s3_server.endpoint, monkeypatch)
    monkeypatch.setattr("requal.remote.bucket.RETRIES", 1)
    monkeypatch.setenv("TEST_REMOTE", s3_server.new_remote())
    return s3_server


@pytest.fixture
def machine(tmp_path):
    """Copies a project, with its store, under a name."""
    return lambda project, name="project": shutil.copytree(project, tmp_path / name)


@pytest.fixture(scope="session")
def audited(tmp_path_factory):
    """A `project` whose judge holds grants, with the `model` behind that judge and the `calls` that it took."""
    model = Model()
    with Provider(model) as provider:
        with pytest.MonkeyPatch.context() as patch:
            project = model_project(tmp_path_factory.mktemp("audited") / "project", provider, remote=REMOTE)
            calls = Flows(patch).run(project, START).calls.made
        yield SimpleNamespace(project=project, model=model, calls=calls)


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    """A packet of 12 `rows` is `drawn`. `first` has imported six in two goes, and `second` the other six."""
    folder = tmp_path_factory.mktemp("labelled")
    drawn, rows = sampled_project(folder / "drawn", remote=REMOTE)
    first, second = (shutil.copytree(drawn, folder / name) for name in ("first", "second"))
    for project, name, some in ((first, "a.csv", rows[:3]), (first, "b.csv", rows[3:6]), (second, "c.csv", rows[6:])):
        send_back(project, some, name)
    return SimpleNamespace(drawn=drawn, rows=rows, first=first, second=second)
