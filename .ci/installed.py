"""The main jobs, as a user of the installed wheel does them. Any warning fails."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import hmm_tui
from hmm_tui.formats.folders import SAMPLES
from hmm_tui.tui.app import HmmApp
from hmm_tui.tui.session.session import Session

assert Path(hmm_tui.__file__).is_relative_to(sys.prefix), hmm_tui.__file__


def run(*arguments):
    command = [Path(sys.executable).with_name("hmm-tui"), *arguments, "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


async def first_screen():
    app = HmmApp(Session(hmm_tui.load("vi"), "vi", None), None)
    async with app.run_test() as pilot:
        await pilot.pause()
        return app.export_screenshot()


assert run("tag", "Học sinh học bài.")[0]["tags"] == ["NOUN", "VERB", "NOUN", "PUNCT"]
assert [model for model in run("models") if "problem" in model] == []
[why] = run("explain", SAMPLES / "activity.txt", "-m", "activity", "--at", "3")
assert round(why["margin"], 6) == 1.406914
run("train", SAMPLES / "corpus.txt", "-o", "words")
assert run("eval", SAMPLES / "corpus.txt", "-m", "words")[0]["accuracy"] > 0.9
run("train", SAMPLES / "synthetic-wearable.csv", "-o", "frames", "--label", "activity")
assert run("eval", SAMPLES / "synthetic-wearable.csv", "-m", "frames")[0]["accuracy"] > 0.9
[spoken] = run("decode", SAMPLES / "synthetic-digits.wav", "-m", "digits", "--connected")
assert spoken["words"] == ["four", "three", "two", "one", "zero"]
assert len(run("search", SAMPLES / "synthetic-proteins.fa", "-m", "rrm")[0]["domains"]) == 3
assert len(run("genes", SAMPLES / "synthetic-genome.fa")) > 50
assert "VERB" in asyncio.run(first_screen())
print("The installed package works.")
