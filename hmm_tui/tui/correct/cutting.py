"""The edits that join and split words and sentences."""

from hmm_tui.formats.corpora.letters import find_syllable_starts, letters_of, slice_letters
from hmm_tui.formats.journal import Gap
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_SENTENCE_TOKENS
from hmm_tui.support.quoting import quoted
from hmm_tui.tui.correct.corrections import Corrections
from hmm_tui.tui.correct.marks import Edits
from hmm_tui.tui.correct.source_corpus import LetterSpan, WordPlace

_MOST_SPLITS_OFFERED = 200


def set_gap(letter: int, gap: Gap) -> Edits:
    return {LetterSpan(letter, letter): gap}


def join_with_next(corrections: Corrections, at: WordPlace) -> Edits:
    """After a sentence's last word, it is the sentences that are joined."""
    sentences, end = (
        corrections.sentences[at.sentence : at.sentence + 2],
        corrections.span_of(at).end,
    )
    if len(pair := sentences[0].words[at.position : at.position + 2]) == 2:
        if not all(word.strip("_") for word in pair):
            raise InputError(
                "An underscore can't be joined to a word: it would part its syllables."
            )
        return set_gap(end, Gap.JOINED)
    if len(sentences) == 1:
        raise InputError("Nothing follows this word. To join two words, select the first.")
    if sum(len(sentence.words) for sentence in sentences) > MAX_SENTENCE_TOKENS:
        raise InputError(f"A sentence can have at most {MAX_SENTENCE_TOKENS:,} words.")
    return set_gap(end, Gap.WORD)


def toggle_sentence_end(corrections: Corrections, at: WordPlace) -> Edits:
    if at.position + 1 == len(corrections.sentences[at.sentence].words):
        return join_with_next(corrections, at)
    return set_gap(corrections.span_of(at).end, Gap.SENTENCE)


def list_splits(corrections: Corrections, at: WordPlace) -> dict[str, Edits]:
    """By how each would look: between the word's syllables or, if it has one, its letters."""
    word, start = (
        corrections.sentences[at.sentence].words[at.position],
        corrections.span_of(at).start,
    )
    size = len(letters_of(word))
    if size == 1 or not word.strip("_"):
        raise InputError(f"{quoted(word)} can't be split.")
    return {
        f"{slice_letters(word, 0, cut)} | {slice_letters(word, cut, size)}": set_gap(
            start + cut, Gap.WORD
        )
        for cut in (find_syllable_starts(word) or range(1, size))[:_MOST_SPLITS_OFFERED]
    }
