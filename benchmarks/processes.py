"""Whole processes: one sentence, the app's start, and a command against the same job in Python."""

import csv
import json
import sys
from functools import partial
from statistics import median

import numpy as np

import hmm_tui
from benchmarks.commands import HMM_TUI, SCRATCH, cost
from benchmarks.inputs import series_file, text_file
from benchmarks.terminal import in_terminal
from benchmarks.timing import duration, heading, race, ratio, row
from hmm_tui.compute.jit import compiling

SENTENCE = "Học sinh học bài, rồi đi ngủ."
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("ready")
Empty().run()
"""


def run():
    heading("Start-up, median of 21", "work", "hmm-tui", "peer", "its time", "ours ÷ theirs")
    peer = [sys.executable, "-c", f"import underthesea; underthesea.pos_tag({SENTENCE!r})"]
    laps = [(cost(*HMM_TUI, "tag", SENTENCE).seconds, cost(*peer).seconds) for _ in range(21)]
    _compare("`tag`, one sentence", "underthesea", laps)
    empty = [sys.executable, "-c", EMPTY_APP]
    laps = [(_drawn(HMM_TUI, "margin"), _drawn(empty, "ready")) for _ in range(21)]
    _compare("the app, to its first explained sentence", "an empty Textual app", laps)
    with compiling(True):
        _large_files()


def _drawn(command, text):
    with in_terminal(command) as terminal:
        return terminal.wait_for(text)


def _compare(work, peer, laps):
    ours, theirs = map(median, zip(*laps, strict=True))
    row(work, duration(ours), peer, duration(theirs), f"{ours / theirs:.2f}")


def _large_files():
    """Python reads the file with numpy or as text, and writes with its csv or json module.

    A command's time is that for 1,100,000 less that for 100,000, which leaves out its start-up.
    """
    columns = ("command", "Python", "command ÷ Python", "÷ Python that writes nothing")
    heading("A large file, start-up aside", "work", *columns)
    vi, wearable = hmm_tui.load("vi"), hmm_tui.load("wearable")

    def tag(path):
        sentences = [line.split() for line in path.read_text(encoding="utf-8").splitlines()]
        return sentences, vi.tag_many(sentences)

    def tag_text(path):
        return vi.tag_text(path.read_text(encoding="utf-8"))

    def decode(path):
        return wearable.decode(np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(3)))

    def as_slashed(tagged, file):
        for words, tags in zip(*tagged, strict=True):
            file.write(" ".join(map("{}/{}".format, words, tags)) + "\n")

    def as_json_lines(sentences, file):
        file.writelines(json.dumps(each._asdict(), ensure_ascii=False) + "\n" for each in sentences)

    def as_csv(path, file):
        csv.writer(file).writerows(zip(path.states, path.confidence.round(4).tolist(), strict=True))

    def as_json(path, file):
        file.write(json.dumps([path.states, path.confidence.round(4).tolist()]))

    decoding, raw_file = ["decode", "-m", "wearable"], partial(text_file, raw=True)
    written_back = [*decoding, "-o", SCRATCH / "decoded.csv", "--force"]
    jobs = {
        "`tag`, 1,000,000 segmented words": (["tag"], text_file, tag, as_slashed),
        "`tag --json`, 1,000,000 raw words": (["tag", "--json"], raw_file, tag_text, as_json_lines),
        "`decode`, 1,000,000 frames": (decoding, series_file, decode, as_csv),
        "`decode --json`": ([*decoding, "--json"], series_file, decode, as_json),
        "`decode -o`, which keeps the input's columns": (written_back, series_file, decode, as_csv),
    }
    for title, (arguments, file_of, compute, write) in jobs.items():
        files = file_of(100_000), file_of(1_100_000)
        small, large = (min(cost(*HMM_TUI, *arguments, f).seconds for _ in range(3)) for f in files)
        [computing], [result] = race(partial(compute, file_of(1_000_000)), rounds=3)
        with (SCRATCH / "written").open("w", encoding="utf-8", newline="") as file:
            [writing], _ = race(partial(write, result, file), rounds=3)
        command, python = large - small, computing + writing
        row(
            title,
            *map(duration, (command, python)),
            *(ratio(command, t) for t in (python, computing)),
        )
