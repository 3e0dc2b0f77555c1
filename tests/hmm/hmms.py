"""Random HMMs of every family, and the same models in hmmlearn."""

import numpy as np
from hmmlearn import hmm as hmmlearn

from hmm_tui.hmm.emissions.base import GAP
from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.hmm.emissions.mixture import GaussianMixture
from hmm_tui.hmm.emissions.poisson import Poisson
from hmm_tui.hmm.model import HMM

NORMAL_KINDS = ["diagonal", "full", "diagonal mixture", "full mixture"]
NUMERIC_KINDS = ["poisson", *NORMAL_KINDS]
KINDS = ["categorical", *NUMERIC_KINDS]
STICKY = [[0.9, 0.1], [0.1, 0.9]]


def activity():
    return HMM([0.8, 0.2], STICKY, Categorical([[0.7, 0.25, 0.05], [0.1, 0.3, 0.6]]))


def sticky(emission, stay=0.9):
    states = emission.states
    transitions = np.where(np.eye(states), stay, (1 - stay) / (states - 1))
    return HMM(np.full(states, 1 / states), transitions, emission)


def random_hmm(kind, states=3, channels=3, seed=0):
    random = np.random.default_rng(seed)
    shape = (states, 2, channels) if "mixture" in kind else (states, channels)
    roots = random.normal(size=(*shape, channels))
    scatter = {"variances": 0.5 + random.random(shape)}
    if "full" in kind:
        scatter = {"covariances": roots @ roots.mT / channels + 0.3 * np.eye(channels)}
    if kind == "categorical":
        emission = Categorical(random.dirichlet(np.ones(5), states))
    elif kind == "poisson":
        emission = Poisson(0.5 + 12 * random.random(shape))
    elif "mixture" in kind:
        weights = random.dirichlet([4, 4], states)
        emission = GaussianMixture(weights, 2 * random.normal(size=shape), **scatter)
    else:
        emission = Gaussian(2 * random.normal(size=shape), **scatter)
    start, *transitions = random.dirichlet(np.full(states, 2), states + 1)
    return HMM(start, transitions, emission)


def with_gaps(frames, share=0.3, seed=0):
    missing = np.random.default_rng(seed).random(frames.shape) < share
    return np.where(missing, GAP if frames.ndim == 1 else np.nan, frames)


def as_hmmlearn(hmm):
    """Set for one EM step with no priors."""
    emission = hmm.emission
    options = {"n_components": hmm.states, "n_iter": 1, "init_params": ""}
    if emission.kind == "categorical":
        peer = hmmlearn.CategoricalHMM(n_features=emission.symbols, **options)
        peer.emissionprob_ = emission.probabilities.copy()
    elif emission.kind == "poisson":
        peer = hmmlearn.PoissonHMM(**options)
        peer.lambdas_ = emission.rates.copy()
    else:
        is_full = emission.covariance == "full"
        options["covariance_type"] = "full" if is_full else "diag"
        if emission.kind == "gaussian":
            peer = hmmlearn.GaussianHMM(covars_prior=0, **options)
        else:
            peer = hmmlearn.GMMHMM(n_mix=emission.components, **options)
            peer.weights_ = emission.weights.copy()
        peer.means_ = emission.means.copy()
        peer.covars_ = (emission.covariances if is_full else emission.variances).copy()
    peer.startprob_, peer.transmat_ = hmm.start.copy(), hmm.transitions.copy()
    return peer


def parameters(hmm):
    """Every number of a model, in one array."""
    tables = [hmm.start, hmm.transitions, *hmm.emission.tables().values()]
    return np.concatenate([table.ravel() for table in tables])
