import pytest

from hmm_tui.bio.genes.training import find_genes
from hmm_tui.compute.jit import compiling
from tests.bio.genes.synthetic import make_genome
from tests.cli.conftest import run  # noqa: F401


@pytest.fixture(autouse=True, scope="package")
def compiled():
    with compiling(True):
        yield


@pytest.fixture(scope="package")
def made_up():
    """A genome's bases, and its genes."""
    return make_genome(60_000)


@pytest.fixture(scope="package")
def annotation(made_up, compiled):
    return find_genes({"chromosome": made_up[0]})
