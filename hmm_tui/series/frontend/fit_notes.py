"""What the checks of a fit found, as sentences."""

from collections.abc import Iterator, Sequence

from hmm_tui.formats.tables.table import unit_of
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.series.checks import Fault, check_fit
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

_SCALES = "{name} runs from {0:.3g} to {1:.3g}, and the model expects about {2:.3g} to {3:.3g}."
_WRONG_UNIT = _SCALES + " Convert it to the model's unit."
_SENTENCES = {
    Fault.OTHER_SCALE: _SCALES + " If it is in another unit, the states are wrong.",
    Fault.FAR_FRAMES: "About {0:.0%} of the frames are far from every state, most often in {name}. "
    "Their states and confidence mean little.",
    Fault.NEVER_LEFT: "The state {name} is never left. That suits a lasting change; otherwise it "
    "may only tell one sequence from another.",
    Fault.WIDE_RESIDUALS: "{name} strays {0:.1f} times as far from the model's forecasts as the "
    "model expects, so the confidence is too high.",
    Fault.NARROW_RESIDUALS: "{name} strays only {0:.2f} times as far from the model's forecasts as "
    "the model expects. It may be smoother than the data that the model is for.",
    Fault.CORRELATED_RESIDUALS: "The residuals of {name} follow one another (correlation {0:.2f}), "
    "so the confidence may be too high. Training with lags would allow for that.",
}


def describe_fit(
    model: SeriesModel | ClassModel, data: Sequences, headings: Sequence[str] = ()
) -> Iterator[str]:
    """Nothing, for a good fit. `headings` are the input's, one for each channel.

    A column that is on another scale, under a heading that states another unit, is refused.
    """
    first, hmms = model.members[0], [member.hmm for member in model.members]
    names = first.outcomes if first.hmm.features or not headings else headings
    # Two states don't describe a movement frame by frame, and needn't in order to count it.
    for fault, subject, figures in check_fit(
        hmms, data, with_residuals=not model.schema.repetitions
    ):
        name = (first.states if fault is Fault.NEVER_LEFT else names)[subject]
        if fault is Fault.OTHER_SCALE and unit_of(name) not in (
            "",
            unit_of(first.outcomes[subject]),
        ):
            raise InputError(_WRONG_UNIT.format(*figures, name=quoted(name)))
        yield _SENTENCES[fault].format(*figures, name=quoted(name))
