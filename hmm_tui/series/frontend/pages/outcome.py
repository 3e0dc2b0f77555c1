"""A sequence's result in short, for the frame of the Series page's plot."""

import numpy as np

from hmm_tui.analysis.evaluation import HitRate
from hmm_tui.hmm.emissions.base import gaps_in
from hmm_tui.series.frontend.pages.table_sequence import TableSequence
from hmm_tui.support.phrasing import format_count, percent
from hmm_tui.views.printable import printable

_MOST_STATES_TO_COUNT = 3


def describe_outcome(sequence: TableSequence) -> list[str]:
    """The most important first."""
    result, found = sequence.file.result, sequence.decoded
    gaps = np.count_nonzero(gaps_in(sequence.file.recording.frames[sequence.span]))
    last = [format_count(int(gaps), "gap")] if gaps else []
    if not result or not found:
        return ["not decoded", *last]
    right = result.landmarks.right(sequence.index)
    last.append(f"log-likelihood {found.decoding.trellis.log_likelihood:,.6f}")
    if classified := result.decoded.classified:
        winner = printable(classified.classes[classified.winners[sequence.index]])
        if (truth := result.landmarks.truth) and right.hits < right.total:
            return [
                f"✗ {winner}, not {printable(truth.symbols[truth.codes[sequence.index]])}",
                *last,
            ]
        answer = f"{winner} {percent(classified.confidence[sequence.index])}"
        return [f"✓ {answer}" if right.hits else answer, *last]
    first = [f"{share_right(right)} right"] if right.total else []
    if found.model.schema.repetitions:
        return [format_count(len(found.repetitions.states), "repetition"), *first, *last]
    if len(found.names) > _MOST_STATES_TO_COUNT:
        return [*first, format_count(len(found.segments.states), "segment"), *last]
    entries = found.segments.entries(len(found.names))[0]
    # The first state is where repetitions start from, so its count matters least.
    order = np.roll(np.arange(len(entries)), -1 - found.states[0])
    counts = (f"{entries[state]:,}× into {printable(found.names[state])}" for state in order)
    return [*first, *counts, *last]


def share_right(right: HitRate) -> str:
    """One error is never rounded away."""
    if right.share is None:
        return "–"
    return "100%" if right.hits == right.total else percent(right.share)
