"""The kinds of tagger, by name."""

from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_TAGS
from hmm_tui.support.progress import Progress, silently
from hmm_tui.support.record import Record
from hmm_tui.text.taggers.base import Tagger
from hmm_tui.text.taggers.textbook import TextbookTagger
from hmm_tui.text.taggers.trigram import TrigramTagger
from hmm_tui.text.taggers.vocabulary import Vocabulary
from hmm_tui.text.taggers.word_aware import WordAwareTagger
from hmm_tui.text.training_data import TaggedSentences, TrainingData

_CLASSES: dict[str, type[Tagger]] = {
    tagger.kind: tagger for tagger in (WordAwareTagger, TrigramTagger, TextbookTagger)
}
KINDS = tuple(_CLASSES)
DEFAULT_KIND = WordAwareTagger.kind


def train(
    data: TaggedSentences | TrainingData, kind: str = DEFAULT_KIND, progress: Progress = silently
) -> Tagger:
    if kind not in _CLASSES:
        raise InputError(f"There is no tagger of kind {kind!r}. Choose from {', '.join(KINDS)}.")
    if not isinstance(data, TrainingData):
        data = TrainingData(list(data))
    return _CLASSES[kind].train(data, progress)


def from_record(record: Record) -> Tagger:
    kind = record.value("kind", str)
    if kind not in _CLASSES:
        raise record.refuse("kind", f"must be one of {', '.join(KINDS)}")
    tags = record.names("tags")
    if not 1 <= len(tags) <= MAX_TAGS:
        raise record.refuse("tags", f"must hold from 1 to {MAX_TAGS:,} tags")
    listed = record.value("listed", dict[str, list[str]])
    if not set(tags).issuperset(tag for allowed in listed.values() for tag in allowed):
        raise record.refuse("listed", "holds a tag that the model doesn't have")
    vocabulary = Vocabulary.from_record(record, len(tags), caseless=_CLASSES[kind].caseless)
    return _CLASSES[kind].from_record(record, tags, vocabulary).with_words(listed)
