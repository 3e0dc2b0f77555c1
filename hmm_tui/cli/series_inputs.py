"""The model and the recording that a command on series starts from."""

from dataclasses import replace
from typing import Annotated

import typer

from hmm_tui.cli import output
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.frontend.files import notes_on, read_recording
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording
from hmm_tui.support.errors import InputError
from hmm_tui.support.labels import UNKNOWN, indices_in
from hmm_tui.support.quoting import listed

ClassOption = Annotated[
    str | None, typer.Option("--class", metavar="NAME", help="For a model of classes.")
]


def load_one_hmm(name: str, class_name: str | None) -> SeriesModel:
    """The model itself, or that of one of its classes."""
    model = store.load(name)
    if isinstance(model, ClassModel):
        index = int(indices_in(model.classes, [class_name or ""])[0])
        if index == UNKNOWN:
            classes = listed(model.classes)
            raise InputError(f"'{name}' has an HMM for each class. Give --class one of {classes}.")
        member = model.models[index]
        return replace(member, schema=replace(member.schema, label_column=""))
    if not isinstance(model, SeriesModel):
        raise InputError(f"'{name}' is a tagger. This needs a series model, such as 'activity'.")
    if class_name is not None:
        raise InputError(f"'{name}' is a single HMM, with no classes. Leave --class out.")
    return model


def read_with_notes(
    source: TextSource, model: SeriesModel | ClassModel, *, keep_text: bool = False
) -> Recording:
    recording = read_recording(source, model, keep_text=keep_text)
    for note in notes_on(recording, model):
        output.note(note)
    return recording
