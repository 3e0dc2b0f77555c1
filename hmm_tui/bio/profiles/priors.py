"""What a profile believes before it has seen many sequences.

The prior of a match state is a mixture of Dirichlet distributions (Sjölander et al., 1996), made
from a substitution matrix. Each component is a column that descends from one residue, at one of
three speeds. So a conserved column stays sharp, and a varied one is smoothed more.
"""

from functools import cache

import numpy as np
from scipy.special import gammaln, softmax
from scoring_matrices.lib import ScoringMatrix

from hmm_tui.bio.profiles.alphabets import Alphabet
from hmm_tui.bio.profiles.model import DD, MD, TRANSITION_GROUPS
from hmm_tui.support.arrays import Floats

DISTANCES = (0.25, 0.5, 1.0)  # from the ancestor, where the matrix's own is 1
PSEUDOCOUNTS_A_DISTANCE = 40.0  # A column that has changed more has fewer surprises left.
# One sequence's worth for each state: a gap opens at one position in 25, and is about two long.
TRANSITION_PSEUDOCOUNTS = np.array([0.96, 0.02, 0.02, 0.5, 0.5, 0.5, 0.5])


def estimate_matches(counts: Floats, alphabet: Alphabet) -> Floats:
    """(positions, residues): the posterior means, given these weighted counts."""
    components = _list_components(alphabet)
    log_priors = np.log(np.tile(alphabet.background, len(DISTANCES))) - _log_beta(components)
    fits = np.column_stack([_log_beta(counts + component) for component in components])
    weights = softmax(fits + log_priors, axis=1)
    weights /= counts.sum(axis=1, keepdims=True) + components.sum(axis=1)
    matches: Floats = counts * weights.sum(axis=1, keepdims=True) + weights @ components
    return matches


def estimate_transitions(counts: Floats) -> Floats:
    totals: Floats = counts + TRANSITION_PSEUDOCOUNTS
    # The last position has no delete state after it, and there is none before the first.
    totals[-1, MD] = totals[-1, DD] = totals[0, DD] = 0
    for group in TRANSITION_GROUPS:
        totals[:, group] /= totals[:, group].sum(axis=1, keepdims=True)
    return totals


def _log_beta(rows: Floats) -> Floats:
    logs: Floats = gammaln(rows).sum(axis=1) - gammaln(rows.sum(axis=1))
    return logs


@cache
def _list_components(alphabet: Alphabet) -> Floats:
    """(distances × residues, residues): pseudocounts, from powers of the matrix P(b | a)."""
    roots = np.sqrt(alphabet.background)
    values, vectors = np.linalg.eigh(_find_pair_probabilities(alphabet) / np.outer(roots, roots))
    blocks = []
    for distance in DISTANCES:
        power = (vectors * np.maximum(values, 0) ** distance) @ vectors.T * roots / roots[:, None]
        # A root of a rounded matrix has a few entries just below 0.
        blocks.append(PSEUDOCOUNTS_A_DISTANCE * distance * np.maximum(power, 1e-5))
    return np.vstack(blocks)


def _find_pair_probabilities(alphabet: Alphabet) -> Floats:
    """(residues, residues): how often two are aligned, as the matrix's log odds imply it."""
    matrix = ScoringMatrix.from_name(alphabet.matrix).shuffle(alphabet.residues)
    scores, background = np.array(matrix, dtype=np.float64), alphabet.background
    chance = np.outer(background, background)
    # The scores' unit is the one at which the pairs' probabilities sum to 1.
    low, high = 1e-3, 2.0
    for _ in range(50):
        unit = (low + high) / 2
        low, high = (low, unit) if (chance * np.exp(unit * scores)).sum() > 1 else (unit, high)
    pairs: Floats = chance * np.exp(low * scores)
    # The matrix is rounded, and had a background of its own, so its margins are fitted to ours.
    for _ in range(50):
        factors = np.sqrt(background / pairs.sum(axis=1))
        pairs *= np.outer(factors, factors)
    return pairs
