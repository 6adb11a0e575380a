import gc
import os
import tempfile
from pathlib import Path

import pytest

from requal.hashing import digest
from support.monitoring import Flows, Model
from support.provider import Provider

gc.set_threshold(1_000_000)  # as the command line does

# Tests never touch the developer's own Prefect profile or server.
_prefect_home = tempfile.TemporaryDirectory(prefix="requal-tests-", ignore_cleanup_errors=True)
os.environ["PREFECT_HOME"] = _prefect_home.name
os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"  # or it logs at exit, to a stream that is closed
os.environ["PREFECT_PROFILES_PATH"] = str(Path(_prefect_home.name) / "profiles.toml")
os.environ["PREFECT_API_URL"] = os.environ.get("TEST_PREFECT_API_URL", "")
if not os.environ["PREFECT_API_URL"]:
    del os.environ["PREFECT_API_URL"]

SLOWEST_FIRST = (
    *("monitoring", "pipeline", "authority", "seal", "tests", "tuning", "report", "remote"),
    *("labelling", "traces", "probes", "trying", "scoring", "store", "judges"),
)
_contract_failures = {}


def pytest_collection_modifyitems(items):
    """The short files come last, so that the workers finish together."""
    places = {name: place for place, name in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(places)))


@pytest.fixture(scope="module", autouse=True)
def libraries_not_rescanned():
    """The collector would keep going through the million objects that imports have made so far."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def contracts_checked_once():
    """Great Expectations takes up to a tenth of a small run, and many tests bring it the very same rows."""
    from requal.ingest import contracts

    validate = contracts._validate

    def once(contract, rows):
        key = contract, rows.schema.to_string(), digest(rows.to_pydict())
        if key not in _contract_failures:
            _contract_failures[key] = validate(contract, rows)
        return _contract_failures[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(contracts, "_validate", once)
        yield


@pytest.fixture(scope="session")
def prefect_environment():
    """The environment in which a subprocess uses this process's Prefect server, and so need not start one."""
    from requal.flows.server import prefect_server

    with prefect_server():
        from prefect.settings import PREFECT_API_URL

        url = PREFECT_API_URL.value()
    return os.environ | {"PREFECT_API_URL": url}


@pytest.fixture(scope="session")
def public_data():
    folder = Path(__file__).absolute().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("The public data sets are not beside the checkout.")
    return folder


@pytest.fixture(scope="module")
def browser():
    from support.browser import chromium

    with chromium() as running:
        yield running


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
