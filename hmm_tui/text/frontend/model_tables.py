"""The answer of `show`: a tagger's transitions, and each tag's typical words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hmm_tui.jobs.results import Piece, Result, Results
from hmm_tui.text.model import TextModel
from hmm_tui.views.colours import chip
from hmm_tui.views.figure_table import grid, safe
from hmm_tui.views.model_tables import describe_origin, heading, transition_tables

_WORDS_SHOWN = 8


@dataclass(frozen=True)
class TaggerTables(Result):
    model: TextModel

    def as_json(self) -> Iterator[dict[str, Any]]:
        model, tagger = self.model, self.model.tagger
        yield {
            "kind": model.kind,
            "states": model.labels,
            "transitions": tagger.transition_matrix(),
            "typical_words": {tag: dict(tagger.typical_words(tag)) for tag in model.labels},
            "provenance": model.provenance,
            **({"sources": model.sources} if model.sources else {}),
        }

    def as_plain(self) -> Iterator[Piece]:
        model = self.model
        yield from describe_origin(model, {})
        if model.sources:
            yield from ("", heading("Where the counts come from"), _tabulate_sources(model))
        yield from transition_tables(model.labels, model.tagger.transition_matrix())
        table = grid("", "", names=2)
        table.show_header = False
        for tag in model.labels:
            words = model.tagger.typical_words(tag, _WORDS_SHOWN)
            table.add_row(chip(tag, model.labels), safe("  ".join(word for word, _ in words)))
        yield from ("", heading("Typical words"), table)


def _tabulate_sources(model: TextModel) -> Piece:
    table = grid("source", "labels", "words", "weight", names=2)
    for source in model.sources:
        labels = "model-labelled" if source.is_model_labelled else "as given"
        table.add_row(safe(source.name), labels, f"{source.words:,}", f"{source.weight:g}")
    return table


def show_tagger(model: TextModel) -> Results:
    yield TaggerTables(model)
