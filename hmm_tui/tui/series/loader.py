"""The jobs that get a file, a sequence or another decoding ready for the plot."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hmm_tui.jobs.model_file import Model
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress
from hmm_tui.tui.page import Page
from hmm_tui.tui.series.captions import outcome
from hmm_tui.tui.series.guide import METHODS
from hmm_tui.tui.series.landmarks import Place
from hmm_tui.tui.series.listings import Listing, listings_of
from hmm_tui.tui.series.open_file import Opened, decoded_again, open_series
from hmm_tui.tui.series.open_sequence import Track, track_of
from hmm_tui.tui.series.saving import SAVING
from hmm_tui.tui.series.tracks import lanes_of
from hmm_tui.views.plot.picture import Lanes


class Loaded(NamedTuple):
    track: Track
    lanes: Lanes
    listings: dict[str, Listing]
    outcome: list[str]
    place: Place | None
    instead: str | None  # the state to ask "why not that?" of


class Loader:
    """Keeps the file that is on show and the session's model in step."""

    def __init__(
        self, page: Page, show: Callable[[Loaded], object], stopped: Callable[[str], object]
    ) -> None:
        self.track: Track | None = None
        self._page, self._show, self._stopped = page, show, stopped
        self._asked_of: Model | None = None  # the session's model when the file was last read
        self._method = "viterbi"
        self._wanted_sequence = 0

    def read(
        self, path: Path, place: Place | None, *, may_switch: bool, instead: str | None = None
    ) -> None:
        model, name = self._page.session.model, self._page.session.model_name
        opening = partial(open_series, path, model, name, self._method, may_switch=may_switch)
        self._load(f"Opening {path.name}", opening, place, instead=instead)
        self._asked_of = model

    def follow_session(self, place: Place, *, was_away: bool) -> None:
        """A tagger that was taken up on another page gives way to the file's model."""
        if not self.track or self._page.job:
            return
        session, opened = self._page.session, self.track.opened
        is_changed = session.model is not self._asked_of
        if is_changed and not (opened.result and was_away and session.document.is_text):
            self.read(opened.path, place, may_switch=False)
        elif (result := opened.result) and result.model is not session.model:
            self._asked_of = result.model
            session.use_model(result.model, result.model_name)
            using = f"Using the model {result.model_name}, which fits {opened.path.name}."
            self._page.shell.tell("\n".join([using, *opened.notes]))

    def open_sequence(self, place: Place) -> None:
        if track := self.track:
            self._load("Opening the sequence", lambda progress: track.opened, place)

    def turn(self, direction: int) -> None:
        """Counts from the sequence last asked for, so that quick keys add up."""
        if self.track:
            lengths, sequence = self.track.opened.recording.lengths, self._wanted_sequence
            while not lengths[sequence := (sequence + direction) % len(lengths)]:
                pass
            self.open_sequence(Place(sequence, 0))

    def switch_method(self, place: Place) -> None:
        if self.track:
            method = "posterior" if self._method == "viterbi" else "viterbi"
            self._load("Decoding", partial(decoded_again, self.track.opened, method), place)

    def _load(
        self,
        title: str,
        opening: Callable[[Progress], Opened],
        place: Place | None,
        *,
        instead: str | None = None,
    ) -> None:
        if self._page.job and self._page.job.title == SAVING:
            raise InputError("The table is still being saved. Wait, or press Esc to cancel that.")

        def work(progress: Progress) -> Loaded:
            track = track_of(opening(progress), place.sequence if place else None, progress)
            lanes, listings = lanes_of(track), listings_of(track)
            return Loaded(track, lanes, listings, outcome(track), place, instead)

        self._wanted_sequence = place.sequence if place else 0
        self._page.run_job(title, work, self._finish, on_stop=self._stop)

    def _finish(self, loaded: Loaded) -> None:
        opened, before = loaded.track.opened, self.track
        self.track, self._wanted_sequence = loaded.track, loaded.track.sequence
        is_new = not before or before.opened.recording is not opened.recording
        is_switched = opened.result and opened.result.model is not self._asked_of
        if opened.result and opened.result.method != self._method:
            self._method = opened.result.method
            self._page.shell.tell(METHODS[self._method])
        elif opened.notes and is_new and not is_switched:  # A switch has its own message.
            self._page.shell.tell("\n".join(opened.notes))
        self._show(loaded)

    def _stop(self, message: str) -> None:
        self._wanted_sequence = self.track.sequence if self.track else 0
        self._stopped(message)
