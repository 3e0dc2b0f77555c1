import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from hmm_tui.hmm.emissions.base import GAP
from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.hmm.emissions.mixture import GaussianMixture
from hmm_tui.hmm.emissions.poisson import Poisson
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.support.errors import InputError
from tests.hmm.hmms import NUMERIC_KINDS, activity, random_hmm, with_gaps

TWO = [[0, 0], [1, 1]]


def marginal(emission, frame, state):
    """The log density of the channels that are present, by scipy."""
    seen = ~np.isnan(frame)
    if not seen.any():
        return 0.0
    if emission.kind == "poisson":
        return stats.poisson.logpmf(frame[seen], emission.rates[state, seen]).sum()
    parts = [(1, emission.means[state], emission.covariances[state])]
    if emission.kind == "mixture":
        parts = zip(emission.weights[state], *parts[0][1:], strict=True)
    return np.log(
        sum(
            weight * stats.multivariate_normal.pdf(frame[seen], mean[seen], matrix[seen][:, seen])
            for weight, mean, matrix in parts
        )
    )


@pytest.mark.parametrize("kind", NUMERIC_KINDS)
def test_gaps_are_marginalised_channel_by_channel(kind, either_way):
    hmm = random_hmm(kind, channels=4)
    x = with_gaps(hmm.sample(50).frames, 0.4)
    x[7] = np.nan
    expected = [[marginal(hmm.emission, frame, state) for state in range(3)] for frame in x]
    assert_allclose(hmm.lattice(x).emissions, expected, atol=1e-10)


@pytest.mark.parametrize("kind", NUMERIC_KINDS)
def test_a_frame_scores_the_same_in_any_block(kind):
    hmm = random_hmm(kind)
    x = hmm.sample(20_001).frames.astype(float)
    x[9000:] = with_gaps(x[9000:])
    table = hmm.lattice(x).emissions
    for step in (0, 8999, 9000, 15_555, 20_000):
        assert table[step, 1] == pytest.approx(marginal(hmm.emission, x[step], 1))


def test_a_missing_symbol_sums_over_the_symbols():
    hmm = activity()
    summed = np.log(sum(np.exp(hmm.score([0, symbol, 2, 2])) for symbol in range(3)))
    assert hmm.score([0, GAP, 2, 2]) == pytest.approx(summed)
    assert hmm.score([GAP]) == pytest.approx(0)


@pytest.mark.parametrize("kind", NUMERIC_KINDS)
def test_evidence_adds_up_and_is_measured_in_standard_deviations(kind):
    hmm = random_hmm(kind)
    emission, frame = hmm.emission, np.array([2, np.nan, 1])
    evidence = emission.explain_frame(frame[None], 1)
    terms = evidence.log_scores
    assert terms.sum() == pytest.approx(marginal(emission, frame, 1))
    assert terms[:2].tolist() == pytest.approx([marginal(emission, frame * [1, 1, np.nan], 1), 0])
    frames, states = hmm.sample(50_000)
    own = frames[states == 1]
    expected = (frame - own.mean(axis=0)) / own.std(axis=0)
    found = evidence.deviations
    if "mixture" in kind:
        found = (frame - emission.centres[1]) / emission.spreads[1]
    assert_allclose(found, expected, atol=0.05, rtol=0.03)


def test_component_shares():
    mixture = GaussianMixture([[0.25, 0.75, 0]], [[-1, 1, 0]], [[1, 1, 1]])
    assert_allclose(mixture.explain_frame(np.zeros((1, 1)), 0).component_shares, [0.25, 0.75, 0])


def test_large_counts_and_a_rate_of_0():
    rates, counts = [0, 3, 300, 1e6], np.array([0, 1, 255, 256, 257, 1_000_500])[:, None]
    emission = Poisson(rates)
    table = emission.scores(Sequences.single(emission.checked(counts))).table
    assert_allclose(table, stats.poisson.logpmf(counts, rates), rtol=1e-9)


