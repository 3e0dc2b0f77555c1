"""What the app asks of a page, and what it does for one."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar, cast

from hmm_tui.support.progress import Progress
from hmm_tui.tui.job import Job
from hmm_tui.tui.session.session import Session
from hmm_tui.tui.shell import Shell
from hmm_tui.tui.widgets.painting import Down

T = TypeVar("T")


class Command(NamedTuple):
    title: str
    run: Callable[[], object]
    key: str = ""


class Page(Down):
    """A shown binding is in the footer; one with a tooltip is in the palette and the help too.

    An InputError from an action, a command, a job or any method below becomes a message.
    """

    HELP: ClassVar[str] = ""  # plain paragraphs
    TAKES_ANY_FILE: ClassVar[bool] = False  # While it shows, a picked file goes to no other page.

    TAKES_TEXT: ClassVar[bool] = False  # Likewise, for a text that would go to the Tag page.
    _job: Job[Any] | None = None

    @property
    def job(self) -> Job[Any] | None:
        """The one that is running."""
        return self._job if self._job and not self._job.is_over else None

    @property
    def shell(self) -> Shell:
        return cast(Shell, self.app)

    @property
    def session(self) -> Session:
        return self.shell.session

    def refresh_page(self) -> None:
        """Called each time the page is shown and, while it shows, when the session changes."""

    def focus_page(self) -> None:
        """Called when the page is shown, unless what had the focus here can have it back."""
        chain = (widget for widget in self.screen.focus_chain if self in widget.ancestors_with_self)
        self.screen.set_focus(next(chain, None))

    def commands(self) -> Iterable[Command]:
        """For the palette, besides the bindings."""
        return ()

    def open_file(self, path: Path) -> None:
        """Called, once the page shows, with a file that was sent to it."""

    def describe_unsaved(self) -> str:
        """A sentence on what quitting would lose, if anything."""
        return ""

    def run_job(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        *,
        on_step: Progress | None = None,
        on_stop: Callable[[str], object] | None = None,
    ) -> None:
        """Runs `work` in a thread, with a progress bar, in place of the page's last job.

        The callbacks run in the app's thread. `on_stop` gets an error's message, or "" after
        Escape; without it, the message pops up.
        """
        if self.job:
            self.job.abandon()
        self._job = Job(self, self.shell, title, work, done, on_step, on_stop)
        self._job.start()
