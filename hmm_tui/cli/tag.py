"""`hmm-tui tag`"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.cli import output
from hmm_tui.cli.destination import deliver, file_in, require_apart
from hmm_tui.cli.inputs import open_input
from hmm_tui.cli.options import (
    ForceOption,
    InputArgument,
    JsonOption,
    ModelOption,
    RawOption,
    SegmentedOption,
    chosen_rawness,
)
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.corpora.writing import format_sentence
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.support.errors import InputError
from hmm_tui.text.frontend.tagging import Passage, TextInput, load_text_model, tag_passages, tags_of
from hmm_tui.text.frontend.word_list import read_word_list
from hmm_tui.text.model import TaggedSentence, TextModel
from hmm_tui.text.sentences import locate
from hmm_tui.views.printable import printable

_FORMAT_OF_SUFFIX = {
    ".conllu": CorpusFormat.CONLLU,
    ".tsv": CorpusFormat.COLUMNS,
    ".jsonl": CorpusFormat.JSON_LINES,
}

Batches = Iterable[list[Passage]]


def command(
    text: InputArgument = None,
    model_name: ModelOption = store.DEFAULT_MODEL,
    raw: RawOption = False,
    segmented: SegmentedOption = False,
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
    In a pipe, each line comes back as a line of word/TAG. A CoNLL-U file comes back with a new tag
    column, and all else as it was.

    \b
    Examples:
      hmm-tui tag "Học sinh học bài, rồi đi ngủ."
      hmm-tui tag "We can't book a table." -m en --json
      hmm-tui tag news.txt --words terms.txt -o news.conllu
      hmm-tui tag news.txt --doubtful
    """
    if corpus_format and (as_json or doubtful):
        raise InputError("--format writes a whole corpus: give it without --json or --doubtful.")
    rawness = chosen_rawness(raw, segmented)
    model = load_text_model(model_name)
    if words:
        model = model.with_words(read_word_list(TextSource.of_path(words), model.labels))
    source = open_input(text)
    target = file_in(target)
    require_apart(target, source.path, words, store.locate(model_name))
    is_typed = text in (None, [], ["-"]) and sys.stdin.isatty()
    given = TextInput(source, model, rawness, is_typed)

    if target and not corpus_format:
        corpus_format = _FORMAT_OF_SUFFIX.get(target.suffix.lower())
    corpus_format = corpus_format or given.corpus_format
    if as_json:
        pieces = _as_json(given.batches(), model, doubtful)
    elif doubtful:
        pieces = _doubts(given.batches(), model, to_screen=not target)
    elif corpus_format is given.corpus_format is CorpusFormat.CONLLU:
        pieces = given.retagged()
    elif corpus_format:
        pieces = _as_corpus(given.batches(), model, corpus_format)
    elif output.on_terminal() and not target:
        _show(given.batches(), model)
        return
    else:
        pieces = _as_lines(given.batches(), model)
    deliver(pieces, target, force)


def _as_lines(batches: Batches, model: TextModel) -> Iterator[bytes]:
    ending_of = {tag: f"/{tag} " for tag in model.labels}.__getitem__
    is_line_begun = False
    for batch in batches:
        tags = tags_of(batch, model)
        pieces = []
        for passage in batch:
            for words in passage.sentences:
                halves = words * 2
                halves[::2], halves[1::2] = words, map(ending_of, next(tags))
                tagged = "".join(halves)[:-1]
                pieces += [
                    " " * is_line_begun,
                    tagged if tagged.isprintable() else printable(tagged),
                ]
                is_line_begun = True
            if passage.ends_line:
                pieces.append("\n")
                is_line_begun = False
        yield "".join(pieces).encode()


def _as_corpus(batches: Batches, model: TextModel, chosen: CorpusFormat) -> Iterator[bytes]:
    keeps_text = chosen in (CorpusFormat.CONLLU, CorpusFormat.JSON_LINES)
    for batch in batches:
        tags = tags_of(batch, model)
        pieces = []
        for passage in batch:
            texts = [passage.text] * len(passage.sentences)
            if keeps_text and passage.start is not None:
                located = locate(passage.text, passage.sentences)
                texts = [passage.text[spans[0][0] : spans[-1][1]] for spans in located]
            for words, text in zip(passage.sentences, texts, strict=True):
                pieces.append(format_sentence(words, next(tags), chosen, model.tag_column, text))
        yield "".join(pieces).encode()


def _doubtful_positions(sentence: TaggedSentence) -> list[int]:
    return [at for at, chance in enumerate(sentence.confidence) if chance < DOUBTFUL_BELOW]


def _as_json(batches: Batches, model: TextModel, only_doubtful: bool) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    for batch in batches:
        objects = []
        for passage, sentences in tag_passages(batch, model):
            for sentence in sentences:
                found = {**sentence._asdict(), "line": passage.line}
                if spans := found.pop("spans"):
                    found["offsets"] = spans
                if only_doubtful:
                    found["doubtful"] = [at + 1 for at in _doubtful_positions(sentence)]
                if found.get("doubtful", True):
                    objects.append(found)
        yield encoder.encode_lines(objects)


def _doubts(batches: Batches, model: TextModel, to_screen: bool) -> Iterator[bytes]:
    from hmm_tui.text.frontend.tagged import Doubt

    for batch in batches:
        lines = [
            Doubt.at(passage.line, sentence, position)
            for passage, sentences in tag_passages(batch, model)
            for sentence in sentences
            for position in _doubtful_positions(sentence)
        ]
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
