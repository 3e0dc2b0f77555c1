"""A reason cites evidence that favours the winner, in the very numbers that it shows."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest

import hmm_tui
from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.explanation import explain
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.folders import sample_path
from hmm_tui.formats.text_source import TextSource
from hmm_tui.text.model import CountSource
from hmm_tui.views.reason import EvidenceGroup, find_grounds, reason, split_term

CORPUS = read_corpus(TextSource.of_path(sample_path("corpus.txt"))).sentences
WORDS = sorted({word for sentence in CORPUS for word, _ in sentence})
NEW_WORDS = ["Zalo", "blốc_chên", "quỳnh", "MRT", "Suối_Tiên"]
_SHOWN = re.compile(
    r"(?P<count>[\d,]+) of the (?P<total>[\d,]+)"
    r"|(?P<times>once|[\d,]+ times) out of (?P<of>[\d,]*\d)"
    r"|(?P<percent>[\d.]+)%"
    r"|(?P<sd>[\d.e+]+) sd from|(?:its sd is|suits both.*'s) (?P<spread>[\d.e+-]*\d)"
    r"|(?P<ratio>[\d.,e]+)(?: \w+illion)? times as"
    r"|(?P<bare>once|never|[\d,]+ times)"
)


def number(text):
    return {"once": 1, "never": 0}[text] if text.isalpha() else float(re.sub("[, a-z]", "", text))


def shown_figures(clause):
    """Read back from the English, so that a higher figure is better. None if there is one ratio."""
    found = list(_SHOWN.finditer(clause.replace("seen once", "once, never")))
    are_counts = any(each["bare"] for each in found)
    figures = []
    for each in found:
        if each["ratio"]:
            return None
        if each["count"]:
            figures.append(number(each["count"]) / number(each["total"]))
        elif each["times"]:
            figures.append(number(each["times"]) / (1 if are_counts else number(each["of"])))
        elif each["percent"]:
            figures.append(float(each["percent"]) / 100)
        elif each["bare"]:
            figures.append(number(each["bare"]))
        else:
            figures.append(-float(each["sd"] or each["spread"]))
    return figures


def check_reasons(scored, chooser, read_back=True):
    """Gives the number of clauses whose two figures were read back."""
    pins = {} if chooser.random() < 0.8 or not read_back else {0: 0}
    decoding, checked = Decoding(scored, pins), 0
    for position in chooser.sample(range(len(scored)), min(len(scored), 4)):
        others = [
            label for label in range(len(scored.labels)) if label != decoding.labels[position]
        ]
        found = explain(decoding, position, chooser.choice([None, *others]))
        if not (grounds := find_grounds(found)):
            continue
        cited, sign = grounds.cited, np.sign(found.margin)
        for term in found.terms:
            total = sum(part.log_ratio for part in split_term(found, term))
            assert total == pytest.approx(sign * term.difference, abs=1e-6)
        assert sum(grounds.totals.values()) == pytest.approx(abs(found.margin), abs=1e-6)
        assert cited.log_ratio > 0 and cited.figures[0] > cited.figures[1]
        assert cited.clause in reason(found)
        assert (grounds.source is EvidenceGroup.ITSELF) == (cited.about == (position,))
        if read_back and len(figures := shown_figures(cited.clause) or ()) == 2:
            assert figures[0] >= figures[1] - 0.0005, cited.clause
            checked += 1
    return checked


@pytest.mark.parametrize("kind", ["textbook", "trigram", "word-aware", "vi"])
def test_a_taggers_reasons_favour_the_winner(kind):
    model = hmm_tui.load(kind) if kind == "vi" else hmm_tui.train_tagger(CORPUS, kind)
    chooser, checked = random.Random(1), 0
    for sentence in chooser.sample(CORPUS, 25):
        words = [
            word if chooser.random() < 0.7 else chooser.choice(chooser.choice([WORDS, NEW_WORDS]))
            for word, _ in sentence
        ]
        checked += check_reasons(model.tagger.reading(words), chooser)
    assert checked > 30


def test_the_segmenters_reasons_favour_the_winner():
    model, chooser = hmm_tui.load("vi"), random.Random(2)
    text = sample_path("raw-vi.txt").read_text(encoding="utf-8")
    for _, scored in model.segmentation(text + "\nMình vừa mua laptop mới trên Shopee."):
        check_reasons(scored, chooser, read_back=False)
        for position in range(1, len(scored)):
            words = reason(explain(Decoding(scored), position))
            if counts := re.search(r": \S+ \S+ was joined ([\d,]+) of ([\d,]+).*for (\w+)", words):
                assert (2 * number(counts[1]) > number(counts[2])) == (counts[3] == "joining")
            if " the syllable itself:" in words:
                assert re.search(rf"itself: (the rhyme of )?{scored.token(position)}\b", words)


@pytest.mark.parametrize("name", ["activity", "knee", "wearable"])
def test_a_series_reasons_favour_the_winner(name):
    model, chooser = hmm_tui.load(name), random.Random(3)
    samples = (model.hmm.sample(30, seed=seed)[0] for seed in range(10))
    assert sum(check_reasons(model.reading(frames), chooser) for frames in samples) > 10


def test_a_reason_gives_the_words_counts_in_plain_words():
    scored = hmm_tui.load("vi-textbook").tagger.reading(["học_sinh", "học", "bài"])
    assert reason(explain(Decoding(scored), 1)) == (
        "Mostly the word itself: học was a verb 2 times out of 2, and never a preposition."
    )


def test_an_explanation_says_which_counts_are_model_labelled():
    sources = (CountSource("a treebank", 900, 3), CountSource("an encyclopedia", 5000, 1, True))
    model = replace(hmm_tui.load("vi-textbook"), sources=sources)
    assert model.reading(["học"]).notes(0) == [
        "Counts are weighted, from 5,900 words, 84.7% of them model-labelled."
    ]
