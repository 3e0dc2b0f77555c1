"""One sequence of frames as a model reads it, with the evidence behind each score."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from hmm_tui.analysis.scored_input import Evidence, Fact, ScoredInput
from hmm_tui.hmm.emissions.base import GAP, gaps_in
from hmm_tui.hmm.emissions.gaussian import NormalEmission
from hmm_tui.hmm.emissions.mixture import GaussianMixture
from hmm_tui.hmm.emissions.numeric import NumericEmission
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import Frames
from hmm_tui.series.schema import Schema
from hmm_tui.support.arrays import Floats
from hmm_tui.support.phrasing import GAP_MARK, figure, percent, probability

_CHANNELS_IN_A_TOKEN = 3


class ScoredFrames(ScoredInput):
    token_noun = "frame"
    label_noun = "state"

    def __init__(self, hmm: HMM, states: Sequence[str], schema: Schema, frames: Frames) -> None:
        self.lattice = hmm.lattice(frames)
        self.labels = states
        self.emits_densities = isinstance(hmm.emission, NormalEmission)
        self._hmm = hmm
        self._schema = schema
        self._frames = frames

    def token(self, position: int) -> str:
        frame = self._frames[position]
        if self._schema.symbols:
            return GAP_MARK if frame == GAP else self._schema.symbols[int(frame)]
        shown = ",".join(map(figure, frame[:_CHANNELS_IN_A_TOKEN]))
        return shown + "…" * (len(frame) > _CHANNELS_IN_A_TOKEN)

    def is_unknown(self, position: int) -> bool:
        return bool(gaps_in(self._frames[position : position + 1]).any())

    def emission_evidence(self, position: int, state: int, previous: int | None) -> Evidence:
        if gaps_in(self._frames[position : position + 1]).all():
            return Evidence("the frame is a gap, which favours no state")
        emission = self._hmm.emission
        if isinstance(emission, NumericEmission):
            return self._distances(emission, self._frames[position], state)
        chance = math.exp(self.lattice.emissions_at(position)[state])
        return Evidence(_how_often(self.labels[state], "gives", self.token(position), chance))

    def transition_evidence(self, position: int, previous: int | None, state: int) -> Evidence:
        name = self.labels[state]
        if previous is None:
            return Evidence(_how_often("a sequence", "starts in", name, self._hmm.start[state]))
        chance = self._hmm.transitions[previous, state]
        if previous != state:
            return Evidence(_how_often(self.labels[previous], "turns to", name, chance))
        visit = self._hmm.chain.dwell_times()[state]
        length = f"{visit:,.1f} frames on average" if math.isfinite(visit) else "to the end"
        return Evidence(_how_often(name, "stays", name, chance), (Fact("a visit lasts", length),))

    def _distances(self, emission: NumericEmission, frame: Floats, state: int) -> Evidence:
        name, channels = self.labels[state], self._schema.channel_names
        deviations = emission.deviations(frame, state)
        furthest = int(np.nanargmax(np.abs(deviations)))
        subject = channels[furthest] if len(channels) > 1 else figure(frame[furthest])
        mean = f"{name}'s {'nearest ' * isinstance(emission, GaussianMixture)}mean"
        if len(channels) == 1:
            mean += f" of {figure(emission.yardstick(frame, state)[0][0])}"
        summary = f"{subject} is {_distance(deviations[furthest])} {mean}"
        if len(channels) > 1 and abs(deviations[furthest]) < 2:
            bound = math.ceil(10 * abs(deviations[furthest])) / 10
            summary = f"every channel is within {bound:.1f} sd of {mean}"
        return Evidence(summary, tuple(self._facts(emission, frame, state)))

    def _facts(self, emission: NumericEmission, frame: Floats, state: int) -> Iterator[Fact]:
        means, spreads = emission.yardstick(frame, state)
        deviations = emission.deviations(frame, state)
        scores = emission.channel_scores(frame, state)
        for channel, name in enumerate(self._schema.channel_names):
            if math.isnan(frame[channel]):
                yield Fact(name, "a gap, left out")
                continue
            mean, spread = means[channel], spreads[channel]
            yield Fact(
                f"{name} = {figure(frame[channel])}",
                f"{_distance(deviations[channel])} {figure(mean)} (sd {figure(spread)}), "
                f"log {scores[channel]:+.2f}",
            )
        if isinstance(emission, GaussianMixture):
            shares = emission.component_shares(frame, state)
            for component in np.argsort(-shares)[:3]:
                yield Fact(f"component {component + 1}", f"{percent(shares[component])} of it")
        is_full = isinstance(emission, NormalEmission) and emission.covariance == "full"
        if emission.channels > 1 and (is_full or isinstance(emission, GaussianMixture)):
            yield Fact("channels vary together", "each log is given the channels above it")


def _distance(deviations: float) -> str:
    size = f"{abs(deviations):,.1f}" if abs(deviations) < 1e6 else f"{abs(deviations):.1e}"
    return f"{size} sd {'below' if deviations < 0 else 'above'}"


def _how_often(subject: str, verb: str, outcome: str, chance: float) -> str:
    if chance in (0, 1):
        return f"{subject} {'always' if chance else 'never'} {verb} {outcome}"
    if chance < 0.001:
        return f"{subject} {verb} {outcome} with probability {probability(math.log(chance))}"
    return f"{subject} {verb} {outcome} {percent(chance).replace('.0%', '%')} of the time"
