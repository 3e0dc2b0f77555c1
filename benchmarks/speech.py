"""Spoken digits: accuracy, speed against hmmlearn, and the memory for an hour of audio."""

import time

import numpy as np
import soundfile
from hmmlearn.hmm import GMMHMM
from scipy.signal import resample_poly

import hmm_tui
from benchmarks.commands import HMM_TUI, SCRATCH, cost
from benchmarks.data import DATA
from benchmarks.timing import duration, heading, ratio, row
from hmm_tui.speech.corpus import list_word_recordings
from hmm_tui.speech.evaluation import evaluate_recogniser
from hmm_tui.speech.training import train_recogniser

SPEECH = DATA / "speech"
PEER_ITERATIONS = 5


def run():
    train, test = (list_word_recordings([SPEECH / part]) for part in ("train", "test"))
    train_recogniser({word: paths[:2] for word, paths in train.items()})  # Loads the kernels.
    training, model = _spend(lambda: train_recogniser(train))
    _report_accuracy(model, train, test)
    recognising, accuracy = _spend(lambda: _score(lambda path: model.recognise(path).word, test))
    peer_training, peers = _spend(lambda: _train_peers(model, train))
    peer_recognising, peer_accuracy = _spend(
        lambda: _score(lambda path: _ask_peers(model, peers, path), test)
    )
    heading("Speech, from the audio files", "work", "hmm-tui", "hmmlearn", "theirs ÷ ours")
    for work, ours, theirs in (
        ("training, 1,200 files", training, peer_training),
        ("recognising, 200 files", recognising, peer_recognising),
    ):
        row(work, duration(ours), duration(theirs), ratio(theirs, ours))
    row("right, of those", f"{accuracy:.1%}", f"{peer_accuracy:.1%}", "")
    _report_hour(model)


def _spend(work):
    """Processor seconds, and the result."""
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def _score(name_word, recordings):
    return np.mean([name_word(path) == word for word, own in recordings.items() for path in own])


def _speaker_of(path):
    return path.stem.split("_")[1]


def _choose(recordings, is_wanted):
    return {word: list(filter(is_wanted, paths)) for word, paths in recordings.items()}


def _report_accuracy(model, train, test):
    def as_stereo(samples, rate):
        return np.tile(resample_poly(samples, 44_100, rate)[:, None], 2), 44_100

    def as_quiet(samples, rate):
        return np.round(samples * 2**15 / 10), rate

    def score_changed(change):
        return _score(lambda path: model.recognise(change(*soundfile.read(path))).word, test)

    def score_trained(training, testing):
        trained = train_recogniser(training)
        return _score(lambda path: trained.recognise(path).word, testing)

    heading("Spoken digits", "test", "result")
    row("`test`", f"{evaluate_recogniser(model, SPEECH / 'test').accuracy:.1%}")
    row("at 44.1 kHz, in stereo", f"{score_changed(as_stereo):.1%}")
    row("20 dB quieter, in 16 bits", f"{score_changed(as_quiet):.1%}")
    connected = evaluate_recogniser(model, SPEECH / "connected" / "transcripts.tsv")
    row("`connected`, word error rate", f"{connected.word_error_rate:.1%}")
    every, few, unheard = {word: train[word] + test[word] for word in train}, [], []
    for speaker in sorted(set(map(_speaker_of, train["one"]))):

        def is_own(path, speaker=speaker):
            return _speaker_of(path) == speaker

        five = {word: paths[:5] for word, paths in _choose(train, is_own).items()}
        few.append(score_trained(five, _choose(test, is_own)))
        others = _choose(train, lambda path: not is_own(path))
        unheard.append(score_trained(others, _choose(every, is_own)))
    for title, scores in (("five recordings a word, one speaker", few), ("a new speaker", unheard)):
        row(title, f"{np.mean(scores):.1%} ({min(scores):.1%} to {max(scores):.1%})")


def _read_features(model, path):
    sound = model.find_sound(path)
    return sound.features(model.settings, 0, len(sound.steps))


def _train_peers(model, train):
    """The same features, states and Gaussians, started from equal segments."""
    random, peers, components = np.random.default_rng(0), {}, model.emission.components
    for (word, paths), states in zip(train.items(), model.topology.sizes, strict=True):
        takes = [_read_features(model, path) for path in paths]
        frames = np.concatenate(takes)
        segments = np.concatenate([np.arange(len(x)) * states // len(x) for x in takes])
        groups = [frames[segments == state] for state in range(states)]
        peer = peers[word] = _StartedGMMHMM(
            states,
            components,
            n_iter=PEER_ITERATIONS,
            tol=-np.inf,
            weights_prior=2,
            covars_prior=-1,
            covars_weight=frames.var(axis=0) / 2,
            init_params="",
        )
        peer.startprob_ = np.eye(states)[0]
        peer.transmat_ = 0.75 * np.eye(states) + 0.25 * np.eye(states, k=1)
        peer.transmat_[-1, -1] = 1
        peer.weights_ = np.full((states, components), 1 / components)
        peer.means_ = np.array([random.choice(own, components, replace=False) for own in groups])
        peer.covars_ = np.array([[own.var(axis=0)] * components for own in groups])
        peer.fit(frames, list(map(len, takes)))
    return peers


class _StartedGMMHMM(GMMHMM):
    """GMMHMM runs k-means even when it is given its start. That shouldn't count against it."""

    def _init(self, frames, lengths=None):
        self._check_and_set_n_features(frames)


def _ask_peers(model, peers, path):
    frames = _read_features(model, path)
    return max(peers, key=lambda word: peers[word].score(frames))


def _report_hour(model):
    strings = [soundfile.read(path)[0] for path in sorted(SPEECH.glob("connected/*.wav"))]
    soundfile.write(SCRATCH / "hour.wav", np.resize(np.concatenate(strings), 3600 * 8000), 8000)
    hmm_tui.save(model, SCRATCH / "spoken.hmm", overwrite=True)
    decode = "decode", SCRATCH / "hour.wav", "-m", SCRATCH / "spoken.hmm", "--connected"
    seconds, megabytes = cost(*HMM_TUI, *decode)
    heading("An hour of speech, at 8 kHz", "command", "time", "memory")
    row("`decode --connected`", duration(seconds), f"{megabytes:,.0f} MB")
