import pytest

from support.s3 import S3, use_only


@pytest.fixture(scope="session")
def s3_server():
    with S3() as server:
        yield server


@pytest.fixture
def s3(s3_server, monkeypatch):
    """The server, with a new bucket whose URL is `s3.remote`."""
    use_only(s3_server.endpoint, monkeypatch)
    monkeypatch.setattr("requal.remote.bucket.RETRIES", 1)
    s3_server.remote = s3_server.new_remote()
    return s3_server
