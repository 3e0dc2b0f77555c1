import pytest

import hmm_tui
from tests.cli.conftest import run  # noqa: F401


@pytest.fixture(scope="session")
def rrm():
    return hmm_tui.load("rrm")


@pytest.fixture(scope="session")
def public(data):
    return data / "profiles"
