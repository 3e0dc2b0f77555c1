"""The public data sets."""

import os
from functools import cache
from pathlib import Path

from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.text_source import TextSource

DATA = Path(os.environ["HMM_TUI_DATA"])
TREEBANKS = {"VTB": "vi-vtb/vi_vtb", "EWT": "en-ewt/en_ewt"}


def treebank_path(name, part):
    return DATA / f"{TREEBANKS[name]}-ud-{part}.conllu"


@cache
def treebank(name, part):
    return read_corpus(TextSource.of_path(treebank_path(name, part)))


def words_of(sentences):
    return [[word for word, _ in sentence] for sentence in sentences]


def accuracy(tagged, sentences):
    pairs = zip(tagged, sentences, strict=True)
    hits = [tag == true for tags, gold in pairs for tag, (_, true) in zip(tags, gold, strict=True)]
    return sum(hits) / len(hits)
