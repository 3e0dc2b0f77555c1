"""`hmm-tui train` on text: from tagged corpora, or by Baum-Welch on untagged text."""

import shlex
from collections.abc import Sequence

from hmm_tui.cli import output
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.support.errors import InputError
from hmm_tui.support.record import Provenance
from hmm_tui.text.frontend.training import reestimate_on_text, train_from_corpora
from hmm_tui.text.model import TextModel
from hmm_tui.text.taggers.kinds import DEFAULT_KIND


def train_text(
    sources: Sequence[TextSource],
    target: str,
    *,
    kind: str | None,
    tag_column: str | None,
    start: TextModel | None,
    iterations: int | None,
    provenance: Provenance,
    force: bool,
    as_json: bool,
) -> None:
    if start and (kind or tag_column):
        raise InputError("--from keeps that model's kind and tags: leave out --kind and --tags.")
    if iterations is not None and not start:
        raise InputError(
            "A tagged corpus is counted, with no iterations. For Baum-Welch on untagged text, "
            "add --from with a textbook tagger."
        )
    notes = []
    with output.progress_bar() as progress:
        if start:
            model, report = reestimate_on_text(sources, start, iterations, provenance, progress)
            climb = ", ".join(f"{score:,.3f}" for score in report.log_likelihoods)
            notes = [f"Log-likelihood as each iteration began: {climb}.", report.reason]
        else:
            kind, tag_column = kind or DEFAULT_KIND, tag_column or "upos"
            model = train_from_corpora(sources, kind, tag_column, provenance, progress)
    path = store.save(model, target, overwrite=force)
    if as_json:
        facts = {"path": str(path), "kind": model.kind, "labels": model.labels, "notes": notes}
        output.write_json([facts])
    segmenter = " · a segmenter" if model.segmenter else ""
    for line in (
        f"Trained on {model.provenance.trained_on}.",
        *notes,
        f"Saved {path} ({model.summary}{segmenter}).",
        f"Try it: hmm-tui tag -m {shlex.quote(target)} TEXT",
    ):
        output.note(line)
