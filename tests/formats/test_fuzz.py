"""Damaged files may be refused, but only with an InputError. FUZZ_CASES asks for a longer run."""

import os
import random
from contextlib import suppress

import numpy as np
import pytest

from hmm_tui.formats.corpora.conllu import retag
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.live import follow_series
from hmm_tui.formats.sniff import read_series, sniff
from hmm_tui.formats.tables.write_back import with_columns
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from tests.formats.corpora.test_corpora import TREEBANK
from tests.formats.tables.test_reader import SAVED_AS

CASES = int(os.environ.get("FUZZ_CASES", "600"))
SEEDS = [
    *(text for text in SAVED_AS.values() if len(text) < 500),
    *[TREEBANK, "tôi/P học/V\n30/4/M //CH\n", "tôi\tP\nhọc\tV\n\nbài\tN\n"] * 4,
    *['{"words": ["a"], "tags": ["N"]}\n', ">a b\nACGT\nn-\n>c\nGG\n"] * 4,
    *["slow fast\nfast, slow\n", "1.2 3,4\n", "x\n1\n2\n", "speed\nslow\nslow\n", ""] * 3,
    "t,x\n" + "".join(f"{row},{row % 3}\n" for row in range(12)),
]
PIECES = [
    *'\n\n\r\t,,;| ""\'#>/_-.0129eAN[]{}()`²٣é\xa0\u200b\ufeff\x1b\x1f\x0c\x85\u2028',
    *["\r\n", '""', "NA", "inf", "1e308", "-1e308", "1.234", "Total", "sep=;\n", "9" * 5000, "1-2"],
]
MODELS = [([], []), (["speed", "load"], []), (["x"], []), ([], ["slow", "fast"]), ([], [*"ACGT"])]


def damaged(rng):
    text = rng.choice(SEEDS)
    for _ in range(rng.choice([1, 1, 2, 4, 10])):
        at = rng.randint(0, len(text))
        piece = rng.choice([*PIECES, "", "", text[rng.randint(0, at) : at]])
        text = text[:at] + piece + text[at + rng.choice([0, 0, 1, 3, 20, 500]) :]
    return text


def look_at(table):
    assert len(table) > 0 and (np.diff(table.offsets) > 0).all()
    assert table.origin.line_of(len(table) - 1) >= table.origin.line_of(0) >= 1
    for column in table.columns:
        assert column.kind and isinstance(column.text(len(table) - 1), str)
        codes, symbols = column.codes()
        assert len(codes) == len(table) and codes.max() == len(symbols) - 1
        with suppress(InputError):
            assert len(column.numbers()) == len(table) and not np.isinf(column.numbers()).any()


def read_and_write_series(source, model):
    table = read_series(source, *model, keep_text=True)
    look_at(table)
    written = "".join(with_columns(table, {"added": np.full(len(table), 86420)}))
    assert written.count("86420") == len(table)


def follow(source, model):
    for table in follow_series(source, *model):
        look_at(table)


def read_tagged(source, model):
    corpus = read_corpus(source)
    assert all(word and tag for sentence in corpus.sentences for word, tag in sentence)
    assert len(corpus.texts) == len(corpus.sentences)


def retag_all(source, model):
    list(retag(source, lambda batch: [["X"] * len(words) for words in batch]))


def only_sniff(source, model):
    sniff(source)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("job", [read_and_write_series, follow, read_tagged, retag_all, only_sniff])
def test_damage_gives_a_result_or_a_message(job):
    rng = random.Random(job.__name__)
    for _ in range(CASES):
        text, model, size = damaged(rng), rng.choice(MODELS), rng.choice([7, 10_000])
        chunks = [text[start : start + size].encode() for start in range(0, len(text), size)]
        try:
            job(TextSource(chunks, "a file"), model)
        except InputError as error:
            assert str(error).isprintable()
        except Exception as error:
            error.add_note(f"{text!r:.600} for {model}, in chunks of {size}")
            raise
