"""`show`, for a recogniser."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from rich.table import Table

from hmm_tui.jobs.results import Piece, Result, Results
from hmm_tui.speech.model import Recogniser
from hmm_tui.support.arrays import Floats
from hmm_tui.views.colours import chip
from hmm_tui.views.figure_table import grid
from hmm_tui.views.model_tables import describe_origin, heading


@dataclass(frozen=True)
class RecogniserTables(Result):
    model: Recogniser

    def as_json(self) -> Iterator[dict[str, Any]]:
        model = self.model
        yield {"kind": model.kind, "labels": model.words, **model.to_record()}

    def as_plain(self) -> Iterator[Piece]:
        model = self.model
        facts = {
            "features": describe_features(model),
            "states": f"mixtures of {model.emission.components} Gaussians; one more is silence",
            "word penalty": f"{model.word_penalty:g} off the log score, for each connected word",
        }
        yield from describe_origin(model, facts)
        yield from ("", heading("Words", "each a left-to-right HMM"), words_table(model, {}))


def show(model: Recogniser) -> Results:
    yield RecogniserTables(model)


def describe_features(model: Recogniser) -> str:
    return (
        "{cepstra} MFCCs, deltas and their deltas, every {step_ms:g} ms, from {bands} mel bands "
        "between {low_hz:g} and {high_hz:g} Hz"
    ).format(**msgspec.structs.asdict(model.settings))


def expect_stays_ms(model: Recogniser, word: int) -> Floats:
    """How long each state of the word lasts, on average."""
    return model.settings.step_ms / (1 - model.topology.stays[model.topology.columns_of(word)])


def words_table(model: Recogniser, recordings: Mapping[str, int]) -> Table:
    table = grid("word", *(["recordings"] if recordings else []), "states", "lasts, ms")
    for index, word in enumerate(model.words):
        stays = expect_stays_ms(model, index)
        counts = [f"{recordings[word]:,}"] if recordings else []
        table.add_row(chip(word, model.words), *counts, str(len(stays)), f"{stays.sum():,.0f}")
    return table
