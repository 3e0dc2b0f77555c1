"""Tells an alignment from a genome or reads, which are for a categorical HMM."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from hmm_tui.bio.profiles.alphabets import GAP, PROTEIN, guess_alphabet
from hmm_tui.formats.alignments import is_in_blocks, read_fasta_rows
from hmm_tui.formats.fasta import is_fasta
from hmm_tui.formats.glance import suffix_of
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.running import Suitability
from hmm_tui.support.limits import MAX_PROFILE_POSITIONS

_SUFFIXES = (".afa", ".aln", ".a2m", ".msa")
_MOST_LINES, _MOST_ROWS = 2_000, 50
# How much more often two rows must agree than chance has it. Distant proteins are at 0.12.
_LEAST_AGREEMENT, _LEAST_DEVIATIONS = 0.08, 4.0


def judge_inputs(inputs: Sequence[Input]) -> Suitability:
    return Suitability.CERTAIN if is_alignment(inputs[0].open_text()) else Suitability.NO


def is_alignment(source: TextSource) -> bool:
    """Also if it is ragged, but has gaps and related rows, so that training can name the fault."""
    head = source.head(20)
    if is_in_blocks(head):
        return True
    if not is_fasta([line[:1_000] for line in head]):
        return False
    if suffix_of(source) in _SUFFIXES:
        return True
    lines = source.head(_MOST_LINES)
    rows = read_fasta_rows(lines, source.name)[1]
    rows = rows[:-1] if len(lines) == _MOST_LINES else rows  # The last may be cut short.
    if len(rows) < 2 or max(map(len, rows)) > 4 * MAX_PROFILE_POSITIONS:
        return False
    lengths = Counter(map(len, rows))
    has_gaps = any("-" in row or "." in row for row in rows)
    if has_gaps and guess_alphabet("".join(rows).encode()) is PROTEIN:
        return True
    return (has_gaps or len(lengths) == 1) and _have_conserved_columns(rows[:_MOST_ROWS])


def _have_conserved_columns(rows: list[str]) -> bool:
    """Whether each row agrees with the next more often than their compositions would have it."""
    width = max(map(len, rows))
    letters = "".join(row.ljust(width, "-") for row in rows).encode("ascii", errors="replace")
    codes = PROTEIN.encode(letters).reshape(len(rows), width)
    are_pairs = (codes[:-1] < GAP) & (codes[1:] < GAP)
    if not are_pairs.any():
        return False
    agreement = (codes[:-1] == codes[1:])[are_pairs].mean()
    shares = np.array([np.bincount(row, minlength=256)[:GAP] for row in codes])
    shares = shares / np.maximum(shares.sum(axis=1, keepdims=True), 1)
    chance = (shares[:-1] * shares[1:]).sum(axis=1).mean()
    deviation = np.sqrt(chance * (1 - chance) / are_pairs.sum())
    return bool(agreement - chance > max(_LEAST_AGREEMENT, _LEAST_DEVIATIONS * deviation))
