import os
from pathlib import Path

import pytest
from hypothesis import settings

from hmm_tui.compute import jit

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's saved models and settings."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HMM_TUI_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets. Once it is named, a missing file fails; it never skips."""
    folder = os.environ.get("HMM_TUI_DATA")
    if not folder:
        pytest.skip("needs the public data sets: set HMM_TUI_DATA (see docs/development.md)")
    return Path(folder)


@pytest.fixture(params=["interpreted", "compiled"], scope="module")
def either_way(request):
    """Runs a module's tests on the kernels' source, then on their machine code."""
    with pytest.MonkeyPatch.context() as patch, jit.compiling(True):
        if request.param == "interpreted":
            patch.setattr(jit.Kernel, "sized", lambda kernel, work: kernel._interpreted)
        yield
