"""One class's HMM, for the jobs that take a single HMM."""

from dataclasses import replace

from hmm_tui.series.classes import ClassModel
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import UNKNOWN, indices_in
from hmm_tui.support.quoting import listed


def choose_class(model: ClassModel, name: str) -> SeriesModel:
    index = int(indices_in(model.classes, [name])[0])
    if index == UNKNOWN:
        raise InputError(
            f"The model has an HMM for each class. Choose one of {listed(model.classes)}.",
            option="--class",
        )
    member = model.models[index]
    # The label column holds classes, and this HMM's labels are its states.
    return replace(member, schema=replace(member.schema, label_column=""))
