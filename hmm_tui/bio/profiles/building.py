"""Builds a profile from an alignment (Durbin et al., 1998, chapter 5)."""

import math
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from hmm_tui.bio.profiles.alphabets import DNA, GAP, STRAY, Alphabet, Residues, guess_alphabet
from hmm_tui.bio.profiles.calibration import calibrate
from hmm_tui.bio.profiles.model import Profile, ScoreCalibration, measure_information
from hmm_tui.bio.profiles.priors import estimate_matches, estimate_transitions
from hmm_tui.formats.alignments import Alignment, read_alignment
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.arrays import Bools, Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_PROFILE_POSITIONS
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.quoting import quoted
from hmm_tui.support.record import Provenance

# Entropy weighting (Johnson, 2006): a profile that says less at each position finds more distant
# relatives. A short one must say more, for a whole member to stand out from chance.
BITS_A_POSITION = 0.6
BITS_A_MEMBER = 45.0
_METHOD = "position-based weights, a Dirichlet mixture from {matrix}, entropy weighting"
_UNCALIBRATED = ScoreCalibration(0.0, 0.0, 0.0, math.log(2))


def train_profile(alignment: str | os.PathLike[str] | Mapping[str, str]) -> Profile:
    """From a Stockholm or aligned FASTA file, or a mapping of names to aligned rows."""
    if isinstance(alignment, Mapping):
        text = "".join(f">{name}\n{row}\n" for name, row in alignment.items())
        return build_profile(read_alignment(TextSource.of_text(text)), Provenance())
    return build_profile(read_alignment(TextSource.of_path(os.fspath(alignment))), Provenance())


def build_profile(alignment: Alignment, provenance: Provenance) -> Profile:
    alphabet, codes = _encode_rows(alignment)
    is_residue = codes != GAP
    is_seen = _find_seen_cells(is_residue)
    weights = _weigh_sequences(codes[:, _choose_columns(is_residue, is_seen, None)], alphabet)
    is_match = _choose_columns(is_residue, is_seen, weights)
    positions = int(is_match.sum())
    if not 1 <= positions <= MAX_PROFILE_POSITIONS:
        raise InputError(
            f"{alignment.source} has {positions:,} columns that at least half of its sequences "
            f"fill. A profile needs from 1 to {MAX_PROFILE_POSITIONS:,}."
        )
    counts = _count_residues(codes[:, is_match], weights, alphabet)
    effective = _find_effective_count(counts, len(codes), alphabet)
    moves = _count_transitions(is_residue, is_seen, is_match, weights)
    provenance = Provenance(
        provenance.description or alignment.description,
        f"{PurePath(alignment.source).name}: {format_count(len(codes), 'aligned sequence')}",
        _METHOD.format(matrix=alphabet.matrix),
        provenance.credit,
        provenance.licence,
    )
    profile = Profile(
        alignment.family,
        alphabet,
        estimate_matches(effective * counts, alphabet),
        estimate_transitions(effective * moves),
        _UNCALIBRATED,
        len(codes),
        effective,
        provenance,
    )
    return replace(profile, calibration=calibrate(profile))


def _encode_rows(alignment: Alignment) -> tuple[Alphabet, Residues]:
    """A stop counts as a gap, and rows that are all gaps are left out."""
    letters = "".join(alignment.rows).replace("*", "-").encode("ascii", errors="replace")
    alphabet = guess_alphabet(letters)
    if _is_ambiguous_dna(letters):
        alphabet = DNA
    codes = alphabet.encode(letters).reshape(len(alignment.rows), -1)
    if len(strays := np.argwhere(codes == STRAY)):
        row, column = strays[0]
        raise InputError(
            f"{alignment.source}: {quoted(alignment.names[row])} has "
            f"{quoted(alignment.rows[row][column])} in column {column + 1:,}, which can't be in a "
            f"{alphabet.name} sequence."
        )
    codes = codes[(codes != GAP).any(axis=1)]
    if not codes.size:
        raise InputError(f"{alignment.source} has only gaps.")
    return alphabet, codes


