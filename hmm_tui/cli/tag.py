"""`hmm-tui tag`"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.cli import output
from hmm_tui.cli.destination import deliver, file_in, require_apart
from hmm_tui.cli.inputs import find_input
from hmm_tui.cli.options import (
    ForceOption,
    InputArgument,
    JsonOption,
    ModelOption,
    RawOption,
    SegmentedOption,
)
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.support.errors import InputError
from hmm_tui.text.frontend import tag_output
from hmm_tui.text.frontend.options import choose_rawness
from hmm_tui.text.frontend.tag_output import Batches
from hmm_tui.text.frontend.tagging import TextInput, load_text_model, tag_passages
from hmm_tui.text.frontend.word_list import read_word_list
from hmm_tui.text.model import TextModel

_FORMAT_OF_SUFFIX = {
    ".conllu": CorpusFormat.CONLLU,
    ".tsv": CorpusFormat.COLUMNS,
    ".jsonl": CorpusFormat.JSON_LINES,
}


def command(
    text: InputArgument = None,
    model_name: ModelOption = store.DEFAULT_MODEL,
    raw: RawOption = False,
    segmented: SegmentedOption = False,
    by_line: Annotated[
        bool, typer.Option("--by-line", help="End a sentence at every line, even in wrapped prose.")
    ] = False,
    words: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own words, one a line, as 'word' or 'word/TAG'."),
    ] = None,
    doubtful: Annotated[
        bool,
        typer.Option("--doubtful", help=f"List only the tags less than {DOUBTFUL_BELOW:.0%} sure."),
    ] = False,
    corpus_format: Annotated[
        CorpusFormat | None,
        typer.Option("--format", case_sensitive=False, help="Write a corpus in this format."),
    ] = None,
    target: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write to a file. Its extension (.conllu, .tsv, .jsonl) chooses the format.",
        ),
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Tag text with parts of speech.

    Text with words joined by underscores is taken as segmented; any other is segmented for you.
    Wrapped prose is tagged as if it weren't wrapped. In a pipe, each line comes back as a line of
    word/TAG. A CoNLL-U file comes back with a new tag column, and all else as it was.

    \b
    Examples:
      hmm-tui tag "Học sinh học bài, rồi đi ngủ."
      hmm-tui tag "We can't book a table." -m en --json
      hmm-tui tag news.txt --words terms.txt -o news.conllu
      hmm-tui tag news.txt --doubtful
    """
    if corpus_format and (as_json or doubtful):
        raise InputError("--format writes a whole corpus: give it without --json or --doubtful.")
    rawness = choose_rawness(raw, segmented)
    model = load_text_model(model_name)
    if words:
        model = model.with_words(read_word_list(TextSource.of_path(words), model.labels))
    source = find_input(text).open_text()
    target = file_in(target)
    require_apart(target, source.path, words, store.locate(model_name))
    is_typed = text in (None, [], ["-"]) and sys.stdin.isatty()
    given = TextInput(source, model, rawness, is_typed, by_line=by_line)

    if target and not corpus_format:
        corpus_format = _FORMAT_OF_SUFFIX.get(target.suffix.lower())
    corpus_format = corpus_format or given.corpus_format
    if as_json:
        pieces = tag_output.write_json(given.batches(), model, doubtful)
    elif doubtful:
        pieces = _write_doubts(given.batches(), model, to_screen=not target)
    elif corpus_format is given.corpus_format is CorpusFormat.CONLLU:
        pieces = given.retagged()
    elif corpus_format:
        pieces = tag_output.write_corpus(given.batches(), model, corpus_format)
    elif output.on_terminal() and not target:
        _show(given.batches(), model)
        return
    else:
        pieces = tag_output.write_lines(given.batches(), model)
    deliver(pieces, target, force)


def _write_doubts(batches: Batches, model: TextModel, to_screen: bool) -> Iterator[bytes]:
    from hmm_tui.text.frontend.tagged import Doubt

    for batch in batches:
        lines = [Doubt.at(*place) for place in tag_output.find_doubtful_words(batch, model)]
        if to_screen and output.on_terminal():
            output.show(*(line.styled(model.labels) for line in lines))
        else:
            yield "".join(f"{line.plain()}\n" for line in lines).encode()


def _show(batches: Batches, model: TextModel) -> None:
    from rich.text import Text

    from hmm_tui.text.frontend.tagged import LEGEND, Interlinear

    is_first, has_marks = True, False
    for batch in batches:
        for _, sentences in tag_passages(batch, model):
            for sentence in sentences:
                view = Interlinear(sentence, model)
                output.show(*([view] if is_first else ["", view]))
                is_first, has_marks = False, has_marks or view.has_marks
    if has_marks:
        output.show("", Text(LEGEND, "dim"))
