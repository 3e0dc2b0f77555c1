from functools import cache

import pytest

from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.text_source import TextSource
from hmm_tui.text.taggers.kinds import KINDS, train
from tests.text.taggers.corpora import ENGLISH

_TREEBANKS = {"vi": "vi-vtb/vi_vtb", "en": "en-ewt/en_ewt"}


@pytest.fixture(scope="session", params=KINDS)
def tagger(request):
    return train(ENGLISH, request.param)


@pytest.fixture(scope="session", params=["word-aware", "trigram"])
def smoothed(request):
    return train(ENGLISH, request.param)


@pytest.fixture(scope="session")
def treebank(data):
    @cache
    def read(language, part, column="upos"):
        path = data / f"{_TREEBANKS[language]}-ud-{part}.conllu"
        return read_corpus(TextSource.of_path(path), column).sentences

    return read


@pytest.fixture(scope="session")
def trained(treebank):
    return cache(lambda language, kind="word-aware": train(treebank(language, "train"), kind))
