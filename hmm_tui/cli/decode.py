"""`hmm-tui decode`"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from hmm_tui.cli import output
from hmm_tui.cli.decode_paths import show_best_paths
from hmm_tui.cli.destination import deliver, file_in, require_apart
from hmm_tui.cli.inputs import open_input
from hmm_tui.cli.options import (
    ForceOption,
    InputArgument,
    JsonOption,
    ModelOption,
    RawOption,
    SegmentedOption,
    chosen_rawness,
)
from hmm_tui.cli.series_inputs import read_with_notes
from hmm_tui.formats.atomic import require_writable
from hmm_tui.formats.tables.writing import csv_text
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.decoded import Decoded, decode
from hmm_tui.series.frontend import results
from hmm_tui.series.frontend.files import segments_text, written_back
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import InputError

# The options that each way of decoding can be combined with.
_GOES_WITH = {
    "a tagger": {"--best", "--json", "--raw", "--segmented"},
    "a series model": {"--best", "--json", "--live", "--method", "--output", "--posteriors"}
    | {"--segments", "--summary"},
    "a model of classes": {"--json", "--method", "--output", "--segments", "--summary"},
    "--live": {"--json", "--posteriors"},
    "--best": {"--json", "--raw", "--segmented"},
    "--summary": {"--method", "--output"},
    "--segments": {"--json", "--method", "--output"},
}


def command(
    model_name: ModelOption,
    given: InputArgument = None,
    method: Annotated[
        Literal["viterbi", "posterior"],
        typer.Option(help="The best whole path, or the likeliest state of each frame."),
    ] = "viterbi",
    posteriors: Annotated[
        bool, typer.Option("--posteriors", help="Add the probability of every state.")
    ] = False,
    segments: Annotated[
        bool, typer.Option("--segments", help="A row for each run of one state.")
    ] = False,
    summary: Annotated[
        bool, typer.Option("--summary", help="The terminal's report, in a pipe too.")
    ] = False,
    best: Annotated[int | None, typer.Option(metavar="K", help="List the K best paths.")] = None,
    live: Annotated[
        bool, typer.Option("--live", help="Answer each frame as it arrives (filtering).")
    ] = False,
    lag: Annotated[
        int | None, typer.Option(metavar="N", help="Live, but wait for N more frames (smoothing).")
    ] = None,
    target: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write the table with the states added."
        ),
    ] = None,
    raw: RawOption = False,
    segmented: SegmentedOption = False,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Find the hidden states of a series, and how sure the model is of each.

    A terminal gets the segments, the time in each state and the entries into it. A pipe gets CSV,
    with a row for each frame. A model of classes gives each sequence's class.

    \b
    Examples:
      hmm-tui decode "slow slow fast slow medium fast" -m activity
      hmm-tui decode readings.csv -m wearable -o decoded.csv
      hmm-tui decode genome.fa -m dna --segments
      hmm-tui decode "slow fast fast" -m activity --best 3
      tail -f -n +1 angles.csv | hmm-tui decode -m knee --lag 5
    """
    model = store.load(model_name)
    is_live = live or lag is not None
    asked = {"--live": is_live, "--best": best is not None, "--summary": summary}
    asked |= {"--segments": segments, "--posteriors": posteriors, "--output": bool(target)}
    asked |= {"--method": method != "viterbi", "--json": as_json}
    asked |= {"--raw": raw, "--segmented": segmented}
    kinds = {SeriesModel: "a series model", ClassModel: "a model of classes"}
    _refuse_clashes(kinds.get(type(model), "a tagger"), [name for name in asked if asked[name]])
    source = open_input(given)
    if not isinstance(model, SeriesModel | ClassModel):
        from hmm_tui.cli.decode_text import decode_text

        decode_text(source, model, chosen_rawness(raw, segmented), best, as_json)
        return
    if is_live and isinstance(model, SeriesModel):
        from hmm_tui.cli.decode_live import decode_live

        decode_live(source, model, lag or 0, posteriors, as_json)
        return

    to_file = file_in(target)
    if to_file:
        require_apart(to_file, source.path, store.locate(model_name))
        require_writable(to_file, overwrite=force)
    recording = read_with_notes(source, model, keep_text=bool(target) and not segments)
    if best is not None and isinstance(model, SeriesModel):
        model.hmm.score(recording.frames, recording.lengths)  # Names an impossible sequence.
        lattice = model.hmm.lattice(recording.frames, recording.lengths)
        show_best_paths(lattice, recording.sequence_names, model.states, best, as_json)
        return
    decoded = decode(model, recording, method)
    chances = None
    if posteriors and isinstance(model, SeriesModel):
        chances = model.hmm.posterior(recording.frames, recording.lengths)
    if target:
        pieces = segments_text(decoded) if segments else written_back(decoded, chances)
        deliver(_encoded(pieces, source), to_file, force)
        if not to_file:
            return
        output.note(f"Wrote {to_file}")
    if as_json:
        for found in results.decoded_objects(decoded, with_segments=segments, posteriors=chances):
            output.write_json([found])
    elif summary or (output.on_terminal() and (target or not (segments or posteriors))):
        _show(decoded, model)
    elif not target:
        _write_plainly(decoded, segments, chances)


def _refuse_clashes(kind: str, options: list[str]) -> None:
    for leader in filter(_GOES_WITH.__contains__, [kind, *options]):
        for option in options:
            if option != leader and option not in _GOES_WITH[leader]:
                raise InputError(f"{option} doesn't go with {leader}. Leave it out.")


def _encoded(pieces: Iterator[str], source: TextSource) -> Iterator[bytes]:
    return (source.encode(piece, first=index == 0) for index, piece in enumerate(pieces))


def _write_plainly(decoded: Decoded, segments: bool, chances: Floats | None) -> None:
    if segments:
        columns = results.segment_columns(decoded)
    elif decoded.classified:
        columns = results.class_columns(decoded.classified, decoded.recording.sequence_names)
    else:
        columns = results.frame_columns(decoded) | results.posterior_columns(decoded.names, chances)
    deliver(map(str.encode, csv_text(columns)))
    if not decoded.classified:
        output.note(
            f"Log probability {decoded.log_probabilities.sum():.6f}; confidence is smoothed. "
            "--summary gives the time in each state, and the entries."
        )


def _show(decoded: Decoded, model: SeriesModel | ClassModel) -> None:
    from hmm_tui.series.frontend import reports as views

    recording = decoded.recording
    if decoded.classified:
        truth = recording.sequence_labels()
        output.show(*views.classes_report(decoded.classified, recording.sequence_names, truth))
    elif recording.sequences > views.MOST_SEQUENCES_IN_FULL:
        output.show(*views.overview(decoded))
    elif isinstance(model, SeriesModel):
        for index in range(recording.sequences):
            output.show(*[""] * (index > 0), *views.sequence_report(decoded, index))
            frames = recording.sequence(index)
            if 0 < len(frames) <= views.MOST_FRAMES_LISTED:
                chances = model.posterior(frames)
                output.show("", views.frames_table(decoded, index, model.reading(frames), chances))
