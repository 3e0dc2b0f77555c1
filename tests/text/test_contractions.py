"""A treebank with multiword tokens, from training to tagging raw text."""

from unicodedata import normalize

import conllu
import pytest

import hmm_tui
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.corpora.writing import format_sentence
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.inputs import Input
from hmm_tui.text.frontend.evaluation import evaluate
from hmm_tui.text.frontend.training import train_from_corpora

ROWS = """
    1-2 Au _|1 À ADP|2 le DET|3 port NOUN|4 des DET|5 gens NOUN|6 vont VERB|7-8 du _|7 de ADP
    |8 le DET|9 quai NOUN||1 des DET|2 gens NOUN|3-4 des _|3 de ADP|4 les DET|5 villes NOUN
"""
TREEBANK = "".join(
    "{}\t{}\t_\t{}\t_\t_\t_\t_\t_\t_\n".format(*row.split()) if row else "\n"
    for row in ROWS.split("|")
)


@pytest.fixture
def french(tmp_path):
    trained = train_from_corpora([TextSource.of_text(f"{TREEBANK}\n" * 3)])
    hmm_tui.save(trained, tmp_path / "fr.hmm")
    return hmm_tui.load(tmp_path / "fr.hmm")


def test_a_contraction_is_tagged_as_its_words_which_share_its_letters(french):
    (sentence,) = french.tag_text("Du port au quai")
    assert sentence.words == ["De", "le", "port", "à", "le", "quai"]
    assert sentence.tags == ["ADP", "DET", "NOUN"] * 2
    assert sentence.spans == [(0, 1), (1, 2), (3, 7), (8, 9), (9, 10), (11, 15)]
    assert set(map(type, sentence.words)) == {str}


def test_what_is_more_often_one_word_stays_one(french):
    assert french.tag_text("des gens")[0].words == ["des", "gens"]


def test_conllu_gets_the_range_back(french):
    text = "port, au, quai"
    ((words,),) = french.split_lines([text], True)
    written = format_sentence(words, french.tag(words), CorpusFormat.CONLLU, text=text)
    (sentence,) = conllu.parse(written)
    assert [(token["id"], token["form"], bool(token["misc"])) for token in sentence][2:6] == [
        ((3, "-", 4), "au", True),
        (3, "à", False),
        (4, "le", False),
        (5, ",", False),
    ]


def test_scores_on_raw_text_align_the_words_of_contractions(french):
    # The second des is left whole, so de and les are missed.
    trial = evaluate(french, Input.of_text(TREEBANK), raw=True)
    assert (tuple(trial.spans.words), trial.notes) == ((12, 13, 14), ())


def test_a_token_that_is_its_words_letters_is_cut_as_typed():
    found = [
        ("dalo", ["da", "lo"]),
        ("vendemelo", ["vende", "me", "lo"]),
        ("İyiydi", ["İyi", "ydi"]),
    ]
    model = hmm_tui.train_tagger([[("y", "X")]], "textbook", contractions=found)
    (sentence,) = model.tag_text("DaLO vendemelo İyiydi")
    assert sentence.words == ["Da", "LO", "vende", "me", "lo", "İyi", "ydi"]
    assert sentence.spans[2:5] == [(5, 10), (10, 12), (12, 14)]


def test_decomposed_accents_are_cut_alike():
    found = [("à", ["a", "a"]), ("estáté", ["está", "té"])]
    model = hmm_tui.train_tagger([[("núm.", "X")]], "textbook", contractions=found)
    (sentence,) = model.tag_text(normalize("NFD", "à estáté núm. 3"))
    assert normalize("NFC", " ".join(sentence.words)) == "a a está té núm. 3"


def test_a_slip_of_the_pen_is_not_learnt():
    found = [("captains", ["captain", "s"])]
    model = hmm_tui.train_tagger([[("go", "X")] * 500], "textbook", contractions=found)
    assert model.tag_text("captains")[0].words == ["captains"]
