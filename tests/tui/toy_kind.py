"""A kind of model that reads binary files, and serves the pages with no help from the app."""

import re
from functools import partial

import numpy as np
from rich.text import Text

from hmm_tui.analysis.scored_input import Evidence, ScoredInput
from hmm_tui.jobs.kinds import Kind
from hmm_tui.jobs.plan import Plan
from hmm_tui.jobs.typed_input import Reader, TextSpan, TypedSentence
from hmm_tui.lattice.base import SILENT
from hmm_tui.lattice.graph import StateGraph
from hmm_tui.lattice.sparse import SparseLattice
from hmm_tui.support.arrays import log_of, offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.record import Provenance
from hmm_tui.views.pages.host import FramePlace
from hmm_tui.views.pages.kind import KindPages
from hmm_tui.views.pages.lists import SeriesList, number_column
from hmm_tui.views.pages.model import ModelView
from hmm_tui.views.pages.series import OpenFile, OpenSequence, Panel
from hmm_tui.views.plot.bands import LabelTrack
from hmm_tui.views.plot.picture import Tracks
from hmm_tui.views.plot.signals import ChannelTrack
from hmm_tui.views.plot.time_axis import TimeAxis


class Threshold:
    kind, summary, labels, provenance = "toy", "a threshold", ("quiet", "loud"), Provenance()


class ScoredLevels(ScoredInput):
    """Both labels lead to a silent state, the pause, in which the path also starts and ends."""

    labels = Threshold.labels

    def __init__(self, tokens):
        self._tokens = tokens
        graph = StateGraph([0, 0, 1, 2], [1, 2, 0, 0], np.log([0.25, 0.75, 1, 1]), [SILENT, 0, 1])
        emissions = np.log([[0.9, 0.1] if token == "sh" else [0.1, 0.9] for token in tokens])
        pause = log_of(np.eye(3)[0])
        self.lattice = SparseLattice(offsets_of([len(tokens)]), pause, graph, emissions, end=pause)

    def token(self, position):
        return self._tokens[position]

    def label_of(self, state):
        return super().label_of(state) if state else "pause"

    def emission_evidence(self, position, state, previous):
        return Evidence("an emission")

    def transition_evidence(self, position, previous, state):
        return Evidence("a transition")


class LevelReader(Reader):
    def split(self, block, raw, joins):
        words = tuple(TextSpan(found[0], *found.span()) for found in re.finditer(r"\S+", block))
        return [TypedSentence(words, tuple(block.split()))]

    def score(self, source):
        return ScoredLevels(source)


class ThresholdPlan(Plan):
    def _own_questions(self):
        yield self._ask_without_default("Bytes", "What is a byte?", {"signed": "", "unsigned": ""})

    def work(self):
        def train(progress):
            raise InputError(f"Would train on {self['Bytes']} bytes.")

        return train


class ThresholdPages(KindPages):
    takes_folders = True

    def suggest_page(self, path):
        return "series" if path.is_dir() or path.suffix == ".pcm" else ""

    def view_model(self, model, hmm):
        return ModelView(
            "Logo",
            model.labels,
            lambda row, width: [Text(f"card {row}")],
            draw_picture=lambda row, width: [Text(f"picture {row}")],
        )

    def make_plan(self, path, way, progress):
        return ThresholdPlan(path, "a folder of sounds")

    def decode_file(self, path, model, name, method, progress):
        levels = np.frombuffer(path.read_bytes(), np.uint8).astype(float)
        starts = np.flatnonzero(np.diff(levels > 100, prepend=levels[0] <= 100))
        return OpenFile(
            path,
            ["sound"],
            np.array([len(levels)]),
            partial(_open_sound, levels, starts),
            model=model,
            model_name=name,
            landmarks={"segment": starts},
        )


def _open_sound(levels, starts, index, progress):
    words = LabelTrack("word", (levels > 100).astype(int), Threshold.labels, Threshold.labels)
    return OpenSequence(
        Tracks(TimeAxis(len(levels)), [ChannelTrack("wave", levels)], [0], annotations=[words]),
        panels={"Why": lambda at: Panel("Level", lambda width: [f"It is {levels[at.frame]:.0f}."])},
        lists={
            "Words": SeriesList(
                "Words",
                "",
                len(starts),
                [number_column("start", len(levels), starts.item)],
                go=lambda row, place, is_chosen: FramePlace(0, int(starts[row])),
            )
        },
        position_caption="sample {number:,} of {total:,}",
    )


KINDS = [
    Kind(
        "toy",
        "a threshold",
        f"{__name__}:Threshold",
        "toy",
        {"pages": f"{__name__}:ThresholdPages"},
    )
]
