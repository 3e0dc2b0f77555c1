"""`train` on text: from tagged corpora, or by Baum-Welch on untagged text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Piece, TrainingResult
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress
from hmm_tui.support.record import Provenance
from hmm_tui.text.frontend.training import reestimate_on_text, train_from_corpora
from hmm_tui.text.model import TextModel
from hmm_tui.text.taggers.kinds import DEFAULT_KIND


@dataclass
class TaggerTraining(TrainingResult):
    model: TextModel
    notes: Sequence[str] = ()

    def as_json(self) -> Iterator[dict[str, Any]]:
        yield {"notes": self.notes}

    def as_plain(self) -> Sequence[Piece]:
        return ()

    def describe_saving(self, path: Path, quoted_name: str) -> Iterator[str]:
        yield f"Trained on {self.model.provenance.trained_on}."
        yield from self.notes
        segmenter = " · a segmenter" if self.model.segmenter else ""
        yield f"Saved {path} ({self.model.summary}{segmenter})."
        yield f"Try it: hmm-tui tag -m {quoted_name} TEXT"


def train_on_text(
    inputs: Sequence[Input],
    provenance: Provenance,
    progress: Progress,
    *,
    kind: str | None = None,
    tags: str | None = None,
    from_: TextModel | None = None,
    iterations: int | None = None,
) -> TaggerTraining:
    sources = [each.open_text() for each in inputs]
    if from_:
        if kind or tags:
            raise InputError(
                "--from keeps that model's kind and tags: leave out --kind and --tags."
            )
        model, report = reestimate_on_text(sources, from_, iterations, provenance, progress)
        scores = ", ".join(f"{score:,.3f}" for score in report.log_likelihoods)
        notes = [f"Log-likelihood as each iteration began: {scores}.", report.reason]
        return TaggerTraining(model, notes)
    if iterations is not None:
        raise InputError(
            "A tagged corpus is counted, with no iterations. For Baum-Welch on untagged text, "
            "add --from with a textbook tagger."
        )
    kind, tags = kind or DEFAULT_KIND, tags or "upos"
    return TaggerTraining(train_from_corpora(sources, kind, tags, provenance, progress))
