from functools import partial

import pytest

from support.browser import chromium
from support.labelling_page import MODES, labelling


@pytest.fixture(scope="package")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(params=MODES)
def opened(request, browser, tmp_path):
    """Opens a packet on the page. A test that uses this runs from a file, and again served."""
    return partial(labelling, request.param, browser=browser, folder=tmp_path)
