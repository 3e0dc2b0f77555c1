"""The jobs that get a file, a sequence or another decoding ready for the plot."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hmm_tui.jobs.kinds import Model
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress
from hmm_tui.support.quoting import quoted
from hmm_tui.tui.page import Page
from hmm_tui.tui.series.guide import METHODS
from hmm_tui.tui.series.saving import SAVING
from hmm_tui.views.pages.host import FramePlace
from hmm_tui.views.pages.kind import all_pages, pages_of
from hmm_tui.views.pages.series import OpenFile, OpenSequence


class LoadedSequence(NamedTuple):
    file: OpenFile
    position: int  # of the sequence in the file
    sequence: OpenSequence
    place: FramePlace | None  # where the cursor should go

    @property
    def frames(self) -> int:
        return int(self.file.lengths[self.position])


class Loader:
    """Keeps the file that is on show and the session's model in step."""

    def __init__(
        self, page: Page, show: Callable[[LoadedSequence], object], stopped: Callable[[str], object]
    ) -> None:
        self._page, self._show, self._stopped = page, show, stopped
        self._loaded: LoadedSequence | None = None
        self._model_at_read: Model | None = None  # the session's, when the file was last read
        self._method = "viterbi"
        self._wanted_sequence = 0

    def read(self, path: Path, place: FramePlace | None, *, may_switch: bool) -> None:
        model, name = self._page.session.model, self._page.session.model_name
        opening = partial(_open_file, path, model, name, self._method, may_switch=may_switch)
        self._load(f"Opening {path.name}", opening, place)
        self._model_at_read = model

    def follow_session(self, place: FramePlace, *, was_away: bool) -> None:
        """Decodes the file with a newly chosen model, or else makes the file's model the session's.

        A tagger that was chosen on another page was not meant for this file.
        """
        if not self._loaded or self._page.job:
            return
        session, file = self._page.session, self._loaded.file
        is_changed = session.model is not self._model_at_read
        if is_changed and not (file.model and was_away and session.typed.reader.has_words):
            self.read(file.path, place, may_switch=False)
        elif file.model and file.model is not session.model:
            self._model_at_read = file.model
            session.use_model(file.model, file.model_name)
            using = f"Using the model {file.model_name}, which fits {file.path.name}."
            self._page.shell.tell("\n".join([using, *file.notes]))

    def open_sequence(self, place: FramePlace) -> None:
        if loaded := self._loaded:
            self._load("Opening the sequence", lambda progress: loaded.file, place)

    def step_sequence(self, direction: int) -> None:
        """Counts from the sequence last asked for, so that quick keys add up. Skips empty ones."""
        if self._loaded:
            lengths, sequence = self._loaded.file.lengths, self._wanted_sequence
            while not lengths[sequence := (sequence + direction) % len(lengths)]:
                pass
            self.open_sequence(FramePlace(sequence, 0))

    def switch_method(self, place: FramePlace) -> None:
        if self._loaded and (decode := self._loaded.file.decode_again):
            method = "posterior" if self._method == "viterbi" else "viterbi"
            self._load("Decoding", partial(decode, method), place)

    def _load(
        self, title: str, opening: Callable[[Progress], OpenFile], place: FramePlace | None
    ) -> None:
        if self._page.job and self._page.job.title == SAVING:
            raise InputError("The table is still being saved. Wait, or press Esc to cancel that.")

        def work(progress: Progress) -> LoadedSequence:
            file = opening(progress)
            index = file.first_sequence
            if place and 0 <= place.sequence < len(file.names):
                index = place.sequence
            if not file.lengths[index]:
                raise InputError(f"The sequence {quoted(file.names[index])} is empty.")
            return LoadedSequence(file, index, file.open_sequence(index, progress), place)

        self._wanted_sequence = place.sequence if place else 0
        self._page.run_job(title, work, self._finish, on_stop=self._stop)

    def _finish(self, loaded: LoadedSequence) -> None:
        file, before = loaded.file, self._loaded
        self._loaded, self._wanted_sequence = loaded, loaded.position
        is_new = not before or before.file is not file
        is_switched = file.model and file.model is not self._model_at_read
        if file.method and file.method != self._method:
            self._method = file.method
            self._page.shell.tell(METHODS[self._method])
        elif file.notes and is_new and not is_switched:  # A switch has its own message.
            self._page.shell.tell("\n".join(file.notes))
        self._show(loaded)

    def _stop(self, message: str) -> None:
        self._wanted_sequence = self._loaded.position if self._loaded else 0
        self._stopped(message)


def _open_file(
    path: Path, model: Model, name: str, method: str, progress: Progress, *, may_switch: bool
) -> OpenFile:
    """With `may_switch`, a file that doesn't suit the model gets one that plainly fits it."""
    try:
        return pages_of(model).decode_file(path, model, name, method, progress)
    except InputError as error:
        problem = str(error)
    previews = _preview_file(path, progress)
    fits = [fit for preview in previews for fit in preview.fits if fit.name != name]
    for fit in fits:
        if may_switch and fit.is_certain:
            try:
                return pages_of(fit.model).decode_file(path, fit.model, fit.name, method, progress)
            except InputError as error:
                problem = f"{fit.name} has the right columns, but can't decode them. {error}"
    problem = problem.replace(str(path), path.name)  # A long path would crowd out the cause.
    return replace(previews[0], problem=problem, fits=fits)


def _preview_file(path: Path, progress: Progress) -> list[OpenFile]:
    """From each kind that can read the file, since FASTA may suit the models of several."""
    previews, refusals = [], []
    for pages in all_pages():
        try:
            if preview := pages.preview_file(path, progress):
                previews.append(preview)
        except InputError as refusal:
            refusals.append(refusal)
    if not previews:
        raise refusals[0] if refusals else InputError(f"{path.name} has nothing to plot.")
    return previews
