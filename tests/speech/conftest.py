import pytest

import hmm_tui
from tests.cli.conftest import run  # noqa: F401
from tests.speech.voices import WORDS, say


@pytest.fixture(scope="session")
def model():
    takes = {word: [(say(word, take), 8000) for take in range(5)] for word in WORDS}
    return hmm_tui.train_recogniser(takes)


@pytest.fixture(scope="session")
def saved(model, tmp_path_factory):
    return hmm_tui.save(model, tmp_path_factory.mktemp("models") / "words.hmm")
