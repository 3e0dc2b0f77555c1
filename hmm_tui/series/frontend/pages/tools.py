"""What can be done with a series model alone: sample it, forecast with it, name its states."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.formats.atomic import atomic_write, require_writable
from hmm_tui.formats.text_source import TextSource
from hmm_tui.hmm.sequences import Frames
from hmm_tui.jobs.plan import whole_number
from hmm_tui.series.frontend.files import read_recording
from hmm_tui.series.frontend.reports import forecast_table
from hmm_tui.series.frontend.samples import sample_text
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.scored_frames import ScoredFrames
from hmm_tui.support.arrays import Floats
from hmm_tui.support.progress import Progress, Step
from hmm_tui.views.pages.host import Host

_FRAMES, _STEPS = 500, 60


def ask_for_sample(model: SeriesModel, host: Host) -> None:
    def ask_for_path(typed: str) -> None:
        count, _, seed = typed.lower().partition("seed")
        frames, seed_number = whole_number(count.strip(" ,")), whole_number(seed.strip() or "0", 0)

        def save(path: Path, overwrite: bool) -> None:
            def write(progress: Progress) -> Path:
                drawn = model.hmm.sample(frames, seed_number)
                with atomic_write(path, overwrite=overwrite) as file:
                    for piece in sample_text(model, drawn):
                        progress(Step("writing", 0, 0))
                        file.write(piece.encode())
                return path

            require_writable(path, overwrite=overwrite)
            host.run_job("Sampling", write, host.open_series)

        name = f"{host.model_name}-sample.csv"
        host.save_file("Save the sample, and plot it", name, save)

    note = "How many frames? The same seed gives the same ones."
    host.ask("Sample", ask_for_path, f"{_FRAMES} seed 0", note)


def ask_for_forecast(model: SeriesModel, host: Host, state: int) -> None:
    def show(title: str, frames: ArrayLike, now: Floats) -> None:
        show_forecast(model, title, frames, now, _STEPS, host)

    def after_file(path: Path) -> None:
        def read_last_sequence(progress: Progress) -> tuple[Frames, Floats]:
            recording = read_recording(TextSource.of_path(path), model)
            frames = recording.sequence(int(np.flatnonzero(recording.lengths)[-1]))
            return frames, model.hmm.posterior(frames)[-1]

        title = f"After the end of {path.name}"
        host.run_job("Reading", read_last_sequence, lambda last: show(title, *last))

    choices: dict[str, Callable[[], object]] = {}
    if (decoding := host.typed_decoding(model)) and isinstance(decoding.scored, ScoredFrames):
        title = "After the observations on the Tag page"
        choices[title] = partial(show, title, decoding.scored.frames, decoding.posteriors[-1])
    title = f"After a frame in {model.states[state]}"
    choices[title] = partial(show, title, [], np.eye(len(model.states))[state])
    choices["After the end of a file"] = partial(
        host.pick_file, "Forecast after this file's last frame", after_file
    )
    host.choose("Forecast", choices)


def show_forecast(
    model: SeriesModel, title: str, frames: ArrayLike, now: Floats, steps: int, host: Host
) -> None:
    host.show(title, forecast_table(model, model.forecast(frames, now, steps)))


def rename_state(model: SeriesModel, state: int, host: Host) -> None:
    old = model.states[state]

    def rename(new: str) -> None:
        note = f"In the new model, {old} is {new}."
        host.save_model(model.renamed({old: new}), host.model_name, note)

    host.ask(f"Rename the state {old}", rename, old)
