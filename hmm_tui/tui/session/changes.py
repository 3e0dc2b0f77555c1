"""What the last pin, join or change of model did to a sentence."""

from itertools import takewhile
from typing import NamedTuple

from hmm_tui.analysis.disagreements import agree
from hmm_tui.jobs.typed_input import TypedSentence
from hmm_tui.support.errors import InputError
from hmm_tui.tui.session.typed_input import TypedInput


class Changes(NamedTuple):
    was: dict[int, str]  # by position: the old label, or "" for a word that is newly cut
    log_probability: float | None  # the old one, if it was of the same stretch of text


def find_changes(before: TypedInput, after: TypedInput, sentence: TypedSentence) -> Changes:
    decoding = after.decode(sentence)
    try:
        first = before.sentence_at(sentence.start)
        others = before.onwards(first.start if first else 0)
        old = [
            (each, before.decode(each))
            for each in takewhile(lambda each: each.start < sentence.end, others)
        ]
    except InputError:
        return Changes({}, None)
    places = {
        (word.start, word.end): (old_decoding, position)
        for each, old_decoding in old
        for position, word in enumerate(each.words)
    }
    was = {}
    for position, word in enumerate(sentence.words):
        if (place := places.get((word.start, word.end))) is None:
            was[position] = ""
        elif not agree(decoding, position, *place):
            was[position] = place[0].name(place[1])
    is_same = [(each.start, each.end) for each, _ in old] == [(sentence.start, sentence.end)]
    return Changes(was, old[0][1].log_probability if is_same else None)
