"""The dialogs and jobs that save the corrected corpus, or retrain the model with it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from hmm_tui.formats.atomic import require_writable
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.sniff import FileKind
from hmm_tui.jobs import store
from hmm_tui.jobs.naming import free_model_name
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress, Step
from hmm_tui.tui.correct import results, retraining
from hmm_tui.tui.correct.corrections import Corrections
from hmm_tui.tui.dialogs.chooser import Chooser, MenuItem
from hmm_tui.tui.dialogs.files import SaveFile
from hmm_tui.tui.dialogs.prompts import SavePrompt
from hmm_tui.tui.page import Page

_LOOKS = {
    CorpusFormat.CONLLU: "ten columns a word, as in Universal Dependencies",
    CorpusFormat.SLASHED: "a sentence a line: tôi/PRON đọc/VERB",
    CorpusFormat.COLUMNS: "a word and its tag on each line",
    CorpusFormat.JSON_LINES: "an object a sentence, with words and tags",
}
_TREES_FOLLOW = " Trees follow your joins and splits, with dep for each new relation."


def format_chooser(page: Page, corrections: Corrections, on_saved: Callable[[], object]) -> Chooser:
    own = corrections.corpus.format

    def choice(format: CorpusFormat) -> MenuItem:
        note = results.whose_tags(corrections)
        if format is own is CorpusFormat.CONLLU:
            has_cuts = any(span.is_gap for span in corrections.marks.entries)
            note += _TREES_FOLLOW if has_cuts else " All but the tag column stays as it is."
        elif own:
            note += " Comments and other fields are left out."
        ask = partial(_ask_for_path, page, corrections, format, on_saved)
        return MenuItem(FileKind[format.name].value, ask, _LOOKS[format], note)

    formats = list(CorpusFormat)
    return Chooser("Save as", list(map(choice, formats)), index=formats.index(own or formats[0]))


def _ask_for_path(
    page: Page, corrections: Corrections, format: CorpusFormat, on_saved: Callable[[], object]
) -> None:
    def save(path: Path, overwrite: bool) -> None:
        def done(_: None) -> None:
            on_saved()
            sentences = format_count(len(corrections.sentences), "sentence")
            page.shell.tell(f"Saved {sentences} in {path}. {results.whose_tags(corrections)}")

        results.require_source_unchanged(corrections.corpus, path)
        require_writable(path, overwrite=overwrite)
        page.run_job(
            "Saving", partial(results.save_corpus, corrections, path, format, overwrite), done
        )

    name = results.suggested_file(corrections.corpus, format)
    page.app.push_screen(SaveFile(f"Save a {FileKind[format.name]}", save, value=name))


def retrain_prompt(
    page: Page, corrections: Corrections, use: Callable[[str, Corrections], object]
) -> SavePrompt:
    if not corrections.marks:
        raise InputError("Nothing is corrected yet. Pick a word's right tag, and press Enter.")

    def start(name: str, overwrite: bool) -> None:
        def work(progress: Progress) -> tuple[Corrections, retraining.Effect]:
            after = corrections.with_model(retraining.retrain(corrections, progress), progress)
            effect = retraining.measure_effect(corrections, after, progress)
            progress(Step("saving", 1, 1))
            store.save(after.model, name, overwrite=overwrite)
            return after, effect

        def done(result: tuple[Corrections, retraining.Effect]) -> None:
            use(name, result[0])
            page.shell.tell(retraining.describe_effect(result[1], name))

        store.require_savable(name, overwrite=overwrite)
        page.run_job("Retraining", work, done)

    old = page.session.model_name
    note = (
        f"The new model is {old}, having also learnt every sentence that holds a correction, "
        "with all its words and tags as they stand. Its name:"
    )
    name = free_model_name(results.corrected_name(old))
    return SavePrompt("Retrain with the corrections", start, value=name, note=note)
