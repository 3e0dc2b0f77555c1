"""What a profile believes before it has seen many sequences."""

from functools import cache

import numpy as np
from scoring_matrices.lib import ScoringMatrix

from hmm_tui.bio.profiles.alphabets import Alphabet
from hmm_tui.bio.profiles.model import TRANSITION_GROUPS
from hmm_tui.support.arrays import Floats

# How many sequences the substitution matrix counts for (Altschul et al., 1997).
EMISSION_PSEUDOCOUNTS = 10.0
# One sequence's worth for each state: a gap opens at one position in 25, and is about two long.
TRANSITION_PSEUDOCOUNTS = np.array([0.96, 0.02, 0.02, 0.5, 0.5, 0.5, 0.5])


def estimate_matches(frequencies: Floats, sequences: Floats, alphabet: Alphabet) -> Floats:
    """Mixes each column's frequencies with what its residues are likely to mutate into.

    `sequences` is how many each column's counts are worth. The first is spent on choosing the
    pseudocounts, so one sequence alone gives the matrix's own scores.
    """
    observed = np.maximum(sequences - 1, 0)[:, None]
    expected = frequencies @ find_substitutions(alphabet)
    mixed = observed * frequencies + EMISSION_PSEUDOCOUNTS * expected
    matches: Floats = mixed / mixed.sum(axis=1, keepdims=True)
    return matches


def estimate_transitions(counts: Floats) -> Floats:
    totals: Floats = counts + TRANSITION_PSEUDOCOUNTS
    # The last position has no delete state after it, and there is none before the first.
    totals[-1, 2] = totals[-1, 6] = totals[0, 6] = 0
    for group in TRANSITION_GROUPS:
        totals[:, group] /= totals[:, group].sum(axis=1, keepdims=True)
    return totals


@cache
def find_substitutions(alphabet: Alphabet) -> Floats:
    """(residues, residues): P(b | a), as the alphabet's matrix of log-odds scores implies it."""
    matrix = ScoringMatrix.from_name(alphabet.matrix).shuffle(alphabet.residues)
    scores, background = np.array(matrix, dtype=np.float64), alphabet.background
    chance = np.outer(background, background)
    # The scores' unit is the one at which the pairs' probabilities sum to 1.
    low, high = 1e-3, 2.0
    for _ in range(50):
        unit = (low + high) / 2
        low, high = (low, unit) if (chance * np.exp(unit * scores)).sum() > 1 else (unit, high)
    pairs = chance * np.exp(low * scores)
    # The matrix is rounded, and had a background of its own, so its margins are fitted to ours.
    for _ in range(50):
        factors = np.sqrt(background / pairs.sum(axis=1))
        pairs *= np.outer(factors, factors)
    substitutions: Floats = pairs / pairs.sum(axis=1, keepdims=True)
    return substitutions
