import functools
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmm_tui
from hmm_tui.formats.folders import sample_path
from hmm_tui.speech.explanation import WordComparison
from hmm_tui.speech.model import Recogniser
from hmm_tui.speech.networks import Topology
from hmm_tui.speech.word_errors import count_errors, pair_words
from hmm_tui.support.record import Record
from tests.speech.voices import WORDS, hiss, say, say_string

STRING = ["hai", "hai", "bật đèn", "một"]


def test_each_words_score_is_that_of_its_best_path_by_brute_force(model):
    random = np.random.default_rng(0)
    stays, emissions = random.uniform(0.2, 0.8, 6), random.normal(size=(6, 6))
    small = Recogniser(
        ("a", "b"), Topology(np.array([2, 3]), stays), model.emission, model.settings
    )

    def score_paths(columns):
        for lengths in itertools.product(range(7), repeat=len(columns)):
            if sum(lengths) == 6 and all(lengths[1:-1]):
                runs = [(stays[c], n) for c, n in zip(columns, lengths, strict=True) if n]
                timing = sum(np.log(stay ** (n - 1) * (1 - stay)) for stay, n in runs)
                yield timing + emissions[range(6), np.repeat(columns, lengths)].sum()

    expected = [max(score_paths([0, 1, 2, 0])), max(score_paths([0, 3, 4, 5, 0]))]
    assert small.choose_word(emissions)[0] == pytest.approx(expected)


@pytest.mark.parametrize("pause", [0.05, 2.0])
def test_a_string_is_decoded_and_aligned_with_its_times(model, pause):
    samples, times = say_string(STRING, pause)
    for found in model.transcribe((samples, 8000)), model.align((samples, 8000), STRING):
        assert found.words == STRING
        assert np.array(found.times) == pytest.approx(np.array(times), abs=0.05)


def test_a_long_recording_decodes_in_windows_as_it_would_whole(model, monkeypatch):
    audio = np.tile(say_string(STRING)[0], 10), 8000
    whole = model.transcribe(audio)
    monkeypatch.setattr("hmm_tui.speech.model._WINDOW_FRAMES", 700)
    assert model.transcribe(audio).times == whole.times
    assert whole.words == STRING * 10


def test_the_stretches_of_an_explanation_add_up_to_the_margin(model):
    one = model.recognise((np.r_[hiss(1), say("hai", 9), hiss(1)], 8000))
    best, second, _ = one.scores.values()
    assert WordComparison(model, one, 0).explain().margin == pytest.approx(best - second)
    string = model.transcribe((say_string(STRING)[0], 8000))
    for transcript, position in [(one, 0), *((string, at) for at in range(4))]:
        comparison = WordComparison(model, transcript, position)
        for found in map(comparison.explain, comparison.rivals):
            assert sum(each.difference for each in found.stretches) == pytest.approx(found.margin)
            assert found.margin > 0


def test_silence_in_the_training_recordings_is_not_learnt_as_part_of_the_words():
    def record(word, take):
        samples = np.pad(say(word, take), 12_000)
        return samples + hiss(len(samples) / 8000, 0.02), 8000

    noisy = hmm_tui.train_recogniser({w: [record(w, take) for take in range(5)] for w in WORDS})
    samples, times = say_string(STRING)
    found = noisy.transcribe((samples + hiss(len(samples) / 8000, 0.02), 8000))
    assert found.words == STRING
    assert np.array(found.times) == pytest.approx(np.array(times), abs=0.07)


def test_a_saved_model_gives_the_same_scores(model, saved):
    audio = say("một", 9), 8000
    assert hmm_tui.load(saved).recognise(audio).scores == model.recognise(audio).scores


@pytest.mark.parametrize(
    ("name", "value"),
    [("states_per_word", [1, 9, 9]), ("stays", [0.5]), ("features", {"bands": 10**6})],
)
def test_a_wrong_field_is_named(saved, name, value):
    fields = {**hmm_tui.load(saved).to_record(), name: value}
    with pytest.raises(hmm_tui.InputError, match=name):
        Recogniser.from_record(Record(fields))


@given(*[st.lists(st.sampled_from(["a", "b", "cd"]), max_size=7).map(tuple)] * 2)
def test_word_errors_are_the_edit_distance(said, recognised):
    @functools.cache
    def distance(a, b):
        if not a or not b:
            return len(a + b)
        paired = distance(a[1:], b[1:]) + (a[0] != b[0])
        return min(paired, distance(a[1:], b) + 1, distance(a, b[1:]) + 1)

    errors = count_errors(pair_words(said, recognised))
    assert errors.errors == distance(said, recognised)
    assert errors.insertions - errors.deletions == len(recognised) - len(said)
    assert errors.words == len(said)


def test_the_bundled_model_reads_its_sample_and_carries_its_credit():
    digits = hmm_tui.load("digits")
    words = digits.transcribe(sample_path("synthetic-digits.wav")).words
    assert words == ["four", "three", "two", "one", "zero"]
    assert "Zohar Jackson" in digits.provenance.credit


def test_the_bundled_model_on_the_public_test_recordings(data):
    digits = hmm_tui.load("digits")
    assert hmm_tui.evaluate_recogniser(digits, data / "speech/test").accuracy >= 0.99
    connected = hmm_tui.evaluate_recogniser(digits, data / "speech/connected/transcripts.tsv")
    assert connected.word_error_rate <= 0.02
