"""Drives the app as a user does, and reads its screen."""

import asyncio
import functools
import time
from contextlib import asynccontextmanager

from textual import events

from hmm_tui.jobs import store
from hmm_tui.tui.app import HmmApp
from hmm_tui.tui.session.session import Session


def in_event_loop(test):
    """Lets pytest run an `async def` test."""

    @functools.wraps(test)
    def run(*arguments, **fixtures):
        return asyncio.run(test(*arguments, **fixtures))

    return run


def new_app(model="vi-textbook", text=None, path=None):
    return HmmApp(Session(store.load(model), store.locate(model).stem, text), path)


class User:
    """Each action returns once the app, and any job that it started, has come to rest."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def settle(self):
        deadline = time.monotonic() + 120
        # A message can lead to a job, a job to a layout, and a layout to more messages.
        quiet_looks = 0
        while quiet_looks < 3:
            assert time.monotonic() < deadline, "the app never came to rest"
            assert self.app.return_code != 1, "the app has crashed"
            await self.pilot.pause(0.001)
            quiet_looks = 0 if self._is_busy else quiet_looks + 1

    @property
    def _is_busy(self):
        screen = self.app.screen
        return bool(
            any(page.job for page in self.app.pages.values())
            or screen._layout_required
            or screen._callbacks
            or any(node.message_queue_size for node in (self.app, *screen.walk_children()))
        )

    async def press(self, *keys):
        for key in keys:
            await self.burst(key)

    async def burst(self, *keys):
        """Back to back, which `pilot.press` never does."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await self.settle()

    async def type(self, text):
        """In one burst, as an input method sends it. \\b is Backspace, and \\n is Enter."""
        named = {"\b": "backspace", "\n": "enter", " ": "space"}
        for character in text:
            self.app.post_message(events.Key(named.get(character, character), character))
        await self.settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def choose(self, key, query):
        """From the list that the key opens: ctrl+p, ctrl+o, ctrl+l, or ctrl+f with a path."""
        await self.press(key)
        await self.paste(str(query))
        await self.press("enter")

    async def click(self, text):
        """On the first place where the screen shows it."""
        assert text in self.screen
        y, line = next((y, line) for y, line in enumerate(self.screen.split("\n")) if text in line)
        await self.pilot.click(offset=(line.index(text), y))
        await self.settle()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def messages(self):
        return " ".join(note.message for note in self.app._notifications)


@asynccontextmanager
async def running(model="vi-textbook", text=None, path=None, size=(80, 24)):
    async with new_app(model, text, path).run_test(size=size) as pilot:
        user = User(pilot)
        await user.settle()
        yield user
