"""What can be done with a series model alone: sample it, forecast with it, name its states."""

from functools import partial
from pathlib import Path

import numpy as np

from hmm_tui.formats.atomic import atomic_write, require_writable
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.plan import whole_number
from hmm_tui.series.forecast import forecast
from hmm_tui.series.frontend.files import read_recording
from hmm_tui.series.frontend.reports import forecast_table
from hmm_tui.series.frontend.samples import sample_text
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.arrays import Floats
from hmm_tui.support.progress import Progress, Step
from hmm_tui.tui.dialogs.chooser import Choice, Chooser
from hmm_tui.tui.dialogs.files import FilePicker, SaveFile
from hmm_tui.tui.dialogs.prompts import Prompt
from hmm_tui.tui.dialogs.viewer import Viewer
from hmm_tui.tui.model.managing import save_and_use
from hmm_tui.tui.page import Page

_FRAMES, _STEPS = 500, 60


def ask_for_sample(page: Page, model: SeriesModel) -> None:
    def ask_for_path(typed: str) -> None:
        count, _, seed = typed.lower().partition("seed")
        frames, seeded = whole_number(count.strip(" ,")), whole_number(seed.strip() or "0", 0)

        def save(path: Path, overwrite: bool) -> None:
            def write(progress: Progress) -> Path:
                drawn = model.hmm.sample(frames, seeded)
                with atomic_write(path, overwrite=overwrite) as file:
                    for piece in sample_text(model, drawn):
                        progress(Step("writing", 0, 0))
                        file.write(piece.encode())
                return path

            require_writable(path, overwrite=overwrite)
            page.run_job("Sampling", write, lambda path: page.shell.open_file(path, "series"))

        name = f"{page.session.model_name}-sample.csv"
        page.app.push_screen(SaveFile("Save the sample, and plot it", save, value=name))

    note = "How many frames? The same seed gives the same ones."
    page.app.push_screen(Prompt("Sample", ask_for_path, value=f"{_FRAMES} seed 0", note=note))


def ask_for_forecast(page: Page, model: SeriesModel, state: int) -> None:
    def show(title: str, now: Floats) -> None:
        page.app.push_screen(Viewer(title, forecast_table(model, forecast(model, now, _STEPS))))

    def after(title: str, now: Floats) -> Choice:
        return Choice(title, partial(show, title, now))

    def after_file(path: Path) -> None:
        def last_chances(progress: Progress) -> Floats:
            recording = read_recording(TextSource.of_path(path), model)
            chances: Floats = model.hmm.posterior(recording.frames, recording.lengths)[-1]
            return chances

        page.run_job("Reading", last_chances, partial(show, f"After the end of {path.name}"))

    picker = FilePicker("Forecast after this file's last frame", after_file)
    choices = [
        after(f"After a frame in {model.states[state]}", np.eye(len(model.states))[state]),
        Choice("After the end of a file", partial(page.app.push_screen, picker)),
    ]
    if (selection := page.session.selection) and page.session.model is model:
        choices.insert(
            0, after("After the readings on the Tag page", selection.decoding.posteriors[-1])
        )
    page.app.push_screen(Chooser("Forecast", choices))


def rename_state(page: Page, model: SeriesModel, state: int) -> None:
    old = model.states[state]

    def rename(new: str) -> None:
        renamed, name = model.renamed({old: new}), page.session.model_name
        save_and_use(page.shell, renamed, name, f"In the new model, {old} is {new}.")

    page.app.push_screen(Prompt(f"Rename the state {old}", rename, value=old))
