"""`hmm-tui score`"""

from hmm_tui.cli import output
from hmm_tui.cli.destination import deliver
from hmm_tui.cli.inputs import open_input
from hmm_tui.cli.options import (
    InputArgument,
    JsonOption,
    ModelOption,
    RawOption,
    SegmentedOption,
    chosen_rawness,
)
from hmm_tui.cli.series_inputs import read_with_notes
from hmm_tui.formats.tables.writing import csv_text
from hmm_tui.jobs import store
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.decoded import classify
from hmm_tui.series.frontend.results import class_columns, class_object
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.views.printable import printable


def command(
    model_name: ModelOption,
    given: InputArgument = None,
    raw: RawOption = False,
    segmented: SegmentedOption = False,
    as_json: JsonOption = False,
) -> None:
    """The log-likelihood of each sequence or sentence, by the forward algorithm.

    It sums over all paths, where `decode` gives the best one's. A model of classes gives each
    class's, and picks the highest.

    \b
    Examples:
      hmm-tui score "slow slow fast" -m activity
      hmm-tui score "tôi đọc sách" -m vi-textbook
      hmm-tui score movements.csv -m gestures --json
    """
    model, rawness = store.load(model_name), chosen_rawness(raw, segmented)
    source = open_input(given)
    if not isinstance(model, SeriesModel | ClassModel):
        from hmm_tui.cli.decode_text import score_text

        score_text(source, model, rawness, as_json)
        return
    if rawness is not None:
        raise InputError(f"--raw and --segmented are for taggers, and '{model_name}' isn't one.")
    recording = read_with_notes(source, model)
    if isinstance(model, ClassModel):
        _score_classes(model, recording, as_json)
    else:
        _score(model, recording, as_json)


def _score(model: SeriesModel, recording: Recording, as_json: bool) -> None:
    scores = model.hmm.score_many(recording.frames, recording.lengths).tolist()
    rows = zip(recording.sequence_names, recording.lengths.tolist(), scores, strict=True)
    if as_json:
        output.write_json(
            {"sequence": name, "frames": frames, "log_likelihood": score}
            for name, frames, score in rows
        )
        return
    if len(scores) == 1:
        output.write(f"{scores[0]:.6f}\n")
    else:
        output.write("".join(f"{score:.6f}\t{printable(name)}\n" for name, _, score in rows))
    if output.on_terminal():
        total, frames = sum(scores), len(recording)
        each = f"{total / frames:.4f} a frame"
        output.note(f"Log-likelihood of {counted(frames, 'frame')}: {total:.6f}, or {each}.")


def _score_classes(model: ClassModel, recording: Recording, as_json: bool) -> None:
    classified, names = classify(model, recording), recording.sequence_names
    if as_json:
        output.write_json(
            {"sequence": name, **class_object(classified, index)}
            for index, name in enumerate(names)
        )
    elif output.on_terminal():
        from hmm_tui.series.frontend.reports import classes_report

        output.show(*classes_report(classified, names, recording.sequence_labels()))
    else:
        deliver(map(str.encode, csv_text(class_columns(classified, names))))
