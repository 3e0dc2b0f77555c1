"""A recogniser from recordings of single words.

Each word is cut out of its recordings, varied, and learnt by Baum-Welch from equal segments.
Silence is learnt from what was cut off, and from noise of many colours and levels.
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

COMPONENTS = 4
ITERATIONS = 3
FRAMES_PER_STATE = 4.0
LEAST_EXAMPLES = 60
COPIES = 2
FLOOR = 0.05
POOL = 0.5
SHORT = 1.0
_LEAST_STATES, _MOST_STATES = 5, 40
_SILENCE_STAY = 0.9
_PAD = 8


class _Take(NamedTuple):
    power: Floats  # relative to the peak
    first: int  # where the word is
    stop: int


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
    augmenter = Augmenter(settings, seed)
    examples, pauses, sizes = [], [], []
    for done, own in enumerate(sounds.values()):
        progress(Step("Computing features", done, len(sounds)))
        takes = [_Take(power, *find_word(power)) for power in map(Sound.relative_power, own)]
        lengths = [take.stop - take.first for take in takes]
        typical = min(np.median(lengths), np.quantile(lengths, 0.05) * FRAMES_PER_STATE / SHORT)
        size = states or int(
            np.clip(round(typical / FRAMES_PER_STATE), _LEAST_STATES, _MOST_STATES)
        )
        spoken, quiet = _make_examples(takes, size, augmenter, settings)
        examples.append(spoken)
        pauses += quiet
        sizes.append(size)
    variance = np.mean([data.frames.var(axis=0) for data in examples], axis=0)
    priors = Priors(variance_floor=FLOOR * variance + 1e-6, pseudo_count=1.0)
    silence = as_many(pauses, None)
    parts = [_fit_word(silence, 1, components, iterations, priors)[1]]
    stays = [np.array([_SILENCE_STAY])]
    for data, size in zip(examples, sizes, strict=True):
        progress(Step("Training words", len(parts) - 1, len(sounds)))
        chain, emission = _fit_word(data, size, components, iterations, priors)
        parts.append(emission)
        stays.append(chain.transitions.diagonal())
    tables = stack_tables(parts)
    variances = tables["variances"]
    variances[1:] += POOL * (variances[1:].mean(axis=(0, 1)) - variances[1:])
    topology = Topology(np.array(sizes), np.concatenate(stays))
    return Recogniser(tuple(sounds), topology, GaussianMixture(**tables), settings)


def _make_examples(
    takes: Sequence[_Take], states: int, augmenter: Augmenter, settings: FeatureSettings
) -> tuple[Sequences, list[Floats]]:
    spoken, quiet = [], []
    for copy in range(max(COPIES, -(-LEAST_EXAMPLES // len(takes)))):
        for at, (power, first, stop) in enumerate(takes):
            if copy:
                power = augmenter.vary_voice(power)
            if (copy + at) % 2:
                padded = augmenter.draw_noise(len(power) + 2 * _PAD)
                padded[_PAD:-_PAD] += power
                power, first, stop = padded, first + _PAD, stop + _PAD
            frames = compute_features(power, settings)
            word = frames[first:stop]
            spoken.append(word if len(word) >= states else word.repeat(-(-states // len(word)), 0))
            quiet += [frames[:first], frames[stop:]]
    return as_many(spoken, None), quiet


def _fit_word(
    data: Sequences, states: int, components: int, iterations: int, priors: Priors
) -> tuple[Chain, GaussianMixture]:
    segments = data.positions * states // np.repeat(data.lengths, data.lengths)
    shape = (states, 1, data.channels)
    emission = GaussianMixture(np.ones(shape[:2]), np.zeros(shape), np.ones(shape))
    emission = emission.reestimate_from_labels(data._replace(labels=segments), priors)
    leave = min(states * data.sequences / len(data.frames), 0.9)
    transitions = (1 - leave) * np.eye(states) + leave * np.eye(states, k=1)
    chain = Chain(np.eye(states)[0], transitions, leave * np.eye(states)[-1])
    data = data.select(data.lengths > 0)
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
    means += 0.2 * sides[:, None] * np.sqrt(variances)
    return GaussianMixture(weights / (1 + np.abs(sides)), means, variances)
