"""Long work in a thread, with progress and a way to cancel."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from textual.widget import Widget

from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import CancelledError, Progress, Step
from hmm_tui.tui.problems import problem_text
from hmm_tui.tui.shell import Shell

T = TypeVar("T")

_SECONDS_BETWEEN_POLLS = 0.1


class Job(Generic[T]):
    """The thread is a daemon, so neither cancelling nor quitting waits for its next step."""

    def __init__(
        self,
        page: Widget,
        shell: Shell,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        on_step: Progress | None,
        on_stop: Callable[[str], object] | None,
    ) -> None:
        self.title = title
        self.step: Step | None = None
        self.ticks = 0
        self._page, self._shell = page, shell
        self._work, self._done, self._on_step, self._on_stop = work, done, on_step, on_stop
        self._steps: deque[Step] = deque(maxlen=None if on_step else 1)
        self.is_over = False
        self._timer = page.set_interval(_SECONDS_BETWEEN_POLLS, self._poll)

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()
        self._shell.refresh_footer()

    def abandon(self) -> None:
        self.is_over = True
        self._timer.stop()
        self._shell.refresh_footer()

    def cancel(self) -> None:
        self.abandon()
        self._report_stop("")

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
        if self.is_over or not self._shell.is_running:
            raise CancelledError
        self._steps.append(step)

    def _poll(self) -> None:
        self.ticks += 1
        while self._steps and not self.is_over:
            self.step = self._steps.popleft()
            if self._on_step:
                self._on_step(self.step)
        self._shell.refresh_footer()

    def _finish(self, result: T) -> None:
        if not self.is_over:
            self._poll()
            self.abandon()
            with self._shell.reporting():
                self._done(result)

    def _fail(self, error: Exception) -> None:
        if self.is_over:
            return
        self.abandon()
        if isinstance(error, MemoryError):
            self._report_stop("There isn't enough memory for this.")
        elif isinstance(error, InputError | OSError):
            self._report_stop(problem_text(error))
        else:
            raise error

    def _report_stop(self, message: str) -> None:
        if self._on_stop:
            self._on_stop(message)
        else:
            self._shell.tell(message or "Cancelled.", is_error=bool(message))
