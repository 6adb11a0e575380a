import pytest

from support.provider import Provider
from support.upkeep import Flows, Model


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
