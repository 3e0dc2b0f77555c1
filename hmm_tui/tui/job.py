"""Long work in a thread, with progress and a way to cancel."""

import threading
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import CancelledError, Progress, Step
from hmm_tui.tui.problems import problem_text

if TYPE_CHECKING:
    from hmm_tui.tui.page import Page

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 0.1


class Job(Generic[T]):
    """The thread is a daemon, so neither cancelling nor quitting waits for its next step."""

    def __init__(
        self,
        page: "Page",
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        on_step: Progress | None,
        on_stop: Callable[[str], object] | None,
    ) -> None:
        self.title = title
        self.step: Step | None = None
        self.looks = 0
        self._page, self._shell = page, page.shell
        self._work, self._done, self._on_step, self._on_stop = work, done, on_step, on_stop
        self._steps: deque[Step] = deque(maxlen=None if on_step else 1)
        self._is_over = False
        self._timer = page.set_interval(_SECONDS_BETWEEN_LOOKS, self._look)

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()
        self._shell.refresh_footer()

    def abandon(self) -> None:
        self._is_over = True
        self._timer.stop()
        self._page.job = None
        self._shell.refresh_footer()

    def cancel(self) -> None:
        self.abandon()
        self._stopped("")

    def _run(self) -> None:
        try:
            result = self._work(self._report)
        except CancelledError:
            pass
        except Exception as error:
            self._page.call_later(self._fail, error)
        else:
            self._page.call_later(self._finish, result)

    def _report(self, step: Step) -> None:
        if self._is_over or not self._shell.is_running:
            raise CancelledError
        self._steps.append(step)

    def _look(self) -> None:
        self.looks += 1
        while self._steps and not self._is_over:
            self.step = self._steps.popleft()
            if self._on_step:
                self._on_step(self.step)
        self._shell.refresh_footer()

    def _finish(self, result: T) -> None:
        if not self._is_over:
            self._look()
            self.abandon()
            with self._shell.reporting():
                self._done(result)

    def _fail(self, error: Exception) -> None:
        if self._is_over:
            return
        self.abandon()
        if isinstance(error, MemoryError):
            self._stopped("There isn't enough memory for this.")
        elif isinstance(error, InputError | OSError):
            self._stopped(problem_text(error))
        else:
            raise error

    def _stopped(self, message: str) -> None:
        if self._on_stop:
            self._on_stop(message)
        else:
            self._shell.tell(message or "Cancelled.", is_error=bool(message))
