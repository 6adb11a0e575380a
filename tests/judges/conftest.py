import pytest

from requal.judges.calls import endpoint
from support.provider import Provider, even_passes


@pytest.fixture
def provider(monkeypatch):
    """It passes even numbers, and retries come at once."""
    monkeypatch.setattr(endpoint, "FIRST_WAIT", 0.002)
    monkeypatch.setattr(endpoint, "LONGEST_WAIT", 0.02)
    with Provider(even_passes) as provider:
        yield provider
