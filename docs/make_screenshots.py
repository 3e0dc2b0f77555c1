"""Rebuilds the pictures of the README and the tour:  python docs/make_screenshots.py

Each is the app's own screen, after the keys that are listed for it.
"""

import asyncio
import os
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from textual.pilot import Pilot

from hmm_tui.formats.folders import SAMPLES
from hmm_tui.jobs import store
from hmm_tui.tui.app import HmmApp
from hmm_tui.tui.session.session import Session
from hmm_tui.views.export import portable

IMAGES = Path(__file__).resolve().parent / "images"


class Shot(NamedTuple):
    model: str
    keys: str = ""
    page: str = ""
    sample: str = ""
    size: tuple[int, int] = (100, 28)


SHOTS = {
    "tag": Shot("vi", "shift+tab tab", size=(110, 32)),
    "what-if": Shot("activity", "ctrl+g" + " left" * 6),
    "trellis": Shot("activity", "f3", size=(150, 20)),
    "viterbi": Shot("vi-textbook", "f3 n n space space space", size=(100, 22)),
    "compare": Shot("vi", "f4 tab"),
    "correct": Shot("vi", "tab", "correct", "ambiguous.txt"),
    "series": Shot("wearable", "n", "series", "synthetic-wearable.csv", (100, 34)),
    "speech": Shot("digits", "n", "series", "synthetic-digits.wav", (100, 34)),
    "genes": Shot("vi", "n n", "series", "synthetic-genome.fa", (100, 34)),
    "model": Shot("vi", "f7", size=(120, 30)),
    "train": Shot("knee", "ctrl+r", "train", "synthetic-knee.csv"),
    "evaluate": Shot("vi", "", "evaluate", "corpus-test.txt", (120, 34)),
}


async def come_to_rest(app: HmmApp, pilot: Pilot[None]) -> None:
    quiet_looks = 0
    while quiet_looks < 4:
        await pilot.pause(0.05)
        quiet_looks = 0 if any(page.job for page in app.pages.values()) else quiet_looks + 1


async def picture(shot: Shot) -> str:
    app = HmmApp(Session(store.load(shot.model), shot.model))
    async with app.run_test(size=shot.size) as pilot:
        if shot.sample:
            app.open_file(Path(shot.sample), shot.page)
        await come_to_rest(app, pilot)
        for key in shot.keys.split():
            await pilot.press(key)
            await come_to_rest(app, pilot)
        return portable(app.export_screenshot(simplify=True))


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    os.environ.pop("NO_COLOR", None)
    for name, shot in SHOTS.items():
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            os.environ["HMM_TUI_HOME"] = "home"
            shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
            (IMAGES / f"{name}.svg").write_bytes(asyncio.run(picture(shot)).encode())
        print(f"docs/images/{name}.svg")


if __name__ == "__main__":
    main()
