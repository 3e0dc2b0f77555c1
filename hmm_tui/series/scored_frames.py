"""One sequence of frames as a model reads it, with the evidence behind each score."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hmm_tui.analysis.scored_input import Contribution, Evidence, Fact, ScoredInput, Side
from hmm_tui.analysis.terminology import FRAMES
from hmm_tui.hmm.emissions.base import GAP, gaps_in
from hmm_tui.hmm.emissions.description import FrameEvidence
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import Frames
from hmm_tui.series.contributions import compare_channels
from hmm_tui.series.schema import Schema
from hmm_tui.support.arrays import Floats
from hmm_tui.support.phrasing import GAP_MARK, figure, percent, probability

_CHANNELS_IN_A_TOKEN = 3
_USUAL_DEVIATION = 2  # standard deviations


class _HowOften(NamedTuple):
    """One statement, worded for each size of probability."""

    never: str
    rarely: str
    sometimes: str
    always: str

    def format(self, chance: float, **names: str) -> str:
        if chance in (0, 1):
            return (self.always if chance else self.never).format(**names)
        if chance < 0.001:
            return self.rarely.format(chance=probability(math.log(chance)), **names)
        return self.sometimes.format(chance=percent(chance).replace(".0%", "%"), **names)


_GIVES = _HowOften(
    "{state} never gives {symbol}",
    "{state} gives {symbol} with probability {chance}",
    "{state} gives {symbol} {chance} of the time",
    "{state} always gives {symbol}",
)
_STARTS = _HowOften(
    "a sequence never starts in {state}",
    "a sequence starts in {state} with probability {chance}",
    "a sequence starts in {state} {chance} of the time",
    "a sequence always starts in {state}",
)
_TURNS = _HowOften(
    "{previous} never turns to {state}",
    "{previous} turns to {state} with probability {chance}",
    "{previous} turns to {state} {chance} of the time",
    "{previous} always turns to {state}",
)
_STAYS = _HowOften(
    "{state} never stays {state}",
    "{state} stays {state} with probability {chance}",
    "{state} stays {state} {chance} of the time",
    "{state} always stays {state}",
)
_MUST_STAY = "a visit to {state} lasts at least {frames:,} frames"
_TOO_LATE = "too few frames are left for a visit to {state}, which lasts at least {frames:,}"
_WEIGHTED = "Each log emission is weighted by {weight:g}, as neighbouring frames repeat evidence."
_CALIBRATED = "These are raw posteriors. The confidence that decoding reports is calibrated."
_BASES = {
    "mean": "{state}'s mean",
    "nearest mean": "{state}'s nearest mean",
    "prediction": "{state}'s prediction",
}
_ABOVE = "{channel} is {sd} sd above {basis}"
_BELOW = "{channel} is {sd} sd below {basis}"
_WITHIN = "every channel is within {sd:.1f} sd of {basis}"
_ABOVE_FIGURE = "{value} is {sd} sd above {basis} of {expected}"
_BELOW_FIGURE = "{value} is {sd} sd below {basis} of {expected}"
_FACT_ABOVE = "{sd} sd above {expected} (sd {spread}), log {score:+.2f}"
_FACT_BELOW = "{sd} sd below {expected} (sd {spread}), log {score:+.2f}"


class ScoredFrames(ScoredInput):
    terminology = FRAMES
    is_text = False

    def __init__(self, hmm: HMM, states: Sequence[str], schema: Schema, frames: Frames) -> None:
        self.lattice = hmm.lattice(frames)
        self.labels = states
        self.emits_densities = hmm.emission.reads == "numbers"
        self._hmm = hmm
        self._schema = schema
        self._outcomes = schema.name_outcomes(hmm)
        self._emitted = hmm.emitted(frames).frames
        self.frames = frames

    def token(self, position: int) -> str:
        frame = self.frames[position]
        if self._schema.symbols:
            return GAP_MARK if frame == GAP else self._schema.symbols[int(frame)]
        shown = ",".join(map(figure, frame[:_CHANNELS_IN_A_TOKEN]))
        return f"{shown}…" if len(frame) > _CHANNELS_IN_A_TOKEN else shown

    def is_unknown(self, position: int) -> bool:
        return bool(gaps_in(self.frames[position : position + 1]).any())

    def frame_evidence(self, position: int, state: int) -> FrameEvidence | None:
        """None for a symbol. The log scores are weighted, as the lattice's are."""
        label = int(self.lattice.label_of[state])
        found = self._hmm.emission.explain_frame(self._emitted[: position + 1], label)
        return found and found._replace(log_scores=found.log_scores * self._hmm.emission_weight)

    def notes(self, position: int) -> Sequence[str]:
        weight = self._hmm.emission_weight
        notes = [_WEIGHTED.format(weight=weight)] if weight != 1 else []
        return [*notes, _CALIBRATED] if self._hmm.calibration else notes

    def _is_late_entry(self, position: int, state: int) -> bool:
        stay = self._hmm.min_stay
        return state % stay == 0 and position > max(0, len(self) - stay)

    def emission_evidence(self, position: int, state: int, previous: int | None) -> Evidence:
        name = self.label_of(state)
        if self._is_late_entry(position, state):
            return Evidence(_TOO_LATE.format(state=name, frames=self._hmm.min_stay))
        if gaps_in(self.frames[position : position + 1]).all():
            return Evidence("the frame is a gap, which favours no state")
        if gaps_in(self._emitted[position : position + 1]).all():
            return Evidence("the frame's features can't be computed, so it favours no state")
        if evidence := self.frame_evidence(position, state):
            frame, channels = self._emitted[position], self._outcomes
            summary = _summarise(evidence, frame, channels, name)
            return Evidence(summary, tuple(_channel_facts(evidence, frame, channels)))
        score = self.lattice.emissions_at(position)[self.lattice.emission_of[state]]
        chance = math.exp(score / self._hmm.emission_weight)
        return Evidence(_GIVES.format(chance, state=name, symbol=self.token(position)))

    def emission_contributions(
        self, position: int, winner: Side, loser: Side
    ) -> list[Contribution]:
        ours, theirs = (self.frame_evidence(position, side.state) for side in (winner, loser))
        if ours is None or theirs is None or self._is_late_entry(position, loser.state):
            return []
        frame, channels = self._emitted[position], self._outcomes
        states = self.label_of(winner.state), self.label_of(loser.state)
        # A lone value needs no name, unless it is not the one in the input.
        are_named = len(channels) > 1 or self._hmm.features is not None
        return list(
            compare_channels(position, frame, channels, states, ours, theirs, are_named=are_named)
        )

    def transition_evidence(self, position: int, previous: int | None, state: int) -> Evidence:
        name, stay = self.label_of(state), self._hmm.min_stay
        state, lasted = divmod(state, stay)
        if previous is None:
            if lasted:
                return Evidence(_MUST_STAY.format(state=name, frames=stay))
            return Evidence(_STARTS.format(self._hmm.start[state], state=name))
        previous, lasted_before = divmod(previous, stay)
        if lasted_before < stay - 1:
            return Evidence(_MUST_STAY.format(state=self.labels[previous], frames=stay))
        if lasted != (stay - 1 if previous == state else 0):
            return Evidence(_MUST_STAY.format(state=name, frames=stay))
        chance = self._hmm.chain.probability(previous, state)
        if previous != state:
            return Evidence(_TURNS.format(chance, previous=self.labels[previous], state=name))
        visit = self._hmm.chain.dwell_times()[state]
        length = f"{visit:,.1f} frames on average" if math.isfinite(visit) else "to the end"
        return Evidence(_STAYS.format(chance, state=name), (Fact("a visit lasts", length),))


