"""The dialogs and jobs that save a draft as a corpus, or retrain the model with it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hmm_tui.formats.atomic import require_writable
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.sniff import FileKind
from hmm_tui.jobs import store
from hmm_tui.jobs.naming import free_model_name
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.progress import Progress, Step
from hmm_tui.tui.correct import results
from hmm_tui.tui.correct.corrections import Corrections
from hmm_tui.tui.dialogs.chooser import Choice, Chooser
from hmm_tui.tui.dialogs.files import SaveFile
from hmm_tui.tui.dialogs.prompts import SavePrompt

if TYPE_CHECKING:
    from hmm_tui.tui.correct.page import CorrectPage

_LOOKS = {
    CorpusFormat.CONLLU: "ten columns a word, as in Universal Dependencies",
    CorpusFormat.SLASHED: "a sentence a line: tôi/PRON đọc/VERB",
    CorpusFormat.COLUMNS: "a word and its tag on each line",
    CorpusFormat.JSON_LINES: "an object a sentence, with words and tags",
}


def format_chooser(page: "CorrectPage", draft: Corrections) -> Chooser:
    own = draft.manuscript.format

    def choice(format: CorpusFormat) -> Choice:
        note = results.whose_tags(draft)
        if format is own is CorpusFormat.CONLLU:
            note += " All but the tag column stays as it is."
        elif own:
            note += " Comments and other fields are left out."
        ask = partial(_ask_for_path, page, draft, format)
        return Choice(FileKind[format.name].value, ask, _LOOKS[format], note)

    formats = list(CorpusFormat)
    return Chooser("Save as", list(map(choice, formats)), index=formats.index(own or formats[0]))


def _ask_for_path(page: "CorrectPage", draft: Corrections, format: CorpusFormat) -> None:
    def save(path: Path, overwrite: bool) -> None:
        def done(_: None) -> None:
            page.redraw()
            sentences = counted(len(draft.sentences), "sentence")
            page.shell.tell(f"Saved {sentences} in {path}. {results.whose_tags(draft)}")

        results.require_source_unchanged(draft.manuscript, path)
        require_writable(path, overwrite=overwrite)
        page.run_job("Saving", partial(results.save_corpus, draft, path, format, overwrite), done)

    name = results.suggested_file(draft.manuscript, format)
    page.app.push_screen(SaveFile(f"Save a {FileKind[format.name]}", save, value=name))


def retrain_prompt(page: "CorrectPage", draft: Corrections) -> SavePrompt:
    if not draft.corrections:
        raise InputError("Nothing is corrected yet. Pick a word's right tag, and press Enter.")

    def start(name: str, overwrite: bool) -> None:
        def work(progress: Progress) -> tuple[Corrections, results.Effect]:
            after = draft.by(results.retrained(draft, progress), progress)
            effect = results.effect(draft, after)
            progress(Step("saving", 1, 1))
            store.save(after.model, name, overwrite=overwrite)
            return after, effect

        def done(result: tuple[Corrections, results.Effect]) -> None:
            after, (corrections, learnt, changed) = result
            page.use_retrained(name, after)
            others = f" It also tags {counted(changed, 'other word')} here differently."
            page.shell.tell(
                f"Now using {name}, which has learnt {learnt:,} of "
                f"{counted(corrections, 'correction')} (✓).{others * bool(changed)}"
            )

        store.require_savable(name, overwrite=overwrite)
        page.run_job("Retraining", work, done)

    old = page.session.model_name
    note = (
        f"The new model is {old}, having also learnt every sentence that holds a correction, "
        "with all its tags as they stand. Its name:"
    )
    name = free_model_name(results.corrected_name(old))
    return SavePrompt("Retrain with the corrections", start, value=name, note=note)
