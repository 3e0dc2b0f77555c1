"""Viterbi, forward, posteriors and one EM iteration, through the public calls."""

from functools import partial
from statistics import geometric_mean

import numpy as np
from scipy import sparse

import hmm_tui
from benchmarks.hmmlearn_peer import IMPLEMENTATIONS, copy_of, twin
from benchmarks.timing import all_cores, duration, heading, race, ratio, row
from hmm_tui.compute.jit import compiling
from hmm_tui.lattice import inference

FRAMES = 100_000
SHAPES = {"1 × 100,000": [FRAMES], "10,000 × 10": [10] * 10_000}


def random_model(family, states):
    random = np.random.default_rng(states)
    transitions = (np.eye(states) + random.dirichlet(np.ones(states), states)) / 2
    if family == "categorical":
        emission = hmm_tui.Categorical(random.dirichlet(np.ones(30), states))
    else:
        emission = hmm_tui.Gaussian(random.normal(0, 2, (states, 3)), np.ones((states, 3)))
    return hmm_tui.HMM(np.full(states, 1 / states), transitions, emission)


def jobs(model, x, lengths):
    """Name → our call, and theirs on a twin. Both give answers that must agree."""
    column = x.reshape(len(x), -1)
    return {
        "Viterbi": (
            lambda: model.decode(x, lengths).log_probability,
            lambda peer: peer.decode(column, lengths)[0],
        ),
        "forward": (lambda: model.score(x, lengths), lambda peer: peer.score(column, lengths)),
        "posteriors": (
            lambda: model.posterior(x, lengths),
            lambda peer: peer.predict_proba(column, lengths),
        ),
        "EM iteration": (
            lambda: copy_of(model).fit(x, lengths, iterations=1).transitions,
            lambda peer: peer.fit(column, lengths).transmat_,
        ),
    }


def against_hmmlearn(model, ours, theirs):
    """Our seconds, and those of hmmlearn's faster implementation."""
    peers = [lambda name=name: theirs(twin(model, name)) for name in IMPLEMENTATIONS]
    (_, *trials), (answer, *answers) = race(ours, *peers, rounds=1)
    for other in answers:
        np.testing.assert_allclose(answer, other, rtol=1e-6, atol=1e-7)
    return race(ours, peers[int(np.argmin(trials))], rounds=3)[0]


def run():
    names = ("Viterbi", "forward", "posteriors", "EM iteration")
    heading("Times faster than hmmlearn, one core", "emission", "states", "sequences", *names)
    gains = {shape: [] for shape in SHAPES}
    with compiling(True):
        for family in ("categorical", "Gaussian"):
            for states in (2, 6, 17, 64):
                model = random_model(family, states)
                x = model.sample(FRAMES).frames
                for shape, lengths in SHAPES.items():
                    calls = jobs(model, x, np.array(lengths)).values()
                    times = [against_hmmlearn(model, *pair) for pair in calls]
                    gains[shape] += [theirs / ours for ours, theirs in times]
                    row(family, states, shape, *(ratio(theirs, ours) for ours, theirs in times))
        every = [gain for column in gains.values() for gain in column]
        print(f"\nWorst {min(every):.1f}×; geometric mean {geometric_mean(every):.1f}×", end="")
        print(*(f"; {shape}: {geometric_mean(g):.1f}×" for shape, g in gains.items()), sep="")
        _cores(names)
        banded_chains()
        left_to_right()


def _cores(names):
    heading("All cores against one: Gaussian, 17 states, 10,000 × 100 frames", *names)
    model = random_model("Gaussian", 17)
    calls = [ours for ours, _ in jobs(model, model.sample(10**6).frames, [100] * 10**4).values()]
    row(*(ratio(*race(call, all_cores()(call))[0]) for call in calls))


def banded_model(states, width, start):
    """Each state leads to itself and to the next `width - 1`."""
    random = np.random.default_rng(states)
    bands = [0.1 + random.random(states - step) for step in range(width)]
    bands[0] *= 9
    weights = sparse.diags_array(bands, offsets=range(width))
    emission = hmm_tui.Gaussian(random.normal(0, 2, (states, 3)), np.ones((states, 3)))
    return hmm_tui.HMM(start, weights / weights.sum(axis=1)[:, None], emission)


def banded_chains():
    title = "A banded chain with 3 edges a state, 400 frames, once the emissions are scored"
    heading(title, "states", "Viterbi", "an edge", "forward-backward", "an edge")
    for states in (300, 3_000, 30_000):
        model = banded_model(states, 3, np.full(states, 1 / states))
        lattice = model.lattice(model.sample(400).frames)
        calls = (partial(call, lattice) for call in (inference.viterbi, inference.posteriors))
        cells = []
        for seconds in race(*calls)[0]:
            cells += [duration(seconds), f"{seconds / (400 * 3 * states) * 1e9:.1f} ns"]
        row(f"{states:,}", *cells)


def left_to_right():
    names = ("Viterbi", "forward", "posteriors")
    heading("Times faster than hmmlearn: left to right, 300 states, 3,000 frames", *names)
    model = banded_model(300, 2, np.eye(300)[0])
    calls = jobs(model, model.sample(3_000).frames, None)
    times = [against_hmmlearn(model, *calls[name]) for name in names]
    row(*(ratio(theirs, ours) for ours, theirs in times))