def _summarise(evidence: FrameEvidence, frame: Floats, channels: Sequence[str], state: str) -> str:
    furthest = int(np.nanargmax(np.abs(evidence.deviations)))
    deviation = evidence.deviations[furthest]
    basis = _BASES[evidence.basis].format(state=state)
    if len(channels) == 1:
        template = _BELOW_FIGURE if deviation < 0 else _ABOVE_FIGURE
        expected = figure(evidence.expected[0])
        return template.format(
            value=figure(frame[0]), sd=_size(deviation), basis=basis, expected=expected
        )
    if abs(deviation) < _USUAL_DEVIATION:
        return _WITHIN.format(sd=math.ceil(10 * abs(deviation)) / 10, basis=basis)
    template = _BELOW if deviation < 0 else _ABOVE
    return template.format(channel=channels[furthest], sd=_size(deviation), basis=basis)


def _channel_facts(
    evidence: FrameEvidence, frame: Floats, channels: Sequence[str]
) -> Iterator[Fact]:
    for channel, name in enumerate(channels):
        if math.isnan(frame[channel]):
            yield Fact(name, "a gap, left out")
            continue
        deviation = evidence.deviations[channel]
        yield Fact(
            f"{name} = {figure(frame[channel])}",
            (_FACT_BELOW if deviation < 0 else _FACT_ABOVE).format(
                sd=_size(deviation),
                expected=figure(evidence.expected[channel]),
                spread=figure(evidence.spreads[channel]),
                score=evidence.log_scores[channel],
            ),
        )
    if (shares := evidence.component_shares) is not None:
        for component in np.argsort(-shares)[:3]:
            yield Fact(f"component {component + 1}", f"{percent(shares[component])} of it")
    if len(channels) > 1 and not evidence.are_independent:
        yield Fact("channels vary together", "each log is given the channels above it")


def _size(deviation: float) -> str:
    return f"{abs(deviation):,.1f}" if abs(deviation) < 1e6 else f"{abs(deviation):.1e}"
