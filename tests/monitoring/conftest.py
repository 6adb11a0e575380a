import pytest

from support.monitoring import Flows, Model
from support.provider import Provider


@pytest.fixture
def flows(monkeypatch):
    return Flows(monkeypatch)


@pytest.fixture
def model():
    return Model()


@pytest.fixture
def provider(model):
    with Provider(model) as serving:
        yield serving
