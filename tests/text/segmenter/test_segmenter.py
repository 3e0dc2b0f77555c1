import math
import re
from itertools import product

import numpy as np
import pytest
from scipy.special import log_expit

import hmm_tui
from hmm_tui.compute.jit import compiling
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.text_source import TextSource
from hmm_tui.lattice import inference
from hmm_tui.support.progress import silently
from hmm_tui.text.model import TextModel
from hmm_tui.text.segmenter import features, surroundings
from hmm_tui.text.segmenter.hmm import JOIN, START
from hmm_tui.text.segmenter.training import train_segmenter
from hmm_tui.text.training_data import TrainingData

VI, TEXTBOOK = hmm_tui.load("vi"), hmm_tui.load("vi-textbook")


def reading_of(text, model=VI, joins=None):
    return model.segmentation(text, joins)[0].reading


@pytest.mark.parametrize("text", ["Học sinh học sinh học", "thăm Bộ Giáo dục lung linh Đà Nẵng"])
def test_the_features_shown_are_the_scores_used(text):
    """Every segmentation is scored from the listed features alone, with no lattice."""
    reading = reading_of(text)
    steps = range(1, len(reading))
    odds = {
        (at, before): sum(reading.weights_for_join(at, before).values())
        for at, before in product(steps, (START, JOIN))
    }
    paths = [(START, *rest) for rest in product((START, JOIN), repeat=len(steps))]
    scores = [
        sum(log_expit(odds[at, path[at - 1]] * (1 if path[at] else -1)) for at in steps)
        for path in paths
    ]
    best = inference.viterbi(reading.lattice)
    assert tuple(best.states) == paths[np.argmax(scores)]
    assert best.log_probabilities[0] == pytest.approx(max(scores))
    joined = np.exp(scores) @ np.array(paths)
    assert inference.posteriors(reading.lattice).states[:, JOIN] == pytest.approx(joined)


def test_evidence_quotes_the_corpus():
    reading = reading_of("học sinh học bài , nấu", TEXTBOOK)
    join, start = (reading.emission_evidence(1, state, START) for state in (JOIN, START))
    assert join.summary == "for join, học sinh was joined 2 of 2 times"
    assert start.summary == "little speaks for start"
    chance, usual = map(float, re.findall(r"([\d.]+)%", join.facts[0].value))
    shown = math.exp(reading.lattice.pair_emissions.at(1)[START, JOIN])
    assert chance / usual == pytest.approx(shown, rel=0.01)
    facts = [fact.name for fact in reading.emission_evidence(3, START, START).facts]
    assert "học bài was seen apart 1 time, never joined" in facts
    assert "only letters are joined" in reading.emission_evidence(4, JOIN, START).summary
    # 25 syllables in 6 sentences leave 19 gaps: 4 joins, 3 starts after them, and 12 others.
    assert (
        reading.transition_evidence(1, START, JOIN).summary == "join followed start 4 of 16 times"
    )
    assert reading.lattice.transitions.at(1)[START, JOIN] == pytest.approx(math.log(5 / 18))
    assert [reading.is_unknown(at) for at in (0, 4, 5)] == [False, False, True]


def test_a_mark_or_an_edge_is_not_called_a_competing_pair():
    named = reading_of("xăng tăng 3,5%").weights_for_join(1, START)
    assert {f"{each} has no other syllable to join" for each in ("xăng", "tăng")} <= named.keys()
    assert not any("competing" in feature for feature in named)


def test_compiled_and_interpreted_features_agree(monkeypatch):
    text = "Học sinh học sinh học, ở Bộ Giáo dục lung linh tại Đà Nẵng xa xôi"
    with compiling(True):
        compiled = reading_of(text).lattice.pair_emissions.table.rows
    for kernel in (features._weigh, surroundings._describe):
        monkeypatch.setattr(kernel, "_ready_for", set())
    with compiling(False):
        assert reading_of(text).lattice.pair_emissions.table.rows == pytest.approx(compiled)


def test_a_forced_gap_says_so():
    reading = reading_of("học sinh", joins={4: False})
    assert inference.viterbi(reading.lattice).states.tolist() == [START, START]
    assert "you or your word list" in reading.emission_evidence(1, JOIN, START).summary


def test_a_sentence_reads_the_same_alone_and_among_others():
    lines = ["học", "sinh học", "", "HÀ NỘI MƯA", "Nam đi", "Việt", "Nam"]
    assert VI.split_lines(lines, True) == [VI.split_lines([line], True)[0] for line in lines]


def test_six_sentences_teach_their_words_and_no_others():
    (found,) = TEXTBOOK.split_lines(["cô giáo học tiếng Việt và con mèo nấu cơm"], True)[0]
    assert found == ["cô_giáo", "học", "tiếng_Việt", "và", "con", "mèo", "nấu", "cơm"]


@pytest.mark.parametrize(
    "corpus", [[[("học sinh", "N")]], [[], [("học_sinh", "N"), ("_", "X"), ("a__b", "X")], []]]
)
def test_the_smallest_corpora_train(corpus):
    assert TextModel.train(corpus, "textbook").split_lines(["học sinh"], True) == [[["học_sinh"]]]


def test_a_stray_underscore_in_a_corpus_makes_no_segmenter():
    assert (
        train_segmenter(TrainingData([[("go", "V")] * 200, [("file_name", "N")]]), silently) is None
    )


def test_beats_longest_match_on_held_out_text(data):
    train, dev = (
        read_corpus(TextSource.of_path(data / f"vi-vtb/vi_vtb-ud-{part}.conllu"))
        for part in ("train", "dev")
    )
    model = TextModel.train(train.sentences, "textbook")

    def spans(words):
        ends = np.cumsum([len(word.replace(" ", "").replace("_", "")) for word in words]).tolist()
        return set(zip([0, *ends], ends, strict=False))

    right = total = 0
    for sentence, found in zip(dev.sentences, model.split_lines(dev.texts, True), strict=True):
        gold, ours = spans(w for w, _ in sentence), spans(w for words in found for w in words)
        right += 2 * len(gold & ours)
        total += len(gold) + len(ours)
    assert right / total > 0.905  # longest match over the words of train: 0.849
