"""A whole typed input with its labels, pins and joins included, as text to copy."""

from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.corpora.writing import format_sentence
from hmm_tui.support.progress import Progress, Step
from hmm_tui.tui.session.typed_text import TypedText


def labelled_text(document: TypedText, progress: Progress) -> str:
    """A line a sentence, as word/TAG; or a line of states for each sequence."""
    lines = []
    for sentence in document.onwards(0):
        progress(Step("", sentence.start, len(document.text)))
        decoding = document.decode(sentence)
        labels = [decoding.name(position) for position in range(len(decoding))]
        if document.is_text:
            lines.append(format_sentence(sentence.source, labels, CorpusFormat.SLASHED))
        else:
            lines.append(" ".join(labels) + "\n")
    return "".join(lines)
