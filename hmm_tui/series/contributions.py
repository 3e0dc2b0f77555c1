"""How each channel of a frame speaks for one state against another."""

import math
from collections.abc import Iterator, Sequence

from hmm_tui.analysis.scored_input import Contribution
from hmm_tui.hmm.emissions.description import FrameEvidence
from hmm_tui.support.arrays import Floats
from hmm_tui.support.phrasing import figure, times

_NEARER = "{channel} is {near} sd from {winner}'s {expected}, but {far} sd from {loser}'s {other}"
_NARROWER = "{channel} suits both, and {winner} varies less: its sd is {sd}, and {loser}'s {other}"
_LIKELIER = "{channel} is {ratio} as likely in {winner} as in {loser}"


def compare_channels(
    position: int,
    frame: Floats,
    channels: Sequence[str],
    states: tuple[str, str],
    winner: FrameEvidence,
    loser: FrameEvidence,
    *,
    are_named: bool,
) -> Iterator[Contribution]:
    """A contribution for each channel that isn't a gap. They add up to the frame's log ratio."""
    for at, name in enumerate(channels):
        if math.isnan(frame[at]):
            continue
        log_ratio = float(winner.log_scores[at] - loser.log_scores[at])
        channel = f"{name} = {figure(frame[at])}" if are_named else figure(frame[at])
        names = {"channel": channel, "winner": states[0], "loser": states[1]}
        near, far = (round(abs(float(each.deviations[at])), 1) for each in (winner, loser))
        sd, other_sd = float(winner.spreads[at]), float(loser.spreads[at])
        # A normal log density is -z²/2 - log sd: cite whichever of the two does more.
        by_distance, by_spread = (far * far - near * near) / 2, math.log(other_sd / sd)
        if 0 < by_distance >= by_spread:
            expected, other = figure(winner.expected[at]), figure(loser.expected[at])
            clause = _NEARER.format(
                near=figure(near), far=figure(far), expected=expected, other=other, **names
            )
            figures = (-near, -far)
        elif by_spread > 0.01 and max(near, far) < 3:
            clause = _NARROWER.format(sd=figure(sd), other=figure(other_sd), **names)
            figures = (-sd, -other_sd)
        else:
            clause, figures = _LIKELIER.format(ratio=times(abs(log_ratio)), **names), (log_ratio, 0)
        yield Contribution(log_ratio, clause, figures, (position,))
