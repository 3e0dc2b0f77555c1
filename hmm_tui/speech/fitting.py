"""The parameters of a recogniser, from recordings of single words.

Each word is cut out of its recordings, varied, and learnt by Baum-Welch from equal segments, while
its mixtures grow by splitting. Silence is learnt from what was cut off, and from added noise.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

import numpy as np

from hmm_tui.hmm.baum_welch import baum_welch, reproducibly
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Priors, stack_tables
from hmm_tui.hmm.emissions.mixture import GaussianMixture
from hmm_tui.hmm.sequences import Sequences, as_many
from hmm_tui.speech.activity import find_word
from hmm_tui.speech.augmentation import Augmenter
from hmm_tui.speech.features import Sound, compute_features
from hmm_tui.speech.model import Recogniser
from hmm_tui.speech.networks import Topology
from hmm_tui.speech.settings import FeatureSettings
from hmm_tui.support.arrays import Floats
from hmm_tui.support.progress import Progress, Step, silently

COMPONENTS = 8
ITERATIONS = 2  # for each size of mixture

_FRAMES_PER_STATE = 4
_LEAST_STATES, _MOST_STATES = 5, 40
_LEAST_COPIES, _LEAST_EXAMPLES = 2, 60  # of each recording, and of each word
_NOISE_FRAMES = 8  # on each side of a noisy copy
_SILENCE_STAY = 0.9
_FLOOR_SHARE = 0.05  # of a channel's variance within a word
# Each variance is moved this far towards the average, and further if its word has few recordings.
_POOLING, _FEW_RECORDINGS = 0.35, 15
_WIDEST = 1.5  # times the average; silence is never wider than the average
_SPLIT_SPREADS = 0.2


class _Take(NamedTuple):
    power: Floats  # relative to the peak
    first: int  # where the word is
    stop: int


class _Examples(NamedTuple):
    spoken: Sequences
    pauses: Sequences
    states: int


@reproducibly
def fit_recogniser(
    sounds: Mapping[str, Sequence[Sound]],
    settings: FeatureSettings,
    states: int | None = None,
    components: int = COMPONENTS,
    iterations: int = ITERATIONS,
    seed: int = 0,
    progress: Progress = silently,
) -> Recogniser:
    augmenter, words = Augmenter(settings, seed), []
    for done, own in enumerate(sounds.values()):
        progress(Step("Computing features", done, len(sounds)))
        words.append(_make_examples(own, states, augmenter, settings))
    variance = np.mean([word.spoken.frames.var(axis=0) for word in words], axis=0)
    priors = Priors(variance_floor=_FLOOR_SHARE * variance + 1e-6, pseudo_count=1.0)
    pauses = Sequences.concatenate([word.pauses for word in words])
    _, silence = _fit_chain(pauses.select(pauses.lengths > 0), 1, components, iterations, priors)
    emissions, stays = [silence], [np.array([_SILENCE_STAY])]
    for done, word in enumerate(words):
        progress(Step("Training words", done, len(words)))
        chain, emission = _fit_chain(word.spoken, word.states, components, iterations, priors)
        emissions.append(emission)
        stays.append(chain.transitions.diagonal())
    topology = Topology(np.array([word.states for word in words]), np.concatenate(stays))
    tables = stack_tables(emissions)
    recordings = np.repeat([len(own) for own in sounds.values()], topology.sizes)
    _pool_variances(tables["variances"], recordings.astype(np.float64))
    return Recogniser(tuple(sounds), topology, GaussianMixture(**tables), settings)


def _make_examples(
    sounds: Sequence[Sound], states: int | None, augmenter: Augmenter, settings: FeatureSettings
) -> _Examples:
    """The first copy of a recording keeps its voice. Every other example has noise added."""
    takes = [_Take(power, *find_word(power)) for power in map(Sound.relative_power, sounds)]
    states = states or _choose_states([take.stop - take.first for take in takes])
    spoken, pauses = [], []
    for copy in range(max(_LEAST_COPIES, -(-_LEAST_EXAMPLES // len(takes)))):
        for at, (power, first, stop) in enumerate(takes):
            if copy:
                power = augmenter.vary_voice(power)
            if (copy + at) % 2 == 0:
                noisy = augmenter.draw_noise(len(power) + 2 * _NOISE_FRAMES)
                noisy[_NOISE_FRAMES:-_NOISE_FRAMES] += power
                power, first, stop = noisy, first + _NOISE_FRAMES, stop + _NOISE_FRAMES
            frames = compute_features(power, settings)
            # An example with fewer frames than states is slowed down, so that it has a path.
            spoken.append(frames[first:stop].repeat(-(-states // (stop - first)), axis=0))
            pauses += [frames[:first], frames[stop:]]
    return _Examples(as_many(spoken, None), as_many(pauses, None), states)


def _choose_states(lengths: Sequence[int]) -> int:
    states = round(float(np.median(lengths)) / _FRAMES_PER_STATE)
    return min(max(states, _LEAST_STATES), _MOST_STATES)


def _fit_chain(
    data: Sequences, states: int, components: int, iterations: int, priors: Priors
) -> tuple[Chain, GaussianMixture]:
    segments = data.positions * states // np.repeat(data.lengths, data.lengths)
    shape = (states, 1, data.channels)
    emission = GaussianMixture(np.ones(shape[:2]), np.zeros(shape), np.ones(shape))
    emission = emission.reestimate_from_labels(data._replace(labels=segments), priors)
    leave = min(states * data.sequences / len(data.frames), 0.9)
    transitions = (1 - leave) * np.eye(states) + leave * np.eye(states, k=1)
    chain = Chain(np.eye(states)[0], transitions, leave * np.eye(states)[-1])
    while True:
        chain, fitted, _ = baum_welch(chain, emission, data, priors, iterations, 0.0)
        emission = cast(GaussianMixture, fitted)
        if emission.components == components:
            return chain, emission
        emission = _split_components(emission, min(2 * emission.components, components))


def _split_components(emission: GaussianMixture, count: int) -> GaussianMixture:
    """In each state, the heaviest components each become two, a little to either side."""
    added = count - emission.components
    order = np.argsort(-emission.weights, axis=1, kind="stable")
    chosen = np.arange(emission.states)[:, None], np.hstack([order, order[:, :added]])
    weights, means, variances = (table[chosen] for table in emission.tables().values())
    sides = np.zeros(count)
    sides[:added], sides[-added:] = -1, 1
    means += _SPLIT_SPREADS * sides[:, None] * np.sqrt(variances)
    return GaussianMixture(weights / (1 + np.abs(sides)), means, variances)


def _pool_variances(variances: Floats, recordings: Floats) -> None:
    """In place. A narrow Gaussian shuts new voices out, and a wide one claims all of them."""
    shares = _POOLING + (1 - _POOLING) * _FEW_RECORDINGS / (_FEW_RECORDINGS + recordings)
    silence, spoken = variances[0], variances[1:]
    typical = spoken.mean(axis=(0, 1))
    np.minimum(silence, typical, out=silence)
    np.minimum(spoken, _WIDEST * typical, out=spoken)
    spoken += shares[:, None, None] * (typical - spoken)
