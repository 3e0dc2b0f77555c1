"""Opens a tagged corpus with the options that `train` and `eval` share."""

from collections.abc import Collection

from hmm_tui.formats.corpora.corpus import Corpus
from hmm_tui.formats.corpora.reader import find_tag_column, read_corpus
from hmm_tui.formats.text_source import TextSource


def open_corpus(
    source: TextSource,
    tags: str | None = None,
    *,
    word_column: int | None = None,
    tag_column: str | None = None,
    skip_bad_lines: bool = False,
    model_tags: Collection[str] = (),
) -> tuple[Corpus, str]:
    """The corpus, and which of CoNLL-U's columns its tags are from.

    `tags` is "upos" or "xpos". With a model's tags it is only preferred: the column that holds
    them is read. None takes UPOS, unless it is empty.
    """
    if tag_column in ("upos", "xpos"):
        tags, tag_column = tag_column, None
    elif tags is None or model_tags:
        tags = find_tag_column(source, tags or "upos", model_tags)
    assert tags is not None
    corpus = read_corpus(
        source, tags, columns=(word_column, tag_column), skip_bad_lines=skip_bad_lines
    )
    return corpus, tags