def _is_ambiguous_dna(letters: bytes) -> bool:
    """Mostly bases, and none of the letters that only proteins have."""
    codes = DNA.encode(letters)
    codes = codes[codes != GAP]
    return bool(codes.size and (codes != STRAY).all() and (codes < len(DNA.residues)).mean() > 0.75)


def _find_seen_cells(is_residue: Bools) -> Bools:
    """The gaps around a fragment, which spans under half the columns, are no deletions."""
    is_within = np.logical_or.accumulate(is_residue, axis=1)
    is_within &= np.logical_or.accumulate(is_residue[:, ::-1], axis=1)[:, ::-1]
    is_seen: Bools = is_within | (is_within.mean(axis=1, keepdims=True) >= 0.5)
    return is_seen


def _choose_columns(is_residue: Bools, is_seen: Bools, weights: Floats | None) -> Bools:
    """Those that at least half of the sequences fill become match states."""
    weights = np.ones(len(is_residue)) if weights is None else weights
    filled, seen = (np.einsum("s,sc->c", weights, cells) for cells in (is_residue, is_seen))
    is_match: Bools = (filled > 0) & (filled >= seen / 2 - 1e-9)
    return is_match


def _weigh_sequences(codes: Residues, alphabet: Alphabet) -> Floats:
    """They sum to 1. A column is shared among its residues, then their rows (Henikoff, 1994)."""
    totals, is_plain = np.zeros(len(codes)), codes < len(alphabet.residues)
    for column, rows in zip(codes.T, is_plain.T, strict=True):
        counts = np.bincount(column[rows])
        totals[rows] += 1 / (counts[column[rows]] * np.count_nonzero(counts))
    weights = totals / np.maximum(is_plain.sum(axis=1), 1) + 1e-12
    shares: Floats = weights / weights.sum()
    return shares


def _count_residues(codes: Residues, weights: Floats, alphabet: Alphabet) -> Floats:
    letters = len(alphabet.letters)
    counts = np.array([np.bincount(column, weights, letters)[:letters] for column in codes.T])
    return counts @ alphabet.shares


def _find_effective_count(counts: Floats, sequences: int, alphabet: Alphabet) -> float:
    """How many sequences the alignment may count for, before the profile says too much."""
    positions = len(counts)
    entry_bits = math.log2(positions * (positions + 1) / 2)
    target = max(BITS_A_POSITION, (BITS_A_MEMBER + entry_bits) / positions)
    low, high = 1.0, float(sequences)
    while high > 1.005 * low:
        middle = math.sqrt(low * high)
        matches = estimate_matches(middle * counts, alphabet)
        says_too_much = measure_information(matches, alphabet).mean() > target
        low, high = (low, middle) if says_too_much else (middle, high)
    return round(high, 2)


def _count_transitions(
    is_residue: Bools, is_seen: Bools, is_match: Bools, weights: Floats
) -> Floats:
    """(positions + 1, 7). No edge joins an insert and a delete state, so those aren't counted."""
    columns, rims = np.flatnonzero(is_match), ((0, 0), (1, 1))
    matched = np.pad(is_residue[:, columns], rims, constant_values=True)
    seen = np.pad(is_seen[:, columns], rims, constant_values=True)
    outside = np.pad(is_residue & ~is_match, ((0, 0), (1, 0)))
    inserted = np.add.reduceat(outside, np.append(0, columns + 1), axis=1, dtype=np.int32)
    here, onward, is_counted = matched[:, :-1], matched[:, 1:], seen[:, :-1] & seen[:, 1:]
    inserts = inserted > 0
    moves = (
        here & onward & ~inserts,
        here & onward & inserts,
        here & ~onward,
        here & onward & inserts,
        (here & onward) * np.maximum(inserted - 1, 0),
        ~here & onward,
        ~here & ~onward,
    )
    return np.column_stack([np.einsum("s,sc->c", weights, move * is_counted) for move in moves])