def test_channels_of_very_different_sizes_lose_no_precision():
    hmm, units = random_hmm("full"), np.array([1e-9, 1, 1e9])
    x, plain = with_gaps(hmm.sample(100).frames), hmm.emission
    scaled = Gaussian(plain.means * units, covariances=plain.covariances * np.outer(units, units))
    expected = plain.scores(Sequences.single(x)).table - (~np.isnan(x) @ np.log(units))[:, None]
    assert_allclose(scaled.scores(Sequences.single(x * units)).table, expected, atol=1e-9)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Categorical([[0.5, 0.4]]), "'probabilities' sums to 0.9 in row 1"),
        (lambda: Categorical([0.5, 0.5]), "'probabilities' has shape 2"),
        (lambda: Poisson([1, -1]), "'rates' holds a number below 0"),
        (lambda: Poisson([1, [2]]), "'rates' has rows of different lengths"),
        (lambda: Gaussian([0, np.inf], [1, 1]), "'means' holds NaN or infinity"),
        (lambda: Gaussian([0, 1]), "'variances' or else 'covariances'"),
        (lambda: Gaussian([0, 1], [1, 0]), "'variances' holds 0"),
        (lambda: Gaussian(TWO, [1, 1]), "'variances' has shape 2, not 2 × 2"),
        (lambda: Gaussian(TWO, None, [np.eye(2), [[1, 2], [2, 1]]]), "definite for state 2"),
        (lambda: Gaussian(TWO, None, [[[2, 1], [0, 2]], np.eye(2)]), "definite for state 1"),
        (lambda: Gaussian(TWO, None, np.full((2, 2, 2), 0.3)), "definite for state 1"),
        (lambda: GaussianMixture([[0.5, 0.6]], [[0, 1]], [[1, 1]]), "'weights' sums to 1.1"),
        (lambda: GaussianMixture([[1]], [[0, 1]], [[1, 1]]), "'means' has shape 1 × 2"),
    ],
)
def test_bad_parameters_are_refused_by_name(make, message):
    with pytest.raises(InputError, match=message):
        make()


@pytest.mark.parametrize(
    ("kind", "x", "message"),
    [
        ("categorical", [0, 1, 5], "symbol 5 at position 3, and the model knows only 0 to 4"),
        ("categorical", [GAP, -1], "symbol -1 at position 2"),
        ("categorical", np.array([2**63], np.uint64), "at position 1"),
        ("categorical", [0.0, 1.5], "integers"),
        ("categorical", ["slow"], "integers"),
        ("categorical", TWO, "one symbol a step"),
        ("categorical", 3, "must be an array"),
        ("poisson", [[1, 2], [3, -1]], "-1 at position 2, channel 2"),
        ("poisson", [[1.5, 2]], "1.5 at position 1, channel 1"),
        ("diagonal", [[0, np.nan], [np.inf, 0]], "inf at position 2, channel 1"),
        ("diagonal", [[0, -1e200]], "position 1, channel 2"),
        ("diagonal", [[0, 1, 2]], r"not \(steps, 2\)"),
        ("diagonal", [0, 1], r"not \(steps, 2\)"),
        ("diagonal", [[0, 1], [2]], "different lengths"),
        ("diagonal", [[0, None]], "NaN for a gap"),
        ("diagonal", np.ma.masked_equal(TWO, 1), "masked"),
    ],
)
def test_bad_frames_are_refused_with_their_place(kind, x, message):
    with pytest.raises(InputError, match=message):
        random_hmm(kind, channels=2).score(x)


def test_a_mixture_measures_a_frame_from_the_component_that_gives_it():
    mixture = GaussianMixture([[0.99, 0.01]], [[0, -999]], [[4, 1]])
    assert_allclose(
        [mixture.explain_frame(np.array([[x]]), 0).deviations[0] for x in (6, -1000)], [3, -1]
    )
