"""A table, FASTA file or lines of symbols, in the form that the Series page takes."""

from dataclasses import replace
from functools import partial

from hmm_tui.series.frontend.pages.lists import make_lists
from hmm_tui.series.frontend.pages.outcome import describe_outcome
from hmm_tui.series.frontend.pages.table_file import TableFile, decode_again, encode_result
from hmm_tui.series.frontend.pages.table_sequence import read_sequence
from hmm_tui.series.frontend.pages.tools import show_forecast
from hmm_tui.series.frontend.pages.tracks import make_tracks
from hmm_tui.support.progress import Progress
from hmm_tui.views.pages.host import Tool
from hmm_tui.views.pages.series import FileExport, OpenFile, OpenSequence

_FORECAST_STEPS = 20


def open_table(file: TableFile) -> OpenFile:
    recording, stem = file.recording, file.path.stem
    plain = OpenFile(
        file.path,
        recording.sequence_names,
        recording.lengths,
        partial(_open_sequence, file),
        first_sequence=int((recording.lengths > 0).argmax()),
        notes=file.notes,
        layout=file.schema,
        fits=file.fits,
    )
    if not file.result:
        return plain
    suffix = ".tsv" if file.path.suffix.lower() == ".tsv" else ".csv"
    title = "Save the table with its states"
    table, segments = (partial(encode_result, file, as_segments=each) for each in (False, True))
    return replace(
        plain,
        model=file.result.model,
        model_name=file.result.model_name,
        landmarks=file.result.landmarks.starts,
        method=file.result.method,
        decode_again=lambda method, progress: open_table(decode_again(file, method, progress)),
        save=FileExport(title, title, f"{stem}-decoded{suffix}", table),
        exports=[
            FileExport(
                "Save the segments as CSV", "Save the segments", f"{stem}-segments.csv", segments
            )
        ],
    )


def _open_sequence(file: TableFile, index: int, progress: Progress) -> OpenSequence:
    sequence = read_sequence(file, index, progress)
    plain = OpenSequence(
        make_tracks(sequence),
        describe_outcome(sequence),
        lists=make_lists(sequence),
        time_at=sequence.time_at if file.clock else None,
    )
    if not (found := sequence.decoded):
        return plain
    title, now = f"After frame {len(sequence):,}", found.decoding.posteriors[-1]
    frames = file.recording.sequence(index)
    forecast = partial(show_forecast, found.model, title, frames, now, _FORECAST_STEPS)
    return replace(
        plain,
        decoding=found.decoding,
        suggest_rival=found.rival_at,
        first_tab=next((tab for tab in ("Classes", "Repetitions") if tab in plain.lists), ""),
        tools=[Tool("Forecast what follows this sequence", forecast)],
    )
