"""`explain`: why a word got its tag, or why a syllable was joined to the one before."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from hmm_tui.analysis.terminology import SYLLABLES, WORDS
from hmm_tui.formats.corpora.corpus import replace_underscores
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.places import PlaceMessages, UnscoredSequence, find_place
from hmm_tui.jobs.results import Results
from hmm_tui.support.errors import InputError
from hmm_tui.text.frontend.options import choose_rawness
from hmm_tui.text.frontend.tagging import TextInput
from hmm_tui.text.model import TextModel
from hmm_tui.views.explained_place import explain_place

_FOR_WORDS = PlaceMessages(
    WORDS,
    past_input="There is no word {number}: there are {count} words.",
    past_sequence="There is no word {number}: sentence {sequence} has {size}.",
    no_sequence="There is no sentence {sequence}: the last is sentence {last}.",
)
_FOR_SYLLABLES = _FOR_WORDS._replace(
    terminology=SYLLABLES,
    past_input="There is no syllable {number}: there are {count} syllables.",
    past_sequence="There is no syllable {number}: sentence {sequence} has {size}.",
)


def explain_word(
    model: TextModel,
    given: Input,
    *,
    at: int,
    in_: int | None = None,
    instead: str | None = None,
    details: bool = False,
    syllables: bool = False,
    raw: bool = False,
    segmented: bool = False,
) -> Results:
    if syllables:
        place = find_place(_read_syllables(model, given), at, in_, _FOR_SYLLABLES)
    else:
        sentences = list_sentences(model, given, raw=raw, segmented=segmented)
        place = find_place(sentences, at, in_, _FOR_WORDS)
    return explain_place(place, instead, details=details, sequence_was_given=in_ is not None)


def list_sentences(
    model: TextModel, given: Input, *, raw: bool = False, segmented: bool = False
) -> Iterator[UnscoredSequence]:
    for batch in TextInput(given.open_text(), model, choose_rawness(raw, segmented)).batches():
        for passage in batch:
            for words in passage.sentences:
                score = partial(model.reading, list(map(str, words)))
                yield UnscoredSequence(len(words), score)


def _read_syllables(model: TextModel, given: Input) -> Iterator[UnscoredSequence]:
    if model.segmenter is None:
        raise InputError("This model has no segmenter: its corpus has no words of two syllables.")
    for batch in TextInput(given.open_text(), model, raw=True).batches():
        for passage in batch:
            text = passage.unwrapped or replace_underscores(
                " ".join(chain.from_iterable(passage.sentences))
            )
            for syllables, scored in model.segmentation(text):
                yield UnscoredSequence(len(syllables), partial(lambda ready: ready, scored))
